#include "tester/runner.h"

#include "base/text.h"
#include "base/words.h"
#include "report/journal.h"
#include "settings/options.h"
#include "tester/memory.h"
#include "tester/script.h"
#include "tester/workers.h"

#include <stdlib.h>

/* One file on one device. */
struct lane {
    struct worker worker;
    struct order order;
    entry_array entries;
    const char *early_output; /* from the listing, to show with the first result */
    bool left_out, skipped; /* some test was not tried, or was skipped: not every mark can be met */
};

struct file {
    struct runner *runner;
    struct script script;
    ARRAY(struct lane) lanes;
    const char *earlier_device; /* the first that has run the present test, or NULL */
    const char *refusal;
};

static const char *title_of(struct file *file, const char *name)
{
    return file->runner->names_files
               ? pooled_format(&file->script.pool, "%s: %s", file->script.path, name)
               : name;
}

static void give_result(struct file *file, const struct lane *lane, bool passed, const char *title,
                        const char *skipped)
{
    if (file->lanes.count > 1)
        title = pooled_format(&file->script.pool, "%s (device %s)", title, lane->order.device);
    tap_result(&file->runner->tap, passed, title, skipped);
}

/* A list is no TAP, so there the failure only goes to standard error. */
static void fail_file(struct file *file, const struct lane *lane, const char *why)
{
    if (file->runner->lists) {
        tap_clear_progress(&file->runner->tap);
        file->runner->tap.failed++;
        fputs(why, stderr);
        return;
    }
    journal_add_failed_test(file->script.path, 1, file->script.path, why);
    if (lane)
        give_result(file, lane, false, file->script.path, NULL);
    else
        tap_result(&file->runner->tap, false, file->script.path, NULL);
    tap_explain(&file->runner->tap, why);
}

/* The file's settings come after our defaults, and the user's options after those. */
static void make_lanes(struct file *file)
{
    struct pool *pool = &file->script.pool;
    const struct runner *runner = file->runner;
    char *text;
    size_t size;
    FILE *out = must(open_memstream(&text, &size));
    fputs("--checks=all --compare-all --timeout=" USUAL_TIMEOUT, out);
    EACH_IN (setting, file->script.settings)
        words_put(out, *setting);
    fprintf(out, " %s", runner->options);
    text = must(pool_adopt(pool, text_close(out, &text, true)));
    struct options options;
    options_start(&options, ".");
    free(options_parse_text(&options, text));
    EACH_IN (device, runner->devices)
        *PUSH(pool, file->lanes) = (struct lane){
            .worker = {text, options.timeout},
            .order = {file->script.path, *device, runner->flags, runner->live, options.strict}};
    options_free(&options);
}

/* Returns NULL if the worker is lost. `output` gets what it has printed, and how it was lost. */
static struct reply *ask(struct file *file, struct lane *lane, const struct entry *entry,
                         const char **output)
{
    struct pool *pool = &file->script.pool;
    const char *loss;
    lane->order.entry = entry;
    lane->order.earlier_device = file->earlier_device;
    struct reply *reply = worker_ask(&lane->worker, &lane->order, pool, &loss);
    *output = worker_output(&lane->worker, pool);
    if (!reply) {
        *output = pooled_format(pool, "%s%s:%u: the %s %s\n", *output, file->script.path,
                                entry && entry->line != UINT_MAX ? entry->line : 1,
                                entry ? "test" : "build", loss);
        return NULL;
    }
    lane->order.marks = pool_copy(pool, reply->marks);
    if (reply->refusal)
        file->refusal = pooled_format(pool, "%s", reply->refusal);
    if (reply->spent)
        worker_stop(&lane->worker, pool);
    return reply;
}

static const struct entry *find_entry(entry_array entries, const struct entry *like)
{
    EACH_IN (entry, entries)
        if (entry->line == like->line && entry->sort == like->sort &&
            !strcmp(entry->name, like->name))
            return entry;
    return NULL;
}

/* Devices can differ in the kernels that they build, so this gives the tests of any. */
static entry_array list_tests(struct file *file)
{
    struct pool *pool = &file->script.pool;
    entry_array all = {0};
    tap_progress(&file->runner->tap, pooled_format(pool, "building %s", file->script.path));
    EACH_IN (lane, file->lanes) {
        struct reply *reply = ask(file, lane, NULL, &lane->early_output);
        if (!reply) {
            fail_file(file, lane, lane->early_output);
            lane->left_out = true;
            continue;
        }
        EACH_IN (entry, reply->entries) {
            struct entry *own = PUSH(pool, lane->entries);
            *own = *entry;
            own->name = must(pool_copy(pool, entry->name));
            if (!find_entry(all, own))
                *PUSH(pool, all) = *own;
        }
        schema_drop(reply);
        if (file->refusal) {
            tap_clear_progress(&file->runner->tap);
            fputs(lane->early_output, stderr);
            return (entry_array){0};
        }
    }
    return all;
}

