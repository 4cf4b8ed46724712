#include "runtime/prepare/instrumenter.h"

#include "base/files.h"
#include "base/flat.h"
#include "base/install.h"
#include "base/text.h"
#include "classert.h"
#include "runtime/prepare/cache.h"
#include "runtime/prepare/flags.h"
#include "runtime/prepare/probe.h"
#include "runtime/quirks.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 120, MOST_PROBES = 32 };

static const char category[] = "twin";

static void drop_answer(struct job *job)
{
    schema_drop(job->answer);
    job->answer = NULL;
}

__attribute__((format(printf, 2, 3))) static void fail(struct job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *reason = pool_adopt(&job->pool, text_vformat(format, arguments));
    va_end(arguments);
    job->error = reason ? reason : NO_MEMORY;
    drop_answer(job);
}

static void spawn(struct job *job)
{
    char *command[] = {(char *)install_path(INSTALLED_INSTRUMENTER), NULL};
    if (job->macros)
        job->request.macros = *job->macros;
    char *request = schema_write(&request_schema, &job->request);
    job->running = request && child_start(&job->child, command, request, strlen(request));
    if (!job->running)
        fail(job, "cannot run the instrumenter %s: %s", command[0], strerror(errno));
    free(request);
}

static bool is_whole(const struct answer *answer)
{
    return answer &&
           (answer->missing_macros.count || answer->error || (answer->table && answer->twin));
}

static void await(struct job *job, int seconds)
{
    char *output, *errors;
    int status = child_finish(&job->child, seconds, &output, &errors);
    job->running = false;
    job->answer = output ? schema_read(&answer_schema, output, strlen(output)) : NULL;
    const char *said = errors ? errors : "";
    if (!is_whole(job->answer) && WIFSIGNALED(status))
        fail(job, "the instrumenter died: %s", strsignal(WTERMSIG(status)));
    else if (!is_whole(job->answer))
        fail(job, "the instrumenter gave no answer%s%.*s", *said ? ": " : "",
             (int)strcspn(said, "\n"), said);
    else if (job->answer->error)
        fail(job, "%s", job->answer->error);
    free(output);
    free(errors);
}

static bool file_is_same(const struct source_file *file)
{
    char *now = file_read(file->name, NULL);
    bool same = now && !strcmp(file->text, now);
    free(now);
    return same;
}

static bool is_fresh(const struct answer *answer)
{
    if (answer->unit)
        EACH_IN (file, answer->unit->files)
            if (file->on_disk && !file_is_same(file))
                return false;
    EACH_IN (path, answer->absent)
        if (!access(*path, F_OK))
            return false;
    return true;
}

static struct answer *recall(const char *key)
{
    size_t size;
    void *block = key ? cache_get_bytes(category, key, strlen(key), &size) : NULL;
    struct answer *answer = block ? flat_read(&answer_schema, block, size) : NULL;
    free(block);
    return answer;
}

static void remember(const char *key, const struct answer *answer)
{
    size_t size;
    void *block = flat_write(&answer_schema, answer, &size);
    cache_put_bytes(category, key, strlen(key), block, size);
    free(block);
}

/* The macros are not in the key, since the identity stands for them all. */
static void begin(struct job *job)
{
    struct stat program = {0};
    stat(install_path(INSTALLED_INSTRUMENTER), &program);
    job->request.argument_room = (long long)quirk_argument_room(job->device);
    char *request = schema_write(&request_schema, &job->request);
    if (request)
        job->key = pool_adopt(
            &job->pool, text_format("%s\n%lld %lld.%ld\n%s", job->identity ? job->identity : "",
                                    (long long)program.st_size, (long long)program.st_ctim.tv_sec,
                                    program.st_ctim.tv_nsec, request));
    free(request);
    job->answer = recall(job->key);
    if (is_whole(job->answer) && is_fresh(job->answer))
        return;
    drop_answer(job);
    if (job->identity)
        job->macros = probe_known(job->identity);
    spawn(job);
}

static text_array extensions_of(struct job *job)
{
    char *rest = pool_adopt(&job->pool, device_text(job->device, CL_DEVICE_EXTENSIONS));
    text_array extensions = {0};
    if (rest)
        extensions.at = pool_new(&job->pool, (strlen(rest) / 2 + 1) * sizeof *extensions.at);
    for (const char *name; extensions.at && (name = strsep(&rest, " "));)
        if (*name)
            extensions.at[extensions.count++] = name;
    return extensions;
}

