/* The one map from the host's OpenCL handles to our records of them. Each record starts with a
 * `struct object`, and is allocated and freed by the module for its type. */
#ifndef CLASSERT_RUNTIME_OBJECTS_REGISTRY_H
#define CLASSERT_RUNTIME_OBJECTS_REGISTRY_H

#include "base/map.h"

#include <stdbool.h>
#include <stdint.h>

enum object_type {
    OBJECT_CONTEXT,
    OBJECT_QUEUE,
    OBJECT_MEMORY,
    OBJECT_PROGRAM,
    OBJECT_KERNEL,
    OBJECT_EVENT,
    OBJECT_SAMPLER,
    OBJECT_DEVICE,
    OBJECT_SVM,
    OBJECT_TYPES
};

struct object {
    struct object_key {
        void *handle;
        uintptr_t type; /* as wide as the handle, so that the key has no padding */
    } key;
    unsigned references;   /* the host's references, and one for each child record */
    struct object *parent; /* what the object keeps alive, such as a kernel's program; or NULL */
    UT_hash_handle hh;
};

/* Every call looks up its handles, so their maps use this in place of uthash's hash of bytes. */
static inline unsigned handle_hash(const void *handle)
{
    return (unsigned)((uintptr_t)handle * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

/* Those maps have a table in front of them, which is read without their lock. It is large enough
 * that few of a real program's buffers share a place. This is a handle's place in such a table. */
enum { SHORTCUT_BITS = 11, SHORTCUTS = 1 << SHORTCUT_BITS };
static inline unsigned shortcut_of(const void *handle)
{
    return handle_hash(handle) >> (32 - SHORTCUT_BITS);
}

/* The first member of what another module keeps about an object, under that module's own lock. */
struct attachment {
    /* Called once, with no lock held. Commands that use the object may still be running. */
    void (*end)(struct attachment *attachment);
};

/* Adds a record with one reference, and takes one to its parent. Returns that record; or another
 * that the handle already has; or NULL for lack of memory. */
void *object_add(struct object *object, void *handle, enum object_type type, struct object *parent);

/* The record, or NULL. The caller's own reference to the handle keeps the record alive. */
void *object_find(void *handle, enum object_type type);

unsigned object_references(const struct object *object);

/* Counts one more reference. Returns the record, or NULL if the handle has none. */
void *object_retain(void *handle, enum object_type type);

/* Counts one fewer. If that was the last, the record leaves the map and is returned, for the caller
 * to free it and to release its parent. Call this before the driver's own release, after which
 * another thread may be given the same handle. */
void *object_release(void *handle, enum object_type type);

/* The same, however many references are left. */
void *object_remove(void *handle, enum object_type type);

#endif
