#include "instrument/checks/uninit/flow.h"

#include "instrument/analysis/flows.h"
#include "instrument/analysis/initialisers.h"
#include "instrument/analysis/origin.h"

#include <uthash.h>

/* A CPU device keeps a private variable's cells for every work-item of a group, on its stack. */
enum { MOST_PRIVATE_CELLS = 1024 };

struct tracer {
    struct program *program;
    struct function *function;

    bool makes_pointers; /* out of integers */
    bool writes_anywhere;
    bool changed;
};

static struct node_facts *node_facts;

struct node_facts *facts_of(const struct node *node)
{
    return &node_facts[node->number];
}

static bool can_have_cells(const struct variable *variable)
{
    const struct type *type = variable->type;
    /* Drivers differ on the sizes of pointers, and so on where the members after them are. */
    if (type->size <= 0 || (!type_is_pointer(type) && type_pointers_end(type)))
        return false;
    if (!variable->function)
        return !variable->name || type->space == SPACE_LOCAL;
    return type->size >> cell_layout_of(type).shift <= MOST_PRIVATE_CELLS;
}

struct variable_facts *facts_of_variable(const struct variable *variable)
{
    static struct known {
        const struct variable *variable;
        struct variable_facts facts;
        UT_hash_handle hh;
    } * all;
    struct known *known;
    HASH_FIND_PTR(all, &variable, known);
    if (!known) {
        known = arena_new(sizeof *known);
        known->variable = variable;
        known->facts.own.lost = !can_have_cells(variable);
        known->facts.target.lost = !has_companion(variable);
        HASH_ADD_PTR(all, variable, known);
    }
    return &known->facts;
}

bool may_be_buffer(const struct program *program, const struct node *pointer)
{
    enum space space = pointer->type->element->space;
    return space == SPACE_GLOBAL || space == SPACE_GENERIC ||
           (space == SPACE_NONE && program->generic);
}

static struct list memories_behind(struct node *pointer)
{
    struct list memories = {0};
    struct pointees pointees = pointees_of(pointer);
    EACH (struct pointee, pointee, pointees.known) {
        struct variable_facts *facts = facts_of_variable(pointee->variable);
        list_add(&memories, pointee->is_argument ? &facts->target : &facts->own);
    }
    return memories;
}

static void lose(struct list memories)
{
    EACH (struct memory, memory, memories)
        memory->lost = true;
}

static void note_write(struct tracer *tracer, struct node *pointer)
{
    tracer->writes_anywhere |= tracer->program->open_world &&
                               may_be_buffer(tracer->program, pointer) &&
                               origin_may_be_unknown(origin_of(pointer));
}

/* The variable that a pointer's value is handed to, or NULL. */
static const struct variable *receiver_of(const struct tracer *tracer, const struct node *pointer)
{
    const struct node *user = pointer->parent;
    if (user->form == NODE_RETURN)
        return &tracer->function->result;
    if (user->form == NODE_DECLARE || (user->form == NODE_ASSIGN && pointer == operand(user, 1)))
        return node_sets(user);
    if (user->form == NODE_CALL && user->function)
        EACH (struct variable, parameter, user->function->parameters)
            if (operand(user, (size_t)parameter->parameter) == pointer)
                return parameter;
    return NULL;
}

/* Whether a pointer that no variable receives may go on to be used without its companion. */
static bool escapes(const struct tracer *tracer, const struct node *pointer)
{
    const struct node *user = pointer->parent;
    switch (user->form) {
    case NODE_CAST:
        return user->type->category == TYPE_INTEGER && tracer->makes_pointers;
    case NODE_ASSIGN:
        return pointer == operand(user, 1);
    case NODE_CALL:
        return !facts_of(user)->builtin && !builtin_has(user, SPARES_MEMORY);
    case NODE_BLOCK:
        return user->parent && type_is_pointer(user->parent->type);
    default:
        return user->form == NODE_OTHER || user->form == NODE_LIST || user->form == NODE_ASM;
    }
}

static void see_pointer(struct tracer *tracer, struct node *pointer)
{
    const struct variable *receiver = receiver_of(tracer, pointer);
    /* A function's result has no name. */
    if (receiver ? receiver->name && !has_companion(receiver) : escapes(tracer, pointer)) {
        lose(memories_behind(pointer));
        if (!receiver && (pointer->parent->form == NODE_CALL || pointer->parent->form == NODE_ASM))
            note_write(tracer, pointer);
    }
    if (pointer->form != NODE_IMPLICIT && pointer->form != NODE_ADDRESS)
        return;
    for (const struct node *node = origin_of(pointer).kind == FROM_TEMPORARY ? pointer : NULL;
         node && node->form != NODE_BLOCK; node = node->parent) {
        const struct variable *variable =
            target_of(node) ? path_of(target_of(node)).variable : node_sets(node);
        facts_of(node)->stays_in_block |= type_pointers_end(node->type) > 0;
        if (variable && facts_of(node)->stays_in_block)
            facts_of_variable(variable)->own.lost = true;
    }
}

