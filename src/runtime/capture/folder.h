/* The folder of one capture. It is written under a hidden name and then renamed, so that it is
 * whole or absent, and so that of several processes just one saves a site.
 *
 * After the first failure every function here does nothing, so callers test only at the end. */
#ifndef CLASSERT_RUNTIME_CAPTURE_FOLDER_H
#define CLASSERT_RUNTIME_CAPTURE_FOLDER_H

#include "data/npy.h"

#include <stdint.h>

#define PAST_CAPTURE_LIMIT "its data would pass --capture-limit"

/* Starts zeroed. Its owner frees the pool. */
struct folder {
    const char *parent, *path;
    const char *error; /* the first, or NULL */
    uint64_t counted;  /* the bytes that it has added to the tally */
    int lock;          /* a descriptor with a shared lock on the parent, or -1 */
    struct pool pool;
};

/* Removes the hidden folders that killed processes have left, unless some capture is being written.
 */
void folder_remove_partial(const char *parent);

bool folder_open(struct folder *folder, const char *parent);

/* Returns whether the folder now has that name. If another one had it first, there is no error. */
bool folder_close(struct folder *folder, const char *name);

void folder_fail(struct folder *folder, const char *error);

/* A string in the folder's pool, or "" for lack of memory, which is then the folder's error. */
const char *folder_format(struct folder *folder, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

bool folder_has(struct folder *folder, const char *name);

/* A name may lead through folders, which are made. The caller closes the stream with folder_end. */
FILE *folder_start(struct folder *folder, const char *name);
void folder_end(struct folder *folder, FILE *file);

void folder_put_data(struct folder *folder, const char *name, struct element element,
                     struct bytes bytes);

/* Replaces each character that a file system or an #include might not take. */
void folder_plain_name(char *name);

#endif
