#include "instrument/checks/nan/uses.h"

#include "instrument/analysis/lvalue.h"
#include "instrument/checks/nan/holders.h"

#include <fnmatch.h>
#include <string.h>

static bool matches(const char *pattern, const char *text)
{
    return !fnmatch(pattern, text, FNM_EXTMATCH);
}

const struct node *bare_value(const struct node *node)
{
    while (node->operands.count == 1 &&
           (node->form == NODE_PARENS || node->form == NODE_IMPLICIT || node->form == NODE_CAST ||
            node->form == NODE_UNARY || node->form == NODE_LIST))
        node = operand(node, 0);
    return node;
}

static const char *text_of_value(const struct program *program, const struct node *node)
{
    node = as_written(node);
    return node_text(program, builtin_is(node, "fabs") ? as_written(operand(node, 0)) : node);
}

static bool is_same_value(const struct program *program, const struct node *a, const struct node *b)
{
    return !strcmp(text_of_value(program, a), text_of_value(program, b));
}

/* INFINITY, HUGE_VAL, FLT_MAX and their like, once they are preprocessed. */
static bool is_extreme(const struct program *program, const struct node *node)
{
    return matches("@(__builtin_inf|__builtin_huge_val|0x1.fffffep127|0x1.fffffffffffffp1023)*",
                   node_text(program, bare_value(node)));
}

/* In `x > 0 ? x : 0`, the value either goes on or is dropped, as with fmax. */
static bool is_filter(const struct program *program, const struct node *value)
{
    const struct node *test = value->parent, *choice = test->parent;
    while (choice->form == NODE_PARENS || choice->form == NODE_IMPLICIT ||
           choice->form == NODE_LOGICAL || choice->form == NODE_CAST ||
           choice->form == NODE_UNARY) {
        test = choice;
        choice = choice->parent;
    }
    if (choice->form == NODE_CONDITIONAL ? test == operand(choice, 0)
                                         : builtin_has(choice, SELECTS))
        EACH (struct node, arm, choice->operands)
            if (is_same_value(program, arm, value))
                return true;
    return false;
}

/* `x != x` and `fabs(x) < INFINITY` are ways to ask whether x is finite. */
static const char *use_in_comparison(const struct program *program, const struct node *value)
{
    const struct node *test = value->parent, *other = operand(test, value == operand(test, 0));
    return is_same_value(program, value, other) || is_extreme(program, other) ||
                   is_filter(program, value)
               ? NULL
               : "it decides a comparison here";
}

/* Code that takes a number apart by its bits expects every kind of number. */
static const char *use_as_bits(const struct node *reinterpretation)
{
    const struct node *user = consumer(reinterpretation);
    while (user->form == NODE_IMPLICIT)
        user = consumer(user);
    return user->form == NODE_BINARY && node_op_is(user, "& << >> == !=")
               ? NULL
               : "its bits are taken here";
}

static const char *use_in_call(const struct program *program, const struct node *value)
{
    const struct node *call = value->parent;
    if (builtin_has(call, TESTS) && call->operands.count == 2 &&
        !matches("is?(un)ordered", call->callee))
        return use_in_comparison(program, value);
    if (builtin_has(call, TESTS | UNEVALUATED) || matches("?(__)classert_*", call->callee))
        return NULL;
    if (builtin_touches(call, TOUCHES_IMAGE))
        return call->builtin->mode == WRITES ? "it is stored here" : "it decides an address here";
    return matches("convert_*", call->callee)
               ? "it is converted to an integer here"
               : arena_format("it is passed to %s here", call->callee);
}

const char *use_of(const struct program *program, const struct node *value)
{
    const struct node *user = value->parent;
    if (!is_real(value->type))
        return NULL;
    switch (user->form) {
    case NODE_BINARY:
        return use_in_comparison(program, value);
    case NODE_CAST:
    case NODE_IMPLICIT:
        return user->type->category == TYPE_INTEGER ? "it is converted to an integer here" : NULL;
    case NODE_CALL:
        return use_in_call(program, value);
    case NODE_LOOP:
    case NODE_IF:
        return node_is_statement(value) ? NULL : "it decides a branch here";
    case NODE_CONDITIONAL:
    case NODE_LOGICAL:
    case NODE_UNARY:
        return "it decides a branch here";
    case NODE_OTHER:
        return takes_bits(program, user) ? use_as_bits(user) : "it is used here";
    case NODE_ASM:
        return is_lvalue(without_parens(value)) ? NULL : "it is given to assembly here";
    default:
        return NULL;
    }
}

const char *use_as_last_operand(const struct node *operation)
{
    if (operation->builtin)
        return matches("?(native_|half_)rsqrt", operation->callee) ? "rsqrt makes a zero of it here"
                                                                   : NULL;
    return node_op_is(operation, "/ /=") && !operand(operation, 0)->constant &&
                   is_real(as_written(operand(operation, 0))->type)
               ? "a large number is divided by it here"
               : NULL;
}
