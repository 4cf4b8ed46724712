#include "report/report.h"

#include "base/lock.h"
#include "base/set.h"
#include "base/text.h"
#include "classert.h"
#include "report/debugger.h"
#include "report/handlers.h"
#include "report/host.h"
#include "report/journal.h"
#include "report/json.h"
#include "report/nest.h"
#include "report/output.h"
#include "report/render.h"
#include "report/repeats.h"
#include "report/rules.h"
#include "report/summary.h"
#include "sources/sources.h"
#include "stacks/frames.h"

#include <fnmatch.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <utlist.h>

#define LOSS "a report was lost for lack of memory"

PROCESS_LOCK(lock);
static const struct options *options;
static struct tally *tally;
static report_taker *_Atomic taker;
static struct report_watcher *watchers; /* the lock guards the list */
static atomic_uint_least64_t fault_count;
static atomic_bool any_reported;

/* Text that is gathered in memory and then written in one piece, since processes
 * share the files. */
struct draft {
    FILE *out;
    char *text;
    size_t size;
};

static bool draft_open(struct draft *draft)
{
    *draft = (struct draft){0};
    return (draft->out = open_memstream(&draft->text, &draft->size));
}

static bool draft_send(struct draft *draft,
                       void (*send)(const struct options *options, const char *text, size_t size))
{
    char *text = draft->out ? text_close(draft->out, &draft->text, true) : NULL;
    if (!text)
        return false;
    send(options, text, draft->size);
    free(text);
    return true;
}

void report_start(const struct options *chosen, struct tally *counts)
{
    options = chosen;
    tally = counts;
    nest_start(tally);
    host_set_folder(tally->folder);
}

static void forget_faults(void)
{
    any_reported = false;
}
AFTER_FORK(forget_faults);

void report_set_taker(report_taker *function)
{
    taker = function;
}

void report_unwatch(struct report_watcher *watcher)
{
    pthread_mutex_lock(&lock);
    if (watchers)
        LL_DELETE(watchers, watcher);
    pthread_mutex_unlock(&lock);
}

void report_watch(struct report_watcher *watcher)
{
    pthread_mutex_lock(&lock);
    report_unwatch(watcher);
    LL_PREPEND(watchers, watcher);
    pthread_mutex_unlock(&lock);
}

/* Shows a fault to the watchers that hide this launch, or that hide none if it is 0. Returns
 * whether there were any. */
static bool show(const struct fault *fault, uint64_t hidden_launch, bool is_first)
{
    bool is_seen = false;
    for (const struct report_watcher *watcher = watchers; watcher; watcher = watcher->next)
        if (watcher->hidden_launch == hidden_launch) {
            if (watcher->see)
                watcher->see(fault, is_first, watcher->data);
            is_seen = true;
        }
    return is_seen;
}

bool report_wants_json(void)
{
    return options->json || nest_tally(1);
}

bool report_has_taker(void)
{
    return taker;
}

uint64_t classert_fault_count(void)
{
    return fault_count;
}

bool report_any_fault(void)
{
    return any_reported;
}

static void add_kinds(unsigned on, unsigned missed)
{
    for (size_t level = 0; nest_tally(level); level++) {
        nest_tally(level)->kinds_on |= on;
        nest_tally(level)->kinds_missed |= missed;
    }
}

/* One call of report or report_batch. */
struct reporting {
    struct draft text, json;
    bool any_fault, lost;
    bool stops; /* there is a fault for --halt and --break to stop at */
};

static void begin(struct reporting *reporting)
{
    *reporting = (struct reporting){0};
    pthread_mutex_lock(&lock);
    reporting->lost = !draft_open(&reporting->text) || !draft_open(&reporting->json);
}

/* `classert test` prints the reports in its own way. */
static bool has_text(void)
{
    return !taker || options->log;
}

static void add(const struct fault *fault, void *data)
{
    struct reporting *reporting = data;
    bool stops =
        kinds[fault->kind].status != NO_FAULT || (fault->kind == KIND_UNCHECKED && options->strict);
    bool is_fault = stops || fault->no_checks;
    reporting->lost |= fault->pool.failed;
    bool is_of_device =
        fault->launch && (fault->item.has_group || kinds[fault->kind].traits & SET_BY_TIMEOUT);
    if (is_of_device && show(fault, fault->launch, true))
        return;
    if (fault->gap_in)
        add_kinds(0, fault->gap_in & options->checks);
    if (!reporting->json.out)
        return;
    if (rules_match(options->suppressions, fault)) {
        tally->suppressed++;
        return;
    }
    fault_count += is_fault;
    if (taker ? taker(fault) : is_fault && handlers_tell(fault))
        return;
    tally->gaps += fault->kind == KIND_UNCHECKED && !fault->no_checks;
    struct sighting seen = is_fault ? repeats_count(fault) : (struct sighting){.is_new = true};
    if (((seen.is_new && (!seen.folded_into || options->verbose)) || options->breaks) && has_text())
        render(reporting->text.out, fault, output_has_colour(options));
    struct fault view = *fault;
    view.cause = seen.folded_into ? &seen.folded_into->first.at : NULL;
    if (report_wants_json())
        reporting->lost |= !fault_put_json(reporting->json.out, &view);
    /* Under `classert test`, the host's lines are ours. */
    if (taker)
        view = fault_without_host(&view);
    journal_add_fault(&view, is_fault);
    if (is_fault)
        show(fault, 0, seen.is_new && !seen.folded_into);
    reporting->any_fault |= is_fault;
    reporting->stops |= stops;
}

