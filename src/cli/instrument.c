#include "base/text.h"
#include "classert.h"
#include "cli/commands.h"
#include "cli/refuse.h"
#include "report/record.h"
#include "report/render.h"
#include "runtime/instrumenter.h"
#include "settings/options.h"
#include "sites/table.h"

#include <argp.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { DEVICE = 256, OPTIONS, CHECKS, STATS };

static const struct argp_option table[] = {
    {"device", DEVICE, "P[:D]", 0, "the device whose macros apply (default: the first)", 0},
    {"options", OPTIONS, "TEXT", 0, "the host's build options", 0},
    {"checks", CHECKS, "LIST", 0, "as for classert run", 0},
    {"stats", STATS, NULL, 0, "count the accesses, in place of showing the source", 0},
    {0},
};

struct request {
    const char *device, *flags, *file;
    struct options options;
    bool stats;
};

static error_t parse_one(int key, char *text, struct argp_state *state)
{
    struct request *request = state->input;
    const char *error = key == CHECKS ? options_set_checks(&request->options, text) : NULL;
    if (error)
        refuse(EXIT_USAGE, "%s", error);
    if (key == DEVICE)
        request->device = text;
    else if (key == OPTIONS)
        request->flags = text;
    else if (key == STATS)
        request->stats = true;
    else if (key == ARGP_KEY_ARG && !request->file)
        request->file = text;
    else if (key == ARGP_KEY_NO_ARGS)
        refuse(EXIT_USAGE, "instrument needs a file");
    else if (key != CHECKS)
        return ARGP_ERR_UNKNOWN;
    return 0;
}

/* Through the library's own function, so that the source is what a host would give. */
static json_t *read_source(cl_context context, const char *path)
{
    size_t size = 0;
    cl_program program = classert_create_program_from_file(context, path, NULL);
    if (!program)
        refuse(EXIT_FAILURE, "cannot read %s: %s", path, strerror(errno));
    clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size);
    char *text = calloc(size + 1, 1);
    if (!text || clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, text, NULL))
        refuse(EXIT_FAILURE, "cannot get the source back from the driver");
    json_t *source = text_pack(text, strlen(text));
    free(text);
    clReleaseProgram(program);
    return source;
}

static json_t *instrument(const struct request *request)
{
    struct job job = {.checks = request->options.checks};
    cl_int status = classert_choose_device(request->device, &job.device);
    if (status) {
        classert_list_devices(stderr);
        refuse(EXIT_USAGE, "there is no device \"%s\"", request->device ? request->device : "0:0");
    }
    driver_loader();
    job.context = clCreateContext(NULL, 1, &job.device, NULL, NULL, &status);
    if (status)
        refuse(EXIT_FAILURE, "cannot use the device: %s", classert_error_name(status));
    json_t *source = read_source(job.context, request->file);
    job_start(&job, source, request->flags, NULL);
    json_t *answer = job_finish(&job);
    json_decref(source);
    clReleaseContext(job.context);
    return answer;
}

static void put_unchecked(const json_t *rows, const char *file, const char *field)
{
    size_t i;
    json_t *row;
    json_array_foreach (rows, i, row) {
        if (!json_object_get(row, field))
            continue;
        json_t *record = record_new(KIND_UNCHECKED, file, json_object_get(row, "place"),
                                    table_text(row, "name"));
        record_say(record, "%s", table_text(row, field));
        render(stderr, record, false);
        json_decref(record);
    }
}

static void put_stats(const json_t *accesses)
{
    json_int_t checked = table_number(accesses, "checked"),
               proved = table_number(accesses, "proved");
    json_int_t unknown = table_number(accesses, "unknown");
    printf("%lld accesses\n", checked + proved + unknown);
    printf("%lld checked, of which a launch may prove %lld\n", checked,
           table_number(accesses, "at_launch"));
    printf("%lld proved safe\n%lld of unknown origin\n", proved, unknown);
}

int command_instrument(char **words)
{
    static const struct argp parser = {.options = table, .parser = parse_one, .args_doc = "FILE"};
    static char name[] = "classert instrument";
    struct request request = {.flags = ""};
    int count = 1;
    while (words[count - 1])
        count++;
    words[-1] = name;
    options_start(&request.options, ".");
    argp_err_exit_status = EXIT_USAGE;
    argp_parse(&parser, count, words - 1, 0, NULL, &request);

    json_t *answer = instrument(&request), *sites = json_object_get(answer, "table");
    if (!sites)
        refuse(EXIT_FAILURE, "%s cannot be checked: %s", request.file, table_text(answer, "error"));
    put_unchecked(json_object_get(sites, "problems"), request.file, "message");
    put_unchecked(json_object_get(sites, "kernels"), request.file, "unchecked");
    char *twin = text_unpack(json_object_get(answer, "twin"), NULL);
    if (request.stats)
        put_stats(json_object_get(sites, "accesses"));
    else if (twin)
        fputs(twin, stdout);
    free(twin);
    json_decref(answer);
    options_free(&request.options);
    return fflush(stdout) != 0;
}
