#include "runtime/compare/compare.h"

#include "base/clock.h"
#include "base/text.h"
#include "classert.h"
#include "runtime/collect/ledger.h"
#include "runtime/commands/waits.h"
#include "runtime/compare/references.h"
#include "runtime/compare/sampling.h"
#include "runtime/process.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

/* A launch that is to be compared, or verified. */
struct subject {
    bool is_sampled;     /* --compare has chosen the launch */
    const char *why_not; /* NULL if the launch can be run again */
    struct replay replay;
    uint64_t commands, dirty_logs; /* the ledger's counts, before the launch */

    struct copies hosts;          /* what the host's launch has left */
    const char *why_not_hosts;    /* NULL if `hosts` is of that launch alone */
    struct copies original;       /* what the original leaves, once that has been run */
    const char *why_not_original; /* NULL unless that has failed */
    int runs;                     /* of the original */
    double seconds;               /* that its latest run took */
};

static const char has_fault[] = "it has a fault";

static bool is_verifying(void)
{
    const struct reference *reference;
    LL_SEARCH_SCALAR(options.references, reference, sort, REFERENCE_ORIGINAL);
    return reference;
}

static bool is_comparing(void)
{
    return options.references && (options.references->next || !is_verifying());
}

/* Why none of --compare's references wants the kernel any more, or NULL. */
static const char *why_all_ended(const struct launch *launch)
{
    const char *reason = NULL;
    for (const struct reference *reference = options.references; reference;
         reference = reference->next)
        if (reference->sort != REFERENCE_ORIGINAL &&
            !(reason = sampling_why_ended(launch, reference)))
            return NULL;
    return reason;
}

static void read_counts(struct ledger *ledger, uint64_t *commands, uint64_t *dirty_logs)
{
    pthread_mutex_lock(&ledger->lock);
    *commands = ledger->commands;
    *dirty_logs = ledger->dirty_logs;
    pthread_mutex_unlock(&ledger->lock);
}

static bool prints(const struct replay *replay)
{
    return replay->plan->prints || replay->plan->entry->calls_printf;
}

static bool has_work(const struct launch *launch)
{
    bool has = launch->command.kernel->selected;
    for (cl_uint axis = 0; axis < launch->dimensions; axis++)
        has &= launch->global[axis] > 0;
    return has;
}

/* The state of a launch that there is nothing to do for. NULL stands for a lack of memory. */
static struct subject passed_over;

static void *begin(struct launch *launch)
{
    if (!options.references || !has_work(launch))
        return &passed_over;
    const bool is_sampled = is_comparing() && sampling_chooses(launch);
    if (!is_sampled && !is_verifying())
        return &passed_over;
    struct subject *subject = calloc(1, sizeof *subject);
    if (!subject)
        return NULL;
    subject->is_sampled = is_sampled;
    if (is_verifying() || !(subject->why_not = why_all_ended(launch)))
        subject->why_not = replay_prepare(&subject->replay, launch, WRITTEN_ONLY_BY_A_CAST);
    read_counts(launch->command.ledger, &subject->commands, &subject->dirty_logs);
    return subject;
}

/* Waits for the host's launch. Returns why it cannot be compared, or NULL. */
static const char *take_results(struct subject *subject, const struct launch *launch)
{
    const struct launch_memory *memory = &subject->replay.memory;
    uint64_t commands, dirty_logs;
    cl_int status = finish_unasked(launch->command.queue);
    if (!status && (is_verifying() || prints(&subject->replay)))
        status = copies_make(&subject->hosts, memory, NULL, WRITTEN_ONLY_BY_A_CAST);
    read_counts(launch->command.ledger, &commands, &dirty_logs);
    /* The two commands are the launch and our wait for it. */
    if (commands != subject->commands + 2)
        subject->why_not_hosts = "another thread was using its queue";
    if (subject->is_sampled)
        sampling_note_runs(launch, memory, 1);
    return status                              ? classert_error_name(status)
           : dirty_logs != subject->dirty_logs ? has_fault
                                               : NULL;
}

/* This side is the original, since a twin may hide a compiler's bug. */
static const char *run_original(struct subject *subject, const struct reference *reference)
{
    /* Only a second run is sure to include no build, and a hang is told by its time. */
    const bool needs_time = reference->sort == REFERENCE_DEVICE;
    const double surely_no_build = 0.002;
    while (!subject->why_not_original && (!subject->runs || (subject->runs == 1 && needs_time &&
                                                             subject->seconds > surely_no_build))) {
        const double start = clock_seconds();
        copies_free(&subject->original);
        subject->why_not_original = replay_run(&subject->replay, NULL, &subject->original);
        subject->seconds = clock_seconds() - start;
        subject->runs++;
    }
    return subject->why_not_original;
}