static void see_lvalue(struct tracer *tracer, struct node *node)
{
    const struct node *user = consumer(node);
    if (is_lvalue(user) && !type_is_pointer(node->type) && without_parens(operand(user, 0)) == node)
        return;
    struct node_facts *facts = facts_of(node);
    struct position *position = facts->position = arena_new(sizeof *position);
    *position = position_of(tracer->program, node);
    if (node->type->category == TYPE_ARRAY || user->form == NODE_ADDRESS)
        return;
    if (position->path.pointer)
        facts->memories[0] = memories_behind(position->path.pointer);
    else if (position->path.variable)
        list_add(facts->memories, &facts_of_variable(position->path.variable)->own);
    /* An operand of _Generic or of assembly may be written too. */
    bool is_obscure = user->form == NODE_OTHER || user->form == NODE_ASM;
    if (is_obscure || !position->known)
        lose(facts->memories[0]);
    if (position->path.pointer && (is_obscure || node_is_target(node)))
        note_write(tracer, position->path.pointer);
    EACH (struct memory, memory, facts->memories[0]) {
        memory->is_read |= !node_is_target(node) || user->form != NODE_ASSIGN;
        memory->takes_structs |= node_is_target(node) && type_is_record(node->type);
    }
}

static void see_builtin(struct tracer *tracer, struct node *call)
{
    long long unseen = tracer->program->unseen_accesses;
    struct access *access = find_async_copy(tracer->program, call);
    access = facts_of(call)->builtin = access ? access : find_builtin_access(tracer->program, call);
    tracer->program->unseen_accesses = unseen;
    for (size_t i = 0; access && i < access->touches.count; i++) {
        const struct touch *touch = &access->touches.at[i];
        facts_of(call)->memories[i] = memories_behind(touch->pointer);
        EACH (struct memory, memory, facts_of(call)->memories[i])
            memory->is_read |= (touch->mode & READS) != 0;
        if (touch->mode & WRITES)
            note_write(tracer, touch->pointer);
    }
}

static void note_initialiser(const struct program *program, const struct variable *variable,
                             struct node *value, long long offset)
{
    if (value->form != NODE_LIST || type_is_vector(value->type)) {
        facts_of(value)->initialised = variable;
        facts_of(value)->initialised_at = offset;
        return;
    }
    struct list parts = initialiser_parts(program, value);
    EACH (struct initialised, part, parts)
        note_initialiser(program, variable, part->value, offset + part->offset);
}

static void see_declaration(struct tracer *tracer, struct node *node)
{
    struct variable_facts *facts = facts_of_variable(node->variable);
    struct node *value = node->operands.count ? operand(node, 0) : NULL;
    facts->starts_unwritten = !value;
    facts->own.stored |= value ? 0 : MAYBE_UNWRITTEN | MAYBE_UNSET;
    /* A list in braces cannot be wrapped in anything. */
    bool in_braces = value && tracer->program->unit->text[value->start] == '{';
    if (value && !(in_braces && type_is_vector(value->type)))
        note_initialiser(tracer->program, node->variable, value, 0);
}

static void see_function(struct tracer *tracer)
{
    struct list nodes = node_walk(tracer->function->body);
    EACH (struct node, node, nodes) {
        if (node->form == NODE_CALL && !node->function)
            see_builtin(tracer, node);
        if (node->form == NODE_DECLARE)
            see_declaration(tracer, node);
        if (is_lvalue(node))
            see_lvalue(tracer, node);
        if (type_is_pointer(node->type) && node->form != NODE_DECLARE)
            see_pointer(tracer, node);
    }
}

static void add(struct tracer *tracer, unsigned *set, unsigned more)
{
    tracer->changed |= (more & ~*set) != 0;
    *set |= more;
}

static void store(struct tracer *tracer, struct memory *memory, unsigned value)
{
    add(tracer, &memory->stored, value);
    add(tracer, &memory->holds, memory->lost ? 0 : memory->stored);
}

static void store_in_all(struct tracer *tracer, const struct list *memories, unsigned value)
{
    EACH (struct memory, memory, *memories)
        store(tracer, memory, value);
}

unsigned memories_hold(const struct list *memories)
{
    unsigned value = 0;
    EACH (struct memory, memory, *memories)
        value |= memory->holds;
    return value;
}

unsigned address_value(const struct position *position)
{
    unsigned value = position->path.pointer ? facts_of(position->path.pointer)->value : 0;
    EACH (struct node, subscript, position->subscripts)
        value |= facts_of(operand(subscript, 1))->value;
    return value & MAYBE_UNWRITTEN;
}

bool loads_result(const struct node *call)
{
    return facts_of(call)->builtin && call->builtin->mode & READS &&
           !builtin_touches(call, TOUCHES_RUNS);
}

