#include "runtime/compare/verify.h"

#include "classert.h"
#include "report/report.h"
#include "runtime/collect/ledger.h"
#include "runtime/commands/waits.h"
#include "runtime/process.h"
#include "runtime/replay/difference.h"

#include <inttypes.h>
#include <stdlib.h>

/* A kernel with a race can give the same bytes twice by chance. */
enum { MOST_RUNS = 6 };

/* A write through a cast must not be made twice. */
static const enum writability compared = WRITTEN_ONLY_BY_A_CAST;

struct verification {
    const char *why_not; /* NULL if the launch can be verified */
    struct replay replay;
    uint64_t commands, dirty_logs; /* the ledger's counts, before the launch */
};

static void read_counts(struct ledger *ledger, uint64_t *commands, uint64_t *dirty_logs)
{
    pthread_mutex_lock(&ledger->lock);
    *commands = ledger->commands;
    *dirty_logs = ledger->dirty_logs;
    pthread_mutex_unlock(&ledger->lock);
}

static const char *save(struct replay *replay, const struct launch *launch)
{
    const char *why_not = replay_open(replay, launch);
    if (why_not || (why_not = replay_why_not_again(replay)))
        return why_not;
    return replay->plan->prints || replay->plan->entry->calls_printf
               ? "it would print twice"
               : replay_save(replay, compared);
}

static void *begin(struct launch *launch)
{
    struct verification *verification =
        options.verify && launch->command.kernel->selected ? calloc(1, sizeof *verification) : NULL;
    if (!verification)
        return NULL;
    verification->why_not = save(&verification->replay, launch);
    read_counts(launch->command.ledger, &verification->commands, &verification->dirty_logs);
    return verification;
}

static void report_difference(const struct launch *launch, struct difference difference)
{
    const struct kernel *kernel = launch->command.kernel;
    const char *name = kernel_parameter(kernel, difference.argument)->name;
    struct fault fault = kernel_fault(kernel, KIND_VERIFY);
    fault.launch = launch->number;
    fault.expression = fault_text(&fault, "%s", name);
    fault_say(&fault, "the checked kernel and the original leave different bytes in %s", name);
    fault_note(&fault,
               "%zu byte%s of argument %u; the first is at offset %zu, and is 0x%02x where the "
               "original has 0x%02x",
               difference.count, difference.count == 1 ? "" : "s", difference.argument,
               difference.offset, difference.first, difference.second);
    fault_note(&fault, "unless the kernel has a race or uses a value that it never wrote, this is "
                       "a fault in classert or in the driver; --skip-kernel runs the original");
    report(&fault);
}

/* Runs the original, and compares its results with those of an earlier run. */
static const char *run_beside(const struct replay *replay, struct copies *earlier,
                              struct copies *results, struct difference *difference)
{
    const char *why_not = replay_run(replay, NULL, results);
    return why_not ? why_not : difference_find(difference, replay, compared, earlier, results);
}

/* Why a difference from the original's first results proves nothing, or NULL. */
static const char *excuse(const struct replay *replay, struct copies *first)
{
    /* The original may keep to one order in every run, and the slower twin to another. */
    if (replay->plan->entry->reach.order_matters)
        return "its results depend on the order of its atomics";
    const char *why_not = NULL;
    for (int run = 1; !why_not && run < MOST_RUNS; run++) {
        struct copies again = {0};
        struct difference difference;
        if (!(why_not = run_beside(replay, first, &again, &difference)) && difference.count)
            why_not = "the original differs from itself";
        copies_free(&again);
    }
    return why_not;
}

/* Returns why the launch could not be verified, or NULL. */
static const char *run_and_compare(const struct verification *verification,
                                   const struct launch *launch)
{
    const struct replay *replay = &verification->replay;
    struct copies checked = {0}, first = {0};
    struct difference difference = {0};
    uint64_t commands, dirty_logs;
    cl_int status = finish_unasked(launch->command.queue);
    if (!status)
        status = copies_make(&checked, &replay->memory, NULL, compared);
    read_counts(launch->command.ledger, &commands, &dirty_logs);
    /* The two commands are the launch and our wait for it. */
    const char *why_not = status                                   ? classert_error_name(status)
                          : dirty_logs != verification->dirty_logs ? "it has a fault"
                          : commands != verification->commands + 2
                              ? "another thread was using its queue"
                              : run_beside(replay, &checked, &first, &difference);
    copies_free(&checked);
    if (!why_not && difference.count && !(why_not = excuse(replay, &first)))
        report_difference(launch, difference);
    copies_free(&first);
    return why_not;
}

static void end(void *state, struct launch *launch, const struct outcome *outcome)
{
    struct verification *verification = state;
    const bool twin_ran = options.verify && outcome && outcome->twin_ran;
    const char *why_not = verification ? verification->why_not : NO_MEMORY;
    if (twin_ran && !why_not)
        why_not = run_and_compare(verification, launch);
    if (twin_ran)
        ++*(why_not ? &tally->unverified_launches : &tally->verified_launches);
    if (twin_ran && why_not && options.verbose)
        report_remark("launch %" PRIu64 " of %s is not verified: %s", launch->number,
                      launch->command.kernel->name, why_not);
    if (verification)
        replay_close(&verification->replay);
    free(verification);
}

const struct tool verify_tool = {begin, end};
