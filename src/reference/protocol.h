/* What a host's runtime and its reference worker say to each other. The worker runs a launch of the
 * host's in a process of its own, so that two drivers' compilers never meet, and a crash or a hang
 * there is only a report. Data goes through a file that both have open. */
#ifndef CLASSERT_REFERENCE_PROTOCOL_H
#define CLASSERT_REFERENCE_PROTOCOL_H

#include "sites/protocol.h"
#include "trace/orders.h"

/* The worker's descriptors. */
enum { REFERENCE_CHANNEL = 3, REFERENCE_DATA };

/* The library's function that serves the orders. */
#define REFERENCE_SYMBOL "classert_private_serve"

typedef ARRAY(size_t) size_array;

struct unit_order {
    const char *source, *options;
    ARRAY(struct source_file) headers; /* those of clCompileProgram */
};

struct program_order {
    const char *key;
    ARRAY(struct unit_order) units; /* none if the worker has had this key before */
    const char *link_options;       /* NULL for a program that is built in one step */
    const char *folder;             /* where the options' paths start */
};

/* A buffer or an image. */
struct piece_order {
    size_t size;
    size_t input, results; /* offsets in the file; `results` is 0 if none are wanted */
    bool needs_svm;        /* some argument points past the piece's start */
    unsigned image_type;   /* 0 for a buffer */
    unsigned channel_order, channel_type;
    size_t width, height, depth, array_size;
};

struct argument_order {
    const char *type; /* as parameter_signature gives it */
    int piece;        /* an index, or -1 */
    size_t start;     /* in the piece; for a value, in the file */
    size_t size;
    size_t skipped;                          /* the bytes of SVM before the argument's pointer */
    unsigned addressing, filter, normalized; /* of a sampler */
};

/* How a launch is run. Zeroed, it asks for the original. */
struct way {
    bool is_checked; /* the twin runs, for the sake of its first fault */
    bool has_noise;
    uint64_t noise; /* see OpenCL/rounding/layout.h */
    ARRAY(struct trace_order) traces;
    size_t trace_bytes;
};

struct launch_order {
    /* "P:D", "other", or NULL for the host's own device. The next two say which that is. */
    const char *choice, *platform, *device;
    struct program_order program;
    const char *kernel;
    size_array offset, global, local;
    ARRAY(struct piece_order) pieces;
    ARRAY(struct argument_order) arguments;
    size_t trace_words; /* where in the file to put the trace buffer */
    struct way way;
};

enum news {
    NEWS_RAN,
    NEWS_BUILDING, /* another reply follows each of these two */
    NEWS_LAUNCHING,
    NEWS_CANNOT, /* for a reason that is no fault of the program's */
    NEWS_NO_DEVICE,
    NEWS_NO_BUILD,
    NEWS_REFUSED,
    NEWS_DIED,
    NEWS_TOO_SLOW, /* the host has given up waiting */
};

struct launch_reply {
    enum news news;
    const char *words;        /* a reason, a build log, or a fault's message; or NULL */
    const char *device;       /* such as "1:0 (its name)", once that is known */
    unsigned limit;           /* with NEWS_REFUSED: the query for the limit that was passed, or 0 */
    int signal;               /* with NEWS_DIED: the signal, or 0 */
    struct place place;       /* of a checked launch's first fault; `file` is NULL if it had none */
    struct place other_place; /* of that fault, if it has two; a race's read comes first */
    enum kind kind;           /* of that fault */
    const struct site_table *table; /* of the twin that has traced */
};

extern const struct schema launch_order_schema, launch_reply_schema;

/* Two parameters take the same bytes in the same sense just if these texts are equal. */
struct parameter_signature {
    char text[64];
} parameter_signature(const struct site_table *table, const struct parameter_entry *parameter);

#endif
