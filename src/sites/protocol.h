/* What the runtime and the instrumenter say to each other. The instrumenter is a program that reads
 * one request on its standard input, writes one answer on its standard output, and exits. */
#ifndef CLASSERT_SITES_PROTOCOL_H
#define CLASSERT_SITES_PROTOCOL_H

#include "sites/table.h"

typedef ARRAY(const char *) text_array;

struct source_file {
    const char *name; /* "" for a program's own text */
    const char *text;
    bool on_disk;
};

/* An #include that was carried out, with its macros expanded. */
struct include_line {
    const char *file; /* as in a struct place */
    unsigned line;
    const char *name;
};

/* A #define or an #undef, which counts from the unit's line with this index on. */
struct definition {
    unsigned line;
    const char *text;
};

/* A program after preprocessing. It needs no file, so a host's cached binary can still be checked
 * after the headers that it was built from have changed. */
struct preprocessed {
    const char *text;                /* without line markers */
    text_array language;             /* Clang's options for the device's dialect */
    text_array names;                /* of the files that the lines come from */
    ARRAY(unsigned) lines;           /* for each line: an index in `names`, then a line number */
    ARRAY(struct source_file) files; /* as the user wrote them, for reports to quote */
    ARRAY(struct include_line) includes;
    ARRAY(struct definition) definitions; /* for the macros in an insertion */
    unsigned
        printed_size_bits; /* those of printf's %z and %t; 0 before OpenCL 3.1, which added them */

    /* Only inside the instrumenter, where it has joined linked units: the language of each. */
    ARRAY(text_array) languages;
};

/* A line of a program's own text. A host's strings may put many lines of its file on one. */
struct line_part {
    unsigned line;
    /* The line's text up to the part's start, and up to its end. Each is NULL if the part starts or
     * ends with the line. */
    const char *before, *through;
};

/* A --print-at or an --assert-at. */
struct insertion {
    unsigned kind; /* KIND_PRINT or KIND_ASSERT */
    const char *file;
    unsigned line;
    const char *expression;
    ARRAY(struct line_part) in_program; /* where the program's own text has that line */
};
typedef ARRAY(struct insertion) insertion_array;

/* What came of an insertion at one place where a unit has its file. */
struct insertion_outcome {
    unsigned number;     /* the insertion's index */
    bool has_code;       /* something of the line is left after preprocessing */
    const char *refusal; /* NULL if the insertion was made, or there is no code */
};
typedef ARRAY(struct insertion_outcome) outcome_array;

/* One of the units that a program is linked from. */
struct linked_unit {
    const struct preprocessed *unit;
    const char *name; /* for reports, where the source has no #line */
    insertion_array insertions;
};

/* The twin of linked units is compiled once for each, with this macro defined as its index. */
#define UNIT_MACRO "CLASSERT_UNIT"

/* A -D, -U, -I or -include among the host's build options. */
struct preprocessor_option {
    const char *flag, *value;
    /* Drivers differ on what quotes in a -D mean. The probe shows what this one made of a `quoted`
     * definition. It cannot show that for one with parameters, which is then `in_doubt`. */
    bool quoted, in_doubt;
};

/* One of the device's predefined macros. */
struct device_macro {
    const char *name;
    const char *value; /* NULL if the device does not define the macro */
};
typedef ARRAY(struct device_macro) macro_array;

struct request {
    unsigned checks;         /* a mask of kinds */
    bool separate;           /* the program is compiled now, and linked later */
    long long argument_room; /* the bytes that a kernel's arguments may take */
    insertion_array insertions;

    /* From an earlier answer, or NULL. With it, none of the members below is needed. */
    const struct preprocessed *unit;
    /* The same for units that are to be instrumented together. */
    ARRAY(struct linked_unit) linked;

    const char *source;
    /* The headers of clCompileProgram; of two with one name, the last counts. */
    ARRAY(struct source_file) headers;
    const char *assert_header; /* the path of assert.cl */
    ARRAY(struct preprocessor_option) preprocessor;
    bool single_precision; /* -cl-single-precision-constant */
    text_array extensions;
    unsigned address_bits;
    macro_array macros; /* all that have been probed so far */
};

/* An answer has an error, or missing macros, or all of the rest. */
struct answer {
    const char *error;         /* why the program cannot be checked */
    text_array missing_macros; /* ask again, with the device's values for these too */

    const struct preprocessed *unit; /* NULL if the request had the unit */
    const char *twin;                /* the instrumented source */
    const struct site_table *table;
    outcome_array insertions;

    /* The answer stays true while the unit's files on disk are unchanged and these paths do not
     * exist, unless it is changeable, as it is for a source that uses __TIME__. */
    text_array absent;
    bool changeable;
};

extern const struct schema source_file_schema, preprocessed_schema, macro_array_schema,
    request_schema, answer_schema;

#endif