static void send_json(const struct options *chosen, const char *text, size_t size)
{
    output_json(chosen, text, size);
    nest_pass_json(chosen->json, text, size);
}

void report_write(const char *text, const char *json)
{
    pthread_mutex_lock(&lock);
    output_text(options, text, strlen(text));
    send_json(options, json, strlen(json));
    pthread_mutex_unlock(&lock);
}

/* This needs no memory. */
static void report_loss(void)
{
    static const char text[] = "classert: unchecked: " LOSS "\n";
    static const char json[] =
        "{\"kind\":\"unchecked\",\"file\":\"\",\"line\":0,\"function\":\"\",\"kernel\":\"\","
        "\"launch\":0,\"count\":1,\"global_id\":[0,0,0],\"message\":\"" LOSS "\"}\n";
    journal_note_loss();
    tally->gaps++;
    tally->faults += options->strict;
    fault_count += options->strict;
    any_reported = any_reported || options->strict;
    output_text(options, text, sizeof text - 1);
    send_json(options, json, sizeof json - 1);
}

static void end(struct reporting *reporting)
{
    causes_put_notes(has_text() && !options->verbose ? reporting->text.out : NULL);
    bool whole = draft_send(&reporting->text, output_text);
    whole &= draft_send(&reporting->json, send_json);
    if (!whole || reporting->lost)
        report_loss();
    const char *excuse = reporting->any_fault && !taker ? frames_take_excuse() : NULL;
    if (excuse)
        report_remark(
            "the host's lines are not known without elfutils' libdw (libdw1 on Debian): %s",
            excuse);
    if (reporting->stops && options->halt)
        abort();
    any_reported = any_reported || reporting->any_fault;
    pthread_mutex_unlock(&lock);
    if (reporting->stops && options->breaks)
        debugger_stop();
}

void report(struct fault *fault)
{
    struct reporting reporting;
    bool is_about_call =
        fault->kind == KIND_API || (fault->kind == KIND_UNCHECKED && *fault->at.file);
    if (is_about_call && !fault->host && !fault->process)
        fault->host = stack_take();
    begin(&reporting);
    add(fault, &reporting);
    end(&reporting);
    fault_free(fault);
}

void report_batch(struct batch *batch)
{
    struct reporting reporting;
    if (!batch->entries && !batch->lost)
        return;
    begin(&reporting);
    batch_drain(batch, add, &reporting);
    reporting.lost |= batch->lost;
    end(&reporting);
}

void report_gap(enum kind kind)
{
    if (options->checks & kind_bit(kind) & ~tally->kinds_missed)
        add_kinds(0, kind_bit(kind));
}

void report_checks(void)
{
    add_kinds(options->checks, kinds_to_choose() & ~options->checks);
}

void report_device(const char *name)
{
    for (size_t level = 0; nest_tally(level); level++)
        tally_add_device(nest_tally(level), name);
}

PROCESS_LOCK(remarks_lock);

/* Why a launch is passed over is news only once for each kernel. */
static bool is_news(const char *remark)
{
    enum { MOST_KEPT = 4096 };
    static struct set *said;
    if (!fnmatch("launch +([0-9]) of * is not *", remark, FNM_EXTMATCH))
        remark = strstr(remark, " of ");
    pthread_mutex_lock(&remarks_lock);
    bool is_new = !set_find(said, remark);
    if (is_new && HASH_COUNT(said) < MOST_KEPT)
        set_add(&said, remark);
    pthread_mutex_unlock(&remarks_lock);
    return is_new;
}

void report_remark(const char *format, ...)
{
    struct draft draft;
    va_list arguments;
    va_start(arguments, format);
    char *remark = text_vformat(format, arguments);
    va_end(arguments);
    if (!remark || !is_news(remark)) {
        free(remark);
        return;
    }
    if (draft_open(&draft)) {
        fputs("classert: ", draft.out);
        text_put(draft.out, remark);
        fputc('\n', draft.out);
    }
    draft_send(&draft, output_text);
    free(remark);
}

struct held_fault *report_hold(const struct fault *fault)
{
    for (struct held_fault *held = tally->held; held < tally->held + TALLY_HELD; held++)
        if (atomic_compare_exchange_strong(&held->process, &(int){0}, getpid())) {
            held_fill(held, fault);
            return held;
        }
    return NULL;
}

void report_flights(void)
{
    for (struct held_fault *held = tally->held; held < tally->held + TALLY_HELD; held++)
        if (held->process) {
            struct fault fault = held_left_behind(held);
            report(&fault);
        }
    for (struct flight *flight = tally->flights; flight < tally->flights + TALLY_FLIGHTS; flight++)
        if (flight->process && flight->unended) {
            struct fault fault = flight_left_behind(flight);
            tally->cut_short = true;
            report(&fault);
        }
}

void report_summary(int signal)
{
    struct draft draft;
    /* In a host that is ending, its own last lines would otherwise come after these. */
    if (!ftrylockfile(stdout)) {
        fflush(stdout);
        funlockfile(stdout);
    }
    if (draft_open(&draft))
        summary_put(tally, signal, draft.out);
    draft_send(&draft, output_text);
}
