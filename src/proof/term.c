#include "proof/term.h"

static struct range claim(bool holds)
{
    return range_between(holds, 1);
}

bool term_holds(struct range claim)
{
    return range_is_empty(claim) || claim.low == 1;
}

/* The range of a counter that may wrap. An unsigned one still obeys its loop's test; a signed one
 * is undefined. */
static struct range wrapping(struct range tested, int type)
{
    return type < 0 ? range_wild() : tested;
}

/* The range of a counter that rises. A falling one is handled by negating everything. */
static struct range rise(struct range start, struct range tested, struct range step, wide limit,
                         struct range otherwise)
{
    if (range_is_wild(start) || range_is_wild(tested) || step.low < 0)
        return otherwise;
    wide top = tested.high;
    if (top < start.low)
        return range_empty();
    if (range_is_point(start) && range_is_point(step) && step.low)
        top -= (top - start.low) % step.low;
    if (top + step.high > limit)
        return otherwise;
    struct range reached = {start.low, top, start.zeros < step.zeros ? start.zeros : step.zeros};
    return range_meet(tested, reached);
}

static struct range negated(struct range a)
{
    return (struct range){-a.high, -a.low, a.zeros};
}

static struct range grow(struct range start, struct range tested, struct range factor, int type)
{
    if (start.low < 0 || range_is_wild(tested) || factor.low < 1)
        return wrapping(tested, type);
    wide top = tested.high;
    if (top < start.low)
        return range_empty();
    if (range_is_point(start) && range_is_point(factor) && start.low && factor.low > 1)
        for (top = start.low; top <= tested.high / factor.low;)
            top *= factor.low;
    if (top > range_of_type(type).high / factor.high)
        return wrapping(tested, type);
    return range_meet(tested, range_between(start.low, top));
}

static struct range counter(const struct term *term, struct range a, struct range b, struct range c)
{
    int type = (int)term->n;
    struct range all = range_of_type(type), otherwise = wrapping(b, type);
    switch (term->op) {
    case TERM_RISE:
        return rise(a, b, c, all.high, otherwise);
    case TERM_FALL:
        return negated(rise(negated(a), negated(b), c, -all.low, negated(otherwise)));
    case TERM_GROW:
        return grow(a, b, c, type);
    default:
        return a.low < 0 || c.low < 1 ? otherwise : range_meet(b, range_between(0, a.high));
    }
}

static struct range turns(struct range counter, struct range step, struct range ends)
{
    bool is_known = term_holds(ends) && !range_is_wild(counter) && step.low >= 1;
    return is_known ? range_between(0, (counter.high - counter.low) / step.low + 1)
                    : range_of_type(64);
}

static bool divisible(struct range a, struct range b, int type)
{
    return !range_has(b, 0) &&
           !(type < 0 && range_has(a, range_of_type(type).low) && range_has(b, -1));
}

struct range term_apply(const struct term *term, struct range a, struct range b, struct range c)
{
    int type = (int)term->n;
    if (term->op == TERM_JOIN)
        return range_join(a, b);
    if (term->op == TERM_BOTH)
        return claim(term_holds(a) && term_holds(b));
    /* A counter whose step is never reached keeps its first value. */
    if (term->op >= TERM_RISE && term->op <= TERM_SHRINK && range_is_empty(c))
        return a;
    if (range_is_empty(a) || range_is_empty(b) || range_is_empty(c))
        return range_empty();
    switch (term->op) {
    case TERM_CONSTANT:
        return range_point(term->n);
    case TERM_ANY:
        return range_of_type(type);
    case TERM_EMPTY:
        return range_empty();
    case TERM_ADD:
        return range_add(a, b);
    case TERM_SUBTRACT:
        return range_subtract(a, b);
    case TERM_MULTIPLY:
        return range_multiply(a, b);
    case TERM_DIVIDE:
        return range_divide(a, b);
    case TERM_REMAINDER:
        return range_remainder(a, b);
    case TERM_SHIFT_LEFT:
        return range_shift_left(a, b, type);
    case TERM_SHIFT_RIGHT:
        return range_shift_right(a, b, type);
    case TERM_AND:
        return range_and(a, b, type);
    case TERM_OR:
        return range_or(a, b, type);
    case TERM_XOR:
        return range_xor(a, b, type);
    case TERM_MIN:
        return range_min(a, b);
    case TERM_MAX:
        return range_max(a, b);
    case TERM_CONVERT:
        return range_convert(a, type);
    case TERM_NO_OVERFLOW:
        return range_within(a, range_of_type(type)) ? a : range_wild();
    case TERM_MEET:
        return range_meet(a, b);
    case TERM_AT_MOST:
        return range_at_most(a, b);
    case TERM_AT_LEAST:
        return range_at_least(a, b);
    case TERM_EXCEPT:
        return range_except(a, b);
    case TERM_UNCONVERT:
        return range_unconvert(a, b, type);
    case TERM_FIXED:
        return range_is_point(a) ? a : range_wild();
    case TERM_RISE:
    case TERM_FALL:
    case TERM_GROW:
    case TERM_SHRINK:
        return counter(term, a, b, c);
    case TERM_TURNS:
        return turns(a, b, c);
    case TERM_REACHED:
        return b;
    case TERM_FITS:
        return claim(a.low >= 0 && b.low >= 0 && a.high + b.high <= c.low);
    case TERM_ALIGNED:
        return claim(((wide)1 << a.zeros) >= term->n);
    case TERM_LACKS:
        return claim(range_is_point(a) && !(a.low & term->n));
    case TERM_DIVISIBLE:
        return claim(divisible(a, b, type));
    case TERM_WITHIN:
        return claim(range_within(a, range_of_type(type)));
    case TERM_ENDS:
        return claim(range_within(a, range_of_type(-32)) && b.low >= 1);
    default:
        return range_wild();
    }
}
