#include "runtime/recording/judge.h"

#include "base/text.h"
#include "report/host_folder.h"
#include "report/report.h"
#include "runtime/compare/findings.h"
#include "runtime/compare/noise.h"
#include "runtime/process.h"
#include "runtime/recording/spread.h"
#include "runtime/trace/traced.h"
#include "trace/pairs/moments.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

/* One launch may make an error in its input so many times larger, as a difference of neighbours
 * does. */
enum { MOST_GROWTH = 10000, WIDESPREAD_ONE_IN = 10 };

#define AFTER_EXCUSE "its input may have an earlier launch's difference, which was no fault"

static bool is_same_device(const struct entry *entry, const struct sample *sample)
{
    return !strcmp(entry->device, sample->device);
}

static const char *folder_of(const struct recording *recording)
{
    return host_short_path(recording->folder);
}

/* Last bits in the input may also tip a few comparisons. Between two devices that is to be
 * expected, and in integers it always shows as more than rounding. */
static bool may_be_drift(const struct agreement *agreement, double drift)
{
    const struct differences *found = &agreement->comparison.difference.found;
    if (!drift || options.tolerance != USUAL_TOLERANCE)
        return false;
    if (agreement->verdict != DIFFERS_IN_DATA)
        return agreement->error <= drift * MOST_GROWTH;
    const bool is_widespread = found->count * WIDESPREAD_ONE_IN > found->map.elements;
    const bool may_tip =
        found->largest.type.kind != 'f' || !is_same_device(agreement->entry, agreement->sample);
    return found->largest.error <= drift * MOST_GROWTH || (may_tip && !is_widespread);
}

/* Why the difference proves nothing, or NULL. */
static const char *excuse_of(const struct agreement *agreement, const struct drift *drift)
{
    const struct sample *sample = agreement->sample;
    const struct recorded_launch *recorded = &agreement->entry->launch;
    const struct kernel_entry *kernel = sample->replay.plan->entry;
    const bool is_elsewhere = !is_same_device(agreement->entry, sample);
    if (spread_reaches(sample))
        return AFTER_EXCUSE;
    if (agreement->verdict == DIFFERS_IN_DIGEST && agreement->has_other_rest)
        return "the host has given it other bytes, which its hash covers though it left them alone";
    if (kernel->reach.order_matters)
        return DEPENDS_ON_ATOMICS;
    if (is_elsewhere && kernel->sees_groups &&
        (!sample->replay.launch->local || strcmp(recorded->range, sample->line.range) != 0))
        return "it has other work-groups on this device, and the kernel can see them";
    if (may_be_drift(agreement, drift->error))
        return "the last bits in which earlier launches differ may have grown";
    if (is_elsewhere && kernel->has_reals && options.tolerance != 0 &&
        agreement->verdict == DIFFERS_IN_DIGEST && agreement->error == 0)
        return "its hash differs, and the recording has no data to show whether rounding is why";
    return NULL;
}

static void move_to_store(struct fault *fault, const struct agreement *agreement)
{
    const struct replay *replay = &agreement->sample->replay;
    const struct difference *difference = &agreement->comparison.difference;
    const struct spot first = difference->found.first;
    struct writers writers = {0};
    struct copies results = {0};
    struct traced traced;
    traced_start(&traced, replay->launch);
    const char *why_not = traced_find_writers(&traced, replay, difference->argument, first.offset,
                                              first.type.size, &writers);
    traced_free(&traced);
    traced_start(&traced, replay->launch);
    memcpy(traced_add(&traced)->item, writers.first, sizeof writers.first);
    if (!why_not && !writers.count)
        fault_note(fault, "no work-item writes that element here");
    if (!why_not && writers.count && !traced_replay(&traced, replay, 0, &results)) {
        struct trace trace = traced_decode(&traced, 0);
        const struct moment store =
            last_write_at(&trace, fault->object.name, (int64_t)first.offset);
        if (store.step) {
            const struct statement_entry *statement = store.step->statement;
            fault->at = fault_location(fault, trace.program, &statement->place,
                                       trace.table->functions.at[statement->function].name);
            fault_add_callers(fault, trace.program, trace.table, statement->function,
                              store.step->path);
            fault->item = trace.heading.item;
        }
        trace_free(&trace);
    }
    copies_free(&results);
    traced_free(&traced);
}

static void note_change(struct fault *fault, const char *what, const char *own, const char *other)
{
    if (strcmp(own, other) != 0)
        fault_note(fault, "%s %s here, and %s in the recording", what, own, other);
}

static void add_digests(struct fault *fault, const struct agreement *agreement)
{
    const struct recorded_result *own = agreement->own, *recorded = agreement->recorded;
    fault->object.name = fault_text(fault, "%s", own->name);
    fault->object.is_argument = true;
    fault->object.bytes = own->size;
    fault_note(fault,
               "the hash of %s is %016" PRIx64 " here, and %016" PRIx64
               " in the recording, which has no data for this launch",
               own->name, own->digest.hash, recorded->digest.hash);
    if (agreement->error > 0)
        fault_note(fault,
                   "its mean and root mean square are %.6g and %.6g here, and %.6g and %.6g there",
                   own->digest.mean, own->digest.rms, recorded->digest.mean, recorded->digest.rms);
}

