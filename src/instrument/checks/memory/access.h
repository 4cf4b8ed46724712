/* Accesses to memory, found and lifted once for all the checks on them.
 *
 * lvalues.c, builtins.c and async.c each know one form of access: how to find it, and how to write
 * it with its operands lifted and under a condition. A check such as bounds.c knows no form. It
 * adds a guard to the access, and writes a test of its touches. The tests are joined with && in the
 * order of the guards' layers, so a later one runs only if the access is going to be made. They
 * stand in a function of their own (writer/outline.h), with the access if its type allows. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_MEMORY_ACCESS_H
#define CLASSERT_INSTRUMENT_CHECKS_MEMORY_ACCESS_H

#include "instrument/analysis/prover/terms.h"
#include "instrument/writer/outline.h"

/* One stretch of memory that an access reads or writes: `bytes` at pointer + index * stride. */
struct touch {
    struct node *pointer; /* NULL for an array or a vector that is a variable or a temporary */
    struct node *index;   /* or NULL */
    enum access_mode mode;
    long long stride, bytes, alignment;
    /* An async copy touches `count` such elements, `step` elements apart or else side by side. */
    struct node *count, *step;
    /* A sub-group's block has this many rows, each of one element for every work-item; else 0. */
    int rows;
    bool needs_object; /* some check wants to know the object that the pointer came from */
    bool needs_value;  /* some check wants to see what is stored */

    /* Expressions in the twin, which the form sets before any test is written. */
    struct {
        const char *object;  /* only with `needs_object` */
        const char *address; /* only if the pointer has been passed already */
        const char *stride, *bytes;
        const char *inner; /* how far into the element the bytes start */
        const char *count; /* a variable, which a test may lower; or NULL */
        const char *step;
        const char *value; /* a variable with what an assignment is about to store, or NULL */
    } text;
};

struct access {
    struct node *node;   /* the operation */
    struct node *lvalue; /* what an operator reads or writes; NULL for a built-in */
    struct path path;    /* of `lvalue` */
    ARRAY(struct touch) touches;
    void (*write)(struct writer *writer, struct access *access);
};

/* Finds the accesses, and shows each to the checks' find_access. */
extern const struct check access_check;

/* For the checks. */

struct guard *access_guard(struct function *function, struct access *access,
                           const struct method *method, void *data);

/* Notes that the guard's test uses the object that a touch's pointer came from. */
void touch_use_object(struct guard *guard, struct touch *touch);

/* Whether data has no say in whether the access is made, or where. */
bool access_is_data_free(const struct function *function, const struct access *access);

/* For a claim: where a touch starts, and how many bytes lie between there and its end. */
struct value touch_place(const struct access *access, const struct touch *touch);
uint32_t touch_extent(const struct touch *touch);

/* For a test: the pointer as a number, its object, the touch's index, and its distance in bytes
 * from the pointer. touch_size takes one of the sizes in the touch's `text`. */
const char *touch_address(struct writer *writer, const struct touch *touch);
const char *touch_object(struct writer *writer, const struct touch *touch);
const char *touch_index(struct writer *writer, const struct touch *touch);
const char *touch_offset(struct writer *writer, const struct touch *touch);
const char *touch_size(struct writer *writer, const char *size);

/* How far the work-item's element in one row of a block is from the pointer, in bytes. */
const char *touch_row_offset(struct writer *writer, const struct touch *touch, int row);

/* Which of the quick tests in OpenCL/bounds.cl suits a touch. */
const char *quickest_form(const struct writer *writer, const struct touch *touch);

/* The `write` of every guard on an access. */
void access_write(struct writer *writer, const struct guard *guard);

/* For the forms. Each returns the access that a node makes, or NULL. */
typedef struct access *access_finder(struct program *program, struct node *node);

access_finder find_lvalue_access, find_async_copy, find_builtin_access;

/* Adds a touch of the one element that `pointer` points to. */
struct touch *touch_add(struct access *access, struct node *pointer, enum access_mode mode);

/* The node's access, if any guard on it has to be written; else NULL. */
struct access *access_kept(const struct node *node);

/* A form calls this before it lifts the operands. */
void access_prepare(struct writer *writer, struct access *access);

/* A constant that is true in a variant which has none of the access's guards. */
const char *access_is_proved(const struct access *access);

/* The condition under which the access is made: in place, which needs an outline around it unless
 * the access is an async copy; and as a call. */
void put_access_tests(struct writer *writer, const struct access *access);
void put_access_condition(struct writer *writer, const struct access *access);

/* The operation itself, with any guards on its value. */
bool access_has_inner_guard(const struct access *access);
void put_access_operation(struct writer *writer, const struct access *access);

/* Lifts what an assignment or an update evaluates before its left side. */
void lift_right_side(struct writer *writer, struct node *node);

/* Writes `a = b` for large structs, with the tests of both sides. Returns false for other nodes. */
bool write_large_copy(struct writer *writer, struct node *node);

#endif
