#include "recording/reader.h"

#include "base/files.h"
#include "base/text.h"
#include "recording/folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The lists are built by their last links. */
struct reader {
    struct recording *recording;
    struct entry **thread_end;
    struct set *kernel_ends, *thread_ends; /* the second is of one process */
    struct recorded_process *process;
    const char *device;
};

/* Returns the list's last entry before this one, or NULL. */
static struct entry *replace_end(struct reader *reader, struct set **ends, const char *key,
                                 struct entry *entry)
{
    struct set *end = set_add(ends, key);
    struct entry *last = end ? end->pointer : NULL;
    if (end)
        end->pointer = entry;
    reader->recording->pool.failed |= !end;
    return last;
}

bool entry_needs_before(const struct entry *entry)
{
    EACH_IN (result, entry->launch.results)
        if (result->has_data || result->has_before)
            return true;
    return false;
}

static void link_entry(struct reader *reader, struct entry *entry)
{
    struct recording *recording = reader->recording;
    char thread[16];
    snprintf(thread, sizeof thread, "%u", entry->launch.thread);
    struct entry *last = replace_end(reader, &reader->thread_ends, thread, entry);
    *(last ? &last->next : reader->thread_end) = entry;
    if (!last)
        reader->thread_end = &entry->next_thread;
    if ((last = replace_end(reader, &reader->kernel_ends, entry->launch.kernel, entry)))
        last->next_of_kernel = entry;
    else
        replace_end(reader, &recording->kernels, entry->launch.kernel, entry);
    recording->launches++;
    recording->needs_before |= entry_needs_before(entry);
}

static bool read_line(struct reader *reader, char *line)
{
    struct pool *pool = &reader->recording->pool;
    if (!*line || !strncmp(line, LINE_COMMAND, strlen(LINE_COMMAND)))
        return true;
    if ((reader->process->has_ended = !strcmp(line, LINE_END)))
        return true;
    if (!strncmp(line, LINE_DEVICE, strlen(LINE_DEVICE))) {
        reader->device = line + strlen(LINE_DEVICE);
        return true;
    }
    struct entry *entry = pool_new(pool, sizeof *entry);
    if (!entry || !line_read(line, &entry->launch, pool))
        return false;
    entry->process = reader->process;
    entry->device = reader->device;
    link_entry(reader, entry);
    return true;
}

/* A line with no end was being written when its process was killed. */
static char *read_process(struct reader *reader, const char *name)
{
    struct recording *recording = reader->recording;
    const int descriptor = recording_open(recording->folder, name);
    char *text = descriptor < 0 ? NULL : file_read_descriptor(descriptor, NULL);
    const int cause = errno;
    if (descriptor >= 0)
        close(descriptor);
    if (!text)
        return text_format("cannot read %s/%s: %s", recording->folder, name,
                           cause == EPERM ? "it is not a plain file" : strerror(cause));
    char *line = pool_adopt(&recording->pool, text), *end;
    if (!line || !(reader->process = pool_new(&recording->pool, sizeof *reader->process)))
        return NULL;
    reader->process->data = pool_adopt(
        &recording->pool, text_format("%.*s" RECORDING_DATA, (int)strcspn(name, "."), name));
    reader->device = "";
    set_free(&reader->thread_ends);
    line += text_after_mark(line) - line;
    for (size_t number = 1; (end = strchr(line, '\n')); line = end + 1, number++) {
        end[end > line && end[-1] == '\r' ? -1 : 0] = 0;
        if (!read_line(reader, line) && !recording->pool.failed)
            return text_format("%s/%s:%zu: this is no line of a recording, whose fields have tabs "
                               "between them",
                               recording->folder, name, number);
    }
    return NULL;
}

static int has_launches(const struct dirent *file)
{
    return recording_is_file(file->d_name, RECORDING_LAUNCHES);
}

char *recording_read(struct recording *recording, const char *folder)
{
    struct reader reader = {.recording = recording, .thread_end = &recording->threads};
    struct dirent **files = NULL;
    recording->folder = folder;
    char *error = recording_folder_check(folder);
    const int count = error ? 0 : scandir(folder, &files, has_launches, versionsort);
    if (count < 0)
        error = text_format("cannot read %s: %s", folder, strerror(errno));
    for (int i = 0; i < count; i++) {
        error = error ? error : read_process(&reader, files[i]->d_name);
        free(files[i]);
    }
    free(files);
    set_free(&reader.kernel_ends);
    set_free(&reader.thread_ends);
    if (!error && recording->pool.failed)
        return text_format("cannot read %s: %s", folder, strerror(ENOMEM));
    return error;
}

void recording_free(struct recording *recording)
{
    set_free(&recording->kernels);
    pool_free(&recording->pool);
}

bool recording_read_data(const struct recording *recording, const struct entry *entry,
                         uint64_t offset, void *bytes, size_t size)
{
    const int descriptor = recording_open(recording->folder, entry->process->data);
    size_t done = 0;
    for (ssize_t more = 1; descriptor >= 0 && more > 0 && done<size; done += more> 0 ? more : 0)
        more = pread(descriptor, (char *)bytes + done, size - done, (off_t)(offset + done));
    if (descriptor >= 0)
        close(descriptor);
    return done == size;
}
