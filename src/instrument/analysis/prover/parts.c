#include "instrument/analysis/prover/parts.h"

#include "instrument/analysis/lvalue.h"
#include "instrument/analysis/prover/arithmetic.h"
#include "instrument/analysis/prover/formulas.h"

#include <ctype.h>
#include <string.h>

/* What one variable was set to. Each call of a function has one for each of its variables. */
struct source {
    const struct node *node;    /* NULL if that is not known, or if it is the kernel's argument */
    const struct source *scope; /* the sources of the function that the node is in */
    bool is_argument;
};

static const char *text;
static bool **changes; /* by the functions' numbers, and then the variables' slots */

void parts_begin(const struct program *program)
{
    text = program->unit->text;
    changes = arena_new(program->functions.count * sizeof *changes);
}

/* Whether this use of a variable, or of a part of it, only takes a value. */
static bool only_reads(const struct node *use)
{
    const struct node *user = consumer(use);
    if (use->type->category == TYPE_ARRAY)
        return consumer(user)->form == NODE_SUBSCRIPT && only_reads(consumer(user));
    return user->form == NODE_IMPLICIT || (is_lvalue(user) && only_reads(user));
}

static void find_changes(const struct node *node, bool *changed)
{
    if (node->form == NODE_VARIABLE && node->variable->function && !only_reads(node))
        changed[node->variable->slot] = true;
    EACH (struct node, inner, node->operands)
        find_changes(inner, changed);
}

static void set_source(const struct prover *prover, const struct variable *variable,
                       struct source source)
{
    const struct function *function = variable->function;
    if (!function || (!type_is_vector(variable->type) && variable->type->category != TYPE_STRUCT))
        return;
    if (!changes[function->number]) {
        changes[function->number] = arena_new(function->variables.count);
        find_changes(function->body, changes[function->number]);
    }
    if (!changes[function->number][variable->slot])
        prover->sources[variable->slot] = source;
}

void parts_enter(struct prover *prover, const struct node *call)
{
    const struct source *caller = prover->sources;
    prover->sources = arena_new(prover->function->variables.count * sizeof *prover->sources);
    EACH (struct variable, parameter, prover->function->parameters)
        set_source(prover, parameter,
                   call
                       ? (struct source){operand(call, (size_t)parameter->parameter), caller, false}
                       : (struct source){.is_argument = true});
}

void parts_declare(const struct prover *prover, const struct node *declaration)
{
    set_source(prover, declaration->variable,
               (struct source){operand(declaration, 0), prover->sources, false});
}

long long lane_offset(const struct node *swizzle)
{
    static const char digits[] = "0123456789abcdef", letters[] = "xyzwrgba";
    const char *last = text + swizzle->end - 1;
    const bool is_numbered = tolower(last[-1]) == 's';
    const char *names = is_numbered ? digits : letters, *name = strchr(names, tolower(*last));
    if (!name || last[-1 - is_numbered] != '.')
        return -1;
    return (name - names) % (is_numbered ? 16 : 4) * swizzle->type->size;
}

/* A search for one integer. */
struct wanted {
    const struct prover *prover;
    const struct source *scope;
    long long offset;
    const struct type *type;
};

static uint32_t find(struct wanted wanted, const struct node *node);

static uint32_t find_in_variable(struct wanted wanted, const struct variable *variable)
{
    const struct source *source = variable->function ? &wanted.scope[variable->slot] : NULL;
    if (source && source->is_argument && wanted.type->bits >= 8)
        return formulas_field(variable->parameter, (size_t)wanted.offset, type_code(wanted.type));
    wanted.scope = source ? source->scope : NULL;
    return source && source->node ? find(wanted, source->node) : term_any(wanted.type);
}

/* s.member, v.x, or s.array[2]. */
static uint32_t find_in_base(struct wanted wanted, const struct node *node)
{
    const struct node *base = node->form == NODE_SUBSCRIPT ? step_base(node) : operand(node, 0);
    long long offset = node->form == NODE_MEMBER    ? node->member_offset
                       : node->form == NODE_SWIZZLE ? lane_offset(node)
                                                    : -1;
    if (node->form == NODE_SUBSCRIPT) {
        struct range index = term_range(value_of(operand(node, 1))->term);
        if (range_is_point(index) && index.low >= 0 && index.low < base->type->count)
            offset = (long long)index.low * node->type->size;
    }
    wanted.offset += offset;
    return offset < 0 || type_is_pointer(base->type) ? term_any(wanted.type) : find(wanted, base);
}

/* A scalar stands for every lane. */
static uint32_t find_lane(struct wanted wanted, const struct node *node)
{
    if (type_is_vector(node->type))
        return find(wanted, node);
    return type_is_scalar_integer(node->type) && node->type->bits > 1
               ? converted(value_of(node)->term, wanted.type)
               : term_any(wanted.type);
}

/* (int4)(xy, 0, 0) */
static uint32_t find_in_literal(struct wanted wanted, const struct node *literal)
{
    EACH (struct node, item, literal->operands) {
        long long size = (type_is_vector(item->type) ? item->type->lanes : 1) * wanted.type->size;
        if (wanted.offset < size)
            return find_lane(wanted, item);
        wanted.offset -= size;
    }
    return term_any(wanted.type);
}

/* For a node that gives a vector, whose lanes have the wanted type. */
static uint32_t find_in_operation(struct wanted wanted, const struct node *node)
{
    if (node->form == NODE_LIST)
        return find_in_literal(wanted, node);
    if (node->form == NODE_BINARY && node_op_is(node, "+ - * / % << >>"))
        return arithmetic(node->op, find_lane(wanted, operand(node, 0)),
                          find_lane(wanted, operand(node, 1)), type_code(wanted.type));
    if (builtin_is(node, "get_image_dim") && wanted.offset < 8)
        return wanted.offset ? IMAGE_FIELD(*value_of(operand(node, 0)), height)
                             : IMAGE_FIELD(*value_of(operand(node, 0)), width);
    if (node->form == NODE_IMPLICIT || node->form == NODE_CAST)
        return find_lane(wanted, operand(node, 0));
    return term_any(wanted.type);
}

static uint32_t find(struct wanted wanted, const struct node *node)
{
    const struct type *type = node->type;
    ++*wanted.prover->effort;
    if (out_of_effort(wanted.prover))
        return term_any(wanted.type);
    if (node->form == NODE_VARIABLE)
        return find_in_variable(wanted, node->variable);
    if (is_lvalue(node))
        return find_in_base(wanted, node);
    if (node->form == NODE_PARENS || (node->form == NODE_IMPLICIT && type->category == TYPE_STRUCT))
        return find(wanted, operand(node, 0));
    bool has_such_lanes = type_is_vector(type) && type->category == TYPE_INTEGER &&
                          type_code(type) == type_code(wanted.type);
    return has_such_lanes ? find_in_operation(wanted, node) : term_any(wanted.type);
}

uint32_t part_of(const struct prover *prover, const struct node *node, long long offset,
                 const struct type *type)
{
    return find((struct wanted){prover, prover->sources, offset, type}, node);
}
