/* Loops in the exact pass. The body is followed once, for a turn whose number is an input:
 *
 *   for (i = first; i < n; i += step)   ──>   i = first + turn * step
 *
 * Whatever else the loop sets is known only in the first turn. A later turn is surely reached if
 * the test holds in all turns up to it, and nothing jumps out of the loop. */
#include "instrument/analysis/prover/counters.h"
#include "instrument/analysis/prover/follow.h"
#include "instrument/analysis/prover/formulas.h"

/* Keeps the counters that move by the same amount in every turn, and gives them their steps. All
 * that the loop sets must be unknown. */
static struct list steady_counters(struct prover *prover, const struct node *loop,
                                   const struct list *counters)
{
    struct list steady = {0};
    EACH (struct counter, counter, *counters) {
        if (!counter_adds(counter) || !steps_every_turn(prover, loop, counter->setter))
            continue;
        state_fork(&prover->state);
        struct prover ahead = *prover;
        ahead.skips_footprints = true;
        uint32_t amount = counter->amount ? follow(&ahead, counter->amount).term : term_constant(1);
        counter->step = term_of(TERM_FIXED, amount, 0, 0);
        list_add(&steady, counter);
    }
    return steady;
}

/* A turn in which a counter would have left its type counts as not reached. */
static void set_counters(struct prover *prover, const struct list *counters, uint32_t turn)
{
    EACH (struct counter, counter, *counters) {
        uint32_t moved = term_of(*counter->op == '+' ? TERM_ADD : TERM_SUBTRACT, counter->start,
                                 term_of(TERM_MULTIPLY, turn, counter->step, 0), 0);
        uint32_t value = term_of(TERM_MEET, moved, term_any(counter->variable->type), 0);
        variable_set(prover, counter->variable, (struct value){.term = value});
        prover->state.live = term_of(TERM_REACHED, prover->state.live, value, 0);
    }
}

static void pass_test(struct prover *prover, struct node *loop)
{
    if (operand(loop, LOOP_TEST)->form != NODE_EMPTY)
        follow_test(prover, operand(loop, LOOP_TEST));
}

/* The claim that the loop is entered, and that its test holds up to this turn. */
static uint32_t claim_passed(struct prover *prover, struct node *loop, const struct list *counters,
                             uint32_t turn)
{
    state_fork(&prover->state);
    struct prover earlier = *prover;
    earlier.skips_footprints = true;
    set_counters(&earlier, counters, term_of(TERM_AT_MOST, term_of(TERM_ANY, 0, 0, 32), turn, 0));
    pass_test(&earlier, loop);
    return earlier.state.sure;
}

/* Makes the state that at the start of the turn. `first` is the one before the loop. */
static void start_turn(struct prover *prover, struct node *loop, const struct list *counters,
                       struct state first, uint32_t turn)
{
    const uint32_t live = first.live, one = term_constant(1);
    prover->state.sure =
        loop->tests_last ? term_any(NULL) : claim_passed(prover, loop, counters, turn);
    prover->state.live = term_of(TERM_REACHED, live, term_of(TERM_AT_LEAST, turn, one, 0), 0);
    first.live = term_of(TERM_REACHED, live, term_of(TERM_AT_MOST, turn, 0, 0), 0);
    first.sure = term_both(first.sure, term_fits(turn, one, one));
    state_join(prover, first);
    prover->state.live = live;
    set_counters(prover, counters, turn);
}

void follow_one_turn(struct prover *prover, struct node *loop)
{
    const struct jumps jumps = prover->jumps;
    const struct formulas_mark mark = formulas_mark();
    const uint32_t one = term_constant(1);
    const uint32_t turn = prover->loop_depth < MOST_NESTED_LOOPS
                              ? term_input(FIRST_TURN + prover->loop_depth, range_of_type(32))
                              : 0;
    struct list in_body, setters = loop_setters(prover, loop, &in_body);
    struct list counters = find_counters(prover, loop, &setters);
    const struct state first = state_fork(&prover->state);
    forget(prover, &setters);
    const struct state after = state_fork(&prover->state);
    prover->loop_depth++;
    counters = steady_counters(prover, loop, &counters);
    start_turn(prover, loop, &counters, first, turn);

    if (!loop->tests_last)
        pass_test(prover, loop);
    const struct state entered = state_fork(&prover->state);
    follow(prover, operand(loop, LOOP_BODY));
    if (prover->jumps.continues != jumps.continues) {
        prover->state = entered;
        doubt_arrival(prover);
        forget(prover, &in_body);
    }
    follow(prover, operand(loop, loop->tests_last ? LOOP_TEST : LOOP_STEP));

    const bool may_return = prover->jumps.returns != jumps.returns;
    formulas_end_loop(mark, term_fits(turn, one, one),
                      may_return || prover->jumps.breaks != jumps.breaks || out_of_effort(prover));
    /* What it returns in this one turn says nothing of the others. */
    if (may_return) {
        prover->result = value_unknown(prover->function->result.type);
        prover->has_result = true;
    }
    prover->loop_depth--;
    prover->jumps.breaks = jumps.breaks;
    prover->jumps.continues = jumps.continues;
    prover->state = after;
    doubt_arrival(prover);
}
