#include "runtime/recording/writer.h"

#include "base/files.h"
#include "base/lock.h"
#include "base/set.h"
#include "base/text.h"
#include "recording/folder.h"
#include "report/command.h"
#include "report/report.h"
#include "runtime/process.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <utlist.h>

PROCESS_LOCK(lock);
static struct {
    unsigned number; /* in the names of the files; 0 before there are any */
    uint64_t data_size;
    struct set *data;       /* by hash and size, each with its offset */
    struct sample *waiting; /* those whose lines are not written yet */
    const char *device;     /* of the last line */
    bool has_ended, is_full;
} files;
static atomic_bool has_failed;

static void forget_files(void)
{
    memset(&files, 0, sizeof files);
}
AFTER_FORK(forget_files);

/* Hold no lock. */
void writer_fail(const char *cause)
{
    if (atomic_exchange(&has_failed, true))
        return;
    struct fault fault = fault_new(KIND_UNCHECKED, "", NULL, "");
    fault.no_checks = true;
    fault_say(&fault, "the recording in %s lacks the rest of this process's launches: %s",
              options.record, cause);
    report(&fault);
}

static int open_file(const char *ending, int flags)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%u%s", options.record, files.number, ending);
    return file_lift(
        open(path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC | flags, 0666));
}

/* Returns the cause of a failure, or 0. */
static int take_number(void)
{
    int descriptor;
    do
        files.number = ++tally->recorded_processes;
    while ((descriptor = open_file(RECORDING_LAUNCHES, O_EXCL)) < 0 && errno == EEXIST);
    return descriptor < 0 || close(descriptor) ? errno : 0;
}

/* The same. A file is opened for each write, since hosts close descriptors that they do not know.
 */
static int append(const char *ending, const void *bytes, size_t size)
{
    int cause = files.number ? 0 : take_number();
    const int descriptor = cause ? -1 : open_file(ending, 0);
    if (!cause && (descriptor < 0 || !file_write(descriptor, bytes, size)))
        cause = errno;
    if (descriptor >= 0 && close(descriptor) && !cause)
        cause = errno;
    return cause;
}

bool writer_has_room(const struct sample *sample)
{
    uint64_t size = tally->captured_bytes;
    EACH_IN (result, sample->line.results)
        size += result->size + result->size / 8 + 1;
    pthread_mutex_lock(&lock);
    const bool fills = !files.is_full && size > options.capture_limit;
    const bool has_room = !(files.is_full |= fills);
    pthread_mutex_unlock(&lock);
    if (fills && options.capture_limit)
        report_remark("from launch %" PRIu64 " on, the recording has hashes and no data, which "
                      "would pass --capture-limit",
                      sample->line.number);
    return has_room && !has_failed;
}

/* Bytes that are in the file already are not added again. */
static int keep(const unsigned char *bytes, size_t size, uint64_t hash, uint64_t *offset)
{
    char key[48];
    snprintf(key, sizeof key, "%" PRIx64 " %zx", hash, size);
    pthread_mutex_lock(&lock);
    struct set *known = set_find(files.data, key);
    *offset = known ? known->number : files.data_size;
    const int cause = known ? 0 : append(RECORDING_DATA, bytes, size);
    if (!known && !cause) {
        files.data_size += size;
        tally->captured_bytes += size;
        if ((known = set_add(&files.data, key)))
            known->number = *offset;
    }
    pthread_mutex_unlock(&lock);
    return cause;
}

void writer_keep_data(struct sample *sample)
{
    int cause = 0;
    for (size_t i = 0; !cause && !sample->line.why_not && i < sample->line.results.count; i++) {
        struct recorded_result *result = &sample->line.results.at[i];
        size_t size;
        unsigned char *changes = sample_changes(sample, i, &size);
        cause = changes ? keep(sample_bytes(sample, &sample->after, &sample->outputs[i]),
                               result->size, result->digest.hash, &result->data)
                        : ENOMEM;
        if (!cause)
            cause = keep(changes, size, digest_of(changes, size, 0).hash, &result->changed);
        result->has_data = !cause;
        free(changes);
    }
    if (cause)
        writer_fail(strerror(cause));
}

static void put_sample(FILE *out, const struct sample *sample)
{
    if (!files.device) {
        const char *name = command_name();
        fprintf(out, LINE_COMMAND "%.*s\n", (int)strcspn(name, "\r\n"), name);
    }
    if (files.device != sample->device)
        fprintf(out, LINE_DEVICE "%s\n", files.device = sample->device);
    line_put(out, &sample->line);
    files.has_ended = false;
}

static void write_ready(bool ends)
{
    char *text;
    size_t size = 0;
    pthread_mutex_lock(&lock);
    FILE *out = open_memstream(&text, &size);
    for (struct sample *first; (first = files.waiting) && first->is_ready; sample_free(first)) {
        DL_DELETE(files.waiting, first);
        if (out)
            put_sample(out, first);
    }
    if (out && ends && files.device && !files.waiting && !files.has_ended)
        files.has_ended = fputs(LINE_END "\n", out) != EOF;
    text = out ? text_close(out, &text, !ferror(out)) : NULL;
    const int cause = !text                 ? ENOMEM
                      : size && !has_failed ? append(RECORDING_LAUNCHES, text, size)
                                            : 0;
    pthread_mutex_unlock(&lock);
    free(text);
    if (cause)
        writer_fail(strerror(cause));
}

void writer_flush(void)
{
    write_ready(false);
}

void writer_end(void)
{
    write_ready(true);
}

void writer_add(struct sample *sample, bool is_ready)
{
    pthread_mutex_lock(&lock);
    sample->is_ready = is_ready;
    DL_APPEND(files.waiting, sample);
    pthread_mutex_unlock(&lock);
}

void writer_set_ready(struct sample *sample)
{
    pthread_mutex_lock(&lock);
    sample->is_ready = true;
    pthread_mutex_unlock(&lock);
}
