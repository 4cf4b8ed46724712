/* A command whose pointer starts in an SVM allocation or a mapped region, and whose bytes run past
 * the end of that. The driver would overwrite whatever lies there, so it never gets the call. */
#include "classert.h"
#include "report/host.h"
#include "report/report.h"
#include "runtime/checks/checks.h"
#include "runtime/objects/mappings.h"

#include <inttypes.h>

/* An allocation of another context may have ended with that, and be the host's memory by now. */
static bool is_in_context(const struct storage *svm, cl_command_queue queue)
{
    cl_context context = NULL;
    next.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    return context && context == svm->context;
}

/* A rectangle's origin may put all of it past the end. It may also lead into a mapped region from a
 * pointer that was moved back to where the whole buffer would start. */
static uint64_t pointer_of(const struct area *area)
{
    return area->lead && !mapping_at(area->start).span.end ? area->start - area->lead : area->start;
}

static cl_int refuse_overrun(const struct command *command, const struct area *area,
                             enum access_mode mode)
{
    if (area->storage || !area->width)
        return CL_SUCCESS;
    const uint64_t pointer = pointer_of(area);
    const struct storage *svm = storage_at((void *)(uintptr_t)pointer);
    const struct mapping room =
        svm ? (struct mapping){{(uintptr_t)svm->host, (uintptr_t)svm->host + svm->size}, svm->made}
            : mapping_at(pointer);
    if (!room.span.end || area_end(area) <= room.span.end ||
        (svm && !is_in_context(svm, command->queue)))
        return CL_SUCCESS;
    struct fault fault = fault_new(KIND_BOUNDS, "", NULL, "");
    fault.host = stack_take();
    fault.at = fault_host_location(&fault, fault.host);
    fault.access = mode;
    fault.error = classert_error_name(CL_INVALID_VALUE);
    fault.object.name = svm ? storage_noun(svm) : "a mapped region";
    fault.object.bytes = room.span.end - room.span.start;
    fault.object.has_offset = true;
    fault.object.offset = (long long)(area->start - room.span.start);
    fault_say(&fault, "out-of-bounds %s: %s runs %" PRIu64 " byte%s past the end of %s",
              access_name(mode), command->call, area_end(area) - room.span.end,
              area_end(area) - room.span.end == 1 ? "" : "s", fault.object.name);
    fault_note(&fault,
               "it takes %" PRIu64 " bytes from offset %lld, and there are %" PRIu64 " in all",
               area_end(area) - area->start, fault.object.offset, fault.object.bytes);
    fault_note(&fault, "the driver was not called, and %s returned %s", command->call, fault.error);
    fault.other.at = fault_host_location(&fault, room.mapped);
    fault.other.message = svm ? "the allocation was made here" : "the region was mapped here";
    report(&fault);
    return CL_INVALID_VALUE;
}

static cl_int refuse_command(const struct command *command)
{
    if (command->action == ACTION_UNMAP && !command->is_svm_call)
        mapping_remove(command->mapped);
    cl_int status = refuse_overrun(command, &command->to, WRITES);
    return status ? status : refuse_overrun(command, &command->from, READS);
}

/* What a buffer has borrowed is part of the host's own memory, which may go on past its end. An
 * image is mapped with pitches of the driver's choice. */
static void see_command(const struct command *command, cl_int status)
{
    if (status || command->action != ACTION_MAP || command->is_svm_call)
        return;
    const struct area *area = command->to.width ? &command->to : &command->from;
    const uint64_t start = (uintptr_t)command->mapped;
    if (start && area->storage && !area->storage->host && !command->maps_image)
        mapping_add(area->storage, (struct mapping){{start, start + area->width}, command->stack});
}

const struct host_check transfer_check = {
    .kind = KIND_BOUNDS, .refuse_command = refuse_command, .see_command = see_command};
