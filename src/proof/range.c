#include "proof/range.h"

#include <stdlib.h>

enum { ALL_ZEROS = 64 };

/* Far outside every type, and small enough that sums cannot overflow. */
static const wide far = (wide)1 << 100;

static wide least(wide a, wide b)
{
    return a < b ? a : b;
}

static wide most(wide a, wide b)
{
    return a > b ? a : b;
}

static struct range make(wide low, wide high, wide zeros)
{
    struct range made = {-far, far, (int)least(zeros, ALL_ZEROS)};
    if (low <= -far || high >= far)
        return made;
    wide below = ((wide)1 << made.zeros) - 1;
    made.low = (low + below) & ~below;
    made.high = high & ~below;
    if (made.low == made.high) {
        unsigned long long bits = (unsigned long long)made.low;
        made.zeros = bits ? __builtin_ctzll(bits) : ALL_ZEROS;
    }
    return made;
}

struct range range_between(wide low, wide high)
{
    return make(low, high, 0);
}

struct range range_point(wide value)
{
    return make(value, value, 0);
}

struct range range_empty(void)
{
    return (struct range){1, 0, ALL_ZEROS};
}

struct range range_wild(void)
{
    return make(-far, far, 0);
}

struct range range_of_type(int type)
{
    wide count = (wide)1 << abs(type);
    return type < 0 ? make(-count / 2, count / 2 - 1, 0) : make(0, count - 1, 0);
}

bool range_is_empty(struct range a)
{
    return a.low > a.high;
}

bool range_is_point(struct range a)
{
    return a.low == a.high;
}

bool range_is_wild(struct range a)
{
    return a.high >= far;
}

bool range_has(struct range a, wide value)
{
    return a.low <= value && value <= a.high;
}

bool range_within(struct range a, struct range outer)
{
    return outer.low <= a.low && a.high <= outer.high;
}

struct range range_join(struct range a, struct range b)
{
    if (range_is_empty(a) || range_is_empty(b))
        return range_is_empty(a) ? b : a;
    return make(least(a.low, b.low), most(a.high, b.high), least(a.zeros, b.zeros));
}

struct range range_meet(struct range a, struct range b)
{
    if (range_is_wild(a) || range_is_wild(b))
        return a;
    return make(most(a.low, b.low), least(a.high, b.high), most(a.zeros, b.zeros));
}

struct range range_add(struct range a, struct range b)
{
    wide zeros = least(a.zeros, b.zeros);
    if (range_is_wild(a) || range_is_wild(b))
        return make(-far, far, zeros);
    return make(a.low + b.low, a.high + b.high, zeros);
}

struct range range_subtract(struct range a, struct range b)
{
    return range_add(a, (struct range){-b.high, -b.low, b.zeros});
}

static struct range hull(const wide corners[4], wide zeros)
{
    return make(least(least(corners[0], corners[1]), least(corners[2], corners[3])),
                most(most(corners[0], corners[1]), most(corners[2], corners[3])), zeros);
}

struct range range_multiply(struct range a, struct range b)
{
    wide corners[4];
    for (int i = 0; i < 4; i++)
        if (__builtin_mul_overflow(i & 1 ? a.low : a.high, i & 2 ? b.low : b.high, &corners[i]))
            corners[i] = far;
    return hull(corners, a.zeros + b.zeros);
}

struct range range_divide(struct range a, struct range b)
{
    if (range_is_wild(a) || range_has(b, 0))
        return range_wild();
    return hull((wide[]){a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high}, 0);
}

struct range range_remainder(struct range a, struct range b)
{
    if (range_is_wild(a) || range_has(b, 0))
        return range_wild();
    if (range_is_point(b) && a.low / b.low == a.high / b.low)
        return range_between(a.low % b.low, a.high % b.low);
    wide bound = most(b.high, -b.low) - 1;
    return range_between(least(0, most(a.low, -bound)), most(0, least(a.high, bound)));
}

