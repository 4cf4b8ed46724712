#include "instrument/checks/peers/peers.h"

#include "generated/device.h"
#include "instrument/analysis/data_free.h"
#include "instrument/analysis/statements.h"
#include "instrument/analysis/uniform.h"
#include "sites/layout.h"

static struct node_notes {
    struct fate *fate;     /* of a value that may have a lack */
    bool may_be_far;       /* a shuffle whose lane or mask is the same across a sub-group */
    struct variable *sets; /* the variable whose lack is set once the node has been evaluated */
} * notes_by_node;

static struct list *holders_by_function; /* the variables that have a lack, the result too */

static struct node_notes *notes_of(const struct node *node)
{
    return &notes_by_node[node->number];
}

bool reads_peer(const struct node *node)
{
    return node->builtin && node->builtin->shape >= TOUCHES_PEER &&
           node->builtin->shape < TOUCHES_PEERS && node->operands.count > 1;
}

static const char *peer_id(struct writer *writer, const struct node *call)
{
    static const char *const formulas[] = {
        [TOUCHES_PEER] = "%s",
        [TOUCHES_PEER_ABOVE] = "get_sub_group_local_id() + %s",
        [TOUCHES_PEER_BELOW] = "get_sub_group_local_id() - %s",
        [TOUCHES_PEER_AROUND] = "(get_sub_group_local_id() + %s) & (get_max_sub_group_size() - 1)",
        [TOUCHES_PEER_FLIPPED] = "get_sub_group_local_id() ^ %s"};
    const char *id = written(writer, formulas[call->builtin->shape],
                             written(writer, "(uint)(%N)", last_operand(call)));
    return call->operands.count == 2 ? id
                                     : written(writer, "classert_peer_of_two(%s, %d)", id,
                                               builtin_touches(call, TOUCHES_PEER_BELOW));
}

static const char *lack_of_call(struct writer *writer, const struct node *call, int site)
{
    return written(writer, "classert_lack_of(%d, classert_path, %s, %d, %d)", site,
                   peer_id(writer, call), builtin_has(call, SUB_GROUP_COLLECTIVE),
                   notes_of(call)->may_be_far);
}

const char *peer_is_there(struct writer *writer, const struct node *call)
{
    return arena_format("!%s.x", lack_of_call(writer, call, 0));
}

static const char *lack_name(const struct variable *variable)
{
    return variable->name ? arena_format("classert_lack%zu", variable->slot)
                          : "classert_cx->result_lack";
}

/* The variable that gathers the lacks of the operands, while a node that sets one is evaluated. */
static const char *gathered_name(const struct node *node)
{
    return arena_format("classert_gathered%u", node->number);
}

/* An expression that sends a value's lack to where the value goes. */
static const char *send(const struct fate *fate, const char *lack)
{
    if (fate->kind == FATE_DECIDES || fate->kind == FATE_LOST)
        lack = arena_format("classert_lack_if_far(%s)", lack);
    if (*fate->factors)
        lack = arena_format("(%s1 ? %s : (classert_lack)(0))", fate->factors, lack);
    const char *gathered = fate->kind == FATE_KEPT ? gathered_name(fate->end) : NULL;
    return gathered ? arena_format("%s = classert_either_lack(%s, %s)", gathered, gathered, lack)
                    : arena_format("classert_use_lack(classert_cx, %s)", lack);
}

/* Where we lose sight of a shuffle's value, the shuffle counts as its use if no known idiom drops
 * it: none reads past the end by an xor, and none adds what no work-item has. Returns the start of
 * that condition, or NULL if it never holds. */
static const char *use_when_lost(struct writer *writer, const struct node *call)
{
    const struct node *end = notes_of(call)->fate->end;
    if (builtin_touches(call, TOUCHES_PEER_FLIPPED))
        return "";
    if (end->form != NODE_UPDATE || call->operands.count > 2)
        return NULL;
    return written(writer, "(uint)(%N) >= get_max_sub_group_size() && ", last_operand(call));
}

