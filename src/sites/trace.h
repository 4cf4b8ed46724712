/* The part of the site table by which a trace is read. The device writes only the numbers of
 * values, as OpenCL/trace/layout.h has them. Each value belongs to a statement, and each run of a
 * statement is one step. */
#ifndef CLASSERT_SITES_TRACE_H
#define CLASSERT_SITES_TRACE_H

#include "sites/footprint.h"
#include "sites/place.h"

/* The three parts of a `for` are statements of their own, and so is the condition of an `if`. */
enum statement_sort {
    STATEMENT_PLAIN,
    STATEMENT_ENTRY, /* a function's start, which assigns its parameters */
    STATEMENT_CONDITION,
    STATEMENT_SWITCH,
    STATEMENT_RETURN,
};

struct statement_entry {
    struct place place;
    unsigned last_line;
    unsigned function; /* an index in the site table's functions */
    enum statement_sort sort;
    const char *text; /* with macros expanded; "" if that would show classert's own names */

    /* Offsets in the preprocessed text: the statement's own, and for one that starts each of a
     * loop's turns, those of the loop. */
    unsigned at, loop_start, loop_end;

    /* The variables that the statement reads, and those that it declares. The device records such a
     * variable only where it is assigned. Each is named by the index of its first value. */
    ARRAY(unsigned) reads, declares;
};

enum value_role {
    VALUE_ENDS,    /* no value: it only says that the statement has run */
    VALUE_OUTCOME, /* a condition's truth, what a switch chose by, or what a function returned */
    VALUE_LVALUE,  /* something that is read or assigned */
    VALUE_RESULT,  /* a call's result */
    VALUE_OPERAND, /* a built-in's argument, the result of a trivial one, or the test of a ?: */
};

/* In a pattern, these stand for the element that a pointer leads to, and for an index. */
enum { PATTERN_ELEMENT = '@', PATTERN_INDEX = '#' };

struct value_entry {
    unsigned statement;
    enum value_role role;
    enum access_mode mode;
    const char *text;
    const char *pattern; /* the name of an access, such as "@.rows[#].x"; or NULL */
    unsigned layout;
    int index_layout; /* of the numbers that fill the pattern, or -1 if they are longs */
    bool is_truth, is_pointer;
    int half_rounding; /* for a vstore_half: the last letter of its mode, such as 'z'; else 0 */

    /* The type of the pattern's element, as written and without typedefs; and how many such
     * elements the access touches. */
    const char *root, *plain_root;
    long long root_size, touched;

    const char *holder; /* the array, variable or image that a pattern starts with; or NULL */
    int variable;       /* as a statement names the variable that this assigns; or -1 */
    bool is_set_once;   /* that variable has one value for as long as the work-item runs */
};

struct trace_table {
    ARRAY(struct statement_entry) statements;
    ARRAY(struct value_entry) values;
};

extern const struct schema trace_table_schema;

#endif