/* OpenCL takes a shift count modulo the width. */
static struct range shift_count(struct range b, int type)
{
    struct range all = range_between(0, abs(type) - 1);
    return range_is_point(b) ? range_point(b.low & all.high) : range_within(b, all) ? b : all;
}

struct range range_shift_left(struct range a, struct range b, int type)
{
    b = shift_count(b, type);
    return range_multiply(a, make((wide)1 << (b.low & 63), (wide)1 << (b.high & 63), b.low));
}

struct range range_shift_right(struct range a, struct range b, int type)
{
    if (range_is_wild(a))
        return range_wild();
    b = shift_count(b, type);
    return hull((wide[]){a.low >> b.low, a.low >> b.high, a.high >> b.low, a.high >> b.high}, 0);
}

static struct range any_bits(struct range a, struct range b, int type, wide zeros)
{
    struct range all = range_is_wild(a) || range_is_wild(b) ? range_wild() : range_of_type(type);
    return make(all.low, all.high, zeros);
}

struct range range_and(struct range a, struct range b, int type)
{
    wide zeros = most(a.zeros, b.zeros);
    if (range_is_point(a) && range_is_point(b))
        return range_point(a.low & b.low);
    if (a.low < 0 && b.low < 0)
        return any_bits(a, b, type, zeros);
    return make(0, least(a.low < 0 ? far : a.high, b.low < 0 ? far : b.high), zeros);
}

/* Neither | nor ^ sets a bit above its operands', or exceeds their sum. */
static struct range mixed_bits(struct range a, struct range b, int type)
{
    wide zeros = least(a.zeros, b.zeros), ones = 0;
    if (a.low < 0 || b.low < 0)
        return any_bits(a, b, type, zeros);
    while (ones < a.high || ones < b.high)
        ones = ones * 2 + 1;
    return make(0, least(ones, a.high + b.high), zeros);
}

struct range range_or(struct range a, struct range b, int type)
{
    return range_is_point(a) && range_is_point(b) ? range_point(a.low | b.low)
                                                  : mixed_bits(a, b, type);
}

struct range range_xor(struct range a, struct range b, int type)
{
    return range_is_point(a) && range_is_point(b) ? range_point(a.low ^ b.low)
                                                  : mixed_bits(a, b, type);
}

struct range range_min(struct range a, struct range b)
{
    return make(least(a.low, b.low), least(a.high, b.high), least(a.zeros, b.zeros));
}

struct range range_max(struct range a, struct range b)
{
    return make(most(a.low, b.low), most(a.high, b.high), least(a.zeros, b.zeros));
}

struct range range_convert(struct range a, int type)
{
    struct range all = range_of_type(type);
    int bits = abs(type);
    if (range_is_wild(a) && type < 0)
        return a;
    wide turns = (a.low - all.low) >> bits;
    if (range_is_wild(a) || turns != (a.high - all.low) >> bits)
        return make(all.low, all.high, a.zeros);
    wide shift = turns * ((wide)1 << bits);
    return make(a.low - shift, a.high - shift, least(a.zeros, bits));
}

struct range range_at_most(struct range a, struct range b)
{
    return range_is_wild(a) ? a : make(a.low, least(a.high, b.high), a.zeros);
}

struct range range_at_least(struct range a, struct range b)
{
    return range_is_wild(a) ? a : make(most(a.low, b.low), a.high, a.zeros);
}

struct range range_except(struct range a, struct range b)
{
    if (range_is_wild(a) || !range_is_point(b))
        return a;
    return make(a.low + (a.low == b.low), a.high - (a.high == b.low), a.zeros);
}

struct range range_unconvert(struct range a, struct range result, int type)
{
    struct range all = range_of_type(type);
    if (range_is_wild(a) || range_is_wild(result) || a.high > all.high)
        return a;
    /* Values below the type wrap to its top. If the result is lower still, there were none. */
    bool none_wrapped = a.low >= all.low || a.low + ((wide)1 << abs(type)) > result.high;
    return none_wrapped ? range_meet(a, result) : range_at_most(a, result);
}
