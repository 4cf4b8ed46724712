#include "report/report.h"

#include "base/lock.h"
#include "base/set.h"
#include "base/text.h"
#include "classert.h"
#include "report/host.h"
#include "report/json.h"
#include "report/output.h"
#include "report/render.h"
#include "stacks/frames.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>

#define LOSS "a report was lost for lack of memory"

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static const struct options *options;
static struct tally *tally;
static struct set *printed; /* each with its number among the tally's faults */
static classert_handler handler;
static void *handler_data;
static atomic_uint_least64_t fault_count;

/* Text that is gathered in memory and then written in one piece, since processes share the files.
 */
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
    host_set_folder(tally->folder);
}

void report_reset_lock(void)
{
    lock_init_recursive(&lock);
    frames_reset_lock();
}

void classert_set_handler(classert_handler function, void *data)
{
    pthread_mutex_lock(&lock);
    handler = function;
    handler_data = data;
    pthread_mutex_unlock(&lock);
}

uint64_t classert_fault_count(void)
{
    return fault_count;
}

static bool is_expected(const struct fault *fault)
{
    struct draft draft;
    if (!handler || !draft_open(&draft))
        return false;
    render(draft.out, fault, false);
    fclose(draft.out);
    struct classert_fault told = {.kind = kinds[fault->kind].name,
                                  .file = fault->at.file,
                                  .line = fault->at.line,
                                  .function = fault->at.function,
                                  .kernel = fault->kernel,
                                  .launch = fault->launch,
                                  .count = fault->count,
                                  .message = fault->message,
                                  .text = draft.text ? draft.text : ""};
    memcpy(told.global_id, fault->item.global, sizeof told.global_id);
    bool expected = handler(&told, handler_data) == CLASSERT_EXPECTED;
    free(draft.text);
    return expected;
}

static bool is_suppressed_at(const struct fault *fault, const struct location *at)
{
    return suppressions_match(options->suppressions,
                              &(struct suppressible){kinds[fault->kind].name, at->file, at->line,
                                                     at->function, fault->kernel});
}

/* Returns whether this is the first time, since a fault that repeats is printed only once. */
static bool count_fault(const struct fault *fault)
{
    char *label =
        text_format("%s:%u: the %s check of %s in kernel %s", fault->at.file, fault->at.line,
                    kinds[fault->kind].name, fault->expression ? fault->expression : fault->message,
                    fault->kernel);
    char *key = label ? text_format("%s %s", label, access_name(fault->access)) : NULL;
    const struct set *known = key ? set_find(printed, key) : NULL;
    size_t number = known ? known->number : tally->faults++;
    tally->failures += fault->count;
    struct set *added = key && !known ? set_add(&printed, key) : NULL;
    if (added)
        added->number = number;
    if (key && number < TALLY_ROWS) {
        struct tally_row *row = &tally->rows[number];
        snprintf(row->label, sizeof row->label, "%s", label);
        row->failures += fault->count;
        row->reports++;
    }
    free(key);
    free(label);
    return !known;
}

/* One call of report or report_batch. */
struct reporting {
    struct draft text, json;
    bool any_fault, lost;
};

static void begin(struct reporting *reporting)
{
    *reporting = (struct reporting){0};
    pthread_mutex_lock(&lock);
    reporting->lost = !draft_open(&reporting->text) || !draft_open(&reporting->json);
}

static void add(const struct fault *fault, void *data)
{
    struct reporting *reporting = data;
    bool is_fault =
        kinds[fault->kind].status != NO_FAULT || (fault->kind == KIND_UNCHECKED && options->strict);
    reporting->lost |= fault->pool.failed;
    if (!reporting->json.out)
        return;
    if (is_suppressed_at(fault, &fault->at) || (fault->kind == KIND_RACE && fault->other.message &&
                                                is_suppressed_at(fault, &fault->other.at))) {
        tally->suppressed++;
        return;
    }
    fault_count += is_fault;
    if (is_fault && is_expected(fault))
        return;
    tally->unchecked += fault->kind == KIND_UNCHECKED;
    if (!is_fault || count_fault(fault))
        render(reporting->text.out, fault, output_has_colour(options));
    if (options->json) {
        char *line = fault_as_json(fault);
        reporting->lost |= !line || fprintf(reporting->json.out, "%s\n", line) < 0;
        free(line);
    }
    reporting->any_fault |= is_fault;
}

/* This needs no memory. */
static void report_loss(void)
{
    static const char text[] = "classert: unchecked: " LOSS "\n";
    static const char json[] =
        "{\"kind\":\"unchecked\",\"file\":\"\",\"line\":0,\"function\":\"\",\"kernel\":\"\","
        "\"launch\":0,\"count\":1,\"global_id\":[0,0,0],\"message\":\"" LOSS "\"}\n";
    tally->unchecked++;
    tally->faults += options->strict;
    fault_count += options->strict;
    output_text(options, text, sizeof text - 1);
    output_json(options, json, sizeof json - 1);
}

static void end(struct reporting *reporting)
{
    bool whole = draft_send(&reporting->text, output_text);
    whole &= draft_send(&reporting->json, output_json);
    if (!whole || reporting->lost)
        report_loss();
    if (reporting->any_fault && options->halt)
        abort();
    pthread_mutex_unlock(&lock);
}

void report(struct fault *fault)
{
    struct reporting reporting;
    if (fault->kind == KIND_API && !fault->host)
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

void report_remark(const char *format, ...)
{
    struct draft draft;
    va_list arguments;
    va_start(arguments, format);
    char *remark = text_vformat(format, arguments);
    va_end(arguments);
    if (!remark)
        return;
    if (draft_open(&draft)) {
        fputs("classert: ", draft.out);
        text_put(draft.out, remark);
        fputc('\n', draft.out);
    }
    draft_send(&draft, output_text);
    free(remark);
}

void report_flights(void)
{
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
    if (draft_open(&draft))
        tally_summarise(tally, options->checks, signal, draft.out);
    draft_send(&draft, output_text);
}
