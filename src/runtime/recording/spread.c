#include "runtime/recording/spread.h"

#include "runtime/commands/queues.h"

static atomic_bool is_anywhere, is_everywhere;

void spread_everywhere(void)
{
    is_everywhere = true;
}

bool spread_is_everywhere(void)
{
    return is_everywhere;
}

static void before_command(const struct command *command)
{
    const struct storage *read = command->action == ACTION_OTHER ? NULL : command->from.storage;
    if ((read && read->root->recording.has_excuse) || command->action == ACTION_NATIVE ||
        command->action == ACTION_UNKNOWN)
        is_everywhere = true;
}

static const struct command_follower follower = {.before_command = before_command};

bool spread_reaches(const struct sample *sample)
{
    const struct launch_memory *memory = &sample->replay.memory;
    bool does = is_everywhere;
    for (size_t i = 0; is_anywhere && i < memory->piece_count; i++) {
        const struct storage *storage = sample_storage(&memory->pieces[i]);
        does |= storage && storage->recording.has_excuse;
    }
    return does;
}

/* A part that agrees says nothing of the rest of its buffer. */
void spread_set(const struct sample *sample, size_t result, bool differs)
{
    if (!differs && !is_anywhere)
        return;
    const struct placement *part =
        &sample->replay.memory.arguments[sample->outputs[result].argument];
    struct storage *storage = sample_storage(part->piece);
    if (storage && (differs || part->size == storage->size))
        storage->recording.has_excuse = differs;
    if (!differs)
        return;
    is_anywhere = true;
    command_follower = &follower;
    /* No command shows a read of these, or of a program-scope variable. */
    if (!storage || storage->host || storage->is_foreign || sample->replay.twin->table->stateful)
        is_everywhere = true;
}

void spread_through(const struct sample *sample)
{
    if (is_anywhere && (sample->line.why_not || spread_reaches(sample)))
        is_everywhere = true;
}

bool spread_among_threads(const struct sample *sample)
{
    enum { SEVERAL = -1 };
    const struct launch_memory *memory = &sample->replay.memory;
    const int own = (int)sample->line.thread;
    bool shares = false;
    for (size_t i = 0; !sample->line.why_not && i < memory->piece_count; i++) {
        struct storage *storage = sample_storage(&memory->pieces[i]);
        const int writer = storage ? storage->recording.thread : 0;
        shares |= writer && writer != own;
        if (storage && memory->pieces[i].writability >= MAY_BE_WRITTEN)
            storage->recording.thread = writer && writer != own ? SEVERAL : own;
    }
    return shares;
}
