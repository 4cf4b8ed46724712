#include "instrument/output/lockstep.h"

#include "instrument/analysis/repeats.h"
#include "instrument/analysis/statements.h"
#include "instrument/analysis/uniform.h"
#include "instrument/model/guard.h"
#include "instrument/writer/outline.h"

/* What there is under a node, in the functions that it calls too. */
enum content { GUARD = 1, SIGNAL = 2, WAIT = 4 };

struct marker {
    const struct program *program;
    struct join *joins;
    unsigned *contents;   /* by function number */
    bool *is_left;        /* by node number: an enclosed statement that a jump leads out of */
    const char **resumes; /* by node number: what then takes those jumps up again */
    const struct function *function;
    struct list entrances; /* the function's gotos and cases */
};

static unsigned own_content(const struct marker *marker, const struct node *node)
{
    unsigned content = 0;
    EACH (struct guard, guard, node->guards)
        if (!guard->proved)
            content |= GUARD | (guard->method->waits ? WAIT : 0);
    if (node->type->is_volatile || builtin_has(node, ATOMIC))
        content |= SIGNAL;
    /* The loop of a goto has no text of its own in which to look for a signal. */
    if (node->form == NODE_ASM || (node->form == NODE_GOTO && node_repeats(node)) ||
        builtin_has(node, WAITS | COLLECTIVE | SUB_GROUP_COLLECTIVE))
        content |= WAIT;
    if (node->form == NODE_CALL && node->function)
        content |= node->function->body ? marker->contents[node->function->number] : WAIT;
    return content;
}

static bool leaves(const struct node *jump, const struct node *statement)
{
    if (jump->form == NODE_GOTO)
        return jump->label_at < statement->start || jump->label_at >= statement->end;
    const struct node *target = jump_kind(jump) ? jump_target(jump, jump_kind(jump)) : statement;
    return !is_inside(target, statement) || (jump->form == NODE_CONTINUE && target == statement);
}

/* The text that makes the same jump from further out, or NULL if there is none. A kernel that is
 * also called is written twice, and returns in two ways. */
static const char *restated(const struct marker *marker, const struct node *jump)
{
    const struct function *function = marker->function;
    if (jump->form != NODE_RETURN)
        return arena_copy(marker->program->unit->text + jump->start, jump->end - jump->start);
    if (jump->operands.count || (function->is_kernel && function->callers.count))
        return NULL;
    return function->is_kernel ? "CLASSERT_RETURN" : "return";
}

/* `form` is one of the pairs of macros in lanes.cl, and `argument` follows the first of them. */
static void enclose(const struct marker *marker, const struct node *node, const char *form,
                    const char *argument)
{
    struct join *join = &marker->joins[node->number];
    join->before = arena_format(" CLASSERT_PART_%s%s\n", form, argument);
    join->after = arena_format(" CLASSERT_MEET_%s ", form);
}

static void enclose_statement(const struct marker *marker, const struct node *statement)
{
    bool is_left = false;
    struct list nodes = node_walk(statement);
    if (is_entered(&marker->entrances, statement->start, statement->end))
        return;
    EACH (struct node, inner, nodes)
        if (leaves(inner, statement) && !(is_left = restated(marker, inner)))
            return;
    if (!(marker->is_left[statement->number] = is_left))
        enclose(marker, statement, has_semicolon(marker->program, statement) ? "OPEN" : "BLOCK",
                "");
}

static void enclose_expression(const struct marker *marker, const struct node *node)
{
    if (node->constant || jumps_beyond(node, node))
        return;
    if (node->type->category == TYPE_VOID || node_is_discarded(node))
        enclose(marker, node, "OPEN", "");
    else if (can_pass(node->type))
        enclose(marker, node, "VALUE", arena_format("(%s)", node->type->name));
}

static bool returns_early(const struct function *function)
{
    EACH (struct node, statement, function->body->operands)
        if (statement->form != NODE_RETURN && jumps_beyond(statement, statement) & JUMP_RETURN)
            return true;
    return false;
}

