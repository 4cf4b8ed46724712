#include "runtime/objects/storage.h"

#include "base/lock.h"
#include "runtime/objects/lives.h"
#include "stacks/stack.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

/* SVM is found by any address in it, so its records are in a tree and not in the registry. */
PROCESS_LOCK(svm_lock);
static void *svm_tree;
static atomic_size_t svm_count; /* with those that have no record, for lack of memory */

enum { FREED_KEPT = 64 };
static struct span freed[FREED_KEPT];
static atomic_size_t freed_count;

static atomic_uint_least64_t endings;

uint64_t storage_endings(void)
{
    return endings;
}

void storage_hold(struct storage *storage)
{
    if (storage)
        storage->holds++;
}

void storage_drop(struct storage *storage)
{
    if (!storage || storage->holds--)
        return;
    for (int at = 0; at < ATTACHMENTS; at++)
        if (storage->attached[at])
            storage->attached[at]->end(storage->attached[at]);
    free(storage);
}

/* Frees a record that has left the registry, and each parent that only it kept alive. */
static void end_with_parents(struct storage *storage)
{
    while (storage) {
        const struct object *parent = storage->object.parent;
        endings++;
        storage_drop(storage);
        storage = parent ? object_release(parent->key.handle, OBJECT_MEMORY) : NULL;
    }
}

struct storage *storage_find(cl_mem handle)
{
    return handle ? object_find(handle, OBJECT_MEMORY) : NULL;
}

const char *storage_noun(const struct storage *storage)
{
    return storage->is_unified ? "an allocation of unified shared memory"
           : storage->is_svm   ? "an SVM allocation"
           : storage->is_image ? "an image"
                               : "a buffer";
}

struct span storage_host_bytes(const struct storage *storage)
{
    if (!storage || !storage->host || storage->is_svm)
        return (struct span){0};
    /* An image lies there with pitches of the host's choice. */
    uint64_t start = (uintptr_t)storage->host;
    return (struct span){start, storage->is_image ? UINT64_MAX : start + storage->size};
}

static int64_t image_number(cl_mem image, cl_image_info name)
{
    size_t number = 0;
    next.clGetImageInfo(image, name, sizeof number, &number, NULL);
    return (int64_t)number;
}

static void describe_image(struct storage *storage, cl_mem handle, bool lies_in_buffer)
{
    cl_uint levels = 0;
    next.clGetImageInfo(handle, CL_IMAGE_NUM_MIP_LEVELS, sizeof levels, &levels, NULL);
    if (levels > 1)
        return;
    int64_t height = image_number(handle, CL_IMAGE_HEIGHT);
    int64_t depth = image_number(handle, CL_IMAGE_DEPTH);
    int64_t layers = image_number(handle, CL_IMAGE_ARRAY_SIZE);
    int64_t given_pitch = lies_in_buffer ? image_number(handle, CL_IMAGE_ROW_PITCH) : 0;
    struct image_fields *image = &storage->image;
    image->width = (int32_t)image_number(handle, CL_IMAGE_WIDTH);
    image->height = (int32_t)(height ? height : layers);
    image->pixel_size = image_number(handle, CL_IMAGE_ELEMENT_SIZE);
    image->row_pitch = image->pixel_size * image->width;
    if (height && given_pitch > image->row_pitch)
        image->row_pitch = given_pitch;
    image->slice_pitch = image->row_pitch * (height ? height : 1);
    storage->size = (uint64_t)(image->slice_pitch * (depth ? depth : 1) * (layers ? layers : 1));
}

/* Returns false if the driver will not say enough. */
static bool describe(struct storage *storage, cl_mem handle, const struct making *making,
                     struct storage **parent)
{
    cl_mem_object_type type;
    cl_mem associated = NULL;
    size_t size;
    if (next.clGetMemObjectInfo(handle, CL_MEM_TYPE, sizeof type, &type, NULL) ||
        next.clGetMemObjectInfo(handle, CL_MEM_SIZE, sizeof size, &size, NULL) ||
        next.clGetMemObjectInfo(handle, CL_MEM_FLAGS, sizeof storage->flags, &storage->flags,
                                NULL) ||
        next.clGetMemObjectInfo(handle, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &associated,
                                NULL))
        return false;
    storage->size = size;
    storage->root = storage;
    associated = making->whole ? making->whole : associated;
    *parent = storage_find(associated);
    storage->is_foreign = making->is_shared || (associated && !*parent);
    /* An image that was made from an image may be just one of its planes. */
    bool lies_in_buffer = *parent && !(*parent)->is_image;
    storage->is_image = type != CL_MEM_OBJECT_BUFFER && type != CL_MEM_OBJECT_PIPE;
    if (storage->is_image)
        describe_image(storage, handle, lies_in_buffer);
    if (!lies_in_buffer)
        return !(storage->flags & CL_MEM_USE_HOST_PTR) ||
               !next.clGetMemObjectInfo(handle, CL_MEM_HOST_PTR, sizeof(void *), &storage->host,
                                        NULL);
    storage->root = (*parent)->root;
    storage->offset = (*parent)->offset + making->offset;
    storage->host = (*parent)->host ? (char *)(*parent)->host + making->offset : NULL;
    return true;
}

