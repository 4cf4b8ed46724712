/* The values that a record carries, for the report to show. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_SHOWN_H
#define CLASSERT_INSTRUMENT_CHECKS_SHOWN_H

#include "instrument/writer/writer.h"

struct shown {
    const char *name;
    const struct type *type;
    struct node *node; /* the operand that has the value, or NULL */
    const char *text;  /* the value in the twin; by default the node, which must be lifted */
    int evaluated_bit; /* as in struct recorded_value */
};

bool can_show(const struct type *type);

/* The type of an operand as the user wrote it; an array is a pointer. */
const struct type *shown_type(const struct node *node);

struct shown *shown_add(struct list *values, const char *name, const struct type *type);
struct shown *shown_add_operand(struct list *values, const struct program *program,
                                struct node *node);

void shown_describe(struct site *site, const struct list *values);

/* One lane of a value, as its 64-bit word in a record. */
const char *shown_lane(struct writer *writer, const struct shown *value, int lane);

/* The same for a floating-point lane that is to be tested, which no compiler option can reason
 * about. */
const char *shown_bits(struct writer *writer, const struct shown *value, int lane);

/* Every lane of every value. */
struct list shown_words(struct writer *writer, const struct list *values);

/* Writes the statement that records a failure of the guard's site. */
void put_failure(struct writer *writer, const struct guard *guard, const struct list *values);

/* Writes a call of a function that has the values as its parameters, and whose body `put_body`
 * writes: see writer/outline.h. Meanwhile each value's text is the name of its parameter. */
typedef void body_writer(struct writer *writer, const struct guard *guard);
void put_guard_call(struct writer *writer, const struct guard *guard, const struct list *values,
                    const char *result_type, body_writer *put_body);

/* The statement that records a failure if the condition holds, unless the launch has proved that it
 * cannot. It is such a call, and `put_condition` writes into its body. */
void put_test_call(struct writer *writer, const struct guard *guard, const struct list *values,
                   body_writer *put_condition);

#endif
