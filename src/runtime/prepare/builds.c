#include "runtime/prepare/builds.h"

#include "runtime/prepare/flags.h"
#include "runtime/prepare/insertions.h"
#include "runtime/prepare/instrumenter.h"
#include "runtime/prepare/links.h"
#include "runtime/prepare/programs.h"
#include "runtime/process.h"
#include "sources/sources.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

struct build {
    cl_program handle;
    struct program *program; /* NULL if there is nothing of ours to do */
    bool has_kernels;        /* the program had kernels when this build began */
    bool adopted;            /* the jobs have ended, and the program has their twins */
    const char *host_flags;
    const char *flags; /* what the driver gets */
    char *longer_flags;
    struct job *jobs;
    cl_uint job_count;
};

/* quirks.h: SUB-DEVICES */
static bool is_among(cl_device_id device, cl_uint count, const cl_device_id *devices)
{
    for (cl_uint i = 0; devices && i < count; i++)
        if (device_is_part_of(devices[i], device))
            return true;
    return !devices;
}

static void keep_options(const struct build *build)
{
    free(build->program->options);
    build->program->options = build->longer_flags ? strdup(build->host_flags) : NULL;
}

static void adopt(struct build *build)
{
    struct program *program = build->program;
    build->adopted = true;
    keep_options(build);
    if (!build->has_kernels && program->outdated)
        program_drop_twins(program, NULL);
    program->outdated = build->has_kernels;
    for (cl_uint i = 0; i < build->job_count; i++) {
        struct job *job = &build->jobs[i];
        struct instrumented *instrumented = job_finish(job);
        if (!i && instrumented && instrumented->table)
            EACH_IN (problem, instrumented->table->problems)
                program_report_problem(program->name, problem);
        program_drop_twins(program, job->device);
        program_add_twin(program, job->device, instrumented, NULL);
    }
    if (!build->has_kernels && !build->job_count)
        program->why_unchecked = NO_MEMORY;
}

/* A call that the driver refuses leaves the last build in place, and so its twins. After one that
 * it began and failed, no twin is known to match. */
static cl_int build_end(struct build *build, cl_int status)
{
    bool began = status == CL_BUILD_PROGRAM_FAILURE || status == CL_COMPILE_PROGRAM_FAILURE;
    /* A callback may have released the program. */
    struct program *program = build->program ? program_find(build->handle) : NULL;
    if (program && !status && !build->adopted)
        adopt(build);
    for (cl_uint i = 0; i < build->job_count; i++) {
        if (!build->adopted)
            job_abandon(&build->jobs[i]);
        if (program && status && (began || build->adopted) && !program->kernels)
            program_drop_twins(program, build->jobs[i].device);
    }
    if (program && began && !build->adopted)
        keep_options(build);
    free(build->jobs);
    free(build->longer_flags);
    return status;
}

static void supply_header(struct build *build, const struct request *request)
{
    if (request->headers.count || strstr(build->program->source, "include") ||
        strstr(build->host_flags, "-include"))
        build->longer_flags = flags_with_header(build->host_flags, request->separate);
    if (build->longer_flags)
        build->flags = build->longer_flags;
}

/* A callback may launch a kernel before the driver returns, so then the twin has to
 * be there first. */
static struct build build_begin(cl_program handle, cl_uint count, const cl_device_id *devices,
                                const char *flags, struct request request, bool has_callback)
{
    struct program *program = program_find(handle);
    struct build build = {.handle = handle, .flags = flags, .host_flags = flags ? flags : ""};
    sources_add_includes(flags);
    if (!program || !program->source || !count != !devices)
        return build;
    build.program = program;
    request.source = program->source;
    request.checks = options.checks;
    supply_header(&build, &request);
    /* The driver should refuse to rebuild a program that has kernels, but not every one does. */
    if ((build.has_kernels = program->kernels))
        return build;
    cl_uint all_count;
    cl_device_id *all = program_devices(handle, &all_count);
    build.jobs = calloc(all_count + 1, sizeof *build.jobs);
    for (cl_uint i = 0; build.jobs && i < all_count; i++) {
        if (!is_among(all[i], count, devices))
            continue;
        struct job *job = &build.jobs[build.job_count++];
        *job = (struct job){.context = program->context, .device = all[i], .request = request};
        job->request.insertions = insertions_for(program->name, NULL, program->source, &job->pool);
        job_start(job, build.host_flags);
    }
    free(all);
    for (cl_uint i = 0; i < build.job_count; i++)
        job_probe_first(&build.jobs[i]);
    if (has_callback)
        adopt(&build);
    return build;
}

cl_int hook_build_program(cl_program handle, cl_uint count, const cl_device_id *devices,
                          const char *flags, build_callback *notify, void *data)
{
    struct build build = build_begin(handle, count, devices, flags, (struct request){0}, notify);
    cl_int status = next.clBuildProgram(handle, count, devices, build.flags, notify, data);
    return build_end(&build, status);
}