static void write_call(struct writer *writer, const struct guard *guard)
{
    struct node *call = guard->node;
    struct fate fate = *notes_of(call)->fate;
    put(writer, "({ ");
    lift_operands(writer, call);
    const char *condition = fate.kind == FATE_LOST ? use_when_lost(writer, call) : NULL;
    if (condition) {
        fate.kind = FATE_USED;
        fate.factors = arena_format("%s%s", condition, fate.factors);
    }
    const char *lack = new_name(writer);
    if (fate.kind == FATE_KEPT || fate.kind == FATE_USED || notes_of(call)->may_be_far)
        put(writer, "if (!(%s0)) { classert_lack %s = %s; %s; } ", guard_proof(guard), lack,
            lack_of_call(writer, call, guard->site), send(&fate, lack));
    put_inner(writer, call, guard);
    put(writer, "; })");
}

static void describe_call(struct program *program, struct guard *guard)
{
    site_add(program, guard, KIND_BOUNDS, node_text(program, guard->node))->words =
        CLASSERT_PEER_VALUES;
}

static bool is_call_data_free(const struct guard *guard)
{
    const struct fate *fate = notes_of(guard->node)->fate;
    return fate->kind == FATE_USED && !*fate->factors && runs_data_free(guard->node) &&
           is_data_free(guard->function, last_operand(guard->node));
}

static const struct method method = {.role = ROLE_REPORTS,
                                     .layer = LAYER_BOUNDS,
                                     .is_data_free = is_call_data_free,
                                     .kinds = 1U << KIND_BOUNDS,
                                     .describe = describe_call,
                                     .write = write_call};

static bool holds_lack(const struct function *function, const struct variable *variable)
{
    return list_has(&holders_by_function[function->number], variable);
}

/* A broadcast from a peer that is not there is undefined in itself. Every sub-group has a first. */
static struct fate fate_of_source(struct function *function, struct node *node)
{
    if (reads_peer(node) && builtin_has(node, SAME_IN_SUB_GROUP)) {
        const struct node *id = last_operand(node);
        bool is_safe = builtin_has(node, SUB_GROUP_COLLECTIVE) && id->has_integer && !id->integer;
        return (struct fate){.kind = is_safe ? FATE_DROPPED : FATE_USED, .factors = ""};
    }
    if (reads_peer(node))
        return fate_of(function, node);
    const struct variable *read =
        node->form == NODE_IMPLICIT ? without_parens(operand(node, 0))->variable : NULL;
    bool has_lack = node->form == NODE_CALL && node->function
                        ? holds_lack(node->function, &node->function->result)
                        : read && holds_lack(function, read);
    struct fate fate = has_lack ? fate_of(function, node) : (struct fate){0};
    /* A helper may be told whether to drop its argument. */
    return fate.kind == FATE_LOST && fate.end->function ? (struct fate){0} : fate;
}

static bool may_be_far(const struct function *function, const struct node *call)
{
    const struct fate *fate = notes_of(call)->fate;
    return (builtin_touches(call, TOUCHES_PEER) || builtin_touches(call, TOUCHES_PEER_FLIPPED)) &&
           !(fate->kind == FATE_LOST && fate->end->function) &&
           !varies_in_sub_group(function, last_operand(call));
}

/* The variable that a node gives a new value to, in whole or in part; or NULL. */
static struct variable *variable_set_by(const struct program *program, struct function *function,
                                        struct node *node)
{
    if (target_of(node))
        return node->form == NODE_STEP ? NULL : path_of(target_of(node)).variable;
    if (!node->parent || program->unit->text[node->start] == '{' || !type_is_number(node->type))
        return NULL;
    return node->parent->form == NODE_RETURN    ? &function->result
           : node->parent->form == NODE_DECLARE ? node->parent->variable
                                                : NULL;
}

