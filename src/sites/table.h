/* The site table: all that the host needs to launch a twin and to read its records. The
 * instrumenter makes it, and nobody changes it afterwards. No string is NULL unless it says so. */
#ifndef CLASSERT_SITES_TABLE_H
#define CLASSERT_SITES_TABLE_H

#include "base/schema.h"
#include "proof/term.h"
#include "sites/footprint.h"
#include "sites/kinds.h"
#include "sites/trace.h"

enum value_type { VALUE_SIGNED, VALUE_UNSIGNED, VALUE_FLOAT, VALUE_DOUBLE, VALUE_POINTER };

/* One value that a site records, in one 64-bit word for each lane. */
struct recorded_value {
    const char *name; /* "" if the report does not list the value */
    enum value_type type;
    int lanes;
    /* An operand behind && or || may not have been evaluated. This bit of the site's first value
     * says whether it was. It is -1 for a value that always is. */
    int evaluated_bit;
};

/* A piece of the message of a PRINT or an assert_msg: plain text, or one conversion. */
struct message_piece {
    const char *text;   /* NULL for a conversion */
    const char *format; /* without length and vector size; "" shows the value in its own type */
    unsigned value;     /* an index in the site's values */
    int bits;           /* how many of an integer's bits the conversion takes */
};

/* A trial has a verdict for each kind, as a mask, and this one more. It is for guards on local
 * memory that a fault of their kind in global memory has no bearing on. */
enum { LOCAL_VERDICT = 1 << KIND_COUNT };

struct site {
    enum kind kind; /* KIND_NONE for a place that only other faults point to, such as a loop */
    struct place place;
    unsigned function;   /* an index in the table's functions */
    const char *message; /* the text of the operation, or of the condition */
    const char *note;    /* advice to add to the site's reports, or NULL */
    enum access_mode access;
    bool is_atomic;
    unsigned gap_in; /* for KIND_UNCHECKED: the checks that give up here, as a mask */
    unsigned doubts; /* the verdicts that a trial loses here, beside that of `kind` */
    unsigned words;  /* how many 64-bit values the site's records have */
    ARRAY(struct recorded_value) values; /* none for memory, whose values layout.h names */
    ARRAY(struct message_piece) pieces;
    ARRAY(struct recorded_value) operands; /* of a memory access's index */
};

/* A buffer, variable or array that an access may be checked against. */
struct object_entry {
    const char *name;
    const char *role;          /* such as "argument 0" or "a local array" */
    const char *element;       /* the name of the elements' type */
    const char *plain_element; /* the same without typedefs */
    long long element_size;
    ARRAY(long long) strides; /* of an array of arrays: the elements in a row, outermost first */
    const char *function;     /* the function that declares a private variable; else NULL */
    unsigned cell_size; /* the bytes that a record counts a place in; 0 if the object is no array */
};

/* One call of a function. The chains of calls that end with it are numbered from `first_path`. */
struct call_entry {
    unsigned caller; /* an index in the table's functions */
    unsigned first_path;
    struct place place;
};

struct function_entry {
    const char *name;
    ARRAY(struct call_entry) calls; /* of this function, by rising first_path */
};

/* The last call of the chain that has this number, or NULL in a kernel. Each call has added its
 * first_path to the number. This takes that off again, which leaves the caller's number. */
static inline const struct call_entry *function_last_call(const struct function_entry *function,
                                                          unsigned *path)
{
    const struct call_entry *taken = NULL;
    EACH_IN (call, function->calls)
        if (call->first_path <= *path)
            taken = call;
    *path -= taken ? taken->first_path : 0;
    return taken;
}

/* The forms before LAYOUT_VECTOR have no parts. An opaque one, such as void, has a size of 1. */
enum layout_form {
    LAYOUT_OPAQUE,
    LAYOUT_SIGNED,
    LAYOUT_UNSIGNED,
    LAYOUT_FLOAT,
    LAYOUT_VECTOR,
    LAYOUT_ARRAY,
    LAYOUT_STRUCT,
    LAYOUT_UNION,
};

struct member_entry {
    const char *name;
    long long offset;
    unsigned layout;
};

/* How a type that a kernel takes lies in memory. Layouts name each other by their indices. */
struct layout_entry {
    const char *name;
    enum layout_form form;
    long long size;
    long long count; /* of a vector's lanes or an array's items, whose layout is `element` */
    unsigned element;
    ARRAY(struct member_entry) members;
};

/* What a kernel's parameter takes from the host. */
enum takes { TAKES_VALUE, TAKES_BUFFER, TAKES_LOCAL, TAKES_IMAGE, TAKES_SAMPLER, TAKES_OTHER };

struct parameter_entry {
    const char *name, *type;
    enum takes takes;
    unsigned layout; /* of what a pointer points to, or else of the parameter */
    long long size;
    int integer; /* a scalar integer's type, as proof/range.h numbers types; else 0 */
    bool steers; /* a trial proves something only for the same value of this parameter */

