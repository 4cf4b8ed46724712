#include "instrument/analysis/splits.h"

#include "instrument/analysis/uniform.h"

#include <string.h>

static unsigned char *needs_by_node;

struct finder {
    const struct program *program;
    const struct function *function;
    struct splits *splits;
    struct split **at_end; /* by node */
};

unsigned needs_of(const struct node *call)
{
    bool exchanges = builtin_has(call, SUB_GROUP) && builtin_has(call, WAITS) &&
                     (type_is_number(call->type) || call->type->category == TYPE_VOID);
    return (builtin_has(call, COLLECTIVE) ? NEEDS_GROUP : 0) |
           (builtin_has(call, SUB_GROUP_COLLECTIVE) ? NEEDS_SUB_GROUP : 0) |
           (exchanges ? NEEDS_EXCHANGE : 0);
}

unsigned needs_under(const struct node *node)
{
    return needs_by_node[node->number];
}

static bool has_collective(const struct node *node)
{
    return needs_under(node) & (NEEDS_GROUP | NEEDS_SUB_GROUP);
}

static unsigned find_needs(const struct node *node)
{
    unsigned needs = node->form == NODE_CALL && node->function ? needs_under(node->function->body)
                                                               : needs_of(node);
    EACH (struct node, inner, node->operands)
        needs |= find_needs(inner);
    return needs_by_node[node->number] = (unsigned char)needs;
}

/* Whether a value may differ among work-items that have to make calls with these needs together. */
static bool varies_for(const struct function *function, const struct node *value, unsigned needs)
{
    return needs & NEEDS_GROUP ? varies(function, value)
                               : needs & NEEDS_SUB_GROUP && varies_in_sub_group(function, value);
}

static bool must_agree(const struct node *call, size_t argument)
{
    const struct type *type = operand(call, argument)->type;
    if (builtin_is(call, "work_group_broadcast") || builtin_touches(call, TOUCHES_PEER))
        return argument > 0;
    if (builtin_has(call, SUB_GROUP))
        return type_is_pointer(type);
    return !builtin_has(call, BARRIER | IMPLIES_BARRIER) && type->category != TYPE_EVENT;
}

bool may_disagree(const struct function *function, const struct node *call, size_t argument)
{
    return must_agree(call, argument) &&
           varies_for(function, operand(call, argument), needs_of(call));
}

static void refuse(const struct finder *finder, struct node *node, const char *why)
{
    if (!finder->splits->obstacle) {
        finder->splits->obstacle = why;
        finder->splits->obstacle_at = node;
    }
}

/* Whether it is a statement of its parent, and not a condition or an operand. */
static bool is_statement(const struct finder *finder, const struct node *node)
{
    const struct node *parent = node->parent;
    if (parent->form == NODE_BLOCK)
        return finder->program->unit->text[parent->start] != '(' && !is_declaration(parent);
    if (parent->form == NODE_LOOP)
        return node == operand(parent, LOOP_BODY);
    return is_label(parent) ||
           ((parent->form == NODE_IF || parent->form == NODE_SWITCH) && node != operand(parent, 0));
}

/* What can run after `from`, up to the end of a statement around it. */
static struct list code_after(const struct finder *finder, struct node *from,
                              const struct node *end)
{
    struct list code = {0};
    for (struct node *node = from; node != end; node = node->parent) {
        bool later = node->parent->form == NODE_LOOP;
        if (!is_statement(finder, node))
            refuse(finder, from, "a jump out of an expression");
        if (!later && node->parent->form != NODE_BLOCK)
            continue;
        EACH (struct node, sibling, node->parent->operands) {
            if (later && (node->parent->form != NODE_LOOP || sibling_at != LOOP_START))
                list_add(&code, sibling);
            later |= sibling == node;
        }
    }
    return code;
}

static unsigned jumps_of(const struct list *code, const struct node *end)
{
    unsigned kinds = 0;
    EACH (struct node, node, *code)
        kinds |= jumps_beyond(node, end);
    return kinds;
}

static unsigned needs_in(struct list code)
{
    unsigned needs = 0;
    EACH (struct node, node, code)
        needs |= needs_under(node);
    return needs;
}

static struct node *jump_end(const struct finder *finder, const struct node *from, enum jump kind)
{
    struct node *target = jump_target(from, kind);
    return target->parent ? with_hints(finder->program, target) : target;
}

