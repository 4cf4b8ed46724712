#include "runtime/compare/references.h"

#include "data/images.h"
#include "runtime/compare/failures.h"
#include "runtime/compare/findings.h"
#include "runtime/compare/noise.h"
#include "runtime/compare/verdict.h"
#include "runtime/process.h"

/* A kernel with a race can give the same bytes twice by chance. */
enum { RUNS_HERE = 5, RUNS_THERE = 2 };

/* A result that has kept fewer than two digits is mostly rounding error. */
static const double tolerance_for_rounding = 0.02;

static const char *run_and_compare(struct comparison *comparison, const struct side *there)
{
    const char *why_not = side_run(there, &comparison->there);
    return why_not ? why_not
                   : difference_find(&comparison->difference, &comparison->criteria,
                                     comparison->here, &comparison->there);
}

/* The host's results are the twin's. A driver's compiler can get either kernel wrong. */
static const char *verify(struct comparison *comparison)
{
    const struct side original = {.replay = comparison->replay};
    /* A write through a cast must not be made twice. */
    comparison->criteria.least = WRITTEN_ONLY_BY_A_CAST;
    comparison->criteria.leeway = (struct leeway){.needs_same_bits = true};
    const char *why_not = run_and_compare(comparison, &original);
    if (why_not || !comparison->difference.found.count)
        return why_not;
    /* The original may keep to one order in every run, and the slower twin to another. */
    if (comparison->replay->plan->entry->reach.order_matters)
        return DEPENDS_ON_ATOMICS;
    if ((why_not = side_repeat(&original, RUNS_HERE, &comparison->criteria, &comparison->there)))
        return why_not;
    struct fault fault = comparison_fault(comparison);
    fault_add_difference(&fault, comparison->replay, &comparison->difference, "in the original");
    fault.expression = fault.object.name;
    fault_say(&fault, "the checked kernel and the original leave different bytes in %s",
              fault.object.name);
    fault_note(&fault, "either may be the wrong one: the kernel has a race or uses a value that it "
                       "never wrote, or the driver or classert has got one of the two wrong");
    fault_note(&fault, "--compare no-opt or --compare other gives the original a second opinion");
    report(&fault);
    return NULL;
}

static const char *hunt_between(struct comparison *comparison, struct side here, struct side there)
{
    struct hunt hunt = {.comparison = comparison, .sides = {here, there}};
    hunt.sides[HERE].patience = hunt.sides[THERE].patience = patience_for_twin(comparison);
    hunt_run(&hunt);
    const char *why_not = verdict_give(&hunt);
    comparison->is_hopeless = why_not;
    hunt_free(&hunt);
    return why_not;
}

static bool is_packed_image(const struct comparison *comparison)
{
    const struct piece *piece =
        comparison->replay->memory.arguments[comparison->difference.argument].piece;
    const struct constant *type =
        constant_valued(channel_types, piece->format.image_channel_data_type);
    return piece->is_image && (!type || type->count);
}

/* Why a difference proves nothing, whatever a trace would show; or NULL. */
static const char *excuse_of(const struct comparison *comparison)
{
    const struct replay *replay = comparison->replay;
    if (!replay->launch->local && replay->plan->entry->sees_groups)
        return "the driver chooses its work-groups, and the kernel can see them";
    return is_packed_image(comparison) ? "an image has channels that share their bytes" : NULL;
}

static const char *repeat_here(struct comparison *comparison)
{
    return side_repeat(&(struct side){.replay = comparison->replay},
                       comparison->can_run_here ? RUNS_HERE : 0, &comparison->criteria,
                       comparison->here);
}

static const char *compare_builds(struct comparison *comparison)
{
    const struct kernel_entry *entry = comparison->replay->plan->entry;
    const bool is_device = comparison->reference->sort == REFERENCE_DEVICE;
    const struct side here = {.replay = comparison->replay},
                      there = {comparison->replay, &comparison->remote,
                               .patience = patience_for_original(comparison)};
    comparison->criteria.before = &comparison->replay->input;
    comparison->remote.choice = is_device ? comparison->reference->text : NULL;
    comparison->remote.change = is_device ? BUILD_PORTABLY : BUILD_UNOPTIMISED;
    const char *why_not = run_and_compare(comparison, &there);
    if (comparison->remote.reply.news != NEWS_RAN)
        return failure_judge(comparison, why_not);
    if (why_not || !comparison->difference.found.count || (why_not = excuse_of(comparison)))
        return why_not;
    /* Such a kernel is expected to differ from itself. The verdict then asks for more. */
    if (entry->reach.order_matters)
        return hunt_between(comparison, here, there);
    if ((why_not = repeat_here(comparison)) ||
        (entry->has_reals && options.tolerance && (why_not = noise_explain(comparison))) ||
        !comparison->difference.found.count ||
        (why_not = side_repeat(&there, RUNS_THERE, &comparison->criteria, &comparison->there)))
        return why_not;
    return hunt_between(comparison, here, there);
}

static const char *compare_roundings(struct comparison *comparison)
{
    const struct kernel_entry *entry = comparison->replay->plan->entry;
    struct leeway *leeway = &comparison->criteria.leeway;
    struct side noisy;
    leeway->tolerance = leeway->tolerance < 0 ? tolerance_for_rounding : leeway->tolerance;
    leeway->covers_integers = true;
    leeway->integer_steps = 1;
    const char *why_not = entry->has_reals ? noise_try(comparison, &noisy) : NULL;
    if (comparison->remote.reply.news != NEWS_RAN)
        return failure_judge(comparison, why_not);
    if (why_not || !comparison->difference.found.count || (why_not = excuse_of(comparison)))
        return why_not;
    if (entry->reach.order_matters)
        return DEPENDS_ON_ATOMICS;
    struct side quiet = noisy;
    quiet.way.noise = 0;
    if ((why_not = repeat_here(comparison)))
        return why_not;
    if (!side_repeat(&quiet, 1, &comparison->criteria, &comparison->there))
        return "it differs even with the usual rounding; try --verify";
    return hunt_between(comparison, quiet, noisy);
}

const char *comparison_run(struct comparison *comparison)
{
    const enum reference_sort sort = comparison->reference->sort;
    comparison->remote.replay = comparison->replay;
    comparison->criteria =
        (struct criteria){.replay = comparison->replay,
                          .least = MAY_BE_WRITTEN,
                          .leeway.tolerance = options.tolerance,
                          .takes_any_order = sort != REFERENCE_ORIGINAL &&
                                             comparison->replay->plan->entry->reach.order_matters};
    return sort == REFERENCE_ORIGINAL   ? verify(comparison)
           : sort == REFERENCE_ROUNDING ? compare_roundings(comparison)
                                        : compare_builds(comparison);
}

void comparison_free(struct comparison *comparison)
{
    criteria_free(&comparison->criteria);
    copies_free(&comparison->there);
    remote_close(&comparison->remote);
    fault_free(&comparison->own);
}
