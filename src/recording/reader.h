/* A recording, as --compare reads it. All its lines are in memory, and its data stays on disk. */
#ifndef CLASSERT_RECORDING_READER_H
#define CLASSERT_RECORDING_READER_H

#include "base/set.h"
#include "recording/lines.h"

struct recorded_process {
    const char *data; /* the name of the process's file of data */
    bool has_ended;   /* the process has exited, and was not killed */
};

struct entry {
    struct recorded_launch launch;
    const struct recorded_process *process;
    const char *device;
    struct entry *next;           /* in the launch's thread */
    struct entry *next_of_kernel; /* in any thread or process */
    struct entry *next_thread;    /* for a thread's first launch: another thread's first */
    bool is_matched;              /* a launch of this process has had the entry's results */
};

/* Starts zeroed. */
struct recording {
    const char *folder;
    struct entry *threads; /* the first launch of the first thread */
    struct set *kernels;   /* each with its first entry */
    size_t launches;
    bool needs_before; /* see entry_needs_before */
    struct pool pool;
};

/* Returns NULL, or a message to free. Free the recording, also after a failure. */
char *recording_read(struct recording *recording, const char *folder);
void recording_free(struct recording *recording);

/* Whether a comparison with the entry needs the outputs as they were before the launch. */
bool entry_needs_before(const struct entry *entry);

/* Returns false if the entry's process has no such bytes. */
bool recording_read_data(const struct recording *recording, const struct entry *entry,
                         uint64_t offset, void *bytes, size_t size);

#endif
