/* Each function is followed once, callees first, and each value gets the set of its sources: the
 * function's parameters, and the work-item itself. Then the callers say which parameters vary.
 *
 * A value also varies if a varying condition decided whether it was set. That shows only where the
 * paths have met again, so in `if (id < n) { for (i = 0; ...) }` the counter is uniform. */
#include "instrument/analysis/uniform.h"

#include "instrument/analysis/lvalue.h"
#include "instrument/analysis/statements.h"

#include <string.h>

/* Bit n stands for parameter n. */
typedef uint64_t sources;
enum { MOST_PARAMETERS = 62 };
static const sources OWN = 1ULL << 63;
static const sources TAKEN = 1ULL << 62; /* only in struct leaving: there is such a jump */

static struct {
    sources *values;  /* by node */
    sources *effects; /* by node: what an assignment leaves in its variable, as seen from outside */
    sources *results, *varying; /* by function; the second has OWN and the varying parameters */
} found;

/* For each kind of jump out of a statement, the sources of the conditions that decide it. */
struct leaving {
    sources breaks, continues, returns, gotos;
};

struct slot {
    unsigned declared_at;
    bool has_pointer; /* so it can change without being named */
};

struct flow {
    const struct function *function;
    struct slot *slots;
    sources *now;           /* by slot */
    const sources *at_case; /* the same, on entering the innermost switch */
    const struct node *innermost_switch;
    struct leaving leaving;
    size_t changes;
};

static sources follow(struct flow *flow, const struct node *node);

static void add(struct flow *flow, sources *set, sources more)
{
    flow->changes += (more & ~*set) != 0;
    *set |= more;
}

static sources *copy_of_now(const struct flow *flow)
{
    size_t size = flow->function->variables.count * sizeof *flow->now;
    return memcpy(arena_new(size + 1), flow->now, size);
}

/* The variable that an lvalue is, or is a part of. */
static const struct variable *root_of(const struct node *lvalue)
{
    lvalue = without_parens(lvalue);
    if (!is_lvalue(lvalue) || lvalue->form == NODE_VARIABLE)
        return lvalue->variable;
    const struct node *base = operand(lvalue, 0);
    if (lvalue->form == NODE_SUBSCRIPT && as_written(base)->type->category == TYPE_ARRAY)
        return root_of(as_written(base));
    return type_is_pointer(base->type) ? NULL : root_of(base);
}

static const struct variable *variable_set_by(const struct node *node)
{
    const struct variable *variable = node->form == NODE_DECLARE ? node->variable : NULL;
    if (target_of(node))
        variable = root_of(operand(node, 0));
    return variable && variable->function ? variable : NULL;
}

/* Where paths through `region` meet, a variable may hold what it held `before`, or whatever the
 * region sets it to. `chosen_by` decided which. */
static void merge(struct flow *flow, const struct node *node, const struct node *region,
                  const sources *before, sources chosen_by)
{
    const struct variable *variable = variable_set_by(node);
    if (variable) {
        bool outlives = flow->slots[variable->slot].declared_at < region->start;
        add(flow, &found.effects[node->number], outlives ? chosen_by & ~TAKEN : 0);
        flow->now[variable->slot] |= before[variable->slot] | found.effects[node->number];
    }
    EACH (struct node, inner, node->operands)
        merge(flow, inner, region, before, chosen_by);
}

/* Memory that work-items can write may be read before a change by some, and after it by others. */
static bool is_fixed(const struct type *type)
{
    return !type->is_volatile &&
           (type->space == SPACE_CONSTANT || (type->space == SPACE_GLOBAL && type->is_const));
}

/* The sources of an lvalue's address. Sets `memory` to its type, if it is in no private variable.
 */
static sources locate(struct flow *flow, const struct node *lvalue, const struct type **memory)
{
    lvalue = without_parens(lvalue);
    if (!is_lvalue(lvalue))
        return follow(flow, lvalue);
    if (lvalue->form == NODE_VARIABLE) {
        *memory = lvalue->variable->function ? NULL : lvalue->type;
        return 0;
    }
    const struct node *base = operand(lvalue, 0);
    sources index = lvalue->form == NODE_SUBSCRIPT ? follow(flow, operand(lvalue, 1)) : 0;
    if (lvalue->form == NODE_SUBSCRIPT && as_written(base)->type->category == TYPE_ARRAY)
        return index | locate(flow, as_written(base), memory);
    if (!type_is_pointer(base->type))
        return index | locate(flow, base, memory);
    *memory = base->type->element;
    return index | follow(flow, base);
}

