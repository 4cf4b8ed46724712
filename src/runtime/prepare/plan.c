#include "runtime/prepare/plan.h"

#include <stdlib.h>

static bool reads_input(const struct kernel_entry *entry, int input)
{
    EACH_IN (term, entry->terms)
        if (term->op == TERM_INPUT && term->n == input)
            return true;
    return false;
}

bool plan_start(struct plan *plan, const struct kernel_entry *entry)
{
    size_t count = entry->parameters.count;
    *plan = (struct plan){.entry = entry, .value_matters = calloc(count + 1, sizeof(bool))};
    for (size_t i = 0; plan->value_matters && i < count; i++)
        plan->value_matters[i] = entry->parameters.at[i].takes == TAKES_VALUE &&
                                 (entry->parameters.at[i].steers ||
                                  (entry->parameters.at[i].integer &&
                                   reads_input(entry, input_of_parameter((int)i, TRAIT_VALUE))));
    EACH_IN (guard, entry->guards) {
        plan->prints |= guard->role == ROLE_PRINTS;
        plan->has_trials |= guard->proved_by != 0;
    }
    return plan->value_matters;
}

void plan_free(struct plan *plan)
{
    free(plan->value_matters);
}

struct range *plan_evaluate(const struct plan *plan, const struct range *inputs)
{
    struct range *ranges = inputs ? calloc(plan->entry->terms.count + 1, sizeof *ranges) : NULL;
    for (size_t i = 0; ranges && i < plan->entry->terms.count; i++) {
        const struct term *term = &plan->entry->terms.at[i];
        ranges[i] = term->op == TERM_INPUT
                        ? inputs[term->n]
                        : term_apply(term, ranges[term->operand[0]], ranges[term->operand[1]],
                                     ranges[term->operand[2]]);
    }
    return ranges;
}

static void set_proved(uint32_t *proofs, const struct guard_entry *guard)
{
    proofs[guard->proof / 32] |= 1U << guard->proof % 32;
}

void plan_prove(const struct plan *plan, const struct range *ranges, uint32_t *proofs)
{
    EACH_IN (guard, plan->entry->guards)
        if (guard->term >= 0 && term_holds(ranges[guard->term]))
            set_proved(proofs, guard);
}

bool plan_conclude(const struct plan *plan, unsigned clean, uint32_t *proofs)
{
    bool all_proved = true, suppresses = false;
    /* Loops come second: none can run away if nothing is left to suppress a result. */
    for (int loops = 0; loops < 2; loops++)
        EACH_IN (guard, plan->entry->guards) {
            if ((guard->role == ROLE_ENDS_LOOP) != loops || is_proved(proofs, guard))
                continue;
            if (loops ? !suppresses : guard->proved_by && !(guard->proved_by & ~clean)) {
                set_proved(proofs, guard);
            } else {
                all_proved = false;
                suppresses |= guard->role == ROLE_SUPPRESSES;
            }
        }
    return all_proved;
}
