#include "trace/pairs/parting.h"

#include <math.h>
#include <string.h>

/* How many times its inputs' error a statement's results may have, and still be their rounding. */
enum { USUAL_GROWTH = 16 };

struct search {
    const struct pairing *pairing;
    double tolerance;
    bool sees_atomics;
    /* On the first pass, an error is measured against the largest of a statement's inputs too. */
    bool allows_cancelling;
    bool is_exact;
};

/* What a pair of steps has taken in so far. */
struct inputs {
    double error, size;
};

static const struct parting nowhere;

static struct parting parts(const struct search *search, int sort, struct moment here,
                            struct moment there)
{
    return (struct parting){sort, {here, there}, search->is_exact};
}

static bool is_beyond(const struct search *search, struct contrast contrast, struct inputs inputs)
{
    const double error = search->allows_cancelling && inputs.size > contrast.size
                             ? contrast.error * contrast.size / inputs.size
                             : contrast.error;
    return contrast.is_discrete || (isinf(contrast.error) && !isinf(inputs.error)) ||
           (error > contrast.tolerance && error > USUAL_GROWTH * inputs.error);
}

static void take_in(struct search *search, struct inputs *inputs, struct contrast contrast)
{
    inputs->error = fmax(inputs->error, contrast.error);
    inputs->size = fmax(inputs->size, contrast.size);
    search->is_exact &= !contrast.step;
}

/* Two values differ, and these steps made them. That is news only if one of the steps has no
 * partner, since partners have been compared. */
static struct parting blame_makers(const struct search *search, struct moment here,
                                   struct moment there)
{
    const bool is_own[] = {here.step && !partner_of(search->pairing, HERE, here.step),
                           there.step && !partner_of(search->pairing, THERE, there.step)};
    if (!is_own[HERE] && !is_own[THERE])
        return nowhere;
    here.step = is_own[HERE] ? here.step : NULL;
    there.step = is_own[THERE] ? there.step : NULL;
    return parts(search, PARTS_IN_STEP, here, there);
}

static struct parting examine_variables(struct search *search, struct moment here,
                                        struct moment there, struct inputs *inputs)
{
    for (size_t i = 0; here.step->variables && i < here.step->statement->reads.count; i++) {
        struct moment own = {here.trace, NULL, here.step->variables[i]},
                      other = {.trace = there.trace};
        for (size_t k = 0;
             own.value && there.step->variables && k < there.step->statement->reads.count; k++)
            if (there.step->variables[k] &&
                !strcmp(there.step->variables[k]->entry->text, own.value->entry->text))
                other.value = there.step->variables[k];
        const struct contrast contrast = contrast_of(own, other, search->tolerance);
        const struct parting parting =
            other.value && is_beyond(search, contrast, (struct inputs){0})
                ? blame_makers(search, moment_variable(here, own.value->entry->text),
                               moment_variable(there, own.value->entry->text))
                : nowhere;
        if (parting.sort)
            return parting;
        take_in(search, inputs, contrast);
    }
    return nowhere;
}

static struct parting examine_read(struct search *search, struct moment here, struct moment there,
                                   struct inputs *inputs)
{
    const struct contrast contrast =
        (here.value->earlier ? contrast_found : contrast_of)(here, there, search->tolerance);
    if (is_beyond(search, contrast, (struct inputs){0})) {
        const struct moment own = last_write_like(here.trace, here.step, here),
                            other = last_write_like(there.trace, there.step, there);
        const struct contrast written = contrast_of(own, other, search->tolerance);
        const struct parting parting = blame_makers(search, own, other);
        if (parting.sort)
            return parting;
        if (contrast.is_discrete || written.error < contrast.error)
            return parts(search, PARTS_AT_READ, here, there);
    }
    take_in(search, inputs, contrast);
    return nowhere;
}

/* The return that has given a call's result, which is the last step before its caller's. */
static struct moment return_before(struct moment call)
{
    const struct step *step = call.step > call.trace->steps.at ? call.step - 1 : NULL;
    const bool has_returned =
        step && step->depth > call.step->depth && step->statement->sort == STATEMENT_RETURN;
    return (struct moment){call.trace, has_returned ? step : NULL,
                           has_returned ? step->outcome : NULL};
}

static struct parting examine_value(struct search *search, struct moment here, struct moment there,
                                    struct inputs *inputs)
{
    const struct value_entry *entry = here.value->entry;
    const bool is_atomic = is_result_of(here.value, "atom?(ic)_*");
    if (entry->role == VALUE_LVALUE && moment_object(here) && moment_object(there) &&
        entry->pattern && !is_result_of(here.value, "*_image*") && !is_same_element(here, there))
        return parts(search, PARTS_AT_ADDRESS, here, there);
    if (entry->role == VALUE_LVALUE && entry->mode & READS && entry->variable < 0 && !is_atomic &&
        !is_result_of(here.value, "read_image*")) {
        const struct parting parting = examine_read(search, here, there, inputs);
        if (parting.sort || entry->mode == READS)
            return parting;
    }
    const struct contrast contrast = contrast_of(here, there, search->tolerance);
    search->is_exact &= !contrast.step;
    if (is_atomic && !search->sees_atomics)
        return nowhere;
    const struct moment returns[] = {return_before(here), return_before(there)};
    const bool is_returned =
        entry->role == VALUE_RESULT &&
        contrast_of(returns[HERE], returns[THERE], search->tolerance).error == contrast.error;
    if (is_beyond(search, contrast, *inputs)) {
        const struct parting parting = entry->role == VALUE_RESULT
                                           ? blame_makers(search, returns[HERE], returns[THERE])
                                           : nowhere;
        if (parting.sort)
            return parting;
        if (contrast.is_discrete || !is_returned || !returns[HERE].step)
            return parts(search, is_atomic ? PARTS_AT_ATOMIC : PARTS_IN_STEP, here, there);
    }
    take_in(search, inputs, contrast);
    return nowhere;
}

