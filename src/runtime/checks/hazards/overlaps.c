#include "runtime/checks/hazards/overlaps.h"

#include "runtime/checks/hazards/witness.h"
#include "runtime/prepare/launch_inputs.h"

#include <stdlib.h>
#include <string.h>

/* Work is counted in terms, of which about 50 take a microsecond. Two lines of the host that keep
 * overlapping to no end use up their credit, and are then seldom searched again. */
enum {
    WORK_PER_STEP = 200000,
    WORK_PER_OVERLAP = 1000000,
    FIRST_CREDIT = 3000000,
    CREDIT_PER_OVERLAP = 1,
    FRUITLESS_KEPT = 1024,
};

static const struct overlap unjudged = {NO_EVIDENCE};

/* The work that is left for the overlap in hand, and for its present step. */
static long work_left, step_left;
static struct probe probes[2];

static void end_step(void)
{
    work_left -= WORK_PER_STEP - step_left;
    step_left = WORK_PER_STEP;
}

static struct probe *start_probe(int which, const struct use *use,
                                 const struct formula_entry *formula)
{
    end_step();
    probe_start(&probes[which], use, formula, &step_left);
    return &probes[which];
}

/* Goes through a use's formulas, from NULL to NULL, for as long as there is work left. */
static const struct formula_entry *next_formula(const struct use *use,
                                                const struct formula_entry *formula)
{
    const struct reach_entry *reach = use->launch->reach;
    for (size_t i = formula ? (size_t)(formula - reach->formulas.at) + 1 : 0;
         i < reach->formulas.count && work_left > 0; i++)
        if (reach->formulas.at[i].parameter == use->argument &&
            reach->formulas.at[i].mode == use->mode)
            return &reach->formulas.at[i];
    return NULL;
}

static struct overlap overlap_of(struct witness witness)
{
    return (struct overlap){!witness.area.width ? NO_EVIDENCE
                            : witness.is_exact  ? SAME_BYTES
                                                : SOME_BYTES,
                            witness.area};
}

/* Bytes that the other command touches, all of them. */
struct stretch {
    struct area area;
    bool is_atomic;
    bool may_hand_over; /* it is a launch, and atomics on both sides may order the two */
};

static struct overlap judge_in_stretch(const struct use *use, const struct stretch *other)
{
    if (!area_first_shared(&use->area, &other->area).width)
        return unjudged;
    const struct area whole =
        area_in(use->area.storage, use->whole.start, use->whole.end - use->whole.start);
    /* A kernel is not given an object for nothing, so an access that memory decides on counts. */
    const bool covers_whole = !other->may_hand_over && area_covers(&other->area, &whole);
    struct overlap vague = unjudged;
    for (const struct formula_entry *formula = NULL; (formula = next_formula(use, formula));) {
        if (formula->is_atomic && other->is_atomic)
            continue;
        const struct area own = probe_stretch(start_probe(0, use, formula));
        struct witness witness = {area_first_shared(&own, &other->area), true};
        end_step();
        witness = witness.area.width ? witness : witness_in_area(probes, &other->area);
        if (witness.area.width && witness.is_exact)
            return overlap_of(witness);
        if (vague.evidence)
            continue;
        end_step();
        if (!witness.area.width && covers_whole && witness_may_reach(probes))
            witness = (struct witness){use->area, false};
        vague = overlap_of(witness);
    }
    return vague;
}

/* Judges one launch against each stretch that another is sure to touch. */
static struct overlap judge_by_stretches(const struct use *use, const struct use *other)
{
    struct overlap overlap = unjudged;
    struct stretch last = {0};
    for (const struct formula_entry *formula = NULL; (formula = next_formula(other, formula));) {
        const struct stretch stretch = {
            probe_stretch(start_probe(1, other, formula)), formula->is_atomic,
            use->launch->reach->has_atomics && other->launch->reach->has_atomics};
        if (stretch.is_atomic == last.is_atomic &&
            !memcmp(&stretch.area, &last.area, sizeof last.area))
            continue;
        last = stretch;
        if ((overlap = judge_in_stretch(use, &stretch)).evidence)
            break;
    }
    return overlap;
}

static struct overlap judge_by_work_items(const struct use *a, const struct use *b)
{
    for (const struct formula_entry *left = NULL; (left = next_formula(a, left));)
        for (const struct formula_entry *right = NULL; (right = next_formula(b, right));) {
            if (left->is_atomic && right->is_atomic)
                continue;
            struct witness witness =
                witness_of_two(start_probe(0, a, left), start_probe(1, b, right));
            if (witness.area.width)
                return overlap_of(witness);
        }
    return unjudged;
}

static bool is_surely_made(const struct use *use)
{
    for (const struct formula_entry *formula = NULL; (formula = next_formula(use, formula));)
        if (witness_in_area(start_probe(0, use, formula), &use->area).area.width)
            return true;
    return false;
}

