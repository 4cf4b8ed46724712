#include "tester/compare.h"

#include "base/text.h"
#include "tester/memory.h"
#include "tester/values.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_SHOWN = 5 };

bool tolerance_read(struct reader *reader, struct tolerance *tolerance)
{
    for (bool any = false;; any = true) {
        const char *before = reader->at;
        /* An argument may be called "within" or "in" too. */
        if (reader_take(reader, "within") && reader_peek(reader) != '=') {
            long double amount = value_read_number(reader, (struct number_type){'f', 8});
            if (!(amount >= 0))
                mistake(reader, "a tolerance cannot be negative or NaN");
            bool in_steps = reader_take(reader, "ulp") || reader_take(reader, "ulps");
            *(in_steps ? &tolerance->steps : &tolerance->error) = amount;
            continue;
        }
        reader->at = before;
        if (!reader_take(reader, "in") || reader_peek(reader) == '=') {
            reader->at = before;
            return any;
        }
        reader_expect(reader, "any");
        reader_expect(reader, "order");
        tolerance->any_order = true;
    }
}

/* NaN comes last. */
static int order_elements(const void *first, const void *second, void *leaves)
{
    EACH_IN (leaf, *(const leaf_array *)leaves) {
        long double a = number_load(leaf->type, (const char *)first + leaf->offset);
        long double b = number_load(leaf->type, (const char *)second + leaf->offset);
        int order = isnan(a) || isnan(b) ? !isnan(b) - !isnan(a) : (a > b) - (a < b);
        if (order)
            return order;
    }
    return 0;
}

/* The size of the error, or 0 if it is allowed. */
static long double error_of(const struct comparison *comparison, struct number_type type, size_t at)
{
    const unsigned char *got = comparison->got.at + at, *wanted = comparison->wanted.at + at;
    long double a = number_load(type, got), b = number_load(type, wanted), error = fabsl(a - b);
    if (a == b || (isnan(a) && isnan(b)))
        return 0;
    if (!isfinite(a) || !isfinite(b))
        return INFINITY;
    return error <= comparison->tolerance.error * fmaxl(fabsl(b), 1) ||
                   number_steps(type, got, wanted) <= comparison->tolerance.steps
               ? 0
               : error;
}

struct difference {
    size_t at; /* in bytes */
    struct number_type type;
    long double error;
};

static void put_place(const struct comparison *comparison, size_t at)
{
    size_t size = element_size(comparison->element);
    text_put(stderr, comparison->name);
    fprintf(stderr, "[%zu]", at / size);
    element_put_path(stderr, comparison->element, at % size);
}

static void put_difference(const struct comparison *comparison, struct difference difference)
{
    put_place(comparison, difference.at);
    fprintf(stderr, " is %s, expected %s\n",
            number_text(difference.type, comparison->got.at + difference.at).text,
            number_text(difference.type, comparison->wanted.at + difference.at).text);
}

bool compare(const struct reader *reader, const struct comparison *comparison)
{
    leaf_array leaves = element_leaves(comparison->element, reader->pool);
    size_t size = element_size(comparison->element), count = comparison->got.size / size;
    if (comparison->tolerance.any_order) {
        qsort_r(comparison->got.at, count, size, order_elements, &leaves);
        qsort_r(comparison->wanted.at, count, size, order_elements, &leaves);
    }
    if (!memcmp(comparison->got.at, comparison->wanted.at, comparison->got.size))
        return true;
    struct difference first[MOST_SHOWN], largest = {0};
    size_t shown = 0, wrong = 0, total = (comparison->got.size + size - 1) / size;
    /* A captured buffer may end in a part of an element. */
    for (size_t start = 0; start < comparison->got.size; start += size) {
        bool differs = false;
        EACH_IN (leaf, leaves) {
            struct difference here = {start + leaf->offset, leaf->type, 0};
            if (here.at + leaf->type.size > comparison->got.size ||
                !(here.error = error_of(comparison, leaf->type, here.at)))
                continue;
            differs = true;
            largest = here.error > largest.error ? here : largest;
            if (shown < MOST_SHOWN)
                first[shown++] = here;
        }
        wrong += differs;
    }
    if (!wrong)
        return true;
    reader_say(reader, "wrong values in %s: %zu of %zu element%s differ%s%s", comparison->name,
               wrong, total, total == 1 ? "" : "s", wrong == 1 ? "s" : "",
               comparison->tolerance.any_order ? ", after sorting" : "");
    for (size_t i = 0; i < shown; i++) {
        fputs("  ", stderr);
        put_difference(comparison, first[i]);
    }
    fprintf(stderr, "  the largest error is %.9Lg", largest.error);
    if (comparison->tolerance.steps && isfinite(largest.error))
        fprintf(stderr, " (%.0Lf ulp)",
                number_steps(largest.type, comparison->got.at + largest.at,
                             comparison->wanted.at + largest.at));
    fputs(": ", stderr);
    put_difference(comparison, largest);
    return false;
}