static struct parting examine(struct search *search, struct moment here, struct moment there)
{
    struct inputs inputs = {0};
    struct parting parting = examine_variables(search, here, there, &inputs);
    for (here.value = here.step->values; !parting.sort && here.value; here.value = here.value->next)
        if ((there = moment_match(here, there)).value)
            parting = examine_value(search, here, there, &inputs);
    if (!parting.sort && (here.value = here.step->outcome) &&
        (there = moment_match(here, there)).value)
        parting = examine_value(search, here, there, &inputs);
    return parting;
}

/* A function's start shows the arguments, which its caller has worked out. That step ends later. */
static struct parting examine_start(struct search *search, struct moment here, struct moment there)
{
    const struct moment callers[] = {{here.trace, step_caller(here.trace, here.step), NULL},
                                     {there.trace, step_caller(there.trace, there.step), NULL}};
    if (!callers[HERE].step || !callers[THERE].step)
        return nowhere;
    struct search ahead = *search;
    struct inputs inputs = {0};
    struct parting cause = examine_variables(&ahead, callers[HERE], callers[THERE], &inputs);
    struct moment read = callers[HERE], other;
    for (read.value = read.step->values; !cause.sort && read.value; read.value = read.value->next)
        if (read.value->entry->role == VALUE_LVALUE && read.value->entry->mode == READS &&
            (other = moment_match(read, callers[THERE])).value)
            cause = examine_value(&ahead, read, other, &inputs);
    for (here.value = here.step->values; here.value; here.value = here.value->next) {
        there = moment_match(here, there);
        if (!is_beyond(search, contrast_of(here, there, search->tolerance), inputs))
            continue;
        here.step = callers[HERE].step;
        there.step = callers[THERE].step;
        return cause.sort ? cause : parts(search, PARTS_IN_STEP, here, there);
    }
    return nowhere;
}

static struct parting search_steps(struct search *search)
{
    const struct trace *const *traces = search->pairing->traces;
    search->is_exact = true;
    EACH_IN (step, traces[HERE]->steps) {
        const struct moment here = {traces[HERE], step, NULL},
                            there = {traces[THERE], partner_of(search->pairing, HERE, step), NULL};
        if (!there.step)
            continue;
        const struct parting parting =
            (step->statement->sort == STATEMENT_ENTRY ? examine_start : examine)(search, here,
                                                                                 there);
        if (parting.sort)
            return parting;
    }
    return nowhere;
}

struct parting parting_find(const struct pairing *pairing, struct target target, double tolerance,
                            bool sees_atomics)
{
    struct search search = {pairing, tolerance, sees_atomics, true, true};
    struct parting parting = search_steps(&search);
    if (!parting.sort)
        parting = blame_makers(&search,
                               last_write_at(pairing->traces[HERE], target.object, target.offset),
                               last_write_at(pairing->traces[THERE], target.object, target.offset));
    search.allows_cancelling = false;
    return parting.sort ? parting : search_steps(&search);
}

/* An atomic that only chooses where `store` goes does not count. */
static bool uses_atomic(const struct step *step, const struct trace_value *store)
{
    for (const struct trace_value *value = step->values; value; value = value->next)
        if (is_result_of(value, "atom?(ic)_*") &&
            (!store || value == store || !strstr(store->entry->text, value->entry->text)))
            return true;
    return false;
}

/* `at` is a step that has made a value which differs. `turns` limits the search. */
static bool comes_from(const struct pairing *pairing, struct moment at, const struct step *source,
                       int *turns)
{
    const struct moment there = {pairing->traces[THERE], partner_of(pairing, HERE, at.step), NULL};
    if (at.step <= source || !there.step || !at.step->variables)
        return at.step == source;
    for (size_t i = 0; i < at.step->statement->reads.count && (*turns)-- > 0; i++) {
        const char *name = at.step->variables[i] ? at.step->variables[i]->entry->text : "";
        const struct moment maker = moment_variable(at, name);
        if (maker.step && !uses_atomic(maker.step, NULL) &&
            contrast_of(maker, moment_variable(there, name), 0).is_discrete &&
            comes_from(pairing, maker, source, turns))
            return true;
    }
    return false;
}

bool parting_reaches(const struct pairing *pairing, struct parting parting, struct target target)
{
    enum { MOST_TURNS = 256 };
    struct moment stores[SIDES];
    for (int side = HERE; side < SIDES; side++) {
        stores[side] = last_write_at(pairing->traces[side], target.object, target.offset);
        const struct step *partner =
            stores[side].step ? partner_of(pairing, side, stores[side].step) : NULL;
        if (!partner)
            continue;
        stores[!side] =
            moment_match(stores[side], (struct moment){pairing->traces[!side], partner, NULL});
        return contrast_of(stores[HERE], stores[THERE], 0).is_discrete &&
               !uses_atomic(stores[HERE].step, stores[HERE].value) &&
               comes_from(pairing, stores[HERE], parting.at[HERE].step, &(int){MOST_TURNS});
    }
    return false;
}
