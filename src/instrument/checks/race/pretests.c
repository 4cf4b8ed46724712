#include "instrument/checks/race/pretests.h"

#include "instrument/analysis/calls.h"
#include "instrument/analysis/statements.h"

#include <string.h>

enum { DEEPEST = 4 };

/* The code that a read decides, or a function that this code calls. */
struct scope {
    const struct program *program;
    const struct function *function;
    const struct node *read;
    const struct node *call; /* by which `outer` has entered the function; NULL for the read's */
    const struct scope *outer;

    struct list own;     /* the variables that are declared in the scope */
    struct list results; /* the variables that were set from the atomic call's result */
    size_t calls;        /* how many atomic calls on the read's place have been met */
    bool is_decided;     /* the call's result decides whether the rest of the scope runs */
};

/* What a variable was given, if that is its only value. */
static const struct node *only_value(const struct variable *variable)
{
    struct list nodes = node_walk(variable->function->body);
    EACH (struct node, node, nodes)
        if (node->form == NODE_DECLARE && node->variable == variable && node->operands.count)
            return operand(node, 0);
    return NULL;
}

static const char *spell_address(const struct scope *scope, const struct node *lvalue);

/* These two give one text for the usual ways to write one address, such as `&a[i]` and `a + i`. */
static const char *spell(const struct scope *scope, const struct node *node)
{
    while ((node = as_written(node))->form == NODE_CAST)
        node = operand(node, 0);
    const struct variable *variable = node->form == NODE_VARIABLE ? node->variable : NULL;
    if (variable && variable_is_followed(variable) && !variable->assigned) {
        if (variable->parameter >= 0 && scope->call)
            return spell(scope->outer, operand(scope->call, (size_t)variable->parameter));
        const struct node *value = type_is_pointer(variable->type) ? only_value(variable) : NULL;
        if (value && node->start >= value->end)
            return spell(scope, value);
    }
    if (node->form == NODE_ADDRESS || (is_lvalue(node) && node->type->category == TYPE_ARRAY))
        return spell_address(scope, node->form == NODE_ADDRESS ? operand(node, 0) : node);
    if (node->form == NODE_BINARY)
        return arena_format(node_op_is(node, "+") ? "%s%s%s" : "(%s%s%s)",
                            spell(scope, operand(node, 0)), node->op,
                            spell(scope, operand(node, 1)));
    /* A macro may have put spaces in. */
    char *text = arena_copy(scope->program->unit->text + node->start, node->end - node->start),
         *end = text;
    for (const char *at = text; *at; at++)
        if (!strchr(" \t\n", *at))
            *end++ = *at;
    *end = 0;
    return text;
}

static const char *spell_address(const struct scope *scope, const struct node *lvalue)
{
    lvalue = without_parens(lvalue);
    if (!is_lvalue(lvalue) || lvalue->form == NODE_VARIABLE)
        return arena_format("&%s", node_text(scope->program, lvalue));
    const struct node *base = operand(lvalue, 0);
    const char *start =
        type_is_pointer(base->type) ? spell(scope, base) : spell_address(scope, base);
    if (lvalue->form == NODE_MEMBER || lvalue->form == NODE_SWIZZLE)
        return arena_format("%s.%s", start, selector_of(scope->program, lvalue));
    return lvalue->form == NODE_DEREFERENCE || node_is_null(operand(lvalue, 1))
               ? start
               : arena_format("%s+%s", start, spell(scope, operand(lvalue, 1)));
}

static bool is_on_place(const struct scope *scope, const struct node *atomic)
{
    const struct scope *first = scope;
    while (first->outer)
        first = first->outer;
    return !strcmp(spell(scope, operand(atomic, 0)), spell_address(first, first->read));
}

static bool only_computes(const struct program *program, const struct node *call)
{
    return call->builtin && !(call->builtin->mode & WRITES) &&
           !builtin_has(call, WAITS | ATOMIC | SPARES_MEMORY) &&
           (builtin_has(call, REPEATABLE) || !builtin_has(call, FOREIGN)) &&
           !calls_is_elsewhere(program, call->callee);
}

static bool reads_result(const struct scope *scope, const struct node *root)
{
    struct list nodes = node_walk(root);
    EACH (struct node, node, nodes)
        if (node->form == NODE_VARIABLE && list_has(&scope->results, node->variable))
            return true;
    return false;
}

static bool is_harmless(struct scope *scope, const struct node *node);

static bool operands_are_harmless(struct scope *scope, const struct node *node, size_t first)
{
    for (size_t i = first; i < node->operands.count; i++)
        if (!is_harmless(scope, operand(node, i)))
            return false;
    return true;
}

static bool is_harmless_call(struct scope *scope, const struct node *call)
{
    if (!operands_are_harmless(scope, call, 0))
        return false;
    if (builtin_has(call, ATOMIC))
        return is_on_place(scope, call) && ++scope->calls;
    if (!call->function || !call->function->body)
        return only_computes(scope->program, call);
    struct scope inner = {
        .program = scope->program, .function = call->function, .call = call, .outer = scope};
    const bool result = is_harmless(&inner, call->function->body);
    scope->calls += inner.calls;
    return result;
}

