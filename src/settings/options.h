/* The options of `classert run`, which the library reads from CLASSERT_OPTIONS. */
#ifndef CLASSERT_SETTINGS_OPTIONS_H
#define CLASSERT_SETTINGS_OPTIONS_H

#include "base/set.h"
#include "settings/insertions.h"
#include "settings/references.h"
#include "settings/suppressions.h"
#include "settings/traces.h"

#include <argp.h>
#include <limits.h>
#include <regex.h>
#include <stdbool.h>
#include <stdio.h>

enum prove { PROVE_AUTO, PROVE_ALWAYS, PROVE_NEVER };
extern const char *const prove_names[];

extern const struct argp_option options_table[];

struct pattern {
    regex_t regex;
    char *text;
    bool skips;
    struct pattern *next;
};

struct options {
    const char *folder;      /* what relative paths start from */
    unsigned checks;         /* a mask of kinds */
    char *json, *log;        /* absolute, or NULL */
    char *sarif, *new_rules; /* absolute, or NULL; new_rules is from --gen-suppressions */
    char *page;              /* from --html; absolute, or NULL */
    int error_exitcode;      /* -1 if the option was not given */
    bool strict, fail_process, sync, halt, breaks, verbose, help;
    enum prove prove;
    size_t print_buffer;
    double timeout;                                  /* in seconds, or 0 */
    struct print_filter print_launches, print_items; /* over n, and over x, y and z */
    struct set *source_folders;
    char *own_folder;       /* from --relative-to */
    char *capture;          /* the folder for captures; absolute, or NULL */
    char *record;           /* the folder of --record; absolute, or NULL */
    struct set *recordings; /* the folders of --compare; absolute */
    bool captures_faults;
    struct selection *capture_launches;
    unsigned long long capture_limit; /* in bytes */
    struct trace_request *traces;
    bool traces_faults;
    struct insertion_request *insertions;
    size_t trace_buffer;          /* in bytes */
    struct reference *references; /* from --compare and --verify */
    bool compares_all;
    double tolerance; /* or USUAL_TOLERANCE */
    struct pattern *patterns;
    struct suppression *suppressions;
    struct set *rule_files; /* the files that `suppressions` came from */
};

void options_start(struct options *options, const char *folder);
void options_free(struct options *options);

/* These return NULL, or a message to free. options_parse stops at the first word that is no option,
 * or after "--", and sets *used to the number of words before that. */
char *options_parse(struct options *options, char **words, int *used);
char *options_parse_text(struct options *options, const char *text);
char *options_set_checks(struct options *options, const char *list);

void options_explain(FILE *out);

bool options_select_kernel(const struct options *options, const char *kernel);

/* The path with this process's id for %p. Sets errno if that is too long. */
bool options_expand_path(const char *pattern, char path[PATH_MAX]);

#endif
