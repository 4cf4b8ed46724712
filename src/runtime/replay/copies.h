/* Private copies of a launch's buffers, images and SVM allocations. Arguments that overlap in the
 * host's memory objects overlap in the same way in the copies. The drivers that have unified shared
 * memory take it in their SVM calls, so the copy of such an allocation is SVM. */
#ifndef CLASSERT_RUNTIME_REPLAY_COPIES_H
#define CLASSERT_RUNTIME_REPLAY_COPIES_H

#include "runtime/prepare/kernels.h"

/* Whether a kernel writes through a parameter. */
enum writability {
    NEVER_WRITTEN,
    WRITTEN_ONLY_BY_A_CAST, /* the parameter points to const, and no write is known */
    MAY_BE_WRITTEN,
    NO_WRITABILITY, /* above that of every piece, so it asks for no copies */
};

/* An image, an SVM allocation, or the part of a buffer that one or more arguments lie in. */
struct piece {
    void *whole;       /* the host's image, SVM allocation, or buffer that has the sub-buffers */
    size_t start, end; /* in bytes; for an image, 0 and the size of its pixels */
    enum writability writability;
    bool is_image, is_svm;
    bool has_inner_pointer; /* some argument points past the start of the SVM, so no buffer can
                               stand in */
    cl_image_format format;
    cl_image_desc shape;
    size_t region[3];
};

/* For a piece whose `whole` is an image: fills in its `end`, and the members from `format` on. */
cl_int piece_describe_image(struct piece *piece);

/* Where one of the kernel's arguments lies. */
struct placement {
    struct piece *piece; /* NULL for an argument that is no memory object */
    size_t start, size;  /* in the piece's `whole`; for SVM, all of the piece */
    size_t skipped;      /* the bytes of an SVM allocation before the argument's pointer */
};

struct launch_memory {
    cl_context context;
    cl_command_queue queue; /* our own, in order, for making and reading copies */
    bool is_followed;       /* the checks are to know as much of a copy as of the host's object */
    struct piece *pieces;
    struct placement *arguments;
    size_t piece_count, argument_count;
};

/* Finds the pieces, and leaves the context and the queue to the caller. This needs the kernel's
 * lock, and a value for each argument. Free the result, also after a failure. */
cl_int launch_memory_find(struct launch_memory *memory, const struct kernel *kernel,
                          const struct kernel_entry *entry);
void launch_memory_free(struct launch_memory *memory);

/* A launch's memory at one moment. It starts zeroed. */
struct copies {
    const struct launch_memory *memory;
    struct copy {
        void *object;         /* a cl_mem or SVM; NULL if the piece has no copy on this device */
        unsigned char *bytes; /* NULL until the object has been read */
    } * at;                   /* one for each piece */
};

/* Copies each piece whose `writability` is at least that much: from earlier copies where they have
 * it, and else from the host's object. `from` may be NULL. Free the result, also after a failure.
 */
cl_int copies_make(struct copies *copies, const struct launch_memory *memory,
                   const struct copies *from, enum writability least);
void copies_free(struct copies *copies);

/* What to pass in place of an argument: a cl_mem for hook_release_mem_object, or else a pointer
 * into SVM. NULL if its piece has no copy. */
void *copies_argument(const struct copies *copies, const struct placement *argument,
                      cl_int *status);

/* The bytes of a part of a piece, which belong to the copies; or NULL. A piece that has no copy
 * gets one now, since the host may have forbidden reads of its object. */
const unsigned char *copies_read(struct copies *copies, const struct placement *part,
                                 cl_int *status);

#endif
