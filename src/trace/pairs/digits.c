#include "trace/pairs/digits.h"

#include <math.h>

#define JUMPS                                                                                   \
    "@(floor|ceil|round|rint|trunc|fract|modf|fmod|remainder|remquo|step|sign|copysign|atan2*|" \
    "select|logb|frexp|read_image*)"

/* An error of this many last bits or fewer is where a chain starts. */
enum { PLAIN_ROUNDING = 4 };

struct chain {
    const struct pairing *pairing;
    struct loss loss;
};

/* One value on the way back, with its error. */
struct link {
    struct moment here, there;
    struct contrast contrast;
    bool is_foreign; /* another work-item has written the value */
};

static struct link link_of(struct moment here, struct moment there)
{
    struct link link = {here, there, contrast_of(here, there, 0), false};
    link.contrast.error = fmin(link.contrast.error, 1);
    return link;
}

static struct link link_at(const struct pairing *pairing, struct moment here)
{
    const struct moment there = {pairing->traces[THERE],
                                 here.step ? partner_of(pairing, HERE, here.step) : NULL, NULL};
    return link_of(here, there.step && here.value ? moment_match(here, there) : there);
}

/* How badly an input's error fits a result's. A sum hands on the error itself, and a product its
 * share of the value. With no result to go by, the largest error fits best. */
static double misfit(struct contrast input, const struct contrast *result)
{
    if (!input.error || !result)
        return input.error ? -input.error : INFINITY;
    const double as_factor = fabs(log(input.error / result->error)),
                 as_term = fabs(log(input.error * input.size / (result->error * result->size)));
    return fmin(as_factor, as_term) + fmin(fmax(as_factor, as_term), 100) / 100;
}

static void keep_likelier(struct link *best, struct link link, const struct contrast *result)
{
    if (misfit(link.contrast, result) < misfit(best->contrast, result))
        *best = link;
}

/* The last return before `end` that gave the same values as a call, or a link with no error. */
static struct link find_return(const struct pairing *pairing, struct link call,
                               const struct step *end)
{
    const struct trace *trace = pairing->traces[HERE];
    for (const struct step *step = call.here.step;
         step > trace->steps.at && (--step)->depth > call.here.step->depth;) {
        const struct link link = link_at(pairing, (struct moment){trace, step, step->outcome});
        if (step < end && step->statement->sort == STATEMENT_RETURN &&
            link.contrast.error == call.contrast.error)
            return link;
    }
    return (struct link){0};
}

static struct link find_write(const struct pairing *pairing, struct link read)
{
    struct link write =
        link_at(pairing, last_write_like(read.here.trace, read.here.step, read.here));
    read.is_foreign = true;
    return write.contrast.error == read.contrast.error ? write : read;
}

/* Of what a step has taken in before `end`, the value that the result's error most likely comes
 * from, in the step that made that value. */
static struct link find_source(const struct pairing *pairing, const struct step *step,
                               const struct step *end, const struct contrast *result)
{
    struct moment here = {pairing->traces[HERE], step, NULL};
    const struct moment there = {pairing->traces[THERE], partner_of(pairing, HERE, step), NULL};
    struct link best = {0};
    for (size_t i = 0; there.step && step->variables && i < step->statement->reads.count; i++)
        if (step->variables[i])
            keep_likelier(&best,
                          link_of(moment_variable(here, step->variables[i]->entry->text),
                                  moment_variable(there, step->variables[i]->entry->text)),
                          result);
    for (here.value = step->values; here.value; here.value = here.value->next) {
        const struct value_entry *entry = here.value->entry;
        struct link link = link_at(pairing, here);
        if (here.value->earlier)
            link.contrast.error = fmin(contrast_found(here, link.there, 0).error, 1);
        if (link.contrast.error && entry->role == VALUE_RESULT)
            keep_likelier(&best, find_return(pairing, link, end), result);
        else if (link.contrast.error && entry->role == VALUE_LVALUE &&
                 (entry->mode == READS || here.value->earlier))
            keep_likelier(&best, find_write(pairing, link), result);
    }
    return best;
}

static void follow(struct chain *chain, struct link link)
{
    const struct pairing *pairing = chain->pairing;
    const struct step *end = link.here.step + 1;
    while (link.here.step && link.here.step < end &&
           link.contrast.error > PLAIN_ROUNDING * link.contrast.step) {
        end = link.here.step;
        if (link.here.step->statement->sort == STATEMENT_ENTRY && !link.is_foreign) {
            link.here.step = step_caller(link.here.trace, link.here.step);
            link.there.step = step_caller(link.there.trace, link.there.step);
        }
        if (!link.here.step || !link.there.step)
            return;
        struct link input = link.is_foreign
                                ? (struct link){0}
                                : find_source(pairing, link.here.step, end, &link.contrast);
        const double growth = link.contrast.error / fmax(input.contrast.error, link.contrast.step);
        if (growth > chain->loss.growth) {
            chain->loss.growth = growth;
            chain->loss.parting = (struct parting){
                link.is_foreign ? PARTS_AT_READ : PARTS_IN_STEP, {link.here, link.there}, false};
        }
        end += input.is_foreign;
        link = input;
    }
}

static bool tips(struct link link)
{
    return link.here.value && !is_result_of(link.here.value, "atom?(ic)_*") &&
           (link.contrast.is_discrete ||
            (link.contrast.error > 0.01 && is_result_of(link.here.value, JUMPS)));
}

static const struct step *find_tipping(const struct pairing *pairing, const struct step *end)
{
    const struct trace *trace = pairing->traces[HERE];
    for (struct moment at = {trace, trace->steps.at, NULL}; at.step < end; at.step++) {
        for (at.value = at.step->values; at.value; at.value = at.value->next)
            if (tips(link_at(pairing, at)))
                return at.step;
        at.value = at.step->outcome;
        if (tips(link_at(pairing, at)))
            return at.step;
    }
    return NULL;
}

struct loss digits_find(const struct pairing *pairing, struct target target, double tolerance)
{
    const struct trace *trace = pairing->traces[HERE];
    const struct moment store = last_write_at(trace, target.object, target.offset);
    const struct step *tipping =
        find_tipping(pairing, store.step ? store.step + 1 : trace->steps.at + trace->steps.count);
    struct chain chain = {pairing, {.has_tipped = tipping}};
    const struct link first =
        tipping ? find_source(pairing, tipping, tipping, NULL) : link_at(pairing, store);
    if (first.here.step && (tipping || first.contrast.error > tolerance))
        follow(&chain, first);
    return chain.loss;
}