static bool is_all_atomic(const struct use *use)
{
    for (const struct formula_entry *formula = NULL; (formula = next_formula(use, formula));)
        if (!formula->is_atomic)
            return false;
    return true;
}

/* At least `a` is a launch's. */
static struct overlap search(const struct use *a, const struct use *b, bool on_two_devices)
{
    if (!b->launch)
        return judge_in_stretch(a, &(struct stretch){.area = b->area});
    if (on_two_devices && !a->area.storage->is_svm && is_surely_made(a) && is_surely_made(b))
        return (struct overlap){TWO_DEVICES, a->area};
    if (is_all_atomic(a) && is_all_atomic(b))
        return unjudged;
    struct overlap overlap = judge_by_stretches(a, b);
    overlap = overlap.evidence ? overlap : judge_by_stretches(b, a);
    return overlap.evidence ? overlap : judge_by_work_items(a, b);
}

/* The credit of two lines of the host, for the arguments that they overlap in. */
struct account {
    struct {
        const void *stack, *kernel, *parameter;
    } key[2];
    long credit;
    UT_hash_handle hh;
};

static struct account *account_of(struct party a, struct party b)
{
    static struct account *accounts, *latest, shared;
    const struct account wanted = {.key = {{a.deed->stack, a.deed->kernel, a.use->parameter},
                                           {b.deed->stack, b.deed->kernel, b.use->parameter}},
                                   .credit = FIRST_CREDIT};
    struct account *account = latest;
    if (!account || memcmp(account->key, wanted.key, sizeof wanted.key) != 0)
        HASH_FIND(hh, accounts, wanted.key, sizeof wanted.key, account);
    if (account)
        return latest = account;
    if (!(account = malloc(sizeof *account)))
        return &shared;
    *account = wanted;
    HASH_ADD(hh, accounts, key, sizeof account->key, account);
    if (HASH_ADDED(account))
        return account;
    free(account);
    return &shared;
}

static unsigned hash_of_launch(struct launch_inputs *launch)
{
    if (launch && !launch->hash)
        HASH_VALUE(&launch->reach,
                   (size_t)((char *)(launch->fields + launch->reach->fields.count) -
                            (char *)&launch->reach),
                   launch->hash);
    return launch ? launch->hash : 0;
}

/* Equal for two overlaps that a search would judge alike. */
static unsigned hash_of(const struct account *account, const struct use *a, const struct use *b,
                        bool on_two_devices)
{
    const uint64_t key[] = {(uintptr_t)account + on_two_devices,
                            (uint64_t)hash_of_launch(a->launch) << 32 | hash_of_launch(b->launch),
                            a->area.start,
                            area_end(&a->area),
                            (uint64_t)a->origin,
                            b->area.start,
                            area_end(&b->area),
                            (uint64_t)b->origin,
                            a->whole.end,
                            b->whole.end,
                            b->area.width << 4 | a->mode << 2 | b->mode};
    unsigned hash;
    HASH_VALUE(key, sizeof key, hash); /* NOLINT(clang-analyzer-core.*): all of it is set */
    /* An empty place among the fruitless is 0. */
    return hash | FRUITLESS_KEPT;
}

/* The host, or a kernel, can order anything in fine-grained SVM by an atomic in SVM. */
static bool may_be_ordered_by_atomics(const struct use *a, const struct use *b)
{
    const struct storage *storage = a->area.storage;
    return storage && storage->is_svm && storage->flags & CL_MEM_SVM_FINE_GRAIN_BUFFER &&
           (storage->flags & CL_MEM_SVM_ATOMICS || a->has_svm_atomics || b->has_svm_atomics);
}

struct overlap overlap_judge(struct party a, struct party b, const struct area *shared)
{
    static unsigned fruitless[FRUITLESS_KEPT];
    if (may_be_ordered_by_atomics(a.use, b.use))
        return unjudged;
    if (!a.use->launch)
        return b.use->launch ? overlap_judge(b, a, shared) : (struct overlap){SAME_BYTES, *shared};
    struct account *account = account_of(a, b);
    account->credit += account->credit < FIRST_CREDIT ? CREDIT_PER_OVERLAP : 0;
    if (account->credit <= 0)
        return unjudged;
    const bool on_two_devices = a.deed->device != b.deed->device;
    const unsigned hash = hash_of(account, a.use, b.use, on_two_devices);
    if (fruitless[hash % FRUITLESS_KEPT] == hash)
        return unjudged;
    work_left = WORK_PER_OVERLAP;
    step_left = WORK_PER_STEP;
    const struct overlap overlap = search(a.use, b.use, on_two_devices);
    end_step();
    if (!overlap.evidence) {
        fruitless[hash % FRUITLESS_KEPT] = hash;
        account->credit -= WORK_PER_OVERLAP - work_left;
    }
    return overlap;
}
