/* The formats of PRINT and assert_msg. They stay on the host; the device records only values. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_FORMAT_H
#define CLASSERT_INSTRUMENT_CHECKS_FORMAT_H

#include "instrument/checks/shown.h"

/* %[flags][width][.precision][vN][hh|h|hl|l|z|t]letter */
struct conversion {
    const char *text;
    const char *specifier; /* from the % to the end of the precision */
    int lanes;
    const char *length;
    char letter;
};

/* Whether it is that of a size_t or a ptrdiff_t. */
bool is_length_of_sizes(const char *length);

/* Returns false if the text starts with no conversion. */
bool conversion_read(const char *text, struct conversion *conversion);

/* Reads the format that is the call's operand `first`, with the arguments after it. Adds those to
 * `values`, and sets the site's pieces. A wrong format is added to the table's problems,
 * and its pieces then show the format as text and the values in their own types. */
void format_read(struct program *program, struct site *site, const struct node *call, size_t first,
                 struct list *values);

/* The bytes of a string literal, or NULL for anything else. */
const char *literal_text(const struct node *node);

/* The same for a call whose arguments, after the first, are shown as they are. */
void format_list(struct program *program, struct site *site, const struct node *call,
                 struct list *values);

#endif