static void report_results(const struct agreement *agreement, bool can_run_again)
{
    const struct sample *sample = agreement->sample;
    const struct recorded_launch *recorded = &agreement->entry->launch;
    struct fault fault = launch_fault(&sample->replay, KIND_DIFFERS);
    const locale_t before = uselocale(text_locale());
    if (agreement->verdict == DIFFERS_IN_DATA)
        fault_add_difference(&fault, &sample->replay, &agreement->comparison.difference,
                             "in the recording");
    else
        add_digests(&fault, agreement);
    uselocale(before);
    if (can_run_again)
        move_to_store(&fault, agreement);
    fault.expression = fault.object.name;
    fault.reference = fault_text(&fault, "%s", folder_of(agreement->recording));
    fault_say(&fault, "this run and the recording %s first leave different results in %s",
              fault.reference, fault.object.name);
    note_change(&fault, "the range is", sample->line.range, recorded->range);
    note_change(&fault, "the arguments are", sample->line.arguments, recorded->arguments);
    note_change(&fault, "the device is", sample->device, agreement->entry->device);
    fault_note(&fault,
               "there it is launch %" PRIu64 ", from %s. A recording has no trace, so the cause "
               "may be earlier in the kernel, or in what the host gave it",
               recorded->number, recorded->host);
    report(&fault);
}

static void raise_drift(struct drift *drift, double error)
{
    drift->error = fmax(drift->error, error);
}

static struct ruling excused(const struct agreement *agreement, const char *excuse)
{
    const struct recorded_launch *line = &agreement->sample->line;
    if (strcmp(excuse, AFTER_EXCUSE) != 0 || options.verbose)
        report_remark("launch %" PRIu64 " of %s is not compared with the recording %s: %s",
                      line->number, line->kernel, folder_of(agreement->recording), excuse);
    return (struct ruling){.why_not = excuse};
}

struct ruling judge_results(struct agreement *agreement, struct drift *drift, const char *excuse)
{
    struct sample *sample = agreement->sample;
    struct comparison *comparison = &agreement->comparison;
    if (agreement->verdict == DIFFERS_IN_BITS) {
        raise_drift(drift, fmax(agreement->error, FLT_EPSILON));
        return excused(agreement, "its bits differ, and the recording has no data to show by how "
                                  "much; --tolerance 0 makes that a fault");
    }
    bool can_run_again = false;
    if (agreement->verdict && !excuse && !(excuse = excuse_of(agreement, drift)))
        can_run_again = agreement->verdict == DIFFERS_IN_DATA && !sample_rewind(sample);
    if (can_run_again && sample->replay.plan->entry->has_reals && options.tolerance != 0)
        excuse = noise_explain(comparison);
    /* The same elements in another order agree, but later launches may mind. */
    const bool is_reordered = !agreement->verdict && comparison->criteria.takes_any_order &&
                              agreement->error > MOST_GROWTH * FLT_EPSILON;
    for (size_t i = 0; i < sample->line.results.count; i++)
        if (entry_has_result(agreement->entry, sample, i))
            spread_set(sample, i, false);
        else if (is_reordered || (agreement->verdict && excuse))
            spread_set(sample, i, true);
    if (agreement->verdict && excuse)
        return excused(agreement, excuse);
    if (!agreement->verdict || (can_run_again && !comparison->difference.found.count)) {
        raise_drift(drift, is_reordered ? 0 : agreement->error);
        return (struct ruling){0};
    }
    report_results(agreement, can_run_again);
    return (struct ruling){.is_reported = true};
}

static const char *launch_text(struct fault *fault, const struct recorded_launch *line)
{
    return fault_text(fault, "launch %" PRIu64 " of %s, range %s%s%s, from %s", line->number,
                      line->kernel, line->range, *line->arguments ? ", with " : "", line->arguments,
                      line->host);
}

/* A host may rightly choose other kernels for another device, or take another turn of a solver
 * after other rounding. */
struct ruling judge_mismatch(const struct recording *recording, const struct entry *last,
                             const struct entry *expected, const struct sample *sample,
                             const struct launch *launch, const struct drift *drift)
{
    const struct entry *known = expected ? expected : last ? last : recording->threads;
    if (last && !expected && !last->process->has_ended)
        return (struct ruling){.why_not = "the recorded run was cut short before it"};
    struct fault fault = kernel_fault(launch->command.kernel, KIND_DIFFERS);
    fault.launch = launch->number;
    fault.host = launch->command.stack;
    fault.range = launch_nd_range(launch);
    fault.reference = fault_text(&fault, "%s", folder_of(recording));
    fault_say(&fault, "the launches of this run and of the recording %s stop matching",
              fault.reference);
    const char *own = launch_text(&fault, &sample->line);
    const char *other = expected ? launch_text(&fault, &expected->launch) : "no more launches";
    const bool is_fault =
        !drift->error && !spread_is_everywhere() && (!known || is_same_device(known, sample));
    fault_note(&fault, "this run has %s", own);
    fault_note(&fault, "the recording has %s", other);
    if (is_fault) {
        report(&fault);
        return (struct ruling){.is_reported = true};
    }
    report_remark("%s, as they may on another device or after other rounding: this run has %s, and "
                  "the recording has %s",
                  fault.message, own, other);
    fault_free(&fault);
    return (struct ruling){.why_not = "the launches of the two runs have stopped matching"};
}