static sources follow_read(struct flow *flow, const struct node *lvalue)
{
    const struct type *memory = NULL;
    sources address = locate(flow, lvalue, &memory);
    const struct variable *variable = root_of(lvalue);
    if (lvalue->type->category == TYPE_ARRAY || lvalue->type->category == TYPE_SAMPLER)
        return address;
    if (memory)
        return is_fixed(memory) ? address : OWN;
    if (!variable)
        return address;
    return flow->slots[variable->slot].has_pointer ? OWN : address | flow->now[variable->slot];
}

static sources follow_assignment(struct flow *flow, const struct node *node)
{
    bool declares = node->form == NODE_DECLARE;
    sources value =
        node->form != NODE_STEP && node->operands.count ? follow(flow, last_operand(node)) : 0;
    bool replaces = declares || (node->form == NODE_ASSIGN && node_sets(node));
    if (!replaces)
        value |= follow_read(flow, operand(node, 0));
    const struct variable *variable = variable_set_by(node);
    if (variable) {
        sources *now = &flow->now[variable->slot];
        *now = flow->function->has_labels ? *now | value : value;
        add(flow, &found.effects[node->number], value);
    }
    return value;
}

static sources follow_call(struct flow *flow, const struct node *call)
{

    sources result = call->function ? found.results[call->function->number] : 0, value = 0;
    for (size_t i = 0; i < call->operands.count; i++) {
        const struct type *type = operand(call, i)->type;
        sources argument = follow(flow, operand(call, i));
        if (!call->function && type_is_pointer(type) && !is_fixed(type->element))
            argument = OWN;
        if (!call->function || (i < MOST_PARAMETERS && result >> i & 1))
            value |= argument;
    }
    if (call->function)
        return value | (result & OWN);
    return builtin_has(call, SAME_FOR_ALL) ? 0 : builtin_has(call, VARIES) ? OWN : value;
}

static void decide(sources *jumps, sources by)
{
    *jumps |= *jumps ? by : 0;
}

/* Ends a statement whose jumps are in flow->leaving, and adds those from `earlier` again. */
static void pass_on(struct flow *flow, struct leaving earlier, sources decided_by)
{
    struct leaving *own = &flow->leaving;
    decide(&own->breaks, decided_by);
    decide(&own->continues, decided_by);
    decide(&own->returns, decided_by);
    decide(&own->gotos, decided_by);
    *own = (struct leaving){own->breaks | earlier.breaks, own->continues | earlier.continues,
                            own->returns | earlier.returns, own->gotos | earlier.gotos};
}

/* if, ?:, && and ||. */
static sources follow_choice(struct flow *flow, const struct node *node)
{
    sources test = follow(flow, operand(node, 0)), value = test;
    const sources *before = copy_of_now(flow);
    struct leaving earlier = flow->leaving;
    flow->leaving = (struct leaving){0};
    for (size_t i = 1; i < node->operands.count; i++) {
        memcpy(flow->now, before, flow->function->variables.count * sizeof *before);
        value |= follow(flow, operand(node, i));
    }
    for (size_t i = 1; i < node->operands.count; i++)
        merge(flow, operand(node, i), node, before, test);
    pass_on(flow, earlier, test);
    return value;
}

static void follow_switch(struct flow *flow, const struct node *node)
{
    sources test = follow(flow, operand(node, 0));
    struct flow outer = *flow;
    flow->leaving = (struct leaving){0};
    flow->innermost_switch = node;
    flow->at_case = copy_of_now(flow);
    follow(flow, operand(node, 1));
    test |= flow->leaving.breaks;
    merge(flow, node, node, flow->at_case, test);
    flow->leaving.breaks = 0;
    pass_on(flow, outer.leaving, test);
    flow->innermost_switch = outer.innermost_switch;
    flow->at_case = outer.at_case;
}

static void follow_loop(struct flow *flow, const struct node *loop)
{
    const struct node *body = operand(loop, LOOP_BODY), *test = operand(loop, LOOP_TEST);
    const struct node *step = operand(loop, LOOP_STEP);
    follow(flow, operand(loop, LOOP_START));
    const sources *before = copy_of_now(flow);
    struct leaving earlier = flow->leaving;
    flow->leaving = (struct leaving){0};
    sources ends = 0;
    for (size_t changes = flow->changes - 1; changes != flow->changes;) {
        changes = flow->changes;
        merge(flow, loop, loop, before, 0);
        ends |= loop->tests_last ? 0 : follow(flow, test);
        follow(flow, body);
        if (flow->leaving.continues)
            merge(flow, body, body, before, flow->leaving.continues);
        ends |= loop->tests_last ? follow(flow, test) : 0;
        follow(flow, step);
    }
    sources skips = flow->leaving.continues;
    decide(&flow->leaving.breaks, skips);
    ends |= flow->leaving.breaks;
    merge(flow, loop, loop, before, ends);
    flow->leaving.breaks = flow->leaving.continues = 0;
    pass_on(flow, earlier, ends | skips);
}