static struct node *nearest_target(const struct finder *finder, const struct node *from,
                                   unsigned kinds)
{
    struct node *nearest = finder->function->body;
    for (enum jump kind = JUMP_BREAK; kind <= JUMP_CONTINUE; kind *= 2)
        if (kinds & kind && is_inside(jump_end(finder, from, kind), nearest))
            nearest = jump_end(finder, from, kind);
    return nearest;
}

/* Of these kinds of jump from `from`, those that lead beyond `end`. */
static unsigned still_pending(const struct node *from, unsigned kinds, const struct node *end)
{
    for (enum jump kind = JUMP_BREAK; kind <= JUMP_GOTO; kind *= 2)
        if (is_inside(jump_target(from, kind), end))
            kinds &= ~kind;
    return kinds;
}

/* The statement at whose end all work-items are sure to be, whichever of these jumps they take. */
static struct node *sure_meeting(const struct finder *finder, struct node *from, unsigned kinds)
{
    while (kinds) {
        struct node *target = nearest_target(finder, from, kinds);
        struct list code = code_after(finder, from, target);
        kinds = still_pending(from, kinds, target) | jumps_of(&code, target);
        from = target;
    }
    return from;
}

/* The needs of the calls that a work-item could miss by taking one of these jumps. */
static unsigned missed_by_jumps(const struct finder *finder, struct node *from, unsigned kinds)
{
    return needs_in(code_after(finder, from, sure_meeting(finder, from, kinds)));
}

/* For a question whose answer need not lead to a vote. */
static struct finder without_refusals(const struct finder *finder)
{
    struct finder quiet = *finder;
    quiet.splits = arena_new(sizeof *quiet.splits);
    return quiet;
}

static struct split *split_at_end(const struct finder *finder, struct node *node)
{
    struct split **split = &finder->at_end[node->number];
    if (!*split) {
        *split = arena_new(sizeof **split);
        (*split)->node = node;
    }
    return *split;
}

static struct list copied_for(const struct finder *finder, const struct split *split)
{
    struct list code = code_after(finder, split->node, split->end);
    if (split->test)
        list_add(&code, split->node);
    return code;
}

/* Decides where a split's copy ends, which is at `end` unless no vote is needed there. */
static void plan_copy(const struct finder *finder, struct split *split, struct node *end)
{
    struct node *body = finder->function->body;
    split->end = end;
    split->copied = copied_for(finder, split);
    unsigned beyond = jumps_of(&split->copied, end) | still_pending(split->node, split->jumps, end);
    unsigned missed = missed_by_jumps(finder, end, beyond);
    if (beyond && !missed) {
        plan_copy(finder, split, sure_meeting(finder, end, beyond));
        return;
    }
    if (end->form < NODE_BLOCK) {
        if (beyond)
            refuse(finder, end, "a jump out of an expression");
        return;
    }
    struct finder quiet = without_refusals(finder);
    split->is_last =
        !(needs_in(code_after(&quiet, end, body)) & NEEDS_GROUP) && !quiet.splits->obstacle;
    const struct type *result = finder->function->result.type;
    if ((end == body || (beyond | split->jumps) & JUMP_RETURN) && !type_is_number(result) &&
        result->category != TYPE_VOID)
        refuse(finder, split->node, "an early return of a struct or a pointer");
    if (end == body)
        return;
    struct split *meeting = split->meeting = split_at_end(finder, end);
    list_add(&meeting->sources, split);
    meeting->blamed = beyond && !meeting->jumps ? split->blamed : meeting->blamed;
    meeting->jumps |= beyond;
    meeting->missed |= missed;
}

/* The choices in a statement that vary, and have a jump under them. */
static struct list uneven_choices(const struct finder *finder, const struct node *statement,
                                  unsigned needs)
{
    struct list nodes = node_walk(statement), choices = {0};
    EACH (struct node, node, nodes)
        if (test_of(node) && varies_for(finder->function, test_of(node), needs) &&
            jumps_beyond(node, node))
            list_add(&choices, node);
    return choices;
}

static bool jumps_back(const struct node *statement)
{
    struct list nodes = node_walk(statement);
    EACH (struct node, node, nodes)
        if (node->form == NODE_GOTO && node->label_at < statement->start)
            return true;
    return false;
}

