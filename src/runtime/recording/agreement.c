#include "runtime/recording/agreement.h"

#include "runtime/compare/references.h"
#include "runtime/process.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Another commit may have renamed a parameter, or made one const. */
static const struct recorded_result *partner_of(const struct entry *entry,
                                                const struct sample *sample, size_t result)
{
    const struct recorded_launch *own = &sample->line, *other = &entry->launch;
    EACH_IN (partner, other->results)
        if (!strcmp(partner->name, own->results.at[result].name))
            return partner;
    return own->results.count == other->results.count ? &other->results.at[result] : NULL;
}

bool entry_fits(const struct entry *entry, const struct sample *sample)
{
    const struct recorded_launch *own = &sample->line, *other = &entry->launch;
    if (strcmp(own->kernel, other->kernel) != 0)
        return false;
    if (own->why_not || other->why_not)
        return true;
    size_t paired = 0;
    for (size_t i = 0; i < own->results.count; i++) {
        const struct recorded_result *partner = partner_of(entry, sample, i);
        if (partner && partner->size != own->results.at[i].size)
            return false;
        paired += partner != NULL;
    }
    return paired || (!own->results.count && !other->results.count);
}

/* The result's partner, unless that has the same hash. */
static const struct recorded_result *unequal_partner(const struct entry *entry,
                                                     const struct sample *sample, size_t result)
{
    const struct recorded_result *partner = partner_of(entry, sample, result);
    return partner && partner->digest.hash != sample->line.results.at[result].digest.hash ? partner
                                                                                          : NULL;
}

bool entry_is_equal(const struct entry *entry, const struct sample *sample)
{
    for (size_t i = 0; i < sample->line.results.count; i++)
        if (unequal_partner(entry, sample, i))
            return false;
    return true;
}

bool entry_has_result(const struct entry *entry, const struct sample *sample, size_t result)
{
    return !unequal_partner(entry, sample, result);
}

/* The recording's side starts as a copy of this one. */
static bool start_there(struct comparison *comparison)
{
    const struct launch_memory *memory = &comparison->replay->memory;
    struct copies *there = &comparison->there;
    if (there->at)
        return true;
    *there = (struct copies){memory, calloc(memory->piece_count + 1, sizeof *there->at)};
    for (size_t i = 0; there->at && i < memory->piece_count; i++) {
        const unsigned char *here = comparison->here->at[i].bytes;
        const size_t size = memory->pieces[i].end - memory->pieces[i].start;
        if (here && !(there->at[i].bytes = malloc(size)))
            return false;
        if (here)
            memcpy(there->at[i].bytes, here, size);
    }
    return there->at;
}

/* A number that neither side has changed is not the launch's result, and may be anything. */
static void copy_changed(unsigned char *to, const unsigned char *from, size_t size,
                         const struct output *output, const unsigned char *own_changes,
                         const unsigned char *its_changes)
{
    size_t number = 0;
    for (size_t start = 0; start < size; start += element_size(output->element))
        EACH_IN (leaf, output->leaves) {
            const size_t at = start + leaf->offset;
            if ((own_changes[number / 8] | its_changes[number / 8]) >> number % 8 & 1 &&
                at + leaf->type.size <= size)
                memcpy(to + at, from + at, leaf->type.size);
            number++;
        }
}

