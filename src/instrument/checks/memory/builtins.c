/* Built-ins that touch memory through a pointer: vector loads and stores, atomics, maths with a
 * second result, and a sub-group's block reads and writes. A call that would fail is not made. */
#include "instrument/checks/memory/access.h"

#include <stdlib.h>
#include <string.h>

/* The function's own value is still wanted, so its second result goes to a spare variable. */
static void put_spare_call(struct writer *writer, struct node *node, const char *value)
{
    struct node *pointer = last_operand(node);
    const char *spare = new_name(writer), *alias = rewriting_of(writer, pointer)->alias;
    rewriting_of(writer, pointer)->alias = arena_format("&%s", spare);
    put(writer, "else { %s %s; %s = %R; } ", pointer->type->element->name, spare, value, node);
    rewriting_of(writer, pointer)->alias = alias;
}

/* Whether the call itself can go into the function that has its tests. */
static bool can_be_outlined(const struct access *access)
{
    const struct node *call = access->node;
    bool can = !access_has_inner_guard(access) && !builtin_has(call, ORDERED | SUB_GROUP) &&
               !builtin_touches(call, TOUCHES_LAST) &&
               (can_pass(call->type) || call->type->category == TYPE_VOID);
    EACH (struct node, argument, call->operands)
        can &= can_pass(type_is_pointer(argument->type) ? argument->type->element : argument->type);
    return can;
}

static void put_outlined_call(struct writer *writer, struct access *access, bool has_value)
{
    struct node *call = access->node;
    struct touch *touch = access->touches.at;
    struct outline outline;
    outline_begin(writer, &outline, has_value ? call->type->name : "void");
    const char *arguments = "";
    EACH (struct node, argument, call->operands) {
        const struct type *type = argument->type, *element = type->element;
        const char *text = written(writer, "%N", argument);
        if (argument == touch->index) {
            text = arena_format("(size_t)%s", touch_index(writer, touch));
        } else if (argument == touch->pointer) {
            text =
                pass_pointer(writer, element->space,
                             arena_format("%s%s%s", element->is_const ? "const " : "",
                                          element->is_volatile ? "volatile " : "", element->name),
                             text);
            touch->text.address = arena_format("classert_address(%s)", text);
        } else {
            text = pass(writer, type->name, text);
        }
        arguments = arena_format("%s%s%s", arguments, argument_at ? ", " : "", text);
    }
    put(writer, "if (");
    put_access_tests(writer, access);
    put(writer, has_value ? ") return %s(%s); return 0; " : ") %s(%s); ", call->callee, arguments);
    outline_end(writer);
}

static void write_call(struct writer *writer, struct access *access)
{
    struct node *node = access->node;
    const char *value = node->type->category == TYPE_VOID ? NULL : new_name(writer);
    const char *keep = value ? arena_format("%s = ", value) : "";
    bool is_outlined = can_be_outlined(access);
    put(writer, "({ ");
    access_prepare(writer, access);
    /* Each work-item tests the whole block, so that all make the call or none does. */
    struct touch *touch = access->touches.at;
    if (touch->rows)
        touch->text.bytes =
            written(writer, "((%d * get_max_sub_group_size() + get_sub_group_size()) * %l)",
                    touch->rows - 1, touch->bytes);
    lift_operands(writer, node);
    if (value)
        put(writer, "%T %s = 0; ", node, value);

    put(writer, "if (%s", is_outlined ? access_is_proved(access) : "");
    if (!is_outlined)
        put_access_condition(writer, access);
    put(writer, ") %s", keep);
    put_access_operation(writer, access);
    put(writer, "; ");
    if (is_outlined) {
        put(writer, "else %s", keep);
        put_outlined_call(writer, access, value);
        put(writer, "; ");
    } else if (builtin_touches(node, TOUCHES_LAST)) {
        put_spare_call(writer, node, value);
    }
    put(writer, value ? "%s; })" : "})", value);
}

/* vloadN(i, p) reads N elements at p + i * N. The aligned forms treat three lanes as four. */
static void size_vector(struct touch *touch, const struct node *node)
{
    long long lanes = strtol(node->callee + strcspn(node->callee, "0123456789"), NULL, 10);
    lanes += !lanes;
    bool aligned = builtin_has(node, ALIGNED);
    long long element = touch->bytes;
    touch->index = operand(node, node->operands.count - 2);
    touch->bytes = lanes * element;
    touch->stride = (aligned && lanes == 3 ? 4 : lanes) * element;
    touch->alignment = aligned ? touch->stride : element;
}

/* The alignments are those of the cl_intel_subgroups extension. */
static void size_block(struct touch *touch, const struct node *call)
{
    long long least = touch->mode == WRITES ? 16 : 4;
    touch->rows = (touch->mode == WRITES ? stored_operand(call) : call)->type->lanes;
    touch->alignment = touch->alignment > least ? touch->alignment : least;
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
    if (!node->builtin || !has_pointer(node))
        return NULL;
    enum touch_shape shape = node->builtin->shape;
    struct node *pointer =
        shape == TOUCHES_VECTOR || shape == TOUCHES_LAST ? last_operand(node) : operand(node, 0);
    if (shape == TOUCHES_NOTHING || shape > TOUCHES_BLOCK || !type_is_pointer(pointer->type)) {
        program->unseen_accesses += !builtin_has(node, SPARES_MEMORY);
        return NULL;
    }
    struct access *access = arena_new(sizeof *access);
    *access = (struct access){.node = node, .write = write_call};
    struct touch *touch = touch_add(access, pointer, node->builtin->mode);
    if (shape == TOUCHES_VECTOR)
        size_vector(touch, node);
    if (shape == TOUCHES_BLOCK)
        size_block(touch, node);
    if (shape == TOUCHES_TWO && type_is_pointer(operand(node, 1)->type))
        touch_add(access, operand(node, 1), node->builtin->mode);
    return access;
}
