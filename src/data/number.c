#include "data/number.h"

#include "base/text.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the low bytes of a number come first");

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00, HALF_NAN = 0x7e00, HALF_FRACTION_BITS = 10 };

const char *number_type_name(struct number_type type)
{
    static const char *const names[][4] = {{"char", "short", "int", "long"},
                                           {"uchar", "ushort", "uint", "ulong"},
                                           {"", "half", "float", "double"}};
    return names[type.kind == 'f' ? 2 : type.kind == 'u'][__builtin_ctz(type.size)];
}

static uint64_t bits_of(struct number_type type, const void *bytes)
{
    uint64_t bits = 0;
    memcpy(&bits, bytes, type.size);
    return bits;
}

static uint64_t sign_of(struct number_type type)
{
    return UINT64_C(1) << (8 * type.size - 1);
}

static long double from_half(uint64_t bits)
{
    int exponent = (int)((bits & HALF_INFINITY) >> HALF_FRACTION_BITS);
    int fraction = (int)(bits & 0x3ff);
    long double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                       : exponent     ? ldexpl(1024 + fraction, exponent - 25)
                                      : ldexpl(fraction, -24);
    return bits & HALF_SIGN ? -size : size;
}

/* A fraction that rounds up to 2048 carries into the exponent, as it should. */
static uint64_t to_half(long double value)
{
    uint64_t sign = signbit(value) ? HALF_SIGN : 0;
    if (isnan(value) || fabsl(value) >= 65520)
        return sign | (isnan(value) ? HALF_NAN : HALF_INFINITY);
    int exponent = fabsl(value) < 0x1p-14L ? -14 : ilogbl(value);
    uint64_t fraction = (uint64_t)nearbyintl(ldexpl(fabsl(value), HALF_FRACTION_BITS - exponent));
    return sign | (((uint64_t)(exponent + 14) << HALF_FRACTION_BITS) + fraction);
}

union word {
    uint64_t bits;
    float single;
    double twice;
};

long double number_load(struct number_type type, const void *bytes)
{
    union word word = {bits_of(type, bytes)};
    if (type.kind == 'f')
        return type.size == 2 ? from_half(word.bits) : type.size == 4 ? word.single : word.twice;
    if (type.kind == 'u')
        return word.bits;
    return (int64_t)((word.bits ^ sign_of(type)) - sign_of(type));
}

bool number_store(struct number_type type, void *bytes, long double value)
{
    union word word = {0};
    long double middle = sign_of(type), least = type.kind == 'i' ? -middle : 0;
    if (type.kind != 'f' &&
        !(value >= least && value < least + 2 * middle && value == truncl(value)))
        return false;
    if (type.kind != 'f')
        word.bits = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
    else if (type.size == 2)
        word.bits = to_half(value);
    else if (type.size == 4)
        word.single = (float)value;
    else
        word.twice = (double)value;
    memcpy(bytes, &word, type.size);
    return isinf(value) || !isinf(number_load(type, bytes));
}

/* Floating-point values are in the order of their bits, on each side of zero. */
static long double rank_of(struct number_type type, const void *bytes)
{
    if (type.kind != 'f')
        return number_load(type, bytes);
    uint64_t bits = bits_of(type, bytes);
    return bits & sign_of(type) ? -(long double)(bits ^ sign_of(type)) : (long double)bits;
}

long double number_steps(struct number_type type, const void *a, const void *b)
{
    return fabsl(rank_of(type, a) - rank_of(type, b));
}

struct number_text number_text(struct number_type type, const void *bytes)
{
    struct number_text result;
    long double value = number_load(type, bytes);
    locale_t before = uselocale(text_locale());
    snprintf(result.text, sizeof result.text, "%.0Lf", isnan(value) ? NAN : value);
    for (int digits = 6; type.kind == 'f' && isfinite(value) && digits <= 17; digits++) {
        uint64_t again;
        snprintf(result.text, sizeof result.text, "%.*Lg", digits, value);
        if (number_store(type, &again, strtod(result.text, NULL)) &&
            number_load(type, &again) == value)
            break;
    }
    uselocale(before);
    return result;
}
