#include "runtime/objects/registry.h"

#include "base/lock.h"

#include <stdatomic.h>

PROCESS_LOCK(lock);
static struct object *objects;

/* A record keeps its place here until it leaves the map, so the two words agree for any thread that
 * has a reference to the handle. */
static struct shortcut {
    void *_Atomic handle;
    struct object *_Atomic object;
} shortcuts[OBJECT_TYPES][SHORTCUTS];

static struct object *find(void *handle, enum object_type type)
{
    const struct object_key key = {handle, type};
    struct object *object;
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): the key is all set */
    HASH_FIND_BYHASHVALUE(hh, objects, &key, sizeof key, handle_hash(handle), object);
    return object;
}

void *object_add(struct object *object, void *handle, enum object_type type, struct object *parent)
{
    *object = (struct object){.key = {handle, type}, .references = 1, .parent = parent};
    pthread_mutex_lock(&lock);
    struct object *result = find(handle, type);
    if (!result) {
        HASH_ADD_BYHASHVALUE(hh, objects, key, sizeof object->key, handle_hash(handle), object);
        result = HASH_ADDED(object) ? object : NULL;
    }
    if (result == object && parent)
        parent->references++;
    pthread_mutex_unlock(&lock);
    return result;
}

__attribute__((noinline)) static void *find_in_map(void *handle, enum object_type type,
                                                   struct shortcut *shortcut)
{
    pthread_mutex_lock(&lock);
    struct object *object = find(handle, type);
    if (object && !shortcut->handle) {
        shortcut->object = object;
        shortcut->handle = handle;
    }
    pthread_mutex_unlock(&lock);
    return object;
}

void *object_find(void *handle, enum object_type type)
{
    struct shortcut *shortcut = &shortcuts[type][shortcut_of(handle)];
    return handle && shortcut->handle == handle ? shortcut->object
                                                : find_in_map(handle, type, shortcut);
}

unsigned object_references(const struct object *object)
{
    pthread_mutex_lock(&lock);
    unsigned references = object->references;
    pthread_mutex_unlock(&lock);
    return references;
}

void *object_retain(void *handle, enum object_type type)
{
    pthread_mutex_lock(&lock);
    struct object *object = find(handle, type);
    if (object)
        object->references++;
    pthread_mutex_unlock(&lock);
    return object;
}

static void *release(void *handle, enum object_type type, bool all)
{
    pthread_mutex_lock(&lock);
    struct object *object = find(handle, type);
    bool last = object && (!--object->references || all);
    if (last)
        HASH_DEL(objects, object);
    struct shortcut *shortcut = &shortcuts[type][shortcut_of(handle)];
    if (last && shortcut->handle == handle)
        shortcut->handle = NULL;
    pthread_mutex_unlock(&lock);
    return last ? object : NULL;
}

void *object_release(void *handle, enum object_type type)
{
    return release(handle, type, false);
}

void *object_remove(void *handle, enum object_type type)
{
    return release(handle, type, true);
}
