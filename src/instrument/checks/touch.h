/* One touch of memory through a pointer: what the bounds and access checks have in common, whether
 * an operator or a built-in does the touching. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_TOUCH_H
#define CLASSERT_INSTRUMENT_CHECKS_TOUCH_H

#include "instrument/guard.h"

enum mode { READS = 1, WRITES = 2 };

/* `bytes` at pointer + index * stride. */
struct touch {
    struct node *pointer, *index; /* either may be NULL */
    enum mode mode;
    long long stride, bytes, alignment;
    int site;
    unsigned forbidden; /* the flags of a buffer that must not be touched so */
    bool bounded;
    const char *object; /* while it is being written */
};

/* Fills in what depends on the chosen checks. Returns whether any of them applies to the pointer.
 */
bool touch_start(const struct program *program, struct touch *touch);

/* Notes on the guard that it tests this touch. */
void touch_attach(struct guard *guard, const struct touch *touch);

/* The claim that `bytes` (a term) at `place` are fine; and the place that the touch starts at. */
uint32_t touch_claim(const struct touch *touch, struct value place, uint32_t bytes);
struct value touch_place(const struct touch *touch);

void touch_describe(struct program *program, struct guard *guard, struct touch *touch,
                    const char *message);

/* Call touch_prepare before the pointer is lifted, and the others after. `inner` is an offset
 * within the element. The arguments are those that every test on the device starts with. */
void touch_prepare(struct writer *writer, struct touch *touch);
const char *touch_arguments(struct writer *writer, const struct touch *touch, const char *offset,
                            const char *bytes);
void put_touch_test(struct writer *writer, const struct touch *touch, const char *stride,
                    const char *inner, const char *bytes);

#endif
