/* What a launcher has to know at its end, beyond the tally's counts: the rules that have matched,
 * for --sarif, --html and --gen-suppressions each distinct fault, and for --html each trace. Every
 * process below it appends these to one file as they happen, a line of JSON each, so a crash loses
 * none. */
#ifndef CLASSERT_REPORT_JOURNAL_H
#define CLASSERT_REPORT_JOURNAL_H

#include "base/schema.h"
#include "report/fault.h"
#include "settings/suppressions.h"

/* The kind of an entry for a failed test of `classert test`. */
#define JOURNAL_TEST "test"

/* What is not known is NULL or 0. */
struct journal_place {
    const char *name; /* the file as reports give it, which may be "<program 3>" */
    const char *path; /* absolute, if there is such a file */
    unsigned line;
    const char *function, *source;
    const char *note; /* what happened here */

    /* Where the page reads the lines around this one: `path`, or a saved copy of the program. */
    const char *listed_path;
    unsigned listed_line;
    bool is_found; /* the program's text was seen in that file, which no #line has merely named */
};
typedef ARRAY(struct journal_place) journal_places;

struct journal_entry {
    const char *matched; /* the place of a rule; such an entry has nothing else */

    const char *kind;
    bool is_fault;
    bool has_expression; /* the title may differ in mere values when the fault repeats */
    const char *title, *details, *rule;
    struct journal_place at, saved, other, host;
    journal_places calls, stack; /* the device's and the host's, innermost first */

    /* Only for a page. An entry has a fault's record or a trace, as JSON. */
    const char *record, *trace;
    journal_places statements; /* the trace's */
};

typedef ARRAY(struct journal_entry *) journal_entries;

extern const struct schema journal_entry_schema;

/* These two need the report's lock. If an entry cannot be written, the tally says so. */
void journal_add_match(const struct suppression *rule);
void journal_add_fault(const struct fault *fault, bool is_fault);

/* Whether some launcher is to write a page. */
bool journal_feeds_page(void);

/* `json` is the trace, and `statements` has the place of each of its statements. */
void journal_add_trace(const struct fault *heading, const struct location *statements, size_t count,
                       const char *json);

void journal_add_failed_test(const char *path, unsigned line, const char *title,
                             const char *output);

/* For a record that was lost before it got here. */
void journal_note_loss(void);

#endif