static bool is_harmless_change(struct scope *scope, const struct node *node)
{
    const size_t calls = scope->calls;
    const struct path path = target_of(node) ? path_of(target_of(node)) : (struct path){0};
    const struct variable *variable = target_of(node) ? path.variable : node->variable;
    if (node->form == NODE_DECLARE)
        list_add(&scope->own, variable);
    if (!variable || !operands_are_harmless(scope, node, 0) ||
        !(scope->call ? variable->function == scope->function : list_has(&scope->own, variable)))
        return false;
    if (scope->calls > calls || reads_result(scope, node))
        list_add(&scope->results, variable);
    return true;
}

/* An `if`, a `&&`, a `||` or a `return`, whose first operand may be the atomic call's result. */
static bool is_harmless_choice(struct scope *scope, const struct node *node)
{
    const size_t calls = scope->calls;
    if (!node->operands.count || !is_harmless(scope, operand(node, 0)))
        return !node->operands.count;
    const bool is_result = scope->calls > calls || reads_result(scope, operand(node, 0));
    if (node->form == NODE_RETURN)
        return scope->call || is_result || node_is_null(operand(node, 0));
    if (!is_result || node->operands.count > 2)
        return operands_are_harmless(scope, node, 1);
    scope->is_decided = jumps_beyond(node, node);
    return true;
}

static bool is_harmless(struct scope *scope, const struct node *node)
{
    if (scope->is_decided)
        return true;
    if (node->form == NODE_CALL)
        return is_harmless_call(scope, node);
    if (node->form == NODE_DECLARE || target_of(node))
        return is_harmless_change(scope, node);
    if (node->form == NODE_IF || node->form == NODE_LOGICAL || node->form == NODE_RETURN)
        return is_harmless_choice(scope, node);
    return node->form != NODE_ASM && operands_are_harmless(scope, node, 0);
}

/* A `return` or a `continue` also decides the statements that it would skip. */
static bool skips_no_harm(struct scope *scope, const struct node *statement)
{
    struct list decided = {0};
    list_add(&decided, statement);
    for (;; statement = statement->parent) {
        unsigned jumps = 0;
        EACH (struct node, node, decided)
            jumps |= jumps_beyond(node, statement);
        if (!jumps || (statement == decided.items[0] && scope->is_decided))
            return true;
        const struct node *outer = statement->parent;
        if (jumps & (JUMP_GOTO | JUMP_BREAK) ||
            (outer->form != NODE_BLOCK && outer->form != NODE_IF))
            return false;
        EACH (struct node, later, outer->operands)
            if (outer->form == NODE_BLOCK && later->start >= statement->end && !scope->is_decided) {
                if (!is_harmless(scope, later))
                    return false;
                list_add(&decided, later);
            }
    }
}

static bool decides_only_atomic(const struct scope *empty, const struct node *value, int depth);

static bool variable_decides_only_atomic(const struct scope *empty, const struct variable *variable,
                                         int depth)
{
    if (!variable || !variable_is_followed(variable) || depth > DEEPEST)
        return false;
    struct list nodes = node_walk(empty->function->body);
    size_t uses = 0;
    EACH (struct node, node, nodes)
        if (node->form == NODE_VARIABLE && node->variable == variable &&
            !(node_is_target(node) && consumer(node)->form == NODE_ASSIGN) && ++uses &&
            !decides_only_atomic(empty, node, depth + 1))
            return false;
    return uses;
}

static bool decides_only_atomic(const struct scope *empty, const struct node *value, int depth)
{
    const struct node *user = consumer(value);
    struct scope scope = *empty;
    if (test_of(user) && without_parens(test_of(user)) == value) {
        if (user->form == NODE_LOOP || user->form == NODE_SWITCH ||
            !operands_are_harmless(&scope, user, 1))
            return false;
        if (user->form == NODE_IF)
            return skips_no_harm(&scope, user) && scope.calls;
        if (scope.calls)
            return user->form == NODE_LOGICAL || node_is_statement(user);
    }
    if (user->form == NODE_DECLARE || (user->form == NODE_ASSIGN && node_is_statement(user)))
        return variable_decides_only_atomic(empty, node_sets(user), depth);
    return (user->form == NODE_IMPLICIT || user->form == NODE_CAST || user->form == NODE_UNARY ||
            user->form == NODE_BINARY || user->form == NODE_LOGICAL ||
            takes_bits(empty->program, user) || only_computes(empty->program, user)) &&
           decides_only_atomic(empty, user, depth);
}

bool is_pretest(const struct program *program, const struct function *function,
                const struct access *access)
{
    const struct scope empty = {.program = program, .function = function, .read = access->lvalue};
    return access->node == access->lvalue && decides_only_atomic(&empty, access->node, 0);
}