    /* The layout of what the kernel stores through a pointer, which a cast may have made another
     * than `layout`. It is set only with `is_stored_in`. */
    bool is_stored_in;
    unsigned stored_layout;

    /* Of the number that the parameter is or points to. All three are 0 for any other type. */
    enum value_type lane_type;
    int lane_bits, lanes;
};

/* What a guard does when it fails. */
enum role {
    ROLE_SUPPRESSES, /* reports, and gives zero or drops a write */
    ROLE_REPORTS,    /* only reports */
    ROLE_PRINTS,
    ROLE_ENDS_LOOP, /* cuts a loop short, which is needed only beside ROLE_SUPPRESSES */
};

/* A guard that a kernel reaches, and that is not proved for every launch. */
struct guard_entry {
    int proof;       /* the bit that takes the guard out of a variant, or -1 if none can */
    int term;        /* the kernel's term that holds if the guard cannot fail, or -1 */
    unsigned weight; /* about how often one work-item runs the guard */
    enum role role;
    /* 0 unless the guard is data-free. Then a trial in which none of these kinds fails proves it.
     */
    unsigned proved_by;
};

/* How a kernel uses a buffer or a piece of local memory. The check's layout.h names the flags. */
struct object_use {
    int parameter;   /* the parameter's position, or -1 for a local variable */
    long long bytes; /* of a variable */
    unsigned shift;  /* the logarithm of the size of the pieces that the check tells apart */
    unsigned flags;
};

/* What a check's side in the runtime has to know of one kernel. */
struct check_entry {
    enum kind kind;
    unsigned flags;
    bool starts_inlined; /* a launch that fills a GPU is worth a few seconds of building */
    /* The hidden arguments that the check adds, after the earlier entries'. */
    unsigned arguments, argument_bytes;
    ARRAY(struct object_use) objects;
};

/* A call of printf whose format does not match its arguments. */
struct format_entry {
    struct place place;
    const char *function, *message;
};

struct kernel_entry {
    const char *name;
    struct place place;
    ARRAY(struct parameter_entry) parameters;
    /* Where the twin's source has the kernel's body, which the variants of other kernels skip. */
    unsigned body_start, body_end;
    unsigned registers;        /* a limit that lets more work-items run at once, or 0 */
    const char *why_unchecked; /* NULL if the kernel can be checked */
    bool has_assert_params;    /* the last two parameters are those of ASSERT_PARAMS */
    bool calls_printf;         /* directly, or through another function */
    bool needs_twin; /* the original cannot run in the twin's place, even with all proved */
    bool lacks_room; /* the arguments leave no room for those that the checks add */
    bool has_barrier, has_sub_groups;
    bool has_several_images;
    /* A bit for each axis along which all work-items are sure to make the same stores. */
    unsigned idle_axes;
    ARRAY(struct format_entry) wrong_formats;
    bool has_reals;        /* the kernel works with floating-point values */
    bool sees_groups;      /* the size of the work-groups may change what the kernel does */
    long long local_bytes; /* of the kernel's variables in local memory */
    /* The results may depend on how many work-items a compiler runs as one vector. */
    bool shows_width;
    /* How many guards there are, once calls are inlined and loops unrolled as asked. */
    unsigned size;
    ARRAY(struct guard_entry) guards;
    ARRAY(struct footprint_entry) footprints;
    struct reach_entry reach;
    ARRAY(struct term) terms;
    ARRAY(struct check_entry) checks;
};

/* Something in the source that keeps one site from working, such as a wrong PRINT format. */
struct problem_entry {
    struct place place;
    const char *message;
    unsigned gap_in; /* the checks that the problem leaves a gap in, as a mask of kinds */
};

struct access_counts {
    long long checked;
    long long at_launch; /* of the checked ones, those that a launch may prove safe */
    long long proved;    /* for every launch */
    long long unknown;   /* through a pointer whose object is not known */
};

struct site_table {
    ARRAY(struct site) sites;
    ARRAY(struct object_entry) objects;
    ARRAY(struct layout_entry) layouts;
    ARRAY(struct function_entry) functions;
    ARRAY(struct kernel_entry) kernels;
    ARRAY(struct problem_entry) problems;
    unsigned proofs; /* how many guards a launch may take out */
    bool stateful;   /* the program has variables that outlive a launch */

    struct access_counts accesses;
    const struct trace_table *trace; /* NULL unless the twin traces */
};

/* NULL if the kernel's twin needs nothing from that check. */
static inline const struct check_entry *kernel_check(const struct kernel_entry *kernel,
                                                     enum kind kind)
{
    EACH_IN (check, kernel->checks)
        if (check->kind == kind)
            return check;
    return NULL;
}

/* How many bits the number of any site fits in. */
static inline int site_bits(const struct site_table *table)
{
    return 32 - __builtin_clz((unsigned)table->sites.count | 1);
}

extern const struct schema site_table_schema;

#endif