static void run_test(struct file *file, struct lane *lane, const struct entry *entry,
                     const char *title)
{
    const char *output;
    struct reply *reply = ask(file, lane, entry, &output);
    bool passed = reply && !reply->failed && !reply->refusal;
    give_result(file, lane, passed, title, reply ? reply->skipped : NULL);
    if (!passed)
        journal_add_failed_test(
            file->script.path, entry->line && entry->line != UINT_MAX ? entry->line : 1,
            entry->name, pooled_format(&file->script.pool, "%s%s", lane->early_output, output));
    tap_explain(&file->runner->tap, lane->early_output);
    tap_explain(&file->runner->tap, output);
    lane->early_output = "";
    if (!file->earlier_device && reply && !reply->skipped && !reply->spent)
        file->earlier_device = lane->order.device;
    lane->skipped |= reply && reply->skipped;
    schema_drop(reply);
}

/* The tests of a build that has failed are unknown, so any filter may have meant them. */
static bool is_chosen(const struct runner *runner, const struct entry *entry, const char *title)
{
    bool chosen = !runner->filters.count || entry->sort == ENTRY_BUILD;
    EACH_IN (filter, runner->filters)
        chosen |= !regexec(filter, entry->name, 0, NULL, 0) || !regexec(filter, title, 0, NULL, 0);
    return chosen;
}

static void run_tests(struct file *file, entry_array entries)
{
    struct runner *runner = file->runner;
    EACH_IN (entry, entries) {
        const char *title = title_of(file, entry->name);
        bool runs = is_chosen(runner, entry, title);
        if (runs && runner->lists && entry->sort != ENTRY_BUILD) {
            tap_clear_progress(&runner->tap);
            text_put(stdout, title);
            putchar('\n');
            runner->listed++;
        } else if (runs && runner->lists) {
            fail_file(file, NULL,
                      pooled_format(&file->script.pool,
                                    "%s: its kernels are unknown, as it was not built\n",
                                    file->script.path));
        }
        runs &= !runner->lists && !file->refusal;
        file->earlier_device = NULL;
        EACH_IN (lane, file->lanes) {
            const struct entry *own = runs ? find_entry(lane->entries, entry) : NULL;
            lane->left_out |= !runs;
            if (!own)
                continue;
            tap_progress(&runner->tap,
                         pooled_format(&file->script.pool, "[%zu/%zu] %s",
                                       (size_t)(entry - entries.at) + 1, entries.count, title));
            run_test(file, lane, own, title);
        }
    }
}

static void judge_marks(struct file *file, const struct lane *lane)
{
    struct script *script = &file->script;
    for (size_t i = 0; i < script->marks.count; i++) {
        const struct comment *mark = &script->marks.at[i];
        bool met = lane->order.marks && lane->order.marks[i] == '1';
        if (!met && lane->left_out)
            continue;
        give_result(
            file, lane, met || lane->skipped,
            title_of(file, pooled_format(&script->pool, "line %u: %s", mark->line, mark->text)),
            !met && lane->skipped ? "a test was skipped" : NULL);
        if (met || lane->skipped)
            continue;
        const char *why =
            pooled_format(&script->pool, "the expected fault did not come: %s", mark->text);
        tap_explain(&file->runner->tap,
                    pooled_format(&script->pool, "%s:%u: %s", script->path, mark->line, why));
        journal_add_failed_test(script->path, mark->line, why, "");
    }
}

/* Some drivers crash as they are unloaded, which is worth a word but is no test's failure. */
static void close_lane(struct file *file, struct lane *lane)
{
    struct pool *pool = &file->script.pool;
    const char *ending = worker_stop(&lane->worker, pool);
    if (!file->refusal && !file->runner->lists) {
        judge_marks(file, lane);
        tap_explain(&file->runner->tap, worker_output(&lane->worker, pool));
        if (ending)
            tap_explain(&file->runner->tap,
                        pooled_format(pool, "%s: after the last test, the process %s",
                                      file->script.path, ending));
    }
    worker_close(&lane->worker);
}

char *runner_run(struct runner *runner, const char *path)
{
    struct file file = {.runner = runner};
    script_read(&file.script, path);
    const char *mistakes = "";
    EACH_IN (mistake, file.script.mistakes)
        mistakes = pooled_format(&file.script.pool, "%s%s\n", mistakes, *mistake);
    if (*mistakes) {
        fail_file(&file, NULL, mistakes);
    } else {
        make_lanes(&file);
        run_tests(&file, list_tests(&file));
    }
    EACH_IN (lane, file.lanes)
        close_lane(&file, lane);
    char *refusal = file.refusal ? must(strdup(file.refusal)) : NULL;
    script_free(&file.script);
    return refusal;
}