static void follow_lacks(const struct program *program, struct function *function)
{
    struct list nodes = node_walk(function->body),
                *holders = &holders_by_function[function->number];
    for (size_t before = SIZE_MAX; holders->count != before;) {
        before = holders->count;
        EACH (struct node, node, nodes) {
            struct fate fate =
                notes_of(node)->fate ? (struct fate){0} : fate_of_source(function, node);
            if (fate.kind == FATE_DROPPED)
                continue;
            *(notes_of(node)->fate = arena_new(sizeof fate)) = fate;
            if (fate.kind == FATE_KEPT && !holds_lack(function, fate.variable))
                list_add(holders, fate.variable);
            if (!reads_peer(node))
                continue;
            notes_of(node)->may_be_far = may_be_far(function, node);
            guard_add(function, node, &method, NULL);
        }
    }
    EACH (struct node, node, nodes) {
        struct variable *variable =
            holders->count ? variable_set_by(program, function, node) : NULL;
        notes_of(node)->sets = holds_lack(function, variable) ? variable : NULL;
    }
}

static bool plan(struct program *program)
{
    bool any = false;
    EACH (struct function, function, program->reached) {
        struct list nodes = function->has_barrier ? node_walk(function->body) : (struct list){0};
        EACH (struct node, node, nodes)
            any |= reads_peer(node);
    }
    if (!any)
        return false;
    uniform_trace_sub_groups(program);
    notes_by_node = arena_new(program->node_count * sizeof *notes_by_node);
    holders_by_function = arena_new(program->functions.count * sizeof *holders_by_function);
    EACH (struct function, function, program->reached)
        if (checks_have(program, KIND_BOUNDS) && function->has_barrier)
            follow_lacks(program, function);
    return true;
}

static void put_prologue(struct writer *writer)
{
    const struct list *holders = &holders_by_function[writer->function->number];
    struct list nodes = holders->count ? node_walk(writer->function->body) : (struct list){0};
    EACH (struct variable, variable, *holders)
        if (variable->name)
            put(writer, "classert_lack %s = 0;\n", lack_name(variable));
    EACH (struct node, node, nodes)
        if (notes_of(node)->sets)
            put(writer, "classert_lack %s = 0;\n", gathered_name(node));
}

/* A read of a variable that has a lack, or a call of a function whose result has one. */
static const char *with_lack_sent(struct writer *writer, struct node *node)
{
    const struct fate *fate = notes_of(node)->fate;
    if (!fate || node->builtin || (node->function && !node->function->needs_context))
        return written(writer, "%N", node);
    if (!node->function)
        return written(writer, "(%s, %N)",
                       send(fate, lack_name(without_parens(operand(node, 0))->variable)), node);
    const char *value = new_name(writer);
    return written(writer, "({ __auto_type %s = %N; %s; %s; })", value, node,
                   send(fate, lack_name(&node->function->result)), value);
}

static bool write_with_lacks(struct writer *writer, struct node *node)
{
    const struct node_notes *notes = notes_of(node);
    if (!writer->function->needs_context || (!notes->sets && (!notes->fate || node->builtin)))
        return false;
    if (!notes->sets) {
        put(writer, "%s", with_lack_sent(writer, node));
        return true;
    }
    const char *lack = lack_name(notes->sets), *gathered = gathered_name(node);
    const char *value = node_is_statement(node) || is_label(node->parent) ? NULL : new_name(writer);
    bool keeps = node->form == NODE_UPDATE && !node_op_is(node, "*= &= |=");
    put(writer, "({ %s = %s; ", gathered, keeps ? lack : "0");
    put(writer, value ? "__auto_type %s = " : "", value);
    put(writer, "((void)0, %s); %s = %s; %s; })", with_lack_sent(writer, node), lack, gathered,
        value ? value : "(void)0");
    return true;
}

/* The uninit check needs the device code too. */
const struct check peer_check = {.kinds = 1U << KIND_BOUNDS | 1U << KIND_UNINIT,
                                 .name = "PEERS",
                                 .state = device_peers_state,
                                 .code = device_peers,
                                 .forbids_reruns = true,
                                 .plan = plan,
                                 .put_prologue = put_prologue,
                                 .wrap = {[AROUND_VALUE] = write_with_lacks}};
