/* One value of one step of a trace, and how it stands to its match in another trace. The two may
 * come from different twins, so nothing is matched by its number. */
#ifndef CLASSERT_TRACE_PAIRS_MOMENTS_H
#define CLASSERT_TRACE_PAIRS_MOMENTS_H

#include "trace/trace.h"

struct moment {
    const struct trace *trace;
    const struct step *step;         /* or NULL */
    const struct trace_value *value; /* or NULL */
};

/* How far two values are apart. It is all zero if they are equal, or cannot be compared. */
struct contrast {
    bool is_discrete; /* an integer, a truth value or a pointer differs */
    double error;     /* of floating-point numbers, against the largest lane's size */
    double size;      /* of that lane */
    double step;      /* the relative size of its last bit */
    double tolerance; /* for its type */
};

/* `tolerance` is as in a struct leeway. contrast_found is of what two updates have found. */
struct contrast contrast_of(struct moment a, struct moment b, double tolerance);
struct contrast contrast_found(struct moment a, struct moment b, double tolerance);

/* The value of the other step that stands for this one. The result may have no value. */
struct moment moment_match(struct moment own, struct moment other);

/* The variable of this name that the step reads, in the step that has assigned it. The result may
 * have no value. */
struct moment moment_variable(struct moment reader, const char *name);

/* The name of the buffer, array or variable that an access lies in; or NULL. */
const char *moment_object(struct moment access);

/* Whether two accesses are to one element. */
bool is_same_element(struct moment a, struct moment b);

/* The latest write before `end` to the element of an access, or to one byte of an object. `end` may
 * be NULL. The result has no step if there is none. */
struct moment last_write_like(const struct trace *trace, const struct step *end,
                              struct moment access);
struct moment last_write_at(const struct trace *trace, const char *object, int64_t offset);

/* The step that has called this one's function, or NULL. */
const struct step *step_caller(const struct trace *trace, const struct step *step);

/* Whether the value is the result of a function whose name matches this pattern for fnmatch. */
bool is_result_of(const struct trace_value *value, const char *pattern);

#endif