static const char *run_comparison(struct subject *subject, struct comparison *comparison)
{
    const bool verifies = comparison->reference->sort == REFERENCE_ORIGINAL;
    if (subject->why_not)
        return subject->why_not;
    comparison->replay = &subject->replay;
    comparison->can_run_here = !prints(&subject->replay);
    if (verifies && !comparison->can_run_here)
        return "it would print twice";
    const bool takes_hosts = verifies || !comparison->can_run_here;
    const char *why_not =
        takes_hosts ? subject->why_not_hosts : run_original(subject, comparison->reference);
    comparison->here = takes_hosts ? &subject->hosts : &subject->original;
    comparison->seconds_here = subject->seconds;
    return why_not ? why_not : comparison_run(comparison);
}

/* Returns why the launch is not compared, which belongs to `own`; or NULL. */
static const char *hold_against(struct subject *subject, const struct launch *launch,
                                const struct reference *reference, struct fault *own)
{
    const bool verifies = reference->sort == REFERENCE_ORIGINAL;
    const char *why_not = sampling_why_ended(launch, reference);
    struct comparison *comparison = why_not ? NULL : calloc(1, sizeof *comparison);
    if (!comparison)
        return why_not ? why_not : NO_MEMORY;
    comparison->reference = reference;
    const locale_t hosts = uselocale(text_locale());
    why_not = run_comparison(subject, comparison);
    uselocale(hosts);
    sampling_note_runs(launch, &subject->replay.memory, comparison->explaining_runs);
    const bool is_expected = options.compares_all && !verifies && why_not != has_fault;
    if (why_not && (options.verbose || comparison->is_notable || is_expected))
        report_remark("launch %" PRIu64 " of %s is not %s%s: %s%s%s", launch->number,
                      launch->command.kernel->name, verifies ? "verified" : "compared with ",
                      verifies ? "" : reference_title(comparison), why_not,
                      comparison->detail ? ": " : "", comparison->detail ? comparison->detail : "");
    const bool is_unbuilt = comparison->remote.reply.news == NEWS_NO_BUILD;
    if (!options.compares_all && (comparison->is_reported || comparison->is_hopeless))
        sampling_end(launch, reference, is_unbuilt,
                     why_not      ? why_not
                     : is_unbuilt ? "its program does not build there"
                                  : "its kernel differs already");
    why_not = why_not ? fault_text(own, "%s", why_not) : NULL;
    comparison_free(comparison);
    free(comparison);
    return why_not;
}

static void hold_against_all(struct subject *subject, const struct launch *launch, bool twin_ran)
{
    struct fault own = {0};
    const char *why_not = NULL;
    if (!subject->why_not && (subject->is_sampled || twin_ran))
        subject->why_not = take_results(subject, launch);
    for (const struct reference *reference = options.references; reference;
         reference = reference->next) {
        const bool verifies = reference->sort == REFERENCE_ORIGINAL;
        if (verifies ? !twin_ran : !subject->is_sampled)
            continue;
        const char *reason = hold_against(subject, launch, reference, &own);
        if (verifies)
            ++*(reason ? &tally->unverified_launches : &tally->verified_launches);
        else if (!why_not)
            why_not = reason;
    }
    if (subject->is_sampled)
        tally_add_comparisons(tally, why_not, 1);
    fault_free(&own);
}

static void end(void *state, struct launch *launch, const struct outcome *outcome)
{
    struct subject *subject = state;
    if (!options.references)
        return;
    if (outcome && subject && !subject->is_sampled && is_comparing() && has_work(launch))
        tally->unsampled_launches++;
    if (outcome && subject != &passed_over)
        hold_against_all(subject ? subject
                                 : &(struct subject){is_comparing(), .why_not = NO_MEMORY},
                         launch, outcome->twin_ran);
    if (!subject || subject == &passed_over)
        return;
    copies_free(&subject->hosts);
    copies_free(&subject->original);
    replay_close(&subject->replay);
    free(subject);
}

const struct reference *compare_also_with(const char *device)
{
    /* Workers are found by their references' texts, so those are kept. */
    static struct reference *spare, *added;
    struct reference *known;
    if (added) {
        LL_DELETE(options.references, added);
        LL_PREPEND(spare, added);
    }
    LL_FOREACH (options.references, known)
        if (device && !strcmp(known->text, device))
            return added = NULL;
    free(device ? references_add(&spare, device) : NULL);
    for (added = device ? spare : NULL; added && strcmp(added->text, device) != 0;)
        added = added->next;
    if (added) {
        LL_DELETE(spare, added);
        LL_APPEND(options.references, added);
    }
    return added;
}

const struct tool compare_tool = {begin, end};
