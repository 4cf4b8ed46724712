/* Built-ins that touch memory through a pointer: vector loads and stores, atomics, and maths with a
 * second result. A call that would fail is not made. */
#include "instrument/checks/checks.h"
#include "instrument/checks/touch.h"
#include "instrument/prover/terms.h"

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
    enum mode mode;
} builtins[] = {
    {"vload?(?(a)_half)*([0-9])", VECTOR, READS},
    {"vstore?(?(a)_half)*([0-9])?(_rt[eznp])", VECTOR, WRITES},
    {"atomic_load?(_explicit)", FIRST, READS},
    {"atomic_@(init|store|flag_clear)?(_explicit)", FIRST, WRITES},
    {"atomic_compare_exchange_*", TWO, READS | WRITES},
    {"atom?(ic)_*", FIRST, READS | WRITES},
    {"@(fract|frexp|lgamma_r|modf|remquo|sincos)", RESULT, WRITES},
};

struct call {
    enum shape shape;
    struct touch touches[2];
    int count;
};

static uint32_t claim(const struct guard *guard)
{
    const struct call *call = guard->data;
    uint32_t all = term_constant(1);
    for (const struct touch *touch = call->touches; touch < call->touches + call->count; touch++)
        all = term_both(all, touch_claim(touch, touch_place(touch), term_constant(touch->bytes)));
    return all;
}

static void describe(struct program *program, struct guard *guard)
{
    struct call *call = guard->data;
    for (int i = 0; i < call->count; i++)
        touch_describe(program, guard, &call->touches[i], node_text(program, guard->node));
}

/* The function's own value is still wanted, so its second result goes to a spare variable. */
static void put_spare_call(struct writer *writer, struct node *node, const char *value)
{
    struct node *pointer = last_operand(node);
    const char *spare = new_name(writer), *alias = pointer->alias;
    pointer->alias = arena_format("&%s", spare);
    put(writer, "else { %s %s; %s = %R; } ", pointer->type->element->name, spare, value, node);
    pointer->alias = alias;
}

static void write_call(struct writer *writer, const struct guard *guard)
{
    struct call *call = guard->data;
    struct node *node = guard->node;
    const char *value = node->type->category == TYPE_VOID ? NULL : new_name(writer);
    put(writer, "({ ");
    for (int i = 0; i < call->count; i++)
        touch_prepare(writer, &call->touches[i]);
    EACH (struct node, argument, node->operands)
        lift(writer, argument);
    if (value)
        put(writer, "%T %s = 0; ", node, value);
    put(writer, "if (%s(1", guard_proof(guard));
    for (const struct touch *touch = call->touches; touch < call->touches + call->count; touch++) {
        put(writer, " && ");
        put_touch_test(writer, touch, written(writer, "%l", touch->stride), "0",
                       written(writer, "%l", touch->bytes));
    }
    put(writer, value ? ")) %s = " : ")) ", value);
    put_inner(writer, node);
    put(writer, "; ");
    if (call->shape == RESULT)
        put_spare_call(writer, node, value);
    put(writer, value ? "%s; })" : "})", value);
}

static const struct method method = {.role = ROLE_SUPPRESSES,
                                     .on_memory = true,
                                     .claim = claim,
                                     .describe = describe,
                                     .write = write_call};

/* vloadN(i, p) reads N elements at p + i * N. The aligned forms treat three lanes as four. */
static void size_vector(struct touch *touch, const struct node *node)
{
    long long lanes = strtol(node->name + strcspn(node->name, "0123456789"), NULL, 10);
    lanes += !lanes;
    bool aligned = strstr(node->name, "a_half");
    long long element = touch->bytes;
    touch->index = operand(node, node->operands.count - 2);
    touch->bytes = lanes * element;
    touch->stride = (aligned && lanes == 3 ? 4 : lanes) * element;
    touch->alignment = aligned ? touch->stride : element;
}

static void add_touch(const struct program *program, struct call *call, const struct node *node,
                      struct node *pointer, enum mode mode)
{
    if (!type_is_pointer(pointer->type))
        return;
    const struct type *element = pointer->type->element;
    struct touch touch = {.pointer = pointer,
                          .mode = mode,
                          .stride = element->size,
                          .bytes = element->size,
                          .alignment = element->alignment};
    if (call->shape == VECTOR)
        size_vector(&touch, node);
    if (touch_start(program, &touch))
        call->touches[call->count++] = touch;
}

static bool has_pointer(const struct node *call)
{
    EACH (struct node, argument, call->operands)
        if (type_is_pointer(argument->type))
            return true;
    return false;
}

void find_memory_builtin(struct program *program, struct function *function, struct node *node)
{
    if (node->form != NODE_CALL || node->function || node->memory_guard || !has_pointer(node))
        return;
    struct call call = {0};
    for (size_t i = 0; i < sizeof builtins / sizeof *builtins; i++) {
        if (fnmatch(builtins[i].pattern, node->name, FNM_EXTMATCH))
            continue;
        call.shape = builtins[i].shape;
        bool last = call.shape == VECTOR || call.shape == RESULT;
        add_touch(program, &call, node, last ? last_operand(node) : operand(node, 0),
                  builtins[i].mode);
        if (call.shape == TWO)
            add_touch(program, &call, node, operand(node, 1), builtins[i].mode);
        break;
    }
    if (!call.count) {
        program->unseen_accesses +=
            fnmatch("@(?(__)classert_*|printf|prefetch|to_*|get_fence|wait_group_events)",
                    node->name, FNM_EXTMATCH) != 0;
        return;
    }
    struct guard *guard =
        guard_add(function, node, &method, memcpy(arena_new(sizeof call), &call, sizeof call));
    for (int i = 0; i < call.count; i++)
        touch_attach(guard, &call.touches[i]);
}
