#include "report/values.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct value {
    enum value_type type;
    int lanes;
    const uint64_t *words;
};

static struct value value_at(const struct site *site, size_t index, const uint64_t *words)
{
    const struct recorded_value *values = site->values.at;
    for (size_t i = 0; i < index; i++)
        words += values[i].lanes;
    return (struct value){values[index].type, values[index].lanes, words};
}

static double real_of(enum value_type type, uint64_t word)
{
    union {
        uint64_t word;
        double real;
    } wide = {word};
    union {
        uint32_t word;
        float real;
    } narrow = {(uint32_t)word};
    return type == VALUE_DOUBLE ? wide.real : narrow.real;
}

/* The fewest digits that read back as the same number. */
static void put_real(FILE *out, enum value_type type, double real)
{
    char text[32] = "nan";
    for (int digits = 6; digits <= 17 && !isnan(real); digits++) {
        snprintf(text, sizeof text, "%.*g", digits, real);
        if ((type == VALUE_DOUBLE ? strtod(text, NULL) : strtof(text, NULL)) == real)
            break;
    }
    fputs(text, out);
}

static void put_lane(FILE *out, enum value_type type, uint64_t word)
{
    if (type == VALUE_FLOAT || type == VALUE_DOUBLE)
        put_real(out, type, real_of(type, word));
    else if (type == VALUE_POINTER)
        fprintf(out, word ? "%#llx" : "NULL", (unsigned long long)word);
    else
        fprintf(out, type == VALUE_SIGNED ? "%lld" : "%llu", (unsigned long long)word);
}

static void put_value(FILE *out, struct value value)
{
    for (int lane = 0; lane < value.lanes; lane++) {
        fputs(lane ? ", " : value.lanes > 1 ? "(" : "", out);
        put_lane(out, value.type, value.words[lane]);
    }
    fputs(value.lanes > 1 ? ")" : "", out);
}

char *values_text(enum value_type type, int lanes, const uint64_t *words)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (out)
        put_value(out, (struct value){type, lanes, words});
    return out ? text_close(out, &text, true) : NULL;
}

void values_list(struct fault *fault, const struct site *site, const uint64_t *words)
{
    fault->has_values = true;
    for (size_t i = 0; i < site->values.count; i++) {
        const struct recorded_value *value = &site->values.at[i];
        if (!*value->name || (value->evaluated_bit >= 0 && !(words[0] >> value->evaluated_bit & 1)))
            continue;
        char *text = values_text(value->type, value->lanes, value_at(site, i, words).words);
        fault->pool.failed |= !text;
        /* A literal would only repeat itself. */
        if (text && strcmp(value->name, text) != 0)
            fault_add_value(fault, value->name, text);
        free(text);
    }
}

/* The instrumenter has checked the format, and left out its length and its vector size. */
static void put_converted(FILE *out, const char *format, int bits, enum value_type type,
                          uint64_t word)
{
    int length = (int)strlen(format) - 1, unused = 64 - bits;
    char conversion = format[length], longer[32];
    snprintf(longer, sizeof longer, "%.*sll%c", length, format, conversion);
    if (conversion == 'c')
        fprintf(out, format, (char)word ? (int)(unsigned char)word : ' ');
    else if (conversion == 'p')
        put_lane(out, type, word);
    else if (strchr("di", conversion))
        fprintf(out, longer, (long long)(word << unused) >> unused);
    else if (strchr("ouxX", conversion))
        fprintf(out, longer, (unsigned long long)(word << unused >> unused));
    else
        fprintf(out, format, real_of(type, word));
}

char *values_message(const struct site *site, const uint64_t *words)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    EACH_IN (piece, site->pieces) {
        if (piece->text) {
            fputs(piece->text, out);
            continue;
        }
        const char *format = piece->format;
        struct value value = value_at(site, piece->value, words);
        if (!*format)
            put_value(out, value);
        for (int lane = 0; *format && lane < value.lanes; lane++) {
            fputs(lane ? "," : "", out);
            put_converted(out, format, piece->bits, value.type, value.words[lane]);
        }
    }
    text = text_close(out, &text, true);
    if (text && size && text[size - 1] == '\n')
        text[size - 1] = 0;
    return text;
}

/* `class` is one of those of fpclassify. An integer can only be FP_ZERO. */
static bool last_has(const struct site *site, const uint64_t *words, int class)
{
    struct value value = value_at(site, site->values.count - 1, words);
    for (int lane = 0; lane < value.lanes; lane++)
        if (class == FP_ZERO ? !value.words[lane]
                             : fpclassify(real_of(value.type, value.words[lane])) == class)
            return true;
    return false;
}

bool values_last_has_zero(const struct site *site, const uint64_t *words)
{
    return last_has(site, words, FP_ZERO);
}

bool values_last_has_nan(const struct site *site, const uint64_t *words)
{
    return last_has(site, words, FP_NAN);
}

bool values_last_has_infinity(const struct site *site, const uint64_t *words)
{
    return last_has(site, words, FP_INFINITE);
}

struct subscripts_text subscripts_text(const struct object_entry *object, long long index)
{
    struct subscripts_text result = {""};
    for (size_t i = 0; i <= object->strides.count; i++) {
        const long long stride = i < object->strides.count ? object->strides.at[i] : 1;
        const size_t length = strlen(result.text);
        snprintf(result.text + length, sizeof result.text - length, "[%lld]", index / stride);
        index %= stride;
    }
    return result;
}
