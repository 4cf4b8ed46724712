#include "instrument/checks/trace/plan.h"

#include "OpenCL/trace/layout.h"
#include "instrument/analysis/origin.h"
#include "instrument/analysis/repeats.h"
#include "instrument/analysis/statements.h"
#include "instrument/checks/trace/names.h"
#include "instrument/model/layouts.h"

#include <string.h>

struct trace_table trace_table;
static struct node_plan *plans;
static int **entries; /* by the functions' numbers */

/* One function while it is planned. The arrays go by its variables' slots. */
struct planning {
    struct program *program;
    struct function *function;
    bool *is_partly_set;
    int *first_values; /* 1 + the first value that assigns the variable, or 0 */
    const struct node *
        *last_sets; /* the latest node, in the order of the text, that assigns the variable */
};

/* This guard has no code. It tells the runtime how large the twin is, and how much work it does. */
static const struct method counted = {
    .is_traced = true, .role = ROLE_REPORTS, .layer = LAYER_RESULT};

struct node_plan *plan_of(const struct node *node)
{
    return &plans[node->number];
}

const int *entry_values(const struct function *function)
{
    return entries[function->number];
}

static void start_plans(const struct program *program)
{
    if (plans)
        return;
    plans = arena_new(program->node_count * sizeof *plans);
    for (unsigned i = 0; i < program->node_count; i++)
        plans[i] =
            (struct node_plan){-1, NO_VALUE, NO_VALUE, NO_VALUE, NO_VALUE, NO_VALUE, {0}, NULL};
}

bool can_trace(const struct type *type)
{
    const struct type *item = type_item(type);
    return type->size > 0 && (can_pass(item) || type_is_pointer(item) || type_is_record(item));
}

static bool is_ours(const char *text)
{
    return strstr(text, "classert_");
}

void trace_find_access(struct program *program, struct function *function, struct access *access)
{
    struct touch *touch = access->touches.at;
    start_plans(program);
    if (touch->count || touch->rows || (touch->pointer && touch->stride <= 0) ||
        access->path.temporary || (access->lvalue && !can_trace(access->lvalue->type)))
        return;
    plan_of(access->node)->access = access;
    struct guard *guard = access_guard(function, access, &trace_place_method, NULL);
    touch->needs_value = true;
    if (touch->pointer)
        touch_use_object(guard, touch);
}

static struct value_entry *value_at(int index)
{
    return &trace_table.values.at[index];
}

/* `type` is NULL for a value that has none. */
static int add_value(const struct planning *planning, int statement, enum value_role role,
                     const char *text, const struct type *type)
{
    *APPEND(trace_table.values) = (struct value_entry){
        .statement = (unsigned)statement,
        .role = role,
        .mode = READS,
        .text = text,
        .layout = type && can_trace(type) ? layout_add(planning->program->table, type) : 0,
        .index_layout = -1,
        .is_pointer = type && type_is_pointer(type),
        .variable = -1};
    return (int)trace_table.values.count - 1;
}

static int add_value_of(const struct planning *planning, struct node *node, enum value_role role)
{
    guard_add(planning->function, node, &counted, NULL);
    return add_value(planning, plan_of(node)->statement, role, node_text(planning->program, node),
                     node->type);
}

/* Whether the node's value can be held in a temporary on its way. A compound literal would end with
 * that temporary's block, and a large struct is copied without one. */
static bool can_hold(struct node *node)
{
    const struct type *type = node->type;
    if (!can_trace(type) || type->category == TYPE_ARRAY || type->size > CLASSERT_MOST_TRACED_BYTES)
        return false;
    if (!type_is_pointer(type) || node_is_null(node))
        return true;
    const struct type *own = as_written(node)->type;
    return (type_is_pointer(own) || own->category == TYPE_ARRAY) &&
           origin_of(node).kind != FROM_TEMPORARY;
}

static void record(struct node *node, int value)
{
    if (can_hold(node))
        *APPEND(plan_of(node)->records) = value;
}

/* Whether the host can tell a variable's value from its assignments. */
static bool is_remembered(const struct planning *planning, const struct variable *variable)
{
    return variable_is_followed(variable) && !planning->is_partly_set[variable->slot] &&
           (can_pass(variable->type) || type_is_pointer(variable->type));
}

