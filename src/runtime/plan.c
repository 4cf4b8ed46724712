#include "runtime/plan.h"

#include <stdlib.h>

static bool reads_input(const struct plan *plan, int input)
{
    for (size_t i = 0; i < plan->term_count; i++)
        if (plan->terms[i].op == TERM_INPUT && plan->terms[i].n == input)
            return true;
    return false;
}

bool plan_read(struct plan *plan, const json_t *entry)
{
    const json_t *terms = json_object_get(entry, "terms");
    *plan = (struct plan){.entry = entry,
                          .name = table_text(entry, "name"),
                          .obstacle = json_string_value(json_object_get(entry, "unchecked")),
                          .needs_twin = table_flag(entry, "needs_twin"),
                          .parameter_count = table_count(entry, "parameters"),
                          .term_count = json_array_size(terms) / TERM_CELLS,
                          .guard_count = table_count(entry, "guards")};
    plan->parameters = calloc(plan->parameter_count + 1, sizeof *plan->parameters);
    plan->terms = calloc(plan->term_count + 1, sizeof *plan->terms);
    plan->guards = calloc(plan->guard_count + 1, sizeof *plan->guards);
    if (!plan->parameters || !plan->terms || !plan->guards)
        return false;
    for (size_t i = 0; i < plan->parameter_count; i++) {
        const json_t *row = table_row(entry, "parameters", i);
        plan->parameters[i] = (struct parameter){.takes = table_number(row, "takes"),
                                                 .size = (size_t)table_number(row, "size")};
    }
    for (size_t i = 0; i < plan->term_count; i++) {
        plan->terms[i].op = (uint32_t)table_cell(terms, i * TERM_CELLS);
        plan->terms[i].n = table_cell(terms, i * TERM_CELLS + 1);
        for (size_t k = 0; k < 3; k++)
            plan->terms[i].operand[k] = (uint32_t)table_cell(terms, i * TERM_CELLS + 2 + k);
    }
    for (size_t i = 0; i < plan->parameter_count; i++)
        if (reads_input(plan, input_of_parameter((int)i, TRAIT_VALUE)))
            plan->parameters[i].integer =
                (int)table_number(table_row(entry, "parameters", i), "integer");
    for (size_t i = 0; i < plan->guard_count; i++) {
        const json_t *row = table_row(entry, "guards", i);
        plan->guards[i] = (struct plan_guard){
            (int)table_cell(row, GUARD_PROOF), (int)table_cell(row, GUARD_TERM),
            (unsigned)table_cell(row, GUARD_WEIGHT), table_cell(row, GUARD_ROLE)};
        plan->prints |= plan->guards[i].role == ROLE_PRINTS;
    }
    return true;
}

void plan_free(struct plan *plan)
{
    free(plan->parameters);
    free(plan->terms);
    free(plan->guards);
}

static struct range *evaluate(const struct plan *plan, const struct range *inputs)
{
    struct range *ranges = inputs ? calloc(plan->term_count + 1, sizeof *ranges) : NULL;
    for (size_t i = 0; ranges && i < plan->term_count; i++) {
        const struct term *term = &plan->terms[i];
        ranges[i] = term->op == TERM_INPUT
                        ? inputs[term->n]
                        : term_apply(term, ranges[term->operand[0]], ranges[term->operand[1]],
                                     ranges[term->operand[2]]);
    }
    return ranges;
}

struct verdict plan_prove(const struct plan *plan, const struct range *inputs, uint32_t *proofs)
{
    struct range *ranges = evaluate(plan, inputs);
    struct verdict verdict = {.all_proved = ranges != NULL};
    bool suppresses = false;
    /* Loops come second: none can run away if nothing is left to suppress a result. */
    for (int loops = 0; ranges && loops < 2; loops++)
        for (const struct plan_guard *guard = plan->guards;
             guard < plan->guards + plan->guard_count; guard++) {
            if ((guard->role == ROLE_ENDS_LOOP) != loops)
                continue;
            if ((loops && !suppresses) || (guard->term >= 0 && term_holds(ranges[guard->term]))) {
                proofs[guard->proof / 32] |= 1U << guard->proof % 32;
                verdict.weight += guard->weight;
            } else {
                verdict.all_proved = false;
                suppresses |= guard->role == ROLE_SUPPRESSES;
            }
        }
    free(ranges);
    return verdict;
}
