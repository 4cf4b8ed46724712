#include "runtime/launch/choice.h"

#include "base/clock.h"
#include "base/text.h"
#include "runtime/checks/checks.h"
#include "runtime/launch/proofs.h"
#include "runtime/prepare/cache.h"
#include "runtime/process.h"
#include "runtime/quirks.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

enum {
    MOST_VARIANTS = 8, /* of one kernel, after which it gets only those that it cannot do without */
    LEAST_LOSS =
        20000, /* in nanoseconds, of a launch; a small one waits for its slowest work-item */
    INLINED_OVER_CALLS = 4,     /* how many times as long the first takes to build */
    FEW_GUARDS = 8,             /* these build as quickly inlined as called */
    QUICKLY_INLINED = 200,      /* these build within a few seconds */
    MOST_INLINED_AT_ONCE = 400, /* in a stateful program, whose first variant is also its last */
};

static const char busy_category[] = "busy";

/* About how many copies of guards the driver has to compile, without those that are proved. */
static double size_of(const struct twin *twin, const struct plan *plan, const uint32_t *proofs)
{
    double size = 0, kept = 0;
    if (twin->table->stateful) {
        EACH_IN (kernel, twin->table->kernels)
            size += kernel->size;
        return size;
    }
    EACH_IN (guard, plan->entry->guards)
        kept += !is_proved(proofs, guard);
    return kept ? plan->entry->size * kept / (double)plan->entry->guards.count : 0;
}

/* The build of an inlined variant, to a factor of 3 on PoCL, Intel and NVIDIA. */
static double seconds_to_build(const struct plan *owner, double size)
{
    if (owner->seconds_for_each_call)
        return 0.3 + size * owner->seconds_for_each_call * INLINED_OVER_CALLS;
    return 0.3 + size * 0.01 + size * size * 0.00005;
}

/* A kernel that has lost this long counts as busy, and later runs build its best variant at once.
 * The driver's cache then repays a short build many times, but a long one has to be nearly earned.
 */
static double seconds_until_busy(double build)
{
    return build * (build > 1 ? build : 1) / 500;
}

/* How many times the launch fills the device, and at least 1. */
static double waves_of(const struct binding *binding)
{
    const size_t *range = binding->range.global;
    const double waves =
        (double)range[0] * (double)range[1] * (double)range[2] / binding->facts.lanes;
    return waves > 1 ? waves : 1;
}

/* What this launch loses in a variant that has only these proofs, against the best that it could
 * have. It is a guess: a loop's turns are not known. */
static double seconds_lost(const struct binding *binding, const uint32_t *proofs, bool inlined)
{
    double tests = 0;
    EACH_IN (guard, binding->plan->entry->guards)
        if (!is_proved(proofs, guard) && (!inlined || is_proved(binding->proofs, guard)))
            tests += guard->weight;
    double per_call = binding->facts.is_cpu ? 4e-9 : 4e-8;
    return tests * waves_of(binding) * (inlined ? per_call / 8 : per_call);
}

/* A wrong match would only cost time, so this need not tell all kernels apart. */
static char *busy_key(const struct binding *binding)
{
    const struct kernel_entry *entry = binding->plan->entry;
    char *device = device_text(binding->device, CL_DEVICE_NAME);
    char *key =
        text_format("%s\n%s\n%s\n%u %zu %u", device ? device : "", entry->name, entry->place.source,
                    entry->size, entry->guards.count, binding->twin->instrumented->checks);
    free(device);
    return key;
}

static bool was_busy(const struct binding *binding)
{
    char *key = busy_key(binding);
    char *mark = key ? cache_get_bytes(busy_category, key, strlen(key), &(size_t){0}) : NULL;
    bool found = mark;
    free(key);
    free(mark);
    return found;
}

static void remember_busy(const struct binding *binding)
{
    char *key = busy_key(binding);
    if (key)
        cache_put_bytes(busy_category, key, strlen(key), "", 0);
    free(key);
}

static bool suits(const struct form *form, const uint8_t wanted[KIND_COUNT])
{
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        if (checks_common_setting(kind, form->settings[kind], wanted[kind]) != form->settings[kind])
            return false;
    return true;
}

static bool serves(const struct variant *variant, const struct binding *binding)
{
    const struct choice *choice = &binding->choice;
    for (size_t word = 0; word < binding->twin->proof_words; word++)
        if (variant->proofs[word] & ~binding->proofs[word])
            return false;
    const unsigned registers = variant->form.registers;
    return variant->program &&
           (!choice->registers || (registers && registers <= choice->registers)) &&
           (suits(&variant->form, choice->settings) || suits(&variant->form, choice->untried));
}