/* Brings in a result's data, and raises the agreement's error. */
static const char *load(struct agreement *agreement, size_t result,
                        const struct recorded_result *recorded)
{
    struct comparison *comparison = &agreement->comparison;
    const struct sample *sample = agreement->sample;
    const struct output *output = &sample->outputs[result];
    size_t size;
    unsigned char *own_changes = sample_changes(sample, result, &size), *its_changes = malloc(size);
    unsigned char *data = malloc(recorded->size);
    const char *why_not =
        own_changes && its_changes && data && start_there(comparison) ? NULL : NO_MEMORY;
    if (!why_not && (!recording_read_data(agreement->recording, agreement->entry, recorded->data,
                                          data, recorded->size) ||
                     !recording_read_data(agreement->recording, agreement->entry, recorded->changed,
                                          its_changes, size) ||
                     digest_of(data, recorded->size, 0).hash != recorded->digest.hash))
        why_not = "the recording's data is missing or damaged";
    if (!why_not) {
        unsigned char *there = sample_bytes(sample, &comparison->there, output);
        struct differences *any = &comparison->difference.found;
        copy_changed(there, data, recorded->size, output, own_changes, its_changes);
        const struct pair pair = {output->element, sample_bytes(sample, &sample->after, output),
                                  there, .size = recorded->size};
        if (!differences_find(any, &pair, &(struct leeway){0}))
            why_not = NO_MEMORY;
        else if (any->count)
            agreement->error = fmax(agreement->error, any->largest.error);
    }
    free(own_changes);
    free(its_changes);
    free(data);
    return why_not;
}

static bool has_unchanged_numbers(const struct sample *sample, size_t result)
{
    const struct output *output = &sample->outputs[result];
    const size_t count =
        sample->line.results.at[result].size / element_size(output->element) * output->leaves.count;
    size_t size, number = 0;
    unsigned char *changes = sample_changes(sample, result, &size);
    while (changes && number < count && changes[number / 8] >> number % 8 & 1)
        number++;
    free(changes);
    return number < count;
}

static void compare_digests(struct agreement *agreement, size_t result,
                            const struct recorded_result *recorded)
{
    const struct output *output = &agreement->sample->outputs[result];
    const struct recorded_result *own = &agreement->sample->line.results.at[result];
    const bool has_sums = output->real_size && !strcmp(own->type, recorded->type);
    const double error = has_sums ? digest_least_error(&own->digest, &recorded->digest) : 0;
    const struct number_type type = {'f', (unsigned char)output->real_size};
    const bool is_sure = !output->has_reals || options.tolerance == 0 ||
                         error > tolerance_for(type, options.tolerance);
    if (agreement->verdict == DIFFERS_IN_DIGEST || (agreement->verdict && !is_sure))
        return;
    agreement->verdict = is_sure ? DIFFERS_IN_DIGEST : DIFFERS_IN_BITS;
    agreement->error = fmax(agreement->error, error);
    agreement->has_other_rest = recorded->has_before && agreement->sample->before.at &&
                                recorded->before != sample_hash_before(agreement->sample, result) &&
                                has_unchanged_numbers(agreement->sample, result);
    agreement->own = own;
    agreement->recorded = recorded;
}

const char *agreement_find(struct agreement *agreement)
{
    struct sample *sample = agreement->sample;
    struct comparison *comparison = &agreement->comparison;
    comparison->replay = &sample->replay;
    comparison->here = &sample->after;
    comparison->criteria =
        (struct criteria){.replay = &sample->replay,
                          .least = MAY_BE_WRITTEN,
                          .leeway.tolerance = options.tolerance,
                          .takes_any_order = sample->replay.plan->entry->reach.order_matters};
    const char *why_not = NULL;
    for (size_t i = 0; !why_not && i < sample->line.results.count; i++) {
        const struct recorded_result *recorded = unequal_partner(agreement->entry, sample, i);
        if (recorded && recorded->has_data &&
            !strcmp(recorded->type, sample->line.results.at[i].type))
            why_not = load(agreement, i, recorded);
        else if (recorded)
            compare_digests(agreement, i, recorded);
    }
    if (why_not || !comparison->there.at ||
        (why_not = difference_find(&comparison->difference, &comparison->criteria, comparison->here,
                                   &comparison->there)))
        return why_not;
    if (comparison->difference.found.count)
        agreement->verdict = DIFFERS_IN_DATA;
    return NULL;
}

void agreement_free(struct agreement *agreement)
{
    comparison_free(&agreement->comparison);
}
