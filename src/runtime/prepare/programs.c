#include "runtime/prepare/programs.h"

#include "base/text.h"
#include "report/report.h"
#include "runtime/objects/contexts.h"
#include "runtime/prepare/cache.h"
#include "runtime/prepare/insertions.h"
#include "runtime/process.h"
#include "runtime/quirks.h"
#include "sources/sources.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

static atomic_uint created;

struct program *program_add(cl_program handle, cl_context context, const char *why_unchecked)
{
    tally->programs += handle != NULL;
    struct program *program = handle ? calloc(1, sizeof *program) : NULL;
    if (!program)
        return NULL;
    *program =
        (struct program){.handle = handle, .context = context, .why_unchecked = why_unchecked};
    snprintf(program->name, sizeof program->name, "<program %u>", ++created);
    bool added = object_add(&program->object, handle, OBJECT_PROGRAM, NULL) == program;
    if (added)
        program->holds_context = context_hold(context);
    else
        free(program);
    return added ? program : NULL;
}

struct program *program_find(cl_program handle)
{
    return object_find(handle, OBJECT_PROGRAM);
}

void program_release(cl_program handle)
{
    struct program *program = object_release(handle, OBJECT_PROGRAM);
    if (!program)
        return;
    program_drop_twins(program, NULL);
    if (program->holds_handle)
        next.clReleaseProgram(handle);
    if (program->holds_context)
        context_drop(program->context);
    free(program->source);
    free(program->title);
    free(program->options);
    free(program);
}

void program_keep_source(const struct program *program, const struct recipe *recipe)
{
    if (!recipe->unit || recipe->link_options)
        return;
    EACH_IN (file, recipe->unit->files)
        if (!*file->name)
            sources_add(program->name, file->text, stack_take(), cache_save_source);
}

void program_add_twin(struct program *program, cl_device_id device,
                      struct instrumented *instrumented, const char *link_options)
{
    if (instrumented)
        strcpy(instrumented->name, program->name);
    insertions_report(instrumented);
    struct twin *twin = twin_new(program->context, device, instrumented, link_options);
    if (twin)
        LL_APPEND(program->twins, twin);
    else
        program->why_unchecked = NO_MEMORY;
}

void program_report_problem(const char *name, const struct problem_entry *problem)
{
    struct fault fault = fault_new(KIND_UNCHECKED, name, &problem->place, "");
    fault.gap_in = problem->gap_in;
    fault_say(&fault, "%s", problem->message);
    report(&fault);
}

void program_drop_twins(struct program *program, cl_device_id device)
{
    struct twin *twin, *following;
    LL_FOREACH_SAFE (program->twins, twin, following)
        if (!device || twin->device == device) {
            LL_DELETE(program->twins, twin);
            twin_free(twin);
        }
}

cl_device_id *program_devices(cl_program handle, cl_uint *count)
{
    *count = 0;
    next.clGetProgramInfo(handle, CL_PROGRAM_NUM_DEVICES, sizeof *count, count, NULL);
    cl_device_id *devices = calloc(*count + 1, sizeof(cl_device_id));
    if (!devices || next.clGetProgramInfo(handle, CL_PROGRAM_DEVICES, *count * sizeof(cl_device_id),
                                          devices, NULL))
        *count = 0;
    return devices;
}

cl_program hook_create_program_with_source(cl_context context, cl_uint count, const char **strings,
                                           const size_t *lengths, cl_int *status)
{
    cl_program handle = next.clCreateProgramWithSource(context, count, strings, lengths, status);
    struct program *program = program_add(handle, context, NO_MEMORY);
    char *source;
    size_t size;
    FILE *out = program ? open_memstream(&source, &size) : NULL;
    if (!out)
        return handle;
    /* Some hosts count the terminator in a length. */
    bool whole = true;
    for (cl_uint i = 0; i < count; i++) {
        size_t length = strnlen(strings[i], lengths && lengths[i] ? lengths[i] : SIZE_MAX);
        whole &= fwrite(strings[i], 1, length, out) == length;
    }
    if (!text_close(out, &source, whole))
        return handle;
    unsigned long line;
    text_line_directive(text_after_mark(source), &line, &program->title);
    if (!program->title)
        sources_add(program->name, source, stack_take(), cache_save_source);
    program->source = source;
    program->why_unchecked = "the instrumenter did not find it";
    return handle;
}

cl_program hook_create_program_with_il(cl_context context, const void *code, size_t size,
                                       cl_int *status)
{
    cl_program handle = next.clCreateProgramWithIL(context, code, size, status);
    program_add(handle, context, "it was made from SPIR-V, not from source");
    return handle;
}

cl_int hook_retain_program(cl_program handle)
{
    cl_int status = next.clRetainProgram(handle);
    if (!status)
        object_retain(handle, OBJECT_PROGRAM);
    return status;
}

/* quirks.h: RELEASED PROGRAM. Returns whether the reference that the host gives up is now ours. */
static bool take_last_reference(struct program *program)
{
    const struct twin *twin;
    if (!program || !program->kernels || program->holds_handle ||
        object_references(&program->object) > program->kernels + 1)
        return false;
    LL_FOREACH (program->twins, twin)
        if (device_has_quirk(twin->device, QUIRK_VECTOR_WIDTH))
            return !atomic_exchange(&program->holds_handle, true);
    return false;
}

cl_int hook_release_program(cl_program handle)
{
    const bool is_ours = take_last_reference(program_find(handle));
    program_release(handle);
    return is_ours ? CL_SUCCESS : next.clReleaseProgram(handle);
}
