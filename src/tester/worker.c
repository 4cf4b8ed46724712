#include "tester/worker.h"

#include "tester/faults.h"
#include "tester/launch.h"
#include "tester/listing.h"
#include "tester/memory.h"
#include "tester/results.h"

#include <fcntl.h>
#include <stdlib.h>

static void tell(struct reply reply)
{
    fflush(NULL);
    if (!message_send(WORKER_CHANNEL, &reply_schema, &reply))
        exit(EXIT_FAILURE);
}

/* Returns whether the test can go on. */
static bool run_launch(struct trial *trial)
{
    faults_set_launch(trial->name, ++trial->launches, trial->reader.comment.line);
    cl_int status = launch_start(trial);
    reader_start(&trial->reader, trial->reader.comment);
    if (!status) {
        tell((struct reply){.news = REPLY_LAUNCHED});
        trial->refused = (status = clFinish(trial->queue));
        tell((struct reply){.news = REPLY_BUSY});
    }
    if (status && faults_came(KIND_API))
        return false;
    trial_check(trial, status, "run the launch");
    return true;
}

static void run_steps(struct trial *trial, const struct test *test)
{
    struct reader *reader = &trial->reader;
    bool *is_fault = must(pool_new(&trial->pool, test->steps.count));
    for (size_t i = 0; i < test->steps.count; i++) {
        reader_start(reader, test->steps.at[i].says);
        is_fault[i] = !test->steps.at[i].is_launch && faults_expect(reader);
    }
    for (size_t i = 0; i < test->steps.count; i++) {
        reader_start(reader, test->steps.at[i].says);
        if (!test->steps.at[i].is_launch && !is_fault[i])
            results_expect(trial);
        else if (test->steps.at[i].is_launch && !run_launch(trial))
            return;
    }
}

static void skip_if_unfit(struct trial *trial, unsigned line)
{
    const struct script *script = trial->reader.script;
    const struct need *need = device_unmet_need(trial->device, script, line);
    if (need && need->is_exception)
        trial_skip(trial, "not for %s", need->word);
    if (need && feature_is_known(need->word))
        trial_skip(trial, "the device lacks %s", need->word);
    if (!need)
        return;
    reader_start(&trial->reader, (struct comment){.text = "", .line = need->line});
    mistake(&trial->reader,
            "\"%s\" is no extension, and none of images, svm, generic and work-group-functions",
            need->word);
}

static void take_program(struct trial *trial, struct builder *builder, const struct entry *entry)
{
    struct build *build = builder_get(builder, entry->stage);
    if (build->lacking)
        trial_skip(trial, "the device lacks %s", build->lacking);
    if (build->log)
        builder_print(builder, build->log);
    build->log = NULL;
    if (!(trial->program = build->program))
        mistake(&trial->reader, "the program does not build");
    const struct instrumented *unit = trial->device->library->unit_of(trial->program, NULL);
    if (entry->sort == ENTRY_BUILD)
        mistake(&trial->reader, "the program cannot be checked: %s",
                unit && unit->recipe.error ? unit->recipe.error
                                           : "the instrumenter did not see it");
}

static void run_entry(struct trial *trial, struct builder *builder, const struct order *order)
{
    const struct entry *entry = order->entry;
    struct comment place = {.text = "", .line = entry->line == UINT_MAX ? 1 : entry->line};
    reader_start(&trial->reader, place);
    skip_if_unfit(trial, entry->line);
    take_program(trial, builder, entry);
    cl_int status;
    trial->queue = clCreateCommandQueue(trial->device->context, trial->device->id, 0, &status);
    trial_check(trial, status, "make a queue");

    struct step only = {true, {pooled_format(&trial->pool, "%s 1", entry->name), place.line, 0}};
    struct test chosen = {.steps = {&only, 1}};
    EACH_IN (test, builder->script->tests)
        if (entry->sort == ENTRY_COMMENT && test->line == entry->line)
            chosen = *test;
    run_steps(trial, &chosen);
    reader_start(&trial->reader, place);
}

/* Returns whether the test was cut short. */
static bool try_entry(struct trial *trial, struct builder *builder, const struct order *order)
{
    jmp_buf escape;
    trial->reader =
        (struct reader){.script = builder->script, .pool = &trial->pool, .escape = &escape};
    bool cut_short = true;
    if (!setjmp(escape)) {
        run_entry(trial, builder, order);
        cut_short = false;
    }
    trial->reader.escape = NULL;
    return cut_short;
}

static void run_test(struct builder *builder, const struct order *order)
{
    const struct insight *library = builder->device->library;
    struct trial trial = {.name = order->entry->name, .device = builder->device};
    library->set_label(order->entry->name);
    faults_only_note(library->compare_also_with(order->earlier_device));
    bool cut_short = try_entry(&trial, builder, order);
    library->end_traces();
    trial.failed |= !faults_end(&trial.reader, cut_short) || (cut_short && !trial.skipped);
    const struct instrumented *unit = trial.program ? library->unit_of(trial.program, NULL) : NULL;
    bool is_stateful = unit && unit->table && unit->table->stateful;
    struct reply reply = {
        .failed = trial.failed,
        .spent = trial.refused,
        .skipped = trial.failed ? NULL : pool_copy(&builder->script->pool, trial.skipped),
        .marks = faults_marks()};
    trial_release(&trial);
    if (is_stateful)
        builder_forget(builder, order->entry->stage);
    tell(reply);
}

static void serve(struct builder *builder, struct order *order)
{
    do {
        if (order->marks && strlen(order->marks) == strlen(faults_marks()))
            strcpy(faults_marks(), order->marks);
        if (order->entry) {
            run_test(builder, order);
        } else {
            entry_array entries = listing_make(builder);
            tell((struct reply){.entries = entries, .marks = faults_marks()});
        }
        schema_drop(order);
    } while ((order = message_receive(WORKER_CHANNEL, &order_schema)));
}

int worker_main(char **words)
{
    /* The library may report until the process ends. */
    static struct script script;
    static struct device device;
    static struct builder builder = {.script = &script, .device = &device};
    static const struct order *first;
    (void)words;
    fcntl(WORKER_CHANNEL, F_SETFD, FD_CLOEXEC);
    struct order *order = message_receive(WORKER_CHANNEL, &order_schema);
    if (!order) {
        fputs("classert: only classert test starts " WORKER_COMMAND "\n", stderr);
        return EXIT_FAILURE;
    }
    first = schema_hold(order);
    script_read(&script, first->path);
    builder.flags = first->flags;
    builder.live = first->live;
    const char *refusal = script.mistakes.count ? "the file has changed during the run"
                                                : device_open(&device, first->device, &script.pool);
    if (refusal) {
        tell((struct reply){.refusal = refusal});
        return EXIT_FAILURE;
    }
    faults_start(&builder, first->strict);
    serve(&builder, order);
    for (unsigned stage = 0; stage <= script.options.count; stage++)
        builder_forget(&builder, stage);
    clReleaseContext(device.context);
    return EXIT_SUCCESS;
}
