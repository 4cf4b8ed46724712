/* Each function is followed once, callees first, and each value gets the set of its sources: the
 * function's parameters, and the other source. Then the callers say which parameters have that.
 *
 * A value also depends on the conditions that decided whether it was set. That shows only where the
 * paths have met again, so in `if (id < n) { for (i = 0; ...) }` the counter does not depend on id.
 */
#include "instrument/analysis/dependence.h"

#include "instrument/analysis/lvalue.h"
#include "instrument/analysis/statements.h"

#include <string.h>

static const sources TAKEN = 1ULL << 62; /* only in struct leaving: there is such a jump */

/* For each kind of jump out of a statement, the sources of the conditions that decide it. */
struct leaving {
    sources breaks, continues, returns, gotos;
};

struct slot {
    unsigned declared_at;
    bool has_pointer; /* so it can change without being named */
};

struct tracer {
    const struct source_rules *rules;
    const struct dependence *found;
    const struct function *function;
    struct slot *slots;
    sources *now;           /* by slot */
    const sources *at_case; /* the same, on entering the innermost switch */
    const struct node *innermost_switch;
    struct leaving leaving;
    size_t changes;
};

static sources follow(struct tracer *tracer, const struct node *node);

static void add(struct tracer *tracer, sources *set, sources more)
{
    tracer->changes += (more & ~*set) != 0;
    *set |= more;
}

