#include "instrument/analysis/intervals.h"

#include <string.h>

/* Every mask here only grows, and the walk is repeated until none does. */
struct walk {
    const struct program *program;
    uint64_t *intervals;
    uint64_t *entries, *exits; /* by function */
    const struct function *function;
    unsigned barriers; /* met so far in this round */
    bool grew;
};

/* Where break and continue go, and where the cases of the innermost switch come from. */
struct jumps {
    uint64_t *breaks, *continues;
    uint64_t cases;
};

static bool has_flag(const struct program *program, const struct node *flags, const char *flag)
{
    flags = as_written(flags);
    if (flags->form == NODE_BINARY && node_op_is(flags, "|"))
        return has_flag(program, operand(flags, 0), flag) ||
               has_flag(program, operand(flags, 1), flag);
    return !strcmp(node_text(program, flags), flag);
}

bool barrier_has_flag(const struct program *program, const struct node *barrier, const char *flag)
{
    return has_flag(program, operand(barrier, 0), flag);
}

static uint64_t grow(struct walk *walk, uint64_t *mask, uint64_t more)
{
    walk->grew |= (more & ~*mask) != 0;
    return *mask |= more;
}

static uint64_t pass(struct walk *walk, const struct node *node, uint64_t now, struct jumps jumps);

static uint64_t pass_loop(struct walk *walk, const struct node *loop, uint64_t now,
                          struct jumps jumps)
{
    uint64_t breaks = 0, continues = 0, *head = &walk->intervals[loop->number];
    jumps.breaks = &breaks;
    jumps.continues = &continues;
    now = grow(walk, head, pass(walk, operand(loop, LOOP_START), now, jumps));
    if (!loop->tests_last)
        breaks = now = pass(walk, operand(loop, LOOP_TEST), now, jumps);
    now = pass(walk, operand(loop, LOOP_BODY), now, jumps);
    now =
        pass(walk, operand(loop, loop->tests_last ? LOOP_TEST : LOOP_STEP), now | continues, jumps);
    grow(walk, head, now);
    return breaks | (loop->tests_last ? now : 0);
}

static uint64_t pass_call(struct walk *walk, const struct node *call, uint64_t now)
{
    if (builtin_has(call, BARRIER) && barrier_has_flag(walk->program, call, "CLK_LOCAL_MEM_FENCE"))
        return (uint64_t)2 << walk->barriers++ % 63;
    if (!call->function)
        return now;
    grow(walk, &walk->entries[call->function->number], now);
    return call->function->has_barrier ? walk->exits[call->function->number] : now;
}

/* The first operand always runs. Of the others, one does, or maybe none. */
static uint64_t pass_choice(struct walk *walk, const struct node *node, uint64_t now,
                            struct jumps jumps)
{
    now = pass(walk, operand(node, 0), now, jumps);
    uint64_t after = node->operands.count < 3 ? now : 0;
    for (size_t i = 1; i < node->operands.count; i++)
        after |= pass(walk, operand(node, i), now, jumps);
    return after;
}

/* Operands may run in any order, so each may come before or after a barrier in another. */
static uint64_t pass_operands(struct walk *walk, const struct node *node, uint64_t now,
                              struct jumps jumps)
{
    bool in_order =
        node->operands.count < 2 || node->form >= NODE_BLOCK || node->form == NODE_COMMA;
    uint64_t *seen = &walk->intervals[node->number];
    EACH (struct node, inner, node->operands) {
        now = pass(walk, inner, in_order ? now : grow(walk, seen, now), jumps);
        now = in_order ? now : grow(walk, seen, now);
    }
    return now;
}

/* Takes the intervals in which the node may start, and returns those in which it may end. */
static uint64_t pass(struct walk *walk, const struct node *node, uint64_t now, struct jumps jumps)
{
    uint64_t breaks = 0;
    switch (node->form) {
    case NODE_LOOP:
        return pass_loop(walk, node, now, jumps);
    case NODE_IF:
    case NODE_CONDITIONAL:
    case NODE_LOGICAL:
        return pass_choice(walk, node, now, jumps);
    case NODE_SWITCH:
        now = jumps.cases = pass(walk, operand(node, 0), now, jumps);
        jumps.breaks = &breaks;
        now |= pass(walk, operand(node, 1), now, jumps);
        return now | breaks;
    case NODE_CASE:
        return pass_operands(walk, node, now | jumps.cases, jumps);
    case NODE_LABEL:
        return pass_operands(walk, node, UINT64_MAX, jumps);
    case NODE_BREAK:
    case NODE_CONTINUE:
        *(node->form == NODE_BREAK ? jumps.breaks : jumps.continues) |= now;
        return 0;
    case NODE_RETURN:
        grow(walk, &walk->exits[walk->function->number], pass_operands(walk, node, now, jumps));
        return 0;
    default:
        now = pass_operands(walk, node, now, jumps);
        grow(walk, &walk->intervals[node->number], now);
        return node->form == NODE_CALL ? pass_call(walk, node, now) : now;
    }
}

void intervals_trace(const struct program *program, const struct list *reach, uint64_t *intervals)
{
    size_t size = program->functions.count * sizeof(uint64_t);
    struct walk walk = {program, intervals, arena_new(size), arena_new(size), .grew = true};
    const struct function *kernel = reach->items[reach->count - 1];
    memset(intervals, 0, program->node_count * sizeof *intervals);
    walk.entries[kernel->number] = 1;
    while (walk.grew) {
        uint64_t nowhere = 0;
        walk.grew = false;
        walk.barriers = 0;
        for (size_t i = reach->count; i--;) {
            const struct function *function = walk.function = reach->items[i];
            grow(&walk, &walk.exits[function->number],
                 pass(&walk, function->body, walk.entries[function->number],
                      (struct jumps){&nowhere, &nowhere, 0}));
        }
    }
}