static void follow_jump(struct flow *flow, const struct node *jump)
{
    if (jump->form == NODE_RETURN && jump->operands.count)
        add(flow, &found.results[flow->function->number], follow(flow, operand(jump, 0)));
    struct leaving *leaving = &flow->leaving;
    *(jump->form == NODE_BREAK      ? &leaving->breaks
      : jump->form == NODE_CONTINUE ? &leaving->continues
      : jump->form == NODE_RETURN   ? &leaving->returns
                                    : &leaving->gotos) |= TAKEN;
}

static sources follow_form(struct flow *flow, const struct node *node)
{
    const struct type *memory = NULL;
    sources value = 0;
    if (node->constant)
        return 0;
    if (is_lvalue(node))
        return follow_read(flow, node);
    if (node->form == NODE_ADDRESS)
        return locate(flow, operand(node, 0), &memory);
    if (node->form == NODE_CALL)
        return follow_call(flow, node);
    if (node->form == NODE_DECLARE || target_of(node))
        return follow_assignment(flow, node);
    if (node->form == NODE_CASE && flow->innermost_switch)
        merge(flow, flow->innermost_switch, flow->innermost_switch, flow->at_case, 0);
    if (node->form == NODE_LOOP)
        follow_loop(flow, node);
    else if (node->form == NODE_SWITCH)
        follow_switch(flow, node);
    else if (test_of(node))
        value = follow_choice(flow, node);
    else if (jump_kind(node))
        follow_jump(flow, node);
    else
        EACH (struct node, inner, node->operands)
            value = follow(flow, inner) | (node->form == NODE_BLOCK ? 0 : value);
    return value;
}

static sources follow(struct flow *flow, const struct node *node)
{
    sources value = follow_form(flow, node);
    found.values[node->number] |= value;
    return value;
}

static bool makes_pointer(const struct node *lvalue)
{
    const struct node *user = consumer(lvalue);
    if (user->form == NODE_ADDRESS || user->form == NODE_ASM)
        return true;
    return lvalue->type->category == TYPE_ARRAY &&
           (user->form != NODE_IMPLICIT || consumer(user)->form != NODE_SUBSCRIPT);
}

static void follow_function(const struct function *function)
{
    size_t count = function->variables.count + 1;
    struct flow flow = {.function = function,
                        .slots = arena_new(count * sizeof *flow.slots),
                        .now = arena_new(count * sizeof *flow.now)};
    EACH (struct variable, parameter, function->parameters)
        flow.now[parameter->slot] =
            parameter->parameter < MOST_PARAMETERS ? 1ULL << parameter->parameter : OWN;
    struct list nodes = node_walk(function->body);
    EACH (struct node, node, nodes) {
        const struct variable *root = is_lvalue(node) ? root_of(node) : NULL;
        if (root && root->function)
            flow.slots[root->slot].has_pointer |= makes_pointer(node);
        if (node->form == NODE_DECLARE && node->variable->function && !function->has_labels)
            flow.slots[node->variable->slot].declared_at = node->start;
    }
    /* A goto can make a loop of any part of the function. */
    const sources *before = copy_of_now(&flow);
    size_t changes;
    do {
        changes = flow.changes;
        follow(&flow, function->body);
        if (function->has_labels)
            merge(&flow, function->body, function->body, before, flow.leaving.gotos);
    } while (function->has_labels && changes != flow.changes);
    found.results[function->number] |= (flow.leaving.returns | flow.leaving.gotos) & ~TAKEN;
}

void uniform_trace(const struct program *program)
{
    found.values = arena_new(program->node_count * sizeof *found.values);
    found.effects = arena_new(program->node_count * sizeof *found.effects);
    found.results = arena_new(program->functions.count * sizeof *found.results);
    found.varying = arena_new(program->functions.count * sizeof *found.varying);
    EACH (struct function, function, program->reached)
        follow_function(function);
    for (size_t at = program->reached.count; at--;) {
        const struct function *function = program->reached.items[at];
        found.varying[function->number] |= OWN;
        EACH (struct node, call, function->calls)
            for (size_t i = 0; i < call->operands.count && i < MOST_PARAMETERS; i++)
                if (varies(function, operand(call, i)))
                    found.varying[call->function->number] |= 1ULL << i;
    }
}

bool varies(const struct function *function, const struct node *node)
{
    return found.values[node->number] & found.varying[function->number];
}
