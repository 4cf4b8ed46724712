/* Moves a guard's code into a function of its own, and leaves a call in its place:
 *
 *   a[i]      classert_call3(classert_cx, classert_path, 17, classert_of0_a, a, i)
 *
 * The user's function then has no branch that the user did not write. So a driver's time to build
 * it grows no faster than the kernel, and its barriers stand as they did. All that differs between
 * two guards of one shape is an argument, so they share a function. A variant that is built for
 * speed inlines them all: see CLASSERT_CALLED in OpenCL/quirks.cl. */
#ifndef CLASSERT_INSTRUMENT_WRITER_OUTLINE_H
#define CLASSERT_INSTRUMENT_WRITER_OUTLINE_H

#include "instrument/writer/writer.h"

struct outline {
    const char *result;
    struct buffer body, parameters, arguments;
    struct list passed;
    FILE *caller;
    bool has_threes; /* the result or a parameter is a vector of three lanes */
};

/* What is written between these two is the function's body. It can name the context and
 * classert_path, and whatever `pass` returns. The second writes the call. */
void outline_begin(struct writer *writer, struct outline *outline, const char *result_type);
void outline_end(struct writer *writer);

/* Makes an expression of the caller's an argument, and returns the parameter's name. It must have
 * no effect. Outside an outline, this returns the expression. */
const char *pass(struct writer *writer, const char *type, const char *expression);
const char *pass_site(struct writer *writer, const struct guard *guard);

/* These give the expression a parameter of its own even if it happens to equal another argument, so
 * that the function fits other guards too. */
const char *pass_apart(struct writer *writer, const char *type, const char *expression);
const char *pass_number(struct writer *writer, int number);

/* The same for a pointer, cast to point to `element` in that space; and for its address. */
const char *pass_pointer(struct writer *writer, enum space space, const char *element,
                         const char *pointer);
const char *pass_address(struct writer *writer, enum space space, const char *pointer);

/* Whether a type has a name that means the same anywhere, and on every driver. */
static inline bool can_pass(const struct type *type)
{
    return type_is_number(type) && type->bits <= 64;
}

/* "__global" and so on; "" for a pointer that may be generic. */
const char *space_name(enum space space);

/* The functions so far cannot be seen from here on, as in the next unit of a linked program. */
void outlines_forget(void);

#endif