static double variant_loses(const struct variant *variant, const struct binding *binding)
{
    /* A setting that is not the launch's own is taken to cost as much as calls do. */
    bool is_fast =
        variant->form.inlined &&
        !memcmp(variant->form.settings, binding->choice.settings, sizeof variant->form.settings);
    return seconds_lost(binding, variant->proofs, is_fast);
}

static const struct variant *best_of(const struct plan *owner, const struct binding *binding)
{
    const struct variant *variant, *best = NULL;
    LL_FOREACH (owner->variants, variant)
        if (serves(variant, binding) &&
            (!best || variant_loses(variant, binding) < variant_loses(best, binding)))
            best = variant;
    return best;
}

/* Leaves only what also holds for the launches of the kernel's other variants. So a kernel whose
 * launches each prove something else soon needs no more builds. */
static void generalise(const struct plan *owner, size_t words, struct form *form, uint32_t *proofs)
{
    const struct variant *variant;
    LL_FOREACH (owner->variants, variant) {
        for (size_t word = 0; word < words; word++)
            proofs[word] &= owner->variant_count < 2 * MOST_VARIANTS ? variant->proofs[word] : 0;
        for (enum kind kind = 0; kind < KIND_COUNT; kind++)
            form->settings[kind] = (uint8_t)checks_common_setting(
                kind, variant->form.settings[kind], form->settings[kind]);
    }
}

/* The limit to build with, or 0. One that keeps the launch's groups possible saves a second build.
 * But the driver tends to use all that a limit allows, so a fast variant gets none unasked. */
static unsigned registers_for(const struct binding *binding, bool inlined)
{
    const struct twin *twin = binding->twin;
    const unsigned asked = inlined ? binding->plan->entry->registers : UINT_MAX;
    if (binding->choice.registers || !asked || twin->link_options || twin->table->stateful ||
        !quirk_can_limit_registers(twin->device, twin->instrumented->recipe.twin_options))
        return binding->choice.registers;
    const unsigned possible = quirk_register_limit(twin->device, binding->range.local);
    return possible && possible < asked ? possible : inlined ? asked : 0;
}

/* A later launch may prove less than this one. If the proofs save little of a long build, it is
 * better that one variant serves all launches. */
static void drop_weak_proofs(const struct binding *binding, uint32_t *proofs)
{
    const double size = size_of(binding->twin, binding->plan, proofs);
    if (size > QUICKLY_INLINED && size > 0.5 * binding->plan->entry->size)
        memset(proofs, 0, binding->twin->proof_words * sizeof *proofs);
}

static const struct variant *build(struct plan *owner, const struct binding *binding, bool inlined,
                                   bool is_general)
{
    struct twin *twin = binding->twin;
    uint32_t proofs[twin->proof_words + 1];
    struct form form = {.inlined = inlined, .registers = registers_for(binding, inlined)};
    memcpy(proofs, binding->proofs, twin->proof_words * sizeof *proofs);
    memcpy(form.settings, binding->choice.settings, sizeof form.settings);
    if (is_general)
        generalise(owner, twin->proof_words, &form, proofs);
    if (!inlined)
        drop_weak_proofs(binding, proofs);
    const double start = clock_seconds();
    struct variant *variant =
        variant_build(twin, twin->table->stateful ? NULL : owner, &form, proofs);
    if (!variant)
        return NULL;
    /* A quicker build has come from the driver's cache. */
    const double seconds = clock_seconds() - start, size = size_of(twin, binding->plan, proofs);
    if (!inlined && seconds > 0.3 && size > FEW_GUARDS)
        owner->seconds_for_each_call = (seconds - 0.2) / size;
    LL_PREPEND(owner->variants, variant);
    owner->variant_count++;
    owner->inlining_failed |= inlined && !variant->program;
    if (!inlined && !variant->program)
        owner->refused = variant;
    return variant;
}

/* Whether its trial may prove more of this launch than is proved now. */
static bool awaits_trial(const struct binding *binding)
{
    if (binding->trial.is_due)
        EACH_IN (guard, binding->plan->entry->guards)
            if (guard->proved_by && !is_proved(binding->proofs, guard))
                return true;
    return false;
}

