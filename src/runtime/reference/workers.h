/* The host's handles on its reference workers. A worker has one device, and keeps its programs from
 * one launch to the next. Each thread takes a worker for itself, so no lock is held while one runs.
 */
#ifndef CLASSERT_RUNTIME_REFERENCE_WORKERS_H
#define CLASSERT_RUNTIME_REFERENCE_WORKERS_H

#include "base/set.h"

#include <stdbool.h>
#include <sys/types.h>

struct reference_worker {
    const char *choice; /* as in a launch_order; it lasts as long as the options */
    int channel, data, errors;
    ino_t data_file;      /* which file `data` was opened as */
    struct set *programs; /* the keys of those that the worker has built */
    struct reference_worker *next;
};

/* An idle worker for this device, or else a new one. With `options` for its checks it is always
 * new; they may be NULL. Returns NULL with the cause in errno. */
struct reference_worker *workers_take(const char *choice, const char *options);

/* One of these ends each use of a worker. Both take NULL. */
void workers_give_back(struct reference_worker *worker);
void workers_end(struct reference_worker *worker);

#endif
