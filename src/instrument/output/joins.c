#include "instrument/output/joins.h"

#include "instrument/analysis/calls.h"
#include "instrument/analysis/statements.h"
#include "instrument/model/guard.h"

#define SCOPE " CLASSERT_JOIN_SCOPE "
#define JOIN " CLASSERT_JOIN "

struct marker {
    const struct program *program;
    struct join *joins;
    bool *waits;       /* by function number: whether a call of it may wait */
    struct list jumps; /* the function's gotos and cases */
};

/* Whether the group may wait for all its work-items in here. In a kernel that has a barrier, PoCL
 * adds more to the loops that it finds to be uniform. */
static bool waits(const struct marker *marker, const struct node *node)
{
    if (node->form == NODE_LOOP || calls_synchronise(node) ||
        (node->form == NODE_CALL && node->function && marker->waits[node->function->number]))
        return true;
    EACH (struct guard, guard, node->guards)
        if (guard->method->waits && !guard->proved)
            return true;
    EACH (struct node, inner, node->operands)
        if (waits(marker, inner))
            return true;
    return false;
}

static bool has_jump(const struct node *node)
{
    if (jump_kind(node))
        return true;
    EACH (struct node, inner, node->operands)
        if (has_jump(inner))
            return true;
    return false;
}

static void surround(const struct marker *marker, const struct node *node, const char *before,
                     const char *after)
{
    struct join *join = &marker->joins[node->number];
    join->before = arena_format("%s%s", before, join->before ? join->before : "");
    join->after = arena_format("%s%s", join->after ? join->after : "", after);
}

/* Makes a statement a scope of its own. */
static void enclose(const struct marker *marker, struct node *statement)
{
    bool is_open = has_semicolon(marker->program, statement);
    bool is_scope = !is_entered(&marker->jumps, statement->start, statement->end);
    surround(marker, statement, is_scope ? SCOPE "\n" : "\n", is_open ? ";" : "");
    surround(marker, statement, "", is_scope ? "" : JOIN);
    surround(marker, statement, is_open ? "({" : "{", is_open ? "})" : "}");
}

/* A loop that is left for two places would end in one switch with an edge to each, and PoCL aborts
 * on that. So its breaks go the way of its returns, through the scope around it. */
static void join_exits(const struct marker *marker, struct node *loop)
{
    struct node *statement = with_hints(marker->program, loop);
    bool is_open = has_semicolon(marker->program, statement), has_break = false;
    if (!(jumps_beyond(loop, loop) & (JUMP_RETURN | JUMP_GOTO)) ||
        is_entered(&marker->jumps, statement->start, statement->end))
        return;
    struct list nodes = node_walk(loop);
    EACH (struct node, node, nodes)
        if (node->form == NODE_BREAK && jump_target(node, JUMP_BREAK) == loop &&
            is_inside(node, operand(loop, LOOP_BODY)))
            has_break = marker->joins[node->number].skips_scope = true;
    if (has_break)
        surround(marker, statement, is_open ? "({ CLASSERT_OPEN_EXIT " : "{ CLASSERT_OPEN_EXIT ",
                 is_open ? "; CLASSERT_EXIT })" : " CLASSERT_EXIT }");
}

/* A compiler may share the tail of a guard in a loop's first part with that of one at the end of
 * its turn. The loop then has two entries, and PoCL recurses without end. So a turn ends in a mark.
 */
static void end_turn(const struct marker *marker, struct node *loop)
{
    struct node *step = operand(loop, LOOP_STEP), *body = operand(loop, LOOP_BODY);
    if (operand(loop, LOOP_START)->form == NODE_EMPTY)
        return;
    if (step->form != NODE_EMPTY)
        surround(marker, step, "({ ", ";" JOIN "})");
    else if (!waits(marker, body))
        enclose(marker, body);
}

/* Statements `first` to `end` of a block have no label between them. A scope starts at the first,
 * and another after each jump, which would else reach the mark without passing the barrier. */
static void mark_run(const struct marker *marker, struct node *block, size_t first, size_t end)
{
    struct node *next = end < block->operands.count ? operand(block, end) : NULL;
    bool declares = false;
    size_t waiting = first;
    for (size_t i = first; i < end; i++) {
        declares |= is_declaration(operand(block, i));
        waiting = waits(marker, operand(block, i)) ? i + 1 : waiting;
    }
    for (size_t i = first; i < waiting; i++) {
        struct node *statement = after_labels(operand(block, i));
        if (i > first && !has_jump(operand(block, i - 1)))
            continue;
        if (!is_entered(&marker->jumps, statement->start, block->end)) {
            surround(marker, statement, ";" SCOPE "\n", "");
        } else if (next && !declares &&
                   !is_entered(&marker->jumps, statement->start, next->start)) {
            surround(marker, statement, "{" SCOPE "\n", "");
            surround(marker, next, "}", "");
        }
    }
    if (next)
        surround(marker, next, JOIN, "");
}

static void mark_block(const struct marker *marker, struct node *block)
{
    for (size_t first = 0, end; first < block->operands.count; first = end) {
        for (end = first + 1; end < block->operands.count && !is_label(operand(block, end));)
            end++;
        mark_run(marker, block, first, end);
        if (is_label(operand(block, first)))
            surround(marker, after_labels(operand(block, first)), JOIN "\n", "");
    }
}

/* A part of a statement or an operator that may or may not run. */
static void mark_arm(const struct marker *marker, struct node *arm, bool is_statement)
{
    if (!waits(marker, arm) || is_braced(marker->program, arm))
        return;
    if (is_statement)
        enclose(marker, arm);
    else
        surround(marker, arm, "({" SCOPE, "; })");
}

/* Inner nodes come first, so that the text around them nests. */
static void mark(const struct marker *marker, struct node *node)
{
    if (!waits(marker, node))
        return;
    EACH (struct node, inner, node->operands)
        mark(marker, inner);
    switch (node->form) {
    case NODE_BLOCK:
        if (is_braced(marker->program, node))
            mark_block(marker, node);
        break;
    case NODE_LOOP:
        mark_arm(marker, operand(node, LOOP_BODY), true);
        end_turn(marker, node);
        enclose(marker, with_hints(marker->program, node));
        join_exits(marker, node);
        break;
    case NODE_IF:
    case NODE_SWITCH:
        for (size_t i = 1; i < node->operands.count; i++)
            mark_arm(marker, operand(node, i), true);
        enclose(marker, node);
        break;
    case NODE_CONDITIONAL:
    case NODE_LOGICAL:
        for (size_t i = 1; i < node->operands.count; i++)
            mark_arm(marker, operand(node, i), false);
        mark_arm(marker, node, false);
        break;
    default:
        break;
    }
}

const struct join *joins_find(const struct program *program)
{
    size_t count = program->functions.count;
    struct marker marker = {.program = program,
                            .joins = arena_new(program->node_count * sizeof *marker.joins),
                            .waits = arena_new(count)};
    bool *needs_marks = arena_new(count);
    for (size_t i = program->reached.count; i--;) {
        const struct function *function = program->reached.items[i];
        needs_marks[function->number] |= function->has_barrier;
        EACH (struct node, call, function->calls)
            needs_marks[call->function->number] |= needs_marks[function->number];
    }
    EACH (struct function, function, program->reached) {
        if (!needs_marks[function->number])
            continue;
        marker.waits[function->number] = waits(&marker, function->body);
        marker.jumps = gotos_and_cases(function);
        mark(&marker, function->body);
    }
    return marker.joins;
}
