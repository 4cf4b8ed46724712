/* Built-ins that touch memory through a pointer: vector loads and stores, atomics, and maths with a
 * second result. A call that would fail is not made. */
#include "instrument/checks/memory/access.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum shape {
    VECTOR, /* the last two arguments are an index and a pointer */
    FIRST,  /* the first argument points to one element */
    TWO,    /* and so does the second */
    RESULT, /* the last one does, and the function has a value of its own */
};

static const struct {
    const char *pattern;
    enum shape shape;
    enum access_mode mode;
} builtins[] = {
    {"vload?(?(a)_half)*([0-9])", VECTOR, READS},
    {"vstore?(?(a)_half)*([0-9])?(_rt[eznp])", VECTOR, WRITES},
    {"atomic_load?(_explicit)", FIRST, READS},
    {"atomic_@(init|store|flag_clear)?(_explicit)", FIRST, WRITES},
    {"atomic_compare_exchange_*", TWO, READS | WRITES},
    {"atom?(ic)_*", FIRST, READS | WRITES},
    {"@(fract|frexp|lgamma_r|modf|remquo|sincos)", RESULT, WRITES},
};

/* The function's own value is still wanted, so its second result goes to a spare variable. */
static void put_spare_call(struct writer *writer, struct node *node, const char *value)
{
    struct node *pointer = last_operand(node);
    const char *spare = new_name(writer), *alias = rewriting_of(writer, pointer)->alias;
    rewriting_of(writer, pointer)->alias = arena_format("&%s", spare);
    put(writer, "else { %s %s; %s = %R; } ", pointer->type->element->name, spare, value, node);
    rewriting_of(writer, pointer)->alias = alias;
}

static void put_call(struct writer *writer, struct access *access, bool has_second_result)
{
    struct node *node = access->node;
    const char *value = node->type->category == TYPE_VOID ? NULL : new_name(writer);
    put(writer, "({ ");
    access_prepare(writer, access);
    EACH (struct node, argument, node->operands)
        lift(writer, argument);
    if (value)
        put(writer, "%T %s = 0; ", node, value);
    put(writer, "if (");
    put_access_tests(writer, access);
    put(writer, value ? ") %s = " : ") ", value);
    put_access_operation(writer, access);
    put(writer, "; ");
    if (has_second_result)
        put_spare_call(writer, node, value);
    put(writer, value ? "%s; })" : "})", value);
}

static void write_call(struct writer *writer, struct access *access)
{
    put_call(writer, access, false);
}

static void write_call_with_result(struct writer *writer, struct access *access)
{
    put_call(writer, access, true);
}

/* vloadN(i, p) reads N elements at p + i * N. The aligned forms treat three lanes as four. */
static void size_vector(struct touch *touch, const struct node *node)
{
    long long lanes = strtol(node->callee + strcspn(node->callee, "0123456789"), NULL, 10);
    lanes += !lanes;
    bool aligned = strstr(node->callee, "a_half");
    long long element = touch->bytes;
    touch->index = operand(node, node->operands.count - 2);
    touch->bytes = lanes * element;
    touch->stride = (aligned && lanes == 3 ? 4 : lanes) * element;
    touch->alignment = aligned ? touch->stride : element;
}

static bool has_pointer(const struct node *call)
{
    EACH (struct node, argument, call->operands)
        if (type_is_pointer(argument->type))
            return true;
    return false;
}

struct access *find_builtin_access(struct program *program, struct node *node)
{
    if (node->form != NODE_CALL || node->function || !has_pointer(node))
        return NULL;
    for (size_t i = 0; i < sizeof builtins / sizeof *builtins; i++) {
        enum shape shape = builtins[i].shape;
        struct node *pointer =
            shape == VECTOR || shape == RESULT ? last_operand(node) : operand(node, 0);
        if (fnmatch(builtins[i].pattern, node->callee, FNM_EXTMATCH) ||
            !type_is_pointer(pointer->type))
            continue;
        struct access *access = arena_new(sizeof *access);
        *access = (struct access){.node = node,
                                  .write = shape == RESULT ? write_call_with_result : write_call};
        struct touch *touch = touch_add(access, pointer, builtins[i].mode);
        if (shape == VECTOR)
            size_vector(touch, node);
        if (shape == TWO && type_is_pointer(operand(node, 1)->type))
            touch_add(access, operand(node, 1), builtins[i].mode);
        return access;
    }
    program->unseen_accesses +=
        fnmatch("@(?(__)classert_*|printf|prefetch|to_*|get_fence|wait_group_events)", node->callee,
                FNM_EXTMATCH) != 0;
    return NULL;
}
