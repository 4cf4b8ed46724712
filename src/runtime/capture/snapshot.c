#include "runtime/capture/snapshot.h"

#include "classert.h"
#include "runtime/capture/folder.h"
#include "runtime/checks/checks.h"
#include "runtime/process.h"

#include <stdlib.h>

static bool passes_limit(const struct launch_memory *memory)
{
    uint64_t size = tally->captured_bytes;
    for (size_t i = 0; i < memory->piece_count; i++)
        size += memory->pieces[i].end - memory->pieces[i].start;
    return size > options.capture_limit;
}

static cl_int take_written(struct snapshot *snapshot, cl_command_queue queue)
{
    const struct launch_memory *memory = &snapshot->replay.memory;
    snapshot->written = calloc(memory->piece_count + 1, sizeof *snapshot->written);
    cl_int status = snapshot->written ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    for (size_t i = 0; !status && i < memory->piece_count; i++) {
        const struct piece *piece = &memory->pieces[i];
        struct area area =
            piece->is_svm ? area_of_pointer(piece->whole, piece->end)
                          : area_of_buffer(piece->whole, piece->start, piece->end - piece->start);
        if (!piece->is_image)
            status = checks_read_written(&area, queue, &snapshot->written[i]);
    }
    return status;
}

const char *snapshot_take(struct snapshot *snapshot, const struct launch *launch)
{
    struct replay *replay = &snapshot->replay;
    const char *why_not = replay_open(replay, launch);
    if (!why_not)
        why_not = passes_limit(&replay->memory) ? PAST_CAPTURE_LIMIT
                                                : replay_save(replay, MAY_BE_WRITTEN);
    cl_int status = why_not ? CL_SUCCESS : take_written(snapshot, launch->command.queue);
    return status ? classert_error_name(status) : why_not;
}

void snapshot_free(struct snapshot *snapshot)
{
    for (size_t i = 0; snapshot->written && i < snapshot->replay.memory.piece_count; i++)
        free(snapshot->written[i]);
    free(snapshot->written);
    copies_free(&snapshot->results);
    replay_close(&snapshot->replay);
}

const unsigned char *snapshot_read(struct snapshot *snapshot, const struct placement *part,
                                   bool before, cl_int *status)
{
    struct copies *results = &snapshot->results;
    if (!before && !results->at &&
        (*status = copies_make(results, &snapshot->replay.memory, NULL, MAY_BE_WRITTEN)))
        return NULL;
    return copies_read(before ? &snapshot->replay.input : results, part, status);
}