static int add_variable(const struct planning *planning, int statement,
                        const struct variable *variable, bool is_set_once)
{
    if (!variable->function || !can_trace(variable->type) || is_ours(variable->name))
        return NO_VALUE;
    int index = add_value(planning, statement, VALUE_LVALUE, variable->name, variable->type);
    int *first = &planning->first_values[variable->slot];
    *first = *first ? *first : 1 + index;
    value_at(index)->mode = WRITES;
    value_at(index)->variable = is_remembered(planning, variable) ? *first - 1 : -1;
    value_at(index)->is_set_once = is_set_once && !variable->assigned &&
                                   planning->function->is_kernel &&
                                   !planning->function->callers.count;
    return index;
}

static int add_statement(const struct planning *planning, unsigned start, unsigned end,
                         enum statement_sort sort, const char *text)
{
    const struct unit *unit = planning->program->unit;
    *APPEND(trace_table.statements) =
        (struct statement_entry){.place = unit_place(unit, start),
                                 .last_line = unit_place(unit, end).line,
                                 .function = (unsigned)planning->function->number,
                                 .sort = sort,
                                 .text = is_ours(text) ? "" : text,
                                 .at = start};
    return (int)trace_table.statements.count - 1;
}

static void plan_entry(const struct planning *planning)
{
    struct function *function = planning->function;
    int statement =
        add_statement(planning, function->at, function->at, STATEMENT_ENTRY, function->name);
    int *values = entries[function->number] =
        arena_new((function->parameters.count + 1) * sizeof(int));
    EACH (struct variable, parameter, function->parameters)
        values[parameter_at] =
            *parameter->name ? add_variable(planning, statement, parameter, true) : NO_VALUE;
    values[function->parameters.count] = add_value(planning, statement, VALUE_ENDS, "", NULL);
    guard_add(function, function->body, &counted, NULL)->uses_origin = true;
}

static bool is_test(const struct node *node)
{
    return node->parent && node->parent->form >= NODE_BLOCK && test_of(node->parent) == node;
}

static bool declares_private(const struct node *declarations)
{
    EACH (struct node, node, declarations->operands)
        if (node->form == NODE_DECLARE && node->variable->function)
            return true;
    return false;
}

/* Whether a run of the node is a step. The `while (0)` that ends a macro is none. */
static bool is_step(const struct node *node)
{
    const struct node *parent = node->parent;
    if (!parent || parent->form < NODE_BLOCK || parent->form == NODE_DECLARE ||
        parent->form == NODE_RETURN || parent->form == NODE_ASM || is_declaration(parent))
        return false;
    if (is_test(node))
        return !(parent->form == NODE_LOOP && parent->tests_last && node_is_null(node));
    return is_declaration(node)
               ? declares_private(node)
               : node->form < NODE_BLOCK || jump_kind(node) || node->form == NODE_ASM;
}

/* A turn starts with a loop's third part, or else with its condition. */
static void mark_loop(struct statement_entry *statement, const struct node *node)
{
    const struct node *loop = node->parent;
    const struct node *advance = loop->form == NODE_LOOP ? operand(loop, LOOP_STEP) : NULL;
    if (advance && (advance->form == NODE_EMPTY ? is_test(node) : node == advance)) {
        const struct node *start = operand(loop, LOOP_START);
        statement->loop_start = start->form == NODE_EMPTY ? loop->start : start->end;
        statement->loop_end = loop->end;
    } else if (node->form == NODE_GOTO && node_repeats(node)) {
        statement->loop_start = node->label_at;
        statement->loop_end = node->end;
    }
}

static void plan_step(const struct planning *planning, struct node *node)
{
    enum statement_sort sort = node->form == NODE_RETURN           ? STATEMENT_RETURN
                               : !is_test(node)                    ? STATEMENT_PLAIN
                               : node->parent->form == NODE_SWITCH ? STATEMENT_SWITCH
                                                                   : STATEMENT_CONDITION;
    struct node_plan *plan = plan_of(node);
    struct node *outcome = sort == STATEMENT_SWITCH                           ? node
                           : sort == STATEMENT_RETURN && node->operands.count ? operand(node, 0)
                                                                              : NULL;
    outcome = outcome && can_hold(outcome) ? outcome : NULL;
    plan->statement =
        add_statement(planning, node->start, node->end, sort, node_text(planning->program, node));
    mark_loop(&trace_table.statements.at[plan->statement], node);
    plan->end = add_value(planning, plan->statement,
                          outcome || sort == STATEMENT_CONDITION ? VALUE_OUTCOME : VALUE_ENDS, "",
                          outcome ? outcome->type : NULL);
    value_at(plan->end)->is_truth = sort == STATEMENT_CONDITION;
    guard_add(planning->function, node, &counted, NULL);
    if (!outcome)
        return;
    record(outcome, plan->end);
    plan->end = NO_VALUE;
}