cl_int hook_compile_program(cl_program handle, cl_uint count, const cl_device_id *devices,
                            const char *flags, cl_uint header_count, const cl_program *headers,
                            const char **names, build_callback *notify, void *data)
{
    struct request request = {.separate = true};
    request.headers.at = calloc(header_count + 1, sizeof *request.headers.at);
    if (!request.headers.at)
        return CL_OUT_OF_HOST_MEMORY;
    /* Of two headers with one name the first counts, and for Clang the last does. */
    for (cl_uint i = header_count; headers && names && i--;) {
        const struct program *header = program_find(headers[i]);
        if (header && header->source && names[i])
            request.headers.at[request.headers.count++] =
                (struct source_file){.name = names[i], .text = header->source};
    }
    struct build build = build_begin(handle, count, devices, flags, request, notify);
    cl_int status =
        build_end(&build, next.clCompileProgram(handle, count, devices, build.flags, header_count,
                                                headers, names, notify, data));
    free(request.headers.at);
    return status;
}

/* A link's new program first appears in its callback or in its result, whichever comes first. */
struct link {
    pthread_mutex_t lock;
    int users;
    cl_program adopted;
    cl_context context;
    struct twin *twins;
    const char *why_unchecked;
    build_callback *notify;
    void *data;
};

static void link_adopt(struct link *link, cl_program handle, int users)
{
    pthread_mutex_lock(&link->lock);
    struct program *program =
        link->adopted ? NULL : program_add(handle, link->context, link->why_unchecked);
    if (program) {
        program->twins = link->twins;
        link->twins = NULL;
        link->adopted = handle;
    }
    /* A driver may show a failed program to the callback, and then not return it. */
    if (!handle && link->adopted)
        program_release(link->adopted);
    bool last = (link->users -= users) <= 0;
    pthread_mutex_unlock(&link->lock);
    if (!last)
        return;
    struct twin *twin, *following;
    LL_FOREACH_SAFE (link->twins, twin, following)
        twin_free(twin);
    pthread_mutex_destroy(&link->lock);
    free(link);
}

static void CL_CALLBACK link_done(cl_program handle, void *state)
{
    struct link *link = state;
    build_callback *notify = link->notify;
    void *data = link->data;
    link_adopt(link, handle, 1);
    notify(handle, data);
}

static void link_add(struct link *link, const struct program *input, const char *flags)
{
    const struct twin *twin;
    if (!input || !input->twins || input->outdated) {
        link->why_unchecked = "it was linked from a unit whose source is unknown";
        return;
    }
    LL_FOREACH (input->twins, twin)
        for (const struct twin *unit = NULL; (unit = twin_next_unit(twin, unit));) {
            struct twin *linked =
                twin_new(link->context, unit->device, instrumented_hold(unit->instrumented),
                         flags ? flags : "");
            if (linked)
                LL_APPEND(link->twins, linked);
        }
}

cl_program hook_link_program(cl_context context, cl_uint count, const cl_device_id *devices,
                             const char *flags, cl_uint input_count, const cl_program *inputs,
                             build_callback *notify, void *data, cl_int *status)
{
    struct link *link = !notify && data ? NULL : malloc(sizeof *link);
    if (!link)
        return next.clLinkProgram(context, count, devices, flags, input_count, inputs, notify, data,
                                  status);
    *link = (struct link){.lock = PTHREAD_MUTEX_INITIALIZER,
                          .users = notify ? 2 : 1,
                          .context = context,
                          .why_unchecked = "the instrumenter did not find it",
                          .notify = notify,
                          .data = data};
    for (cl_uint i = 0; inputs && i < input_count; i++)
        link_add(link, program_find(inputs[i]), flags);
    links_join(&link->twins);
    cl_program handle = next.clLinkProgram(context, count, devices, flags, input_count, inputs,
                                           notify ? link_done : NULL, notify ? link : NULL, status);
    /* A link that could not begin has no callback to wait for. */
    link_adopt(link, handle, handle ? 1 : 2);
    return handle;
}

cl_int hook_get_program_build_info(cl_program handle, cl_device_id device,
                                   cl_program_build_info name, size_t size, void *value,
                                   size_t *size_ret)
{
    const struct program *program = name == CL_PROGRAM_BUILD_OPTIONS ? program_find(handle) : NULL;
    size_t length = 0;
    if (program && program->options &&
        !next.clGetProgramBuildInfo(handle, device, name, 0, NULL, &length) && length > 1)
        return answer_text(program->options, size, value, size_ret);
    return next.clGetProgramBuildInfo(handle, device, name, size, value, size_ret);
}