static bool starts_inlined(const struct plan *owner, const struct binding *binding, double size)
{
    if (options.prove != PROVE_AUTO)
        return options.prove == PROVE_ALWAYS;
    if (binding->twin->table->stateful)
        return size <= MOST_INLINED_AT_ONCE;
    const struct kernel_entry *entry = binding->plan->entry;
    EACH_IN (check, entry->checks)
        if (check->starts_inlined && !binding->facts.is_cpu && waves_of(binding) > 1 &&
            entry->size <= QUICKLY_INLINED)
            return true;
    return size <= FEW_GUARDS ||
           seconds_lost(binding, binding->proofs, false) >= seconds_to_build(owner, size) ||
           (owner->was_busy && !awaits_trial(binding));
}

/* Whether a variant is far from the best: it has calls, or guards that a trial has proved. */
static bool is_slow(const struct variant *variant, const struct binding *binding)
{
    EACH_IN (guard, binding->plan->entry->guards)
        if (guard->proved_by & binding->trial.clean && is_proved(binding->proofs, guard) &&
            !is_proved(variant->proofs, guard))
            return true;
    return !variant->form.inlined;
}

/* This needs the twin's lock. */
static const struct variant *find_or_build(struct plan *owner, struct binding *binding)
{
    const double size = size_of(binding->twin, binding->plan, binding->proofs);
    const struct variant *best = best_of(owner, binding);
    const bool is_forced = options.prove == PROVE_ALWAYS;
    if (!best && !owner->refused && !owner->inlining_failed && starts_inlined(owner, binding, size))
        build(owner, binding, true, !is_forced && !binding->trial.clean);
    if (!best && !(best = best_of(owner, binding)))
        best = owner->refused ? owner->refused : build(owner, binding, false, true);
    if (!best || !best->program)
        return best;
    const bool has_enough = owner->variant_count >= MOST_VARIANTS && !is_forced;
    if (!variant_loses(best, binding) || owner->inlining_failed || binding->twin->table->stateful ||
        (has_enough && best->form.inlined))
        return best;
    atomic_uint_least64_t *lost = &owner->experience->nanoseconds_lost;
    const uint64_t price = (uint64_t)(seconds_to_build(owner, size) * 1e9);
    const uint64_t busy_price = (uint64_t)(seconds_until_busy(seconds_to_build(owner, size)) * 1e9);
    if (!owner->is_remembered && options.prove == PROVE_AUTO && *lost >= busy_price) {
        remember_busy(binding);
        owner->is_remembered = true;
    }
    if (!is_forced && *lost < price &&
        !(owner->was_busy && !awaits_trial(binding) && is_slow(best, binding))) {
        binding->choice.launch_price = LEAST_LOSS + (uint64_t)(variant_loses(best, binding) * 1e9);
        binding->choice.build_price =
            owner->is_remembered || options.prove != PROVE_AUTO || price < busy_price ? price
                                                                                      : busy_price;
        return best;
    }
    *lost = 0;
    build(owner, binding, true, has_enough);
    return best_of(owner, binding);
}

/* A kernel that has been busy before gets, with its first variant, the one for after its trial. The
 * build then does not fall into the middle of the host's work. The trial's own comes first, so that
 * it is the one that an earlier run has left in the driver's cache. */
static void build_ahead(const struct launch *launch, struct plan *owner)
{
    find_or_build(owner, launch->binding);
    if (proofs_foresee(launch, true))
        find_or_build(owner, launch->binding);
    proofs_foresee(launch, false);
}

const struct variant *choose_variant(const struct launch *launch)
{
    struct binding *binding = launch->binding;
    struct choice *choice = &binding->choice;
    struct twin *twin = binding->twin;
    struct plan *owner = twin->table->stateful ? twin->plans : binding->plan;
    if (choice->variant && !choice->launch_price)
        return choice->variant;
    if (choice->variant &&
        atomic_fetch_add(&owner->experience->nanoseconds_lost, choice->launch_price) +
                choice->launch_price <
            choice->build_price)
        return choice->variant;
    choice->launch_price = 0;
    pthread_mutex_lock(&twin->lock);
    if (!binding->plan->knows_width) {
        twin_learn_widths(twin, binding->plan, launch->command.kernel->program->handle);
        owner->is_remembered = owner->was_busy = options.prove == PROVE_AUTO && was_busy(binding);
    }
    if (owner->was_busy && !choice->registers && awaits_trial(binding))
        build_ahead(launch, owner);
    choice->variant = find_or_build(owner, binding);
    pthread_mutex_unlock(&twin->lock);
    owner->experience->nanoseconds_lost += choice->launch_price;
    return choice->variant;
}