/* The needs of the calls that a work-item could miss by any jump out of a statement. */
static unsigned missed_by_leaving(const struct finder *finder, struct node *statement)
{
    return jumps_back(statement)
               ? needs_under(finder->function->body)
               : missed_by_jumps(finder, statement, jumps_beyond(statement, statement));
}

static void finish_node(const struct finder *finder, struct node *node)
{
    struct split *split = finder->at_end[node->number];
    if (!split)
        return;
    if (split->jumps)
        plan_copy(finder, split, nearest_target(finder, node, split->jumps));
    list_add(&finder->splits->all, split);
}

/* A node with no collective, whose parent has one. */
static void visit_plain(const struct finder *finder, struct node *node)
{
    node = after_labels(node);
    unsigned jumps = jumps_beyond(node, node);
    if (!jumps || !uneven_choices(finder, node, needs_under(finder->function->body)).count)
        return;
    unsigned missed = missed_by_leaving(finder, node);
    struct list choices = uneven_choices(finder, node, missed);
    if (!choices.count)
        return;
    if (node->form < NODE_BLOCK || is_declaration(node) || jump_kind(node))
        refuse(finder, node, "a jump out of an expression");
    struct split *split = split_at_end(finder, node);
    *split = (struct split){.node = node, .choices = choices, .missed = missed, .jumps = jumps};
    /* Where one condition is inside another, the inner one is nearer to the jump. */
    EACH (struct node, choice, choices)
        if (!split->blamed || is_inside(choice, split->blamed->parent))
            split->blamed = test_of(choice);
    finish_node(finder, node);
}

/* The needs of the calls that a node's test decides on. */
static unsigned decided_by(const struct finder *finder, struct node *node)
{
    unsigned needs = 0;
    EACH (struct node, inner, node->operands)
        needs |= inner_at > 0 ? needs_under(inner) : 0;
    if (!jumps_beyond(node, node))
        return needs;
    struct finder quiet = without_refusals(finder);
    return needs | missed_by_leaving(&quiet, with_hints(finder->program, node));
}

/* Whether work-items may come to hold different events in one variable. */
static bool events_may_vary(const struct function *function)
{
    struct list nodes = node_walk(function->body);
    EACH (struct node, node, nodes) {
        if (node->type->category != TYPE_EVENT)
            continue;
        if (node->form == NODE_SUBSCRIPT && varies(function, operand(node, 1)))
            return true;
        const struct node *value =
            node->form == NODE_ASSIGN || (node->form == NODE_DECLARE && node->operands.count)
                ? as_written(last_operand(node))
                : NULL;
        if (value && value->form != NODE_CALL && !node_is_null(value))
            return true;
    }
    return false;
}

static bool has_varying_argument(const struct finder *finder, const struct node *call)
{
    EACH (struct node, argument, call->operands)
        if (may_disagree(finder->function, call, argument_at))
            return true;
    return builtin_has(call, AWAITS_COPIES) && events_may_vary(finder->function);
}

static void visit(const struct finder *finder, struct node *node)
{
    EACH (struct node, inner, node->operands)
        (has_collective(inner) ? visit : visit_plain)(finder, inner);
    struct node *test = test_of(node);
    unsigned missed = test ? decided_by(finder, node) : 0;
    if (missed && varies_for(finder->function, test, missed)) {
        struct split *split = arena_new(sizeof *split);
        *split = (struct split){.node = node, .test = test, .blamed = test, .missed = missed};
        list_add(&split->choices, node);
        plan_copy(finder, split, with_hints(finder->program, node));
        list_add(&finder->splits->all, split);
    }
    if (builtin_has(node, COLLECTIVE | SUB_GROUP_COLLECTIVE) && has_varying_argument(finder, node))
        list_add(&finder->splits->args, node);
    finish_node(finder, node);
}

/* The declaration that a name would refer to at a statement, if that is one in the function. */
static const struct variable *visible_at(const struct node *place, const char *name)
{
    for (; place->parent; place = place->parent)
        EACH (struct node, earlier, place->parent->operands) {
            if (earlier->start >= place->start || !is_declaration(earlier))
                continue;
            EACH (struct node, declared, earlier->operands)
                if (declared->variable && !strcmp(declared->variable->name, name))
                    return declared->variable;
        }
    return NULL;
}

