/* One thing that the user is told of: a fault, a line of PRINT, or something that ran unchecked.
 * The text, the JSON log and the handler's argument are all made from it.
 *
 * A fault owns its strings, and they are valid UTF-8. Building one cannot fail: if memory runs out
 * a string stays empty, and the report says that something was lost. */
#ifndef CLASSERT_REPORT_FAULT_H
#define CLASSERT_REPORT_FAULT_H

#include "base/pool.h"
#include "sites/table.h"
#include "stacks/stack.h"

#include <stdint.h>

/* What does not apply is "" or 0. */
struct location {
    const char *file;
    unsigned line;
    const char *function;
    const char *source; /* the line's text */
    const char *path;   /* the file in its own bytes, by which this process can open it; or NULL */

    /* For a program that has no #line, and whose text was found in a file or else saved in one:
     * the place as "<program 3>" and its line there, and as that file's. Otherwise both files are
     * NULL. */
    struct {
        const char *file;
        unsigned line;
    } in_program, saved;
    const struct candidate *candidates; /* for such a program, every file that has the line */
};

struct work_item {
    unsigned dimensions; /* 0 if the fault has no work-item */
    bool has_group;      /* `group` and `local` are known too */
    uint64_t global[3], group[3], local[3];
};

/* A launch's range. A local size that the driver picks is 0. */
struct nd_range {
    uint64_t dimensions; /* 0 if the range is not known */
    uint64_t offset[3], global[3], local[3];
};

struct caller {
    struct location at;
    struct caller *next;
};

struct named_value {
    const char *name, *value;
    struct named_value *next;
};

struct note {
    const char *text;
    struct note *next;
};

struct fault {
    enum kind kind;
    struct location at;
    const char *message;
    const char *expression; /* the text of the operation that failed, or NULL */
    enum access_mode access;
    const char *kernel;
    /* For a fault that the device recorded, and otherwise NULL: the name of the kernel's program,
     * and the text of the line that declares the kernel. */
    const char *program, *declaration;
    const struct location *cause; /* the place of the report that it is folded into, or NULL */
    uint64_t launch, count;
    uint64_t launches, last_launch; /* how many launches the count spans, and the last's number */
    struct nd_range range;          /* the range of the first launch; `arguments` has the scalars */
    struct named_value *arguments;
    struct work_item item;
    uint32_t *picture;        /* the failures in each cell, as in sites/layout.h; or NULL */
    struct caller *callers;   /* innermost first */
    const struct stack *host; /* at the enqueue, or at the call that was wrong; or NULL */
    int process; /* the id of the process that the fault is about; 0 for this process */

    bool has_values; /* the site records operands, though maybe none is worth listing */
    struct named_value *values;
    struct note *notes;
    bool no_checks;    /* this `unchecked` record is of a launch that had no checks at all */
    unsigned gap_in;   /* the checks that this `unchecked` record is about, as a mask; or 0 */
    const char *error; /* the name of an OpenCL error, or NULL */
    bool lost_lines;   /* this stands for `count` lines of PRINT that found no room */

    struct {
        const char *name; /* NULL if the fault is in no known object */
        bool is_argument; /* the object is the buffer of the kernel's parameter `name` */
        uint64_t bytes;
        bool has_index, has_offset;
        long long index, offset;
    } object;

    /* What the launch was compared with, as --compare names it; or NULL. The other two are NULL
     * unless the two runs have left different results in `object`, and are not the fault's own. */
    const char *reference;
    const struct differences *differences;
    const unsigned char *reference_results; /* all of the object's bytes */

    /* The second place of a fault that has two. */
    struct {
        const char *message; /* NULL if there is none */
        struct location at;
        const char *expression; /* the text of the operation at the second place, or NULL */
        enum access_mode access;
        struct work_item item;
        /* For a race within one work-group: the memory that a barrier would have to order. */
        enum { NO_FENCE_HELPS, LOCAL_FENCE, GLOBAL_FENCE } missing_fence;
    } other;

    struct pool pool;
};

/* `place` may be NULL. `program` is the file's name where the place has none. */
struct fault fault_new(enum kind kind, const char *program, const struct place *place,
                       const char *kernel);
void fault_free(struct fault *fault);

/* These return copies that the fault owns. */
const char *fault_text(struct fault *fault, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
struct location fault_location(struct fault *fault, const char *program, const struct place *place,
                               const char *function);

/* The same, given some `words` that stand at the place. */
struct location fault_location_of(struct fault *fault, const char *program,
                                  const struct place *place, const char *function,
                                  const char *words);

/* Such as "blur.cl:7", or only the file where there is no line. */
const char *fault_place(struct fault *fault, const struct location *at);

bool is_same_line(const struct location *a, const struct location *b);

/* A text that is the same for two faults just if all that a rule can name is, but for the message.
 * It belongs to `own`. */
const char *fault_key(struct fault *own, const struct fault *fault);

/* A view of the fault that has none of the host's places. It owns nothing. */
struct fault fault_without_host(const struct fault *fault);

/* Sets the message. */
#define fault_say(fault, ...) ((fault)->message = fault_text((fault), __VA_ARGS__))

/* Adds a further line to the report. */
#define fault_note(fault, ...) fault_add_note((fault), fault_text((fault), __VA_ARGS__))
void fault_add_note(struct fault *fault, const char *text);

/* Adds the chain of calls that has this number and leads to one of the table's functions. */
void fault_add_callers(struct fault *fault, const char *program, const struct site_table *table,
                       unsigned function, unsigned path);

/* A name and value that are listed already are not listed again. */
void fault_add_value(struct fault *fault, const char *name, const char *value);

/* A position in as many dimensions as its launch has, such as "(3, 0)". */
struct ids_text {
    char text[72];
} ids_text(const uint64_t *ids, unsigned dimensions);

/* "read", "write", "read and write", or "". */
const char *access_name(enum access_mode access);

#endif