bool exchanges_values(const struct node *call)
{
    return call->builtin && call->builtin->shape >= TOUCHES_PEER && type_is_number(call->type);
}

static unsigned value_of_call(struct tracer *tracer, const struct node *call, unsigned operands)
{
    const struct node_facts *facts = facts_of(call);
    if (call->function) {
        EACH (struct variable, parameter, call->function->parameters)
            store(tracer, &facts_of_variable(parameter)->own,
                  facts_of(operand(call, (size_t)parameter->parameter))->value);
        return facts_of_variable(&call->function->result)->own.holds;
    }
    if (builtin_touches(call, TOUCHES_RUNS))
        store_in_all(tracer, &facts->memories[0], memories_hold(&facts->memories[1]));
    else if (facts->builtin && stored_operand(call))
        store_in_all(tracer, &facts->memories[0], facts_of(stored_operand(call))->value);
    if (loads_result(call))
        return memories_hold(&facts->memories[0]);
    if (exchanges_values(call))
        return builtin_touches(call, TOUCHES_PEERS) ? operands & MAYBE_UNWRITTEN : operands;
    if (builtin_has(call, FOREIGN))
        return 0;
    return builtin_is(call, "select") || builtin_is(call, "shuffle") || builtin_is(call, "shuffle2")
               ? operands
               : operands & MAYBE_UNWRITTEN;
}

static unsigned value_of_node(struct tracer *tracer, const struct node *node, unsigned operands)
{
    const struct node_facts *facts = facts_of(node);
    const struct node *target = target_of(node);
    if (target) {
        const struct list *memories = facts_of(target)->memories;
        unsigned value = node->form == NODE_ASSIGN ? facts_of(operand(node, 1))->value
                                                   : operands & MAYBE_UNWRITTEN;
        store_in_all(tracer, memories, value);
        return value;
    }
    if (facts->position &&
        (node->type->category == TYPE_ARRAY || consumer(node)->form == NODE_ADDRESS))
        return address_value(facts->position);
    if (facts->position)
        return facts->position->path.temporary ? facts_of(facts->position->path.temporary)->value
                                               : memories_hold(facts->memories);
    switch (node->form) {
    case NODE_CALL:
        return value_of_call(tracer, node, operands);
    case NODE_RETURN:
        store(tracer, &facts_of_variable(&tracer->function->result)->own, operands);
        return 0;
    case NODE_DECLARE:
        store(tracer, &facts_of_variable(node->variable)->own, 0);
        return 0;
    case NODE_COMMA:
    case NODE_BLOCK:
        return node->operands.count ? facts_of(last_operand(node))->value : 0;
    case NODE_UNARY:
    case NODE_BINARY:
    case NODE_LOGICAL:
        return operands & MAYBE_UNWRITTEN;
    default:
        return node->form < NODE_BLOCK ? operands : 0;
    }
}

static unsigned follow(struct tracer *tracer, const struct node *node)
{
    struct node_facts *facts = facts_of(node);
    unsigned operands = 0;
    EACH (struct node, inner, node->operands)
        operands |= follow(tracer, inner);
    facts->value = value_of_node(tracer, node, operands);
    if (node->constant || facts->stays_in_block)
        facts->value = 0;
    if (facts->initialised)
        store(tracer, &facts_of_variable(facts->initialised)->own, facts->value);
    return facts->value;
}

static bool makes_pointers(const struct program *program)
{
    EACH (struct function, function, program->reached) {
        struct list nodes = node_walk(function->body);
        EACH (struct node, node, nodes)
            if (node->form == NODE_CAST && type_is_pointer(node->type) && !node_is_null(node) &&
                operand(node, 0)->type->category == TYPE_INTEGER)
                return true;
    }
    return program->open_world;
}

static void start_parameters(const struct tracer *tracer, const struct function *kernel)
{
    EACH (struct variable, parameter, kernel->parameters) {
        if (!type_is_pointer(parameter->type))
            continue;
        struct memory *target = &facts_of_variable(parameter)->target;
        bool is_local = parameter->type->element->space == SPACE_LOCAL;
        target->lost |= !is_local && tracer->writes_anywhere;
        target->holds = target->lost ? 0
                        : is_local   ? MAYBE_UNWRITTEN | MAYBE_UNSET
                                     : MAYBE_UNWRITTEN | MAYBE_COPIED;
    }
}

bool flow_trace(struct program *program)
{
    struct tracer tracer = {.program = program, .makes_pointers = makes_pointers(program)};
    node_facts = arena_new(program->node_count * sizeof *node_facts);
    EACH (struct function, function, program->reached) {
        tracer.function = function;
        see_function(&tracer);
    }

    EACH (struct function, kernel, program->kernels)
        start_parameters(&tracer, kernel);
    do {
        tracer.changed = false;

        for (size_t i = program->reached.count; i--;) {
            tracer.function = program->reached.items[i];
            follow(&tracer, tracer.function->body);
        }
    } while (tracer.changed);
    return tracer.writes_anywhere;
}