/* A copy stands at its split, where an inner variable may hide one that the copied code uses. */
static bool is_hidden(const struct split *split, const struct node *use, const struct list *nodes)
{
    const char *name = use->form == NODE_CALL ? use->callee : use->variable->name;
    const struct variable *visible = visible_at(split->node, name);
    if (!visible || visible == use->variable)
        return false;
    EACH (struct node, node, *nodes)
        if (node->form == NODE_DECLARE && node->variable == use->variable)
            return false;
    return true;
}

static bool declares_shared(const struct node *statement)
{
    if (is_declaration(statement))
        EACH (struct node, declared, statement->operands)
            if (declared->variable && !declared->variable->function)
                return true;
    return false;
}

static bool names_from(const struct node *node, const struct node *statement)
{
    if (node->form == NODE_VARIABLE && node->variable->function && node->variable->parameter < 0 &&
        visible_at(statement, node->variable->name) != node->variable)
        return true;
    EACH (struct node, inner, node->pieces)
        if (names_from(inner, statement))
            return true;
    return false;
}

/* Whether a declaration of local or constant variables means the same before
 * an earlier statement. */
static bool can_move(const struct node *declaration, const struct node *before)
{
    /* A declaration of types alone has no operands. */
    EACH (struct node, between, declaration->parent->operands)
        if (between->start >= before->start && between->start < declaration->start &&
            between->form == NODE_BLOCK && !between->operands.count)
            return false;
    EACH (struct node, declared, declaration->operands)
        if (!declared->variable || declared->variable->function)
            return false;
    return !names_from(declaration, before);
}

static void hoist(const struct finder *finder, const struct split *split, struct node *declaration)
{
    struct splits *splits = finder->splits;
    struct node *outermost = split->node;
    while (outermost->parent->parent)
        outermost = outermost->parent;
    if (!splits->hoisted_before)
        splits->hoisted_before = outermost;
    /* The first copy has all the declarations that later ones have. */
    if (splits->hoisted_before != outermost || list_has(&splits->hoisted, declaration))
        return;
    list_add(&splits->hoisted, declaration);
    if (!can_move(declaration, outermost))
        refuse(finder, declaration, "a local variable that is declared after an early return");
}

static void make_room_for_copy(const struct finder *finder, const struct split *split)
{
    struct list nodes = {0};
    EACH (struct node, root, split->copied) {
        struct list under = node_walk(root);
        EACH (struct node, node, under)
            list_add(&nodes, node);
        if (declares_shared(root))
            hoist(finder, split, root);
    }
    EACH (struct node, node, nodes)
        if ((node->form == NODE_VARIABLE || node->form == NODE_CALL) &&
            is_hidden(split, node, &nodes))
            refuse(finder, node, "a variable that hides another");
}

static struct node *find_lender(const struct function *kernel)
{
    enum { LEAST_LOCAL_MEMORY = 32768, MARGIN = 256, LEAST_TO_LEND = 32 };
    struct node *lender = NULL;
    long long total = 0;
    EACH (struct node, statement, kernel->body->operands)
        if (declares_shared(statement))
            EACH (struct node, declared, statement->operands) {
                const struct type *type = declared->variable ? declared->variable->type : NULL;
                if (!type || type->space != SPACE_LOCAL)
                    continue;
                total += type->size;
                if (type->size >= LEAST_TO_LEND && can_move(statement, operand(kernel->body, 0)))
                    lender = declared;
            }
    return total + MARGIN > LEAST_LOCAL_MEMORY ? lender : NULL;
}

static void find_in(struct finder *finder)
{
    visit(finder, finder->function->body);
    finder->splits->lender = find_lender(finder->function);
    EACH (struct split, split, finder->splits->all) {
        if (finder->function->has_labels)
            refuse(finder, split->node, "a goto");
        make_room_for_copy(finder, split);
    }
}

struct splits *splits_find(const struct program *program)
{
    struct splits *splits = arena_new(program->functions.count * sizeof *splits);
    needs_by_node = arena_new(program->node_count);
    unsigned needs = 0;
    EACH (struct function, function, program->reached)
        needs |= find_needs(function->body);
    if (needs & NEEDS_GROUP)
        uniform_trace(program);
    if (needs & NEEDS_SUB_GROUP)
        uniform_trace_sub_groups(program);
    struct split **at_end = arena_new(program->node_count * sizeof(struct split *));
    EACH (struct function, function, program->reached)
        if (has_collective(function->body))
            find_in(&(struct finder){program, function, &splits[function->number], at_end});
    return splits;
}