void job_start(struct job *job, const char *options)
{
    struct request *request = &job->request;
    cl_uint address_bits = 64;
    next.clGetDeviceInfo(job->device, CL_DEVICE_ADDRESS_BITS, sizeof address_bits, &address_bits,
                         NULL);
    request->address_bits = address_bits;
    request->assert_header = install_path(INSTALLED_HEADER);
    request->extensions = extensions_of(job);
    struct flags flags = flags_read(options, request, &job->pool);
    job->options = pool_copy(&job->pool, options);
    job->twin_options = flags.for_twin;
    job->probe_options = flags.for_probe;
    if (!flags.error && !job->pool.failed)
        job->identity = pool_adopt(&job->pool, probe_identity(job->device, flags.for_probe));
    if (job->identity)
        begin(job);
    else
        fail(job, "%s", flags.error ? flags.error : NO_MEMORY);
}

void job_start_from(struct job *job, const struct recipe *recipe, void *owner)
{
    job->recipe_owner = schema_hold(owner);
    job->request.unit = recipe->unit;
    job->request.separate = recipe->separate;
    job->options = recipe->options;
    job->twin_options = recipe->twin_options;
    if (recipe->unit && recipe->twin_options)
        begin(job);
    else
        fail(job, "%s", recipe->error ? recipe->error : NO_MEMORY);
}

void job_start_linked(struct job *job)
{
    job->request.separate = true;
    if (job->pool.failed)
        fail(job, NO_MEMORY);
    else
        begin(job);
}

static void probe_and_respawn(struct job *job)
{
    cl_int status = probe_macros(job->context, job->device, job->probe_options, job->identity,
                                 job->answer->missing_macros, &job->macros);
    drop_answer(job);
    if (status)
        fail(job, "cannot learn the device's predefined macros: %s", classert_error_name(status));
    else
        spawn(job);
}

static void try_with_fewer_checks(struct job *job)
{
    unsigned fewer = kinds_fewer(job->request.checks);
    if (fewer == job->request.checks)
        return;
    job->why_fewer = job->why_fewer ? job->why_fewer : job->error;
    job->error = NULL;
    job->request.checks = fewer;
    schema_drop(job->macros);
    job->macros = NULL;
    job->request.macros = (macro_array){0};
    begin(job);
}

/* Waits for the instrumenter, and starts it again if it lacks macros. */
static void take_answer(struct job *job)
{
    await(job, PATIENCE_SECONDS);
    if (job->error) {
        try_with_fewer_checks(job);
    } else if (!job->answer->missing_macros.count) {
        if (job->key && !job->answer->changeable)
            remember(job->key, job->answer);
    } else if (job->identity && job->probes++ < MOST_PROBES) {
        probe_and_respawn(job);
    } else {
        fail(job, "the source keeps asking for more of the device's macros");
    }
}

void job_probe_first(struct job *job)
{
    if (job->running && job->identity && !(job->macros && job->macros->count))
        take_answer(job);
}

struct instrumented *job_finish(struct job *job)
{
    while (job->running)
        take_answer(job);
    const struct answer *answer = job->answer;
    struct instrumented *result = calloc(1, sizeof *result);
    if (result) {
        result->references = 1;
        result->recipe.unit = answer && answer->unit ? answer->unit : job->request.unit;
        result->recipe.options = pool_copy(&result->pool, job->options);
        result->recipe.twin_options = pool_copy(&result->pool, job->twin_options);
        result->recipe.separate = job->request.separate;
        result->recipe.error = pool_copy(&result->pool, job->error);
        result->table = answer ? answer->table : NULL;
        result->insertions = answer ? answer->insertions : (outcome_array){0};
        result->checks = job->request.checks;
        result->why_fewer = pool_copy(&result->pool, job->why_fewer);
        if (result->table)
            result->experiences = pool_new(&result->pool, (result->table->kernels.count + 1) *
                                                              sizeof *result->experiences);
        result->twin_source = answer ? answer->twin : NULL;
        result->documents[0] = schema_hold(job->answer);
        result->documents[1] = schema_hold(job->recipe_owner);
    }
    job_abandon(job);
    if (!result || !result->pool.failed)
        return result;
    instrumented_drop(result);
    return NULL;
}

void job_abandon(struct job *job)
{
    if (job->running)
        await(job, 0);
    drop_answer(job);
    schema_drop(job->macros);
    schema_drop(job->recipe_owner);
    pool_free(&job->pool);
}
