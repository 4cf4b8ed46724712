#include "instrument/checks/race/unused.h"

#include "instrument/analysis/statements.h"

#include <string.h>

static uint64_t bytes_from(long long offset, long long size)
{
    return size <= 0 || offset >= 64
               ? 0
               : (size >= 64 ? UINT64_MAX : ((uint64_t)1 << size) - 1) << offset;
}

static uint64_t used_of(const struct program *program, const struct function *function,
                        struct node *value, int depth);

/* Its declaration and any assignments may all give the variable its value, so every read of it
 * counts. */
static uint64_t used_of_variable(const struct program *program, const struct function *function,
                                 const struct variable *variable, int depth)
{
    enum { DEEPEST = 4 };
    if (!variable || !variable_is_followed(variable) || depth > DEEPEST)
        return UINT64_MAX;
    uint64_t used = 0;
    struct list nodes = node_walk(function->body);
    EACH (struct node, node, nodes)
        if (node->form == NODE_VARIABLE && node->variable == variable)
            used |= used_of(program, function, node, depth + 1);
    return used;
}

static uint64_t used_of(const struct program *program, const struct function *function,
                        struct node *value, int depth)
{
    struct node *user = consumer(value);
    const bool is_whole =
        user->type->size == value->type->size && user->type->category == value->type->category;
    if (user->form == NODE_ASSIGN && node_is_target(value))
        return 0;
    if (user->form == NODE_IMPLICIT && is_whole && is_lvalue(value))
        return used_of(program, function, user, depth);
    if (user->form == NODE_MEMBER && user->member_offset >= 0 && user->member_offset < 64 &&
        user->type->size > 0 && type_is_record(value->type))
        return (used_of(program, function, user, depth) & bytes_from(0, user->type->size))
               << user->member_offset;
    struct lanes lanes = user->form == NODE_SWIZZLE ? lanes_of(program, user) : (struct lanes){0};
    if (lanes.count && !lanes.index && without_parens(lanes.vector) == value) {
        uint64_t used = 0;
        for (int i = 0;
             i < lanes.count && !(node_is_target(user) && consumer(user)->form == NODE_ASSIGN); i++)
            used |= bytes_from(lanes.at[i] * lanes.bytes, lanes.bytes);
        return used;
    }
    if (user->form == NODE_DECLARE || (user->form == NODE_ASSIGN && node_is_statement(user)))
        return used_of_variable(program, function, node_sets(user), depth);
    EACH (
        struct variable, parameter,
        (user->form == NODE_CALL && user->function ? user->function->parameters : (struct list){0}))
        if (without_parens(operand(user, parameter_at)) == value)
            return used_of_variable(program, user->function, parameter, depth);
    return UINT64_MAX;
}

uint64_t used_bytes(const struct program *program, const struct function *function,
                    const struct access *access)
{
    const struct type *type = access->node->type;
    bool has_parts = type_is_vector(type) || type_is_record(type);
    bool is_plain = access->lvalue
                        ? access->node == access->lvalue && !lanes_of(program, access->lvalue).count
                        : builtin_touches(access->node, TOUCHES_VECTOR) &&
                              access->touches.at->mode == READS &&
                              !builtin_has(access->node, HALVES);
    if (!has_parts || !is_plain || type->size > 64 || type->is_volatile)
        return UINT64_MAX;
    uint64_t used = used_of(program, function, access->node, 0);
    /* A read of which nothing is used is odd enough to be worth a report. */
    return !used || !(~used & bytes_from(0, type->size)) ? UINT64_MAX : used;
}

/* Without its spaces, which a macro may have put in. */
static const char *bare_text(const struct program *program, const struct node *node)
{
    char *text = arena_copy(program->unit->text + node->start, node->end - node->start),
         *end = text;
    for (const char *at = text; *at; at++)
        if (!strchr(" \t\n", *at))
            *end++ = *at;
    *end = 0;
    return text;
}

static bool is_address_of(const struct program *program, const struct node *pointer,
                          const struct node *lvalue)
{
    while ((pointer = as_written(pointer))->form == NODE_CAST)
        pointer = operand(pointer, 0);
    const char *given = bare_text(program, pointer);
    if (pointer->form == NODE_ADDRESS)
        return !strcmp(bare_text(program, without_parens(operand(pointer, 0))),
                       bare_text(program, lvalue));
    if (lvalue->form != NODE_DEREFERENCE && lvalue->form != NODE_SUBSCRIPT)
        return false;
    const char *base = bare_text(program, as_written(operand(lvalue, 0)));
    if (lvalue->form == NODE_DEREFERENCE || node_is_null(operand(lvalue, 1)))
        return !strcmp(given, base);
    return !strcmp(given,
                   arena_format("%s+%s", base, bare_text(program, as_written(operand(lvalue, 1)))));
}

/* Whether the first thing that a statement does is an atomic call on the place. It may go on by
 * what that returns. */
static bool starts_with_atomic(const struct program *program, const struct node *node,
                               const struct node *lvalue)
{
    node = as_written(node);
    if (builtin_has(node, ATOMIC))
        return is_address_of(program, operand(node, 0), lvalue);
    if (node->form == NODE_BLOCK)
        return node->operands.count == 1 && starts_with_atomic(program, operand(node, 0), lvalue);
    if (node->form == NODE_IF && node->operands.count == 2)
        return starts_with_atomic(program, operand(node, 0), lvalue);
    if (node->form == NODE_LOGICAL)
        return node_op_is(node, "&&") && starts_with_atomic(program, operand(node, 0), lvalue);
    if (node->form == NODE_BINARY || node->form == NODE_UNARY || node->form == NODE_CAST)
        EACH (struct node, inner, node->operands)
            if (starts_with_atomic(program, inner, lvalue))
                return true;
    return false;
}

static bool decides_atomic(const struct program *program, const struct function *function,
                           const struct node *value, const struct node *lvalue)
{
    const struct node *user = consumer(value);
    const bool is_first = without_parens(operand(user, 0)) == value;
    if (user->form == NODE_IF)
        return is_first && user->operands.count == 2 &&
               starts_with_atomic(program, operand(user, 1), lvalue);
    if (user->form == NODE_LOGICAL && is_first && node_op_is(user, "&&") &&
        starts_with_atomic(program, operand(user, 1), lvalue))
        return true;
    if (user->form == NODE_DECLARE && function && variable_is_followed(user->variable)) {
        struct list nodes = node_walk(function->body);
        size_t uses = 0;
        EACH (struct node, node, nodes)
            if (node->form == NODE_VARIABLE && node->variable == user->variable && ++uses &&
                !decides_atomic(program, NULL, node, lvalue))
                return false;
        return uses;
    }
    return (user->form == NODE_IMPLICIT || user->form == NODE_CAST || user->form == NODE_UNARY ||
            user->form == NODE_BINARY || user->form == NODE_LOGICAL) &&
           decides_atomic(program, function, user, lvalue);
}

bool only_decides_atomic(const struct program *program, const struct function *function,
                         const struct access *access)
{
    return access->node == access->lvalue &&
           decides_atomic(program, function, access->node, access->lvalue);
}
