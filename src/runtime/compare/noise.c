#include "runtime/compare/noise.h"

#include "OpenCL/rounding/layout.h"

enum { TRIED_SEEDS = 4 };

/* Where a last bit tips a comparison, one seed in two or three tips it too. So the search goes on
 * until several in a row have explained nothing more. */
enum { MOST_SEEDS = 48, MOST_IDLE_SEEDS = 12 };

/* How many times its noise a number may be off. Once nearly all that differ have been explained,
 * the rest are taken for the tail of the same spread, if the noise has moved them at all. */
enum { NOISE_FACTOR = 4, TAIL_FACTOR = 1000, TAIL_ONE_IN = 20 };

/* Other rounding may keep a loop from ending. */
static double patience_after(const struct remote *remote)
{
    return 20 + 20 * remote->seconds;
}

static const char *look_again(struct comparison *comparison)
{
    return difference_find(&comparison->difference, &comparison->criteria, comparison->here,
                           &comparison->there);
}

/* `at_first` is how many elements differed before any noise. */
static const char *add_seeds(struct comparison *comparison, struct side *noisy,
                             struct copies *quiet, size_t at_first)
{
    const uint64_t flags =
        CLASSERT_AS_ANY_DEVICE | (has_fast_math(comparison->replay) ? CLASSERT_AS_FAST_MATH : 0);
    const struct difference *difference = &comparison->difference;
    const char *why_not = NULL;
    comparison->criteria.leeway.noise_factor = NOISE_FACTOR;
    for (unsigned seed = 1, idle = 0;
         !why_not && difference->found.count && seed <= MOST_SEEDS && idle < MOST_IDLE_SEEDS;
         seed++) {
        struct copies results = {0};
        const size_t count = difference->found.count, argument = difference->argument;
        noisy->way.noise = flags << 32 | seed;
        comparison->explaining_runs++;
        if (!(why_not = side_run(noisy, &results)) &&
            !(why_not = difference_add_noise(&comparison->criteria, quiet, &results)))
            why_not = look_again(comparison);
        copies_free(&results);
        idle = difference->found.count == count && difference->argument == argument ? idle + 1 : 0;
    }
    if (why_not || !difference->found.count || difference->found.count * TAIL_ONE_IN > at_first)
        return why_not;
    comparison->criteria.leeway.noise_factor = TAIL_FACTOR;
    return look_again(comparison);
}

/* The noise is measured against the same twin, since the original may be what is wrong. */
static const char *measure_in(struct comparison *comparison, struct remote *remote, size_t at_first)
{
    struct side noisy = {
        comparison->replay, remote, {.has_noise = true}, patience_for_twin(comparison)};
    struct copies quiet = {0};
    const char *why_not = side_run(&noisy, &quiet);
    noisy.patience = patience_after(remote);
    why_not = why_not ? why_not : add_seeds(comparison, &noisy, &quiet, at_first);
    copies_free(&quiet);
    return why_not;
}

const char *noise_explain(struct comparison *comparison)
{
    const struct differences *found = &comparison->difference.found;
    const size_t at_first = found->count;
    struct remote here = {.replay = comparison->replay};
    const char *why_not = measure_in(comparison, &here, at_first);
    /* Another device may take a branch of an #if that rounds more coarsely. A twin that fails there
     * explains nothing. */
    if (!why_not && found->count && comparison->remote.choice)
        measure_in(comparison, &comparison->remote, at_first);
    if (why_not) {
        comparison->detail = fault_text(&comparison->own, "%s", why_not);
        comparison->is_hopeless = comparison->is_notable = true;
    }
    remote_close(&here);
    return why_not ? "it differs, and no run with other rounding could say why" : NULL;
}

const char *noise_try(struct comparison *comparison, struct side *there)
{
    const char *why_not = NULL;
    *there = (struct side){comparison->replay,
                           &comparison->remote,
                           {.has_noise = true},
                           patience_for_twin(comparison)};
    while (!why_not && !comparison->difference.found.count && there->way.noise++ < TRIED_SEEDS) {
        copies_free(&comparison->there);
        if (!(why_not = side_run(there, &comparison->there)))
            why_not = look_again(comparison);
        there->patience = patience_after(&comparison->remote);
    }
    return why_not;
}