static sources *copy_of_now(const struct tracer *tracer)
{
    size_t size = tracer->function->variables.count * sizeof *tracer->now;
    return memcpy(arena_new(size + 1), tracer->now, size);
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
static void merge(struct tracer *tracer, const struct node *node, const struct node *region,
                  const sources *before, sources chosen_by)
{
    const struct variable *variable = variable_set_by(node);
    if (variable) {
        bool outlives = tracer->slots[variable->slot].declared_at < region->start;
        add(tracer, &tracer->found->effects[node->number], outlives ? chosen_by & ~TAKEN : 0);
        tracer->now[variable->slot] |=
            before[variable->slot] | tracer->found->effects[node->number];
    }
    EACH (struct node, inner, node->operands)
        merge(tracer, inner, region, before, chosen_by);
}

/* The sources of an lvalue's address. Sets `memory` to its type, if it is in no private variable.
 */
static sources locate(struct tracer *tracer, const struct node *lvalue, const struct type **memory)
{
    lvalue = without_parens(lvalue);
    if (!is_lvalue(lvalue))
        return follow(tracer, lvalue);
    if (lvalue->form == NODE_VARIABLE) {
        *memory = lvalue->variable->function ? NULL : lvalue->type;
        return 0;
    }
    const struct node *base = operand(lvalue, 0);
    sources index = lvalue->form == NODE_SUBSCRIPT ? follow(tracer, operand(lvalue, 1)) : 0;
    if (lvalue->form == NODE_SUBSCRIPT && as_written(base)->type->category == TYPE_ARRAY)
        return index | locate(tracer, as_written(base), memory);
    if (!type_is_pointer(base->type))
        return index | locate(tracer, base, memory);
    *memory = base->type->element;
    return index | follow(tracer, base);
}

static sources follow_read(struct tracer *tracer, const struct node *lvalue)
{
    const struct type *memory = NULL;
    sources address = locate(tracer, lvalue, &memory);
    const struct variable *variable = root_of(lvalue);
    if (lvalue->type->category == TYPE_ARRAY || lvalue->type->category == TYPE_SAMPLER)
        return address;
    if (memory)
        return tracer->rules->is_fixed(memory, variable) ? address : OTHER_SOURCE;
    if (!variable)
        return address;
    return tracer->slots[variable->slot].has_pointer ? OTHER_SOURCE
                                                     : address | tracer->now[variable->slot];
}

static sources follow_assignment(struct tracer *tracer, const struct node *node)
{
    bool declares = node->form == NODE_DECLARE;
    sources value = node->form != NODE_STEP && node->operands.count
                        ? follow(tracer, last_operand(node))
                    : declares ? tracer->rules->of_unset
                               : 0;
    bool replaces = declares || (node->form == NODE_ASSIGN && node_sets(node));
    if (!replaces)
        value |= follow_read(tracer, operand(node, 0));
    const struct variable *variable = variable_set_by(node);
    if (variable) {
        sources *now = &tracer->now[variable->slot];
        *now = tracer->function->has_labels ? *now | value : value;
        add(tracer, &tracer->found->effects[node->number], value);
    }
    return value;
}

static sources follow_call(struct tracer *tracer, const struct node *call)
{
    sources result = tracer->found->results[call->function->number], value = result & OTHER_SOURCE;
    for (size_t i = 0; i < call->operands.count; i++) {
        sources argument = follow(tracer, operand(call, i));
        value |= i < MOST_PARAMETERS && result >> i & 1 ? argument : 0;
    }
    return value;
}

static sources follow_operation(struct tracer *tracer, const struct node *node)
{
    sources value = 0;
    EACH (struct node, inner, node->operands)
        value = follow(tracer, inner) | (node->form == NODE_BLOCK ? 0 : value);
    return tracer->rules->of_operation(node, value);
}

static void decide(sources *jumps, sources by)
{
    *jumps |= *jumps ? by : 0;
}

/* Ends a statement whose jumps are in tracer->leaving, and adds those from `earlier` again. */
static void pass_on(struct tracer *tracer, struct leaving earlier, sources decided_by)
{
    struct leaving *own = &tracer->leaving;
    decide(&own->breaks, decided_by);
    decide(&own->continues, decided_by);
    decide(&own->returns, decided_by);
    decide(&own->gotos, decided_by);
    *own = (struct leaving){own->breaks | earlier.breaks, own->continues | earlier.continues,
                            own->returns | earlier.returns, own->gotos | earlier.gotos};
}

/* if, ?:, && and ||. */
static sources follow_choice(struct tracer *tracer, const struct node *node)
{
    sources test = follow(tracer, operand(node, 0)), value = test;
    const sources *before = copy_of_now(tracer);
    struct leaving earlier = tracer->leaving;
    tracer->leaving = (struct leaving){0};
    /* What the path that was not followed last leaves. With one arm, that path changes nothing. */
    const sources *other = before;
    for (size_t i = 1; i < node->operands.count; i++) {
        other = i > 1 ? copy_of_now(tracer) : other;
        memcpy(tracer->now, before, tracer->function->variables.count * sizeof *before);
        value |= follow(tracer, operand(node, i));
    }
    for (size_t i = 1; i < node->operands.count; i++)
        merge(tracer, operand(node, i), node, other, test);
    pass_on(tracer, earlier, test);
    return value;
}

static void follow_switch(struct tracer *tracer, const struct node *node)
{
    sources test = follow(tracer, operand(node, 0));
    struct tracer outer = *tracer;
    tracer->leaving = (struct leaving){0};
    tracer->innermost_switch = node;
    tracer->at_case = copy_of_now(tracer);
    follow(tracer, operand(node, 1));
    test |= tracer->leaving.breaks;
    merge(tracer, node, node, tracer->at_case, test);
    tracer->leaving.breaks = 0;
    pass_on(tracer, outer.leaving, test);
    tracer->innermost_switch = outer.innermost_switch;
    tracer->at_case = outer.at_case;
}

static void follow_loop(struct tracer *tracer, const struct node *loop)
{
    const struct node *body = operand(loop, LOOP_BODY), *test = operand(loop, LOOP_TEST);
    const struct node *step = operand(loop, LOOP_STEP);
    follow(tracer, operand(loop, LOOP_START));
    const sources *before = copy_of_now(tracer);
    struct leaving earlier = tracer->leaving;
    tracer->leaving = (struct leaving){0};
    sources ends = 0;
    for (size_t changes = tracer->changes - 1; changes != tracer->changes;) {
        changes = tracer->changes;
        merge(tracer, loop, loop, before, 0);
        ends |= loop->tests_last ? 0 : follow(tracer, test);
        follow(tracer, body);
        if (tracer->leaving.continues)
            merge(tracer, body, body, before, tracer->leaving.continues);
        ends |= loop->tests_last ? follow(tracer, test) : 0;
        follow(tracer, step);
    }
    sources skips = tracer->leaving.continues;
    decide(&tracer->leaving.breaks, skips);
    ends |= tracer->leaving.breaks;
    merge(tracer, loop, loop, before, ends);
    tracer->leaving.breaks = tracer->leaving.continues = 0;
    pass_on(tracer, earlier, ends | skips);
}

static void follow_jump(struct tracer *tracer, const struct node *jump)
{
    if (jump->form == NODE_RETURN && jump->operands.count)
        add(tracer, &tracer->found->results[tracer->function->number],
            follow(tracer, operand(jump, 0)));
    struct leaving *leaving = &tracer->leaving;
    *(jump->form == NODE_BREAK      ? &leaving->breaks
      : jump->form == NODE_CONTINUE ? &leaving->continues
      : jump->form == NODE_RETURN   ? &leaving->returns
                                    : &leaving->gotos) |= TAKEN;
}

static sources follow_form(struct tracer *tracer, const struct node *node)
{
    const struct type *memory = NULL;
    sources value = 0;
    if (node->constant)
        return 0;
    if (is_lvalue(node))
        return follow_read(tracer, node);
    if (node->form == NODE_ADDRESS)
        return locate(tracer, operand(node, 0), &memory);
    if (node->form == NODE_CALL && node->function)
        return follow_call(tracer, node);
    if (node->form == NODE_DECLARE || target_of(node))
        return follow_assignment(tracer, node);
    if (node->form == NODE_CASE && tracer->innermost_switch)
        merge(tracer, tracer->innermost_switch, tracer->innermost_switch, tracer->at_case, 0);
    if (node->form == NODE_LOOP)
        follow_loop(tracer, node);
    else if (node->form == NODE_SWITCH)
        follow_switch(tracer, node);
    else if (test_of(node))
        value = follow_choice(tracer, node);
    else if (jump_kind(node))
        follow_jump(tracer, node);
    else
        value = follow_operation(tracer, node);
    return value;
}

static sources follow(struct tracer *tracer, const struct node *node)
{
    sources value = follow_form(tracer, node);
    tracer->found->values[node->number] |= value;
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

static void follow_function(const struct source_rules *rules, const struct dependence *found,
                            const struct function *function)
{
    size_t count = function->variables.count + 1;
    struct tracer tracer = {.rules = rules,
                            .found = found,
                            .function = function,
                            .slots = arena_new(count * sizeof *tracer.slots),
                            .now = arena_new(count * sizeof *tracer.now)};
    EACH (struct variable, parameter, function->parameters)
        tracer.now[parameter->slot] =
            parameter->parameter < MOST_PARAMETERS ? 1ULL << parameter->parameter : OTHER_SOURCE;
    struct list nodes = node_walk(function->body);
    EACH (struct node, node, nodes) {
        const struct variable *root = is_lvalue(node) ? root_of(node) : NULL;
        if (root && root->function)
            tracer.slots[root->slot].has_pointer |= makes_pointer(node);
        if (node->form == NODE_DECLARE && node->variable->function && !function->has_labels)
            tracer.slots[node->variable->slot].declared_at = node->start;
    }
    /* A goto can make a loop of any part of the function. */
    const sources *before = copy_of_now(&tracer);
    size_t changes;
    do {
        changes = tracer.changes;
        follow(&tracer, function->body);
        if (function->has_labels)
            merge(&tracer, function->body, function->body, before, tracer.leaving.gotos);
    } while (function->has_labels && changes != tracer.changes);
    found->results[function->number] |= (tracer.leaving.returns | tracer.leaving.gotos) & ~TAKEN;
}

struct dependence dependence_trace(const struct program *program, const struct source_rules *rules)
{
    const size_t by_node = program->node_count * sizeof(sources),
                 by_function = program->functions.count * sizeof(sources);
    struct dependence found = {arena_new(by_node), arena_new(by_node), arena_new(by_function),
                               arena_new(by_function)};
    EACH (struct function, function, program->reached)
        follow_function(rules, &found, function);
    for (size_t at = program->reached.count; at--;) {
        const struct function *function = program->reached.items[at];
        found.tainted[function->number] |= OTHER_SOURCE;
        EACH (struct node, call, function->calls)
            for (size_t i = 0; i < call->operands.count && i < MOST_PARAMETERS; i++)
                if (has_other_source(&found, function, operand(call, i)))
                    found.tainted[call->function->number] |= 1ULL << i;
    }
    return found;
}