/* Whether a jump of this kind ends a loop or a switch, or a loop's body. */
static bool is_ended_by(const struct node *statement, enum jump kind)
{
    struct list nodes = node_walk(statement);
    EACH (struct node, inner, nodes)
        if (jump_kind(inner) == kind && jump_target(inner, kind) == statement)
            return true;
    return false;
}

/* Whether a statement or an operator may send the lanes different ways. */
static bool may_part(const struct marker *marker, const struct node *node)
{
    const struct node *test = test_of(node);
    return test && (varies(marker->function, test) || is_ended_by(node, JUMP_BREAK));
}

static void mark_node(const struct marker *marker, const struct node *node)
{
    const struct node *parent = node->parent;
    const bool is_turn = parent && parent->form == NODE_LOOP && node == operand(parent, LOOP_BODY);
    const bool is_call = node->form == NODE_CALL && node->function;
    if (is_call ? returns_early(node->function) : node->form < NODE_BLOCK && may_part(marker, node))
        enclose_expression(marker, node);
    else if (may_part(marker, node) ||
             (is_turn && is_braced(marker->program, node) && is_ended_by(node, JUMP_CONTINUE)))
        enclose_statement(marker, with_hints(marker->program, node));
}

/* Returns the node's content. A loop with a signal in it may wait for another lane. */
static unsigned mark(const struct marker *marker, const struct node *node)
{
    unsigned content = own_content(marker, node);
    EACH (struct node, inner, node->operands)
        content |= mark(marker, inner);
    if (content & SIGNAL && node->form == NODE_LOOP && node_repeats(node) &&
        !loop_only_counts(node))
        content |= WAIT;
    if ((content & (GUARD | WAIT)) == GUARD)
        mark_node(marker, node);
    return content;
}

/* Has a jump stop at the end of each enclosed statement that it leaves, from `around` outwards.
 * Returns the text that sends it to the first of them, which may be empty. */
static const char *divert(const struct marker *marker, const struct node *jump,
                          const struct node *around)
{
    if (!around || !leaves(jump, around))
        return "";
    const char *further = divert(marker, jump, around->parent);
    if (!marker->is_left[around->number])
        return further;
    const char **resumes = &marker->resumes[around->number];
    *resumes = arena_format("%s CLASSERT_RESUME(%u, %u) { %s %s; }", *resumes ? *resumes : "",
                            around->number, jump->number, further, restated(marker, jump));
    return arena_format(" CLASSERT_DETOUR(%u, %u) ", around->number, jump->number);
}

static void divert_jumps(const struct marker *marker)
{
    struct list nodes = node_walk(marker->function->body);
    EACH (struct node, node, nodes)
        if (jump_kind(node))
            marker->joins[node->number].detour = divert(marker, node, node->parent);
    EACH (struct node, node, nodes) {
        if (!marker->is_left[node->number])
            continue;
        struct join *join = &marker->joins[node->number];
        const bool is_open = has_semicolon(marker->program, node);
        join->before = arena_format(" %s CLASSERT_PART_JUMPS(%u)\n", is_open ? "CLASSERT_OPEN" : "",
                                    node->number);
        join->after = arena_format(" CLASSERT_MEET_JUMPS(%u, %s) %s ", node->number,
                                   marker->resumes[node->number], is_open ? "CLASSERT_CLOSE" : "");
    }
}

const struct join *lockstep_find(const struct program *program)
{
    const size_t nodes = program->node_count;
    struct marker marker = {.program = program,
                            .joins = arena_new(nodes * sizeof *marker.joins),
                            .contents = arena_new(program->functions.count * sizeof(unsigned)),
                            .is_left = arena_new(nodes),
                            .resumes = arena_new(nodes * sizeof *marker.resumes)};
    uniform_trace(program);
    EACH (struct function, function, program->reached) {
        marker.function = function;
        marker.entrances = gotos_and_cases(function);
        marker.contents[function->number] = mark(&marker, function->body);
        divert_jumps(&marker);
    }
    return marker.joins;
}
