/* Sets of integers, as an interval and a count of low bits known to be zero. Every operation
 * returns a superset of the true results. Values are mathematical: only range_convert wraps. */
#ifndef CLASSERT_PROOF_RANGE_H
#define CLASSERT_PROOF_RANGE_H

#include <stdbool.h>

__extension__ typedef __int128 wide;

struct range {
    wide low, high;
    int zeros;
};

/* An integer type is its width in bits, negated if it is signed. */
struct range range_of_type(int type);
struct range range_between(wide low, wide high);
struct range range_point(wide value);
struct range range_empty(void);

/* A wild range is the value after signed overflow, or of an unset variable. A compiler may assume
 * that neither happens and drop the user's test of the value, so no test narrows a wild range. */
struct range range_wild(void);

bool range_is_empty(struct range a);
bool range_is_point(struct range a);
bool range_is_wild(struct range a);
bool range_has(struct range a, wide value);
bool range_within(struct range a, struct range outer);

/* These take no empty range, except range_join. */
struct range range_join(struct range a, struct range b);
struct range range_meet(struct range a, struct range b);
struct range range_add(struct range a, struct range b);
struct range range_subtract(struct range a, struct range b);
struct range range_multiply(struct range a, struct range b);
struct range range_divide(struct range a, struct range b);
struct range range_remainder(struct range a, struct range b);
struct range range_shift_left(struct range a, struct range b, int type);
struct range range_shift_right(struct range a, struct range b, int type);
struct range range_and(struct range a, struct range b, int type);
struct range range_or(struct range a, struct range b, int type);
struct range range_xor(struct range a, struct range b, int type);
struct range range_min(struct range a, struct range b);
struct range range_max(struct range a, struct range b);
struct range range_convert(struct range a, int type);

/* The part of `a` that is at most, at least, or other than some value of `b`. */
struct range range_at_most(struct range a, struct range b);
struct range range_at_least(struct range a, struct range b);
struct range range_except(struct range a, struct range b);

/* The part of `a` that lies in `result` once it is converted to `type`. */
struct range range_unconvert(struct range a, struct range result, int type);

#endif