void storage_add(cl_mem handle, const struct making *making)
{
    struct storage *parent, *storage = handle ? calloc(1, sizeof *storage) : NULL;
    if (!storage)
        return;
    storage->made = stack_take();
    if (!describe(storage, handle, making, &parent) ||
        object_add(&storage->object, handle, OBJECT_MEMORY, parent ? &parent->object : NULL) !=
            storage)
        free(storage);
}

cl_int hook_retain_mem_object(cl_mem handle)
{
    object_retain(handle, OBJECT_MEMORY);
    return next.clRetainMemObject(handle);
}

cl_int hook_release_mem_object(cl_mem handle)
{
    end_with_parents(object_release(handle, OBJECT_MEMORY));
    return next.clReleaseMemObject(handle);
}

static struct span span_of(const struct storage *svm)
{
    return (struct span){(uintptr_t)svm->host, (uintptr_t)svm->host + svm->size};
}

static int by_address(const void *a, const void *b)
{
    return span_order(span_of(a), span_of(b));
}

/* An allocation that overlaps these bytes, or NULL. */
static struct storage *svm_find(const void *start, uint64_t size, bool removes)
{
    if (!svm_count)
        return NULL;
    const struct storage wanted = {.host = (void *)start, .size = size};
    pthread_mutex_lock(&svm_lock);
    struct storage **node = tfind(&wanted, &svm_tree, by_address), *found = node ? *node : NULL;
    if (found && removes) {
        tdelete(found, &svm_tree, by_address);
        freed[freed_count++ % FREED_KEPT] = span_of(found);
        svm_count--;
        endings++;
    }
    pthread_mutex_unlock(&svm_lock);
    return found;
}

struct storage *storage_at(const void *address)
{
    return svm_find(address, 1, false);
}

static void disown(const void *node, VISIT visit, void *context)
{
    struct storage *svm = *(struct storage *const *)node;
    if ((visit == leaf || visit == postorder) && svm->context == context)
        svm->context = NULL;
}

void svm_disown(cl_context context)
{
    pthread_mutex_lock(&svm_lock);
    twalk_r(svm_tree, disown, context);
    pthread_mutex_unlock(&svm_lock);
}

void *svm_freed_at(const void *address)
{
    const struct span wanted = {(uintptr_t)address, (uintptr_t)address + 1};
    uint64_t start = 0;
    if (!freed_count || storage_at(address))
        return NULL;
    pthread_mutex_lock(&svm_lock);
    for (size_t age = 1; !start && age <= FREED_KEPT; age++)
        if (!span_order(freed[(freed_count - age) % FREED_KEPT], wanted))
            start = freed[(freed_count - age) % FREED_KEPT].start;
    pthread_mutex_unlock(&svm_lock);
    return (void *)(uintptr_t)start;
}

bool svm_in_use(void)
{
    return svm_count;
}

static void svm_end(struct storage *storage)
{
    if (storage)
        life_release(storage->host, OBJECT_SVM, &(struct life_facts){0});
    storage_drop(storage);
}

static void svm_insert(struct storage *storage)
{
    pthread_mutex_lock(&svm_lock);
    bool is_in = tsearch(storage, &svm_tree, by_address);
    pthread_mutex_unlock(&svm_lock);
    if (!is_in)
        storage_drop(storage);
}

void svm_set_aside(const void *pointer, struct storage **list)
{
    struct storage *storage = svm_find(pointer, 1, true);
    if (!storage)
        return;
    life_release(storage->host, OBJECT_SVM, &(struct life_facts){0});
    storage->next_aside = *list;
    *list = storage;
}

void svm_settle(struct storage *list, bool are_freed)
{
    for (struct storage *storage; (storage = list);) {
        list = storage->next_aside;
        if (are_freed) {
            storage_drop(storage);
            continue;
        }
        life_retain(storage->host, OBJECT_SVM);
        svm_count++;
        svm_insert(storage);
        endings++;
    }
}

void svm_add(void *pointer, size_t size, cl_svm_mem_flags flags, cl_context context,
             const char *made_by)
{
    if (!pointer)
        return;
    /* An allocation that went with its context was never freed through us, and may overlap. */
    for (struct storage *stale; (stale = svm_find(pointer, size, true));)
        svm_end(stale);
    svm_count++;
    struct storage *storage = malloc(sizeof *storage);
    if (!storage) {
        lives_doubt(type_bit(OBJECT_SVM));
        return;
    }
    life_begin_now(pointer, OBJECT_SVM, made_by, context, size);
    *storage = (struct storage){.object.key = {pointer, OBJECT_MEMORY},
                                .is_svm = true,
                                .is_unified = strcmp(made_by, "clSVMAlloc") != 0,
                                .flags = flags,
                                .size = size,
                                .made = stack_take(),
                                .root = storage,
                                .context = context,
                                .host = pointer};
    svm_insert(storage);
}

void *hook_svm_alloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    void *pointer = next.clSVMAlloc(context, flags, size, alignment);
    svm_add(pointer, size, flags, context, "clSVMAlloc");
    return pointer;
}

void hook_svm_free(cl_context context, void *pointer)
{
    svm_end(svm_find(pointer, 1, true));
    next.clSVMFree(context, pointer);
}
