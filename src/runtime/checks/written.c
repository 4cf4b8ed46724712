/* The host's side of the uninit check. It reports nothing, and only notes what commands write. */
#include "runtime/checks/checks.h"
#include "runtime/objects/shadow.h"

static void see_command(const struct command *command, cl_int status)
{
    if (status)
        return;
    if (command->action == ACTION_COPY)
        shadow_note_copy(&command->from, &command->to,
                         (struct shadow_turn){command->queue, command->waits, command->wait_list});
    /* We cannot see which of the bytes that it maps for writing the host does write. */
    if (command->action == ACTION_FILL || command->action == ACTION_MAP)
        shadow_note_write(&command->to);
    if (command->action != ACTION_NATIVE)
        return;
    for (cl_uint i = 0; i < command->object_count; i++)
        shadow_drop(storage_find(command->objects[i]));
    if (svm_in_use())
        shadows_end(true);
}

const struct host_check written_check = {.kind = KIND_UNINIT, .see_command = see_command};