static bool runs_once(const struct function *function, const struct node *node)
{
    while (node && node->form != NODE_LOOP)
        node = node->parent;
    return !node && !function->has_labels;
}

/* A compiler may drop the paths on which a call would be given a variable that has no value. */
static void plan_declaration(const struct planning *planning, struct node *node)
{
    struct variable *variable = node->variable;
    if (node->operands.count)
        plan_of(node)->sets = add_variable(planning, plan_of(node)->statement, variable,
                                           runs_once(planning->function, node));
    else
        variable->starts_zero |= variable->function && can_trace(variable->type) &&
                                 variable->type->size <= CLASSERT_MOST_TRACED_BYTES;
}

/* Adds the value of an lvalue that `operation` reads or changes. */
static int add_lvalue(const struct planning *planning, struct node *operation, struct node *lvalue)
{
    struct node_plan *plan = plan_of(operation);
    plan->place = add_value(planning, plan->statement, VALUE_LVALUE,
                            node_text(planning->program, lvalue), lvalue->type);
    value_at(plan->place)->mode = operation == lvalue              ? READS
                                  : operation->form == NODE_ASSIGN ? WRITES
                                                                   : READS | WRITES;
    if (plan->access)
        name_access(planning->program, value_at(plan->place), plan->access);
    guard_add(planning->function, operation, &counted, NULL);
    return plan->place;
}

static void plan_change(const struct planning *planning, struct node *node)
{
    struct node *target = target_of(node);
    const struct variable *variable = node_sets(node);
    bool is_remembered_whole = variable && is_remembered(planning, variable);
    if (is_remembered_whole) {
        plan_of(node)->sets = add_variable(planning, plan_of(node)->statement, variable, false);
    } else if (can_trace(target->type) && node->form == NODE_ASSIGN) {
        record(operand(node, 1), add_lvalue(planning, node, target));
    } else if (can_trace(target->type)) {
        add_lvalue(planning, node, target);
        guard_add(planning->function, node, &trace_update_method, NULL);
    }
}

static void plan_read(const struct planning *planning, struct node *node)
{
    const struct variable *variable = path_of(node).variable;
    bool is_read = consumer(node)->form == NODE_IMPLICIT && node->type->category != TYPE_ARRAY;
    if (!plan_of(node)->access &&
        (!is_read || node->constant || !can_trace(node->type) || !variable ||
         is_remembered(planning, variable) || is_ours(variable->name)))
        return;
    int value = add_lvalue(planning, node, node);
    if (is_read)
        record(node, value);
}

/* Whether the trace shows the value already, or the source does. */
static bool is_plain_to_see(const struct node *argument)
{
    const struct node *own = as_written(argument);
    return argument->constant || is_lvalue(own) || own->form == NODE_CALL ||
           own->form == NODE_STRING || own->form == NODE_EMPTY;
}

/* For a built-in that touches one place. Returns whether its result is what it read there. */
static bool plan_touch(const struct planning *planning, struct node *call)
{
    struct node_plan *plan = plan_of(call);
    const enum access_mode mode = call->builtin->mode;
    const bool is_image = builtin_touches(call, TOUCHES_IMAGE);
    struct node *moved = mode == READS    ? call
                         : mode != WRITES ? NULL
                         : is_image       ? last_operand(call)
                                          : stored_operand(call);
    plan->place = add_value(planning, plan->statement, VALUE_LVALUE,
                            node_text(planning->program, call), moved ? moved->type : NULL);
    value_at(plan->place)->mode = mode;
    const char *rounding = strstr(call->callee, "_rt");
    if (mode == WRITES && strstr(call->callee, "_half"))
        value_at(plan->place)->half_rounding = rounding ? rounding[strlen("_rt")] : 'e';
    struct node *coordinates =
        is_image ? name_pixel(planning->program, value_at(plan->place), call) : NULL;
    if (coordinates)
        plan_of(coordinates)->coordinates = plan->place;
    if (plan->access)
        name_access(planning->program, value_at(plan->place), plan->access);
    if (moved)
        record(moved, plan->place);
    return moved == call;
}

