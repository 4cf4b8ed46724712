#include "trace/pairs/pairing.h"

#include <string.h>

static bool is_one_line(const struct statement_entry *a, const struct statement_entry *b)
{
    return a->place.line == b->place.line && !strcmp(a->place.file, b->place.file);
}

/* By statement: whether the trace has a run of it. */
static bool *find_run(const struct trace *trace, struct pool *pool)
{
    const struct trace_table *table = trace->table->trace;
    bool *has_run = pool_new(pool, table->statements.count + 1);
    EACH_IN (step, trace->steps)
        if (has_run)
            has_run[step->statement - table->statements.at] = true;
    return has_run;
}

/* By statement: whether both sides have run something on its line. */
static void find_shared(struct pairing *pairing, bool *is_shared[SIDES])
{
    const struct trace_table *here = pairing->traces[HERE]->table->trace,
                             *there = pairing->traces[THERE]->table->trace;
    const bool *ran_here = find_run(pairing->traces[HERE], &pairing->pool),
               *ran_there = find_run(pairing->traces[THERE], &pairing->pool);
    is_shared[HERE] = pool_new(&pairing->pool, here->statements.count + 1);
    is_shared[THERE] = pool_new(&pairing->pool, there->statements.count + 1);
    for (size_t i = 0; !pairing->pool.failed && i < here->statements.count; i++)
        for (size_t k = 0; ran_here[i] && k < there->statements.count; k++)
            if (ran_there[k] && is_one_line(&here->statements.at[i], &there->statements.at[k]))
                is_shared[HERE][i] = is_shared[THERE][k] = true;
}

/* Which side has a step that the other lacks; SIDES if they are on one line. A macro may have more
 * statements on one side, and a branch of an #if may call a function that both sides have. */
static int side_to_skip(const struct pairing *pairing, bool *const is_shared[SIDES],
                        const struct step *const steps[SIDES], const struct step *last)
{
    for (int side = HERE; side < SIDES; side++)
        if (!is_shared[side]
                      [steps[side]->statement - pairing->traces[side]->table->trace->statements.at])
            return side;
    if (steps[HERE]->depth != steps[THERE]->depth)
        return steps[HERE]->depth > steps[THERE]->depth ? HERE : THERE;
    if (is_one_line(steps[HERE]->statement, steps[THERE]->statement))
        return SIDES;
    for (int side = HERE; last && side < SIDES; side++)
        if (is_one_line(steps[side]->statement, last->statement))
            return side;
    return -1;
}

bool pairing_start(struct pairing *pairing, const struct trace *here, const struct trace *there)
{
    *pairing = (struct pairing){.traces = {here, there}};
    bool *is_shared[SIDES];
    size_t at[SIDES] = {0};
    const struct step *last = NULL;
    find_shared(pairing, is_shared);
    for (int side = HERE; side < SIDES; side++)
        pairing->partners[side] =
            pool_new(&pairing->pool, (pairing->traces[side]->steps.count + 1) * sizeof(void *));
    while (!pairing->pool.failed && at[HERE] < here->steps.count &&
           at[THERE] < there->steps.count) {
        const struct step *steps[] = {&here->steps.at[at[HERE]], &there->steps.at[at[THERE]]};
        const int skipped = side_to_skip(pairing, is_shared, steps, last);
        /* Past steps that found no room, two runs of a line may be of different turns. */
        if (skipped < 0 || ((steps[HERE]->lost_before || steps[THERE]->lost_before) &&
                            steps[HERE]->number != steps[THERE]->number))
            break;
        if (skipped < SIDES) {
            at[skipped]++;
            continue;
        }
        pairing->partners[HERE][at[HERE]++] = steps[THERE];
        pairing->partners[THERE][at[THERE]++] = last = steps[HERE];
    }
    return !pairing->pool.failed;
}
