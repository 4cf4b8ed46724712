/* Private copies of the buffers and images that a launch may write. Arguments that overlap in the
 * host's memory objects overlap in the same way in the copies. */
#ifndef CLASSERT_RUNTIME_LAUNCH_COPIES_H
#define CLASSERT_RUNTIME_LAUNCH_COPIES_H

#include "runtime/command.h"
#include "runtime/prepare/kernels.h"

/* An image, or the part of a buffer that one or more arguments lie in. */
struct piece {
    cl_mem whole;      /* the host's: the buffer that sub-buffers are parts of, or the image */
    size_t start, end; /* in bytes; for an image, 0 and the size of its pixels */
    bool writable;
    cl_mem saved; /* from launch_memory_save */
    bool is_image;
    cl_image_format format;
    cl_image_desc shape;
    size_t region[3];
};

/* Where one of the kernel's arguments lies. */
struct placement {
    struct piece *piece; /* NULL if it is no memory object */
    size_t start, size;  /* in the whole */
};

struct launch_memory {
    cl_context context;
    cl_command_queue queue; /* in order, and ours */
    struct piece *pieces;
    struct placement *arguments;
    size_t piece_count, argument_count;
};

/* Finds the pieces. This needs the kernel's lock, and a value for
 * each argument. Free the result with launch_memory_free, also after a failure. */
cl_int launch_memory_find(struct launch_memory *memory, const struct kernel *kernel);
void launch_memory_free(struct launch_memory *memory);

/* Waits for all that the command would wait for, makes the queue, and saves a copy of each piece
 * that is writable. It must be called with no lock held. */
cl_int launch_memory_save(struct launch_memory *memory, const struct command *command);

/* A new copy of a piece, taken from an earlier copy, or from the host's object if that is NULL. */
cl_mem piece_copy(const struct launch_memory *memory, const struct piece *piece, cl_mem from,
                  cl_int *status);

/* The object to pass for an argument, given a copy of its piece. The caller releases it. */
cl_mem piece_argument(const struct placement *argument, cl_mem copy, cl_int *status);

/* Waits for the bytes of a copy, and returns them, to free. */
unsigned char *piece_read(const struct launch_memory *memory, const struct piece *piece,
                          cl_mem copy, cl_int *status);

#endif