static void plan_call(const struct planning *planning, struct node *call)
{
    const bool touches = plan_of(call)->access || builtin_touches(call, TOUCHES_IMAGE);
    if ((touches && plan_touch(planning, call)) || is_ours(call->callee) ||
        builtin_has(call, UNEVALUATED))
        return;
    if (can_hold(call))
        record(call, add_value_of(planning, call,
                                  builtin_has(call, REPEATABLE) ? VALUE_OPERAND : VALUE_RESULT));
    if (!call->builtin || builtin_has(call, SPARES_MEMORY))
        return;
    EACH (struct node, argument, call->operands) {
        const struct node_plan *plan = plan_of(argument);
        bool is_place =
            touches && (type_is_pointer(argument->type) || plan->coordinates != NO_VALUE);
        if (is_place || plan->records.count || is_plain_to_see(argument) || !can_hold(argument))
            continue;
        plan_of(argument)->statement = plan_of(call)->statement;
        record(argument, add_value_of(planning, argument, VALUE_OPERAND));
    }
}

static void plan_node(const struct planning *planning, struct node *node)
{
    struct node_plan *plan = plan_of(node);
    plan->statement = node->parent ? plan_of(node->parent)->statement : -1;
    if (is_step(node))
        plan_step(planning, node);
    if (plan->statement < 0)
        return;
    if (node->form == NODE_DECLARE)
        plan_declaration(planning, node);
    else if (target_of(node))
        plan_change(planning, node);
    else if (is_lvalue(node))
        plan_read(planning, node);
    else if (node->form == NODE_CALL)
        plan_call(planning, node);
    if (node->parent->form == NODE_CONDITIONAL && test_of(node->parent) == node &&
        !node->constant && !is_ours(node_text(planning->program, node))) {
        plan->choice = add_value_of(planning, node, VALUE_OPERAND);
        value_at(plan->choice)->is_truth = true;
    }
}

static bool is_listed(const unsigned *list, size_t count, unsigned number)
{
    while (count && list[count - 1] != number)
        count--;
    return count;
}

/* As the second `c` is in `(c = next()) && c < 5`. */
static bool is_set_just_before(const struct planning *planning, const struct node *read)
{
    const struct node *set = planning->last_sets[read->variable->slot];
    return set && set->end <= read->start && plan_of(set)->statement == plan_of(read)->statement;
}

/* This comes once every variable has its first value. */
static void list_variable(const struct planning *planning, const struct node *node)
{
    const struct variable *variable = node->variable;
    if (target_of(node) && plan_of(node)->sets != NO_VALUE)
        planning->last_sets[node_sets(node)->slot] = node;
    if (!variable || plan_of(node)->statement < 0 || !is_remembered(planning, variable) ||
        !planning->first_values[variable->slot])
        return;
    struct statement_entry *statement = &trace_table.statements.at[plan_of(node)->statement];
    unsigned first = (unsigned)planning->first_values[variable->slot] - 1;
    if (node->form == NODE_DECLARE)
        *APPEND(statement->declares) = first;
    else if (!(node_is_target(node) && consumer(node)->form == NODE_ASSIGN) &&
             !is_set_just_before(planning, node) &&
             !is_listed(statement->reads.at, statement->reads.count, first))
        *APPEND(statement->reads) = first;
}

static void plan_function(struct program *program, struct function *function)
{
    const size_t count = function->variables.count + 1;
    const struct planning planning = {program, function, arena_new(count),
                                      arena_new(count * sizeof(int)),
                                      arena_new(count * sizeof(struct node *))};
    struct list nodes = node_walk(function->body);
    EACH (struct node, node, nodes) {
        struct node *target = target_of(node);
        const struct variable *whole = target && !node_sets(node) ? path_of(target).variable : NULL;
        if (whole && whole->function)
            planning.is_partly_set[whole->slot] = true;
    }
    plan_entry(&planning);
    EACH (struct node, node, nodes)
        plan_node(&planning, node);
    EACH (struct node, node, nodes)
        list_variable(&planning, node);
}

/* The hidden arguments of these would have to be passed on, and they are slow anyway. */
bool can_be_doubled(const struct program *program)
{
    return !checks_have(program, KIND_RACE) && !checks_have(program, KIND_UNINIT) &&
           !checks_have(program, KIND_ROUNDING);
}

bool trace_plan(struct program *program)
{
    start_plans(program);
    entries = arena_new((program->functions.count + 1) * sizeof *entries);
    program->table->trace = &trace_table;
    program->reads_stay = true;
    EACH (struct function, function, program->reached) {
        plan_function(program, function);
        if (!function->entry)
            continue;
        struct check_entry *entry = check_entry_add(function, KIND_TRACE);
        entry->starts_inlined = can_be_doubled(program);
        entry->arguments = 2;
        entry->argument_bytes = entry->arguments * sizeof(uint64_t);
    }
    return true;
}
