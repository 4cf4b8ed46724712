#include "base/files.h"
#include "classert.h"
#include "cli/commands.h"
#include "cli/refuse.h"
#include "report/render.h"
#include "runtime/prepare/instrumenter.h"
#include "settings/options.h"

#include <argp.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { DEVICE = 256, OPTIONS, CHECKS, STATS };

const struct argp_option instrument_options[] = {
    {"device", DEVICE, "P[:D]", 0, "the device whose macros apply (default: the first)", 0},
    {"options", OPTIONS, "TEXT", 0, "the host's build options", 0},
    {"checks", CHECKS, "LIST", 0, "as for classert run", 0},
    {"stats", STATS, NULL, 0, "count the accesses, in place of showing the source", 0},
    {0},
};

struct invocation {
    const char *device, *flags, *file;
    struct options options;
    bool stats;
};

static error_t parse_one(int key, char *text, struct argp_state *state)
{
    struct invocation *invocation = state->input;
    const char *error = key == CHECKS ? options_set_checks(&invocation->options, text) : NULL;
    if (error)
        refuse(EXIT_USAGE, "%s", error);
    if (key == DEVICE)
        invocation->device = text;
    else if (key == OPTIONS)
        invocation->flags = text;
    else if (key == STATS)
        invocation->stats = true;
    else if (key == ARGP_KEY_ARG && !invocation->file)
        invocation->file = text;
    else if (key == ARGP_KEY_NO_ARGS)
        refuse(EXIT_USAGE, "instrument needs a file");
    else if (key != CHECKS)
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static struct instrumented *instrument(const struct invocation *invocation)
{
    struct job job = {.request.checks = invocation->options.checks};
    cl_int status = classert_choose_device(invocation->device, &job.device);
    if (status) {
        classert_list_devices(stderr);
        refuse(EXIT_USAGE, "there is no device \"%s\"",
               invocation->device ? invocation->device : "0:0");
    }
    driver_loader(NULL);
    job.context = clCreateContext(NULL, 1, &job.device, NULL, NULL, &status);
    if (status)
        refuse(EXIT_FAILURE, "cannot use the device: %s", classert_error_name(status));
    size_t size;
    char *source = file_read_source(invocation->file, &size);
    if (!source)
        refuse(EXIT_FAILURE, "cannot read %s: %s", invocation->file, strerror(errno));
    job.request.source = source;
    job_start(&job, invocation->flags);
    struct instrumented *instrumented = job_finish(&job);
    free(source);
    clReleaseContext(job.context);
    return instrumented;
}

static void put_unchecked(const char *file, const struct place *place, const char *kernel,
                          const char *reason)
{
    struct fault fault = fault_new(KIND_UNCHECKED, file, place, kernel);
    fault_say(&fault, "%s", reason);
    render(stderr, &fault, false);
    fault_free(&fault);
}

static void put_stats(struct access_counts counts)
{
    printf("%lld accesses\n", counts.checked + counts.proved + counts.unknown);
    printf("%lld checked, of which a launch may prove %lld\n", counts.checked, counts.at_launch);
    printf("%lld proved safe\n%lld of unknown origin\n", counts.proved, counts.unknown);
}

int command_instrument(char **words)
{
    static const struct argp parser = {
        .options = instrument_options, .parser = parse_one, .args_doc = "FILE"};
    static char name[] = "classert instrument";
    struct invocation invocation = {.flags = ""};
    int count = 1;
    while (words[count - 1])
        count++;
    words[-1] = name;
    options_start(&invocation.options, ".");
    argp_err_exit_status = EXIT_USAGE;
    argp_parse(&parser, count, words - 1, 0, NULL, &invocation);

    struct instrumented *result = instrument(&invocation);
    if (!result || !result->table)
        refuse(EXIT_FAILURE, "%s cannot be checked: %s", invocation.file,
               result ? result->recipe.error : NO_MEMORY);
    EACH_IN (problem, result->table->problems)
        put_unchecked(invocation.file, &problem->place, "", problem->message);
    EACH_IN (kernel, result->table->kernels)
        if (kernel->why_unchecked)
            put_unchecked(invocation.file, &kernel->place, kernel->name, kernel->why_unchecked);
        else if (kernel->lacks_room)
            put_unchecked(invocation.file, &kernel->place, kernel->name,
                          "it would run with fewer checks, since its arguments leave no room for "
                          "the hidden ones");
    if (invocation.stats)
        put_stats(result->table->accesses);
    else
        fputs(result->twin_source, stdout);
    instrumented_drop(result);
    options_free(&invocation.options);
    return fflush(stdout) != 0;
}
