/* A record for each of the host's buffers, images, pipes and SVM allocations: where its bytes lie,
 * and what other modules keep about them. An object that an extension's function made has none. */
#ifndef CLASSERT_RUNTIME_OBJECTS_STORAGE_H
#define CLASSERT_RUNTIME_OBJECTS_STORAGE_H

#include "runtime/driver.h"
#include "runtime/objects/registry.h"
#include "sites/footprint.h"

#include <stdatomic.h>

/* A storage's attachments end in this order. */
enum attachment_place {
    ATTACHED_LOAN,
    ATTACHED_DESTRUCTOR,
    ATTACHED_USES,
    ATTACHED_SHADOW,
    ATTACHED_MAPPINGS,
    ATTACHMENTS
};

struct storage {
    struct object object; /* the handle is the cl_mem, or the SVM pointer */
    bool is_svm, is_image;
    bool is_unified; /* SVM that was allocated as unified shared memory */
    bool is_foreign; /* the bytes also belong to OpenGL, to EGL, or to an object with no record */
    atomic_bool has_unseen_uses; /* a command was given the storage, but lists no use of it */
    cl_mem_flags flags;
    uint64_t size;
    const struct stack *made;

    /* From classert_set_bytes_in_use, and where that was last called. */
    _Atomic uint64_t unused_bytes;
    const struct stack *_Atomic handed_out;

    /* A sub-buffer, or an image made from a buffer, lies `offset` bytes into `root` and keeps it
     * alive. Any other storage is its own root. */
    struct storage *root;
    uint64_t offset;
    cl_context context; /* of SVM; NULL once another context has that handle */
    void *host;         /* the host's memory under SVM or CL_MEM_USE_HOST_PTR; or NULL */

    /* An image's pixels are numbered as if it had these pitches. The layers of a one-dimensional
     * array are its rows. All are 0 for a mipmapped image, and for what is no image. */
    struct image_fields image;

    /* For runtime/recording/, in a root. */
    struct {
        atomic_bool was_output; /* of a launch that has been recorded */
        atomic_bool has_excuse; /* see spread.h */
        atomic_int thread;      /* whose launches write the storage: see spread.c */
    } recording;

    struct storage *next_aside; /* for svm_set_aside */
    struct attachment *attached[ATTACHMENTS];
    atomic_uint holds; /* on this record, besides the object's own hold */
};

/* The record of a cl_mem, and that of the SVM allocation which holds an address; or NULL. The
 * host's own reference keeps the result alive for the length of its call. */
struct storage *storage_find(cl_mem handle);
struct storage *storage_at(const void *address);

/* Such as "a buffer". */
const char *storage_noun(const struct storage *storage);

/* How many storages have ended. What storage_find and storage_at returned is good for as long as
 * this is the same. */
uint64_t storage_endings(void);

/* Addresses from `start` up to `end`. */
struct span {
    uint64_t start, end;
};

static const struct span span_everywhere = {0, UINT64_MAX};

/* -1 if `a` is wholly before `b`, 1 if it is wholly after, and 0 if they overlap. */
static inline int span_order(struct span a, struct span b)
{
    return a.end <= b.start ? -1 : b.end <= a.start;
}

static inline struct span span_hull(struct span a, struct span b)
{
    return (struct span){a.start < b.start ? a.start : b.start, a.end > b.end ? a.end : b.end};
}

/* The host's own memory in which a driver may keep a CL_MEM_USE_HOST_PTR object. The span is empty
 * for any other storage, and for NULL. */
struct span storage_host_bytes(const struct storage *storage);

/* Keeps a root's record, and its attachments, past its object's end. Both accept NULL. */
void storage_hold(struct storage *storage);
void storage_drop(struct storage *storage);

/* Whether any SVM is allocated, which a kernel may reach without its being an argument. */
bool svm_in_use(void);

/* What only the call that made a cl_mem tells. Asked for the parent of a sub-buffer on SVM, Intel's
 * driver names an object of its own. */
struct making {
    bool is_shared; /* with OpenGL or EGL */
    cl_mem whole;   /* of a sub-buffer, which starts at `offset` there; or NULL */
    size_t offset;
};

/* For a cl_mem that the host has just been given. It may be NULL. */
void storage_add(cl_mem handle, const struct making *making);

/* The same for an allocation of SVM. `made_by` is lasting text. */
void svm_add(void *pointer, size_t size, cl_svm_mem_flags flags, cl_context context,
             const char *made_by);

/* For a context that has just been made. An allocation may have ended with one that had its handle.
 */
void svm_disown(cl_context context);

/* The start of one of the latest allocations to be freed, if that held the address; or NULL. */
void *svm_freed_at(const void *address);

/* For SVM allocations that the driver is about to be asked to free. The first adds one to a list,
 * which starts as NULL. The second ends them all, or brings them back if the driver has refused. */
void svm_set_aside(const void *pointer, struct storage **list);
void svm_settle(struct storage *list, bool are_freed);

cl_int hook_retain_mem_object(cl_mem handle);
cl_int hook_release_mem_object(cl_mem handle);
void *hook_svm_alloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment);
void hook_svm_free(cl_context context, void *pointer);

#endif
