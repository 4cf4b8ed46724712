/* One test while it runs: its queue, its buffers, and the names that they go by. */
#ifndef CLASSERT_TESTER_TRIAL_H
#define CLASSERT_TESTER_TRIAL_H

#include "tester/compare.h"
#include "tester/device.h"

/* A buffer, a part of one, or an image. */
struct buffer {
    cl_mem handle;              /* NULL for SVM */
    unsigned char *shared;      /* the SVM, or NULL */
    const struct buffer *whole; /* itself, unless it is a part */
    size_t size;
    size_t region[3];           /* zero unless it is an image */
    struct number_type channel; /* of an image */
};

/* A buffer as one of a kernel's parameters has it. */
struct named_buffer {
    const char *name;
    struct element element;
    const struct buffer *buffer;
    size_t skipped;  /* of SVM: the bytes before the pointer that is passed */
    unsigned launch; /* counted from 1 in the test */
    bool is_new;     /* that launch's line has made it */
};

struct trial {
    const char *name;
    struct reader reader;
    struct pool pool;
    const struct device *device;
    cl_program program;
    cl_command_queue queue;
    unsigned launches;
    ARRAY(struct named_buffer) names;

    /* What is released at the end. */
    ARRAY(cl_mem) memory;
    ARRAY(void *) shared;
    ARRAY(cl_sampler) samplers;
    ARRAY(cl_kernel) kernels;

    const char *skipped; /* why, or NULL */
    bool failed;
    bool refused; /* the driver has failed a launch, and may be of no more use */
};

/* Ends the test as skipped. */
#define trial_skip(trial, ...)                                      \
    ((trial)->skipped = pooled_format(&(trial)->pool, __VA_ARGS__), \
     longjmp(*(trial)->reader.escape, ESCAPE_SKIPPED))

/* Ends the test as failed, unless the status is success. `doing` is like "make the buffer". */
void trial_check(struct trial *trial, cl_int status, const char *doing);

/* The buffer that a name means now. It is a mistake if there is none. In a launch, a name that is
 * only passed on keeps its old meaning until the line ends, so that "in=out out=in" swaps. */
struct named_buffer *trial_find(struct trial *trial, const char *name, bool in_launch);

/* What a buffer holds now, in the trial's pool. */
struct bytes trial_fetch(struct trial *trial, const struct buffer *buffer);

void trial_release(struct trial *trial);

#endif
