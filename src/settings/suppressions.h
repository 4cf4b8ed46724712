/* Known faults to keep quiet about. Each line of a file is one rule, made of FIELD=GLOB words:
 *
 *   kind=bounds file=blur.cl line=12 function=tap kernel=blur_*    # a comment */
#ifndef CLASSERT_SETTINGS_SUPPRESSIONS_H
#define CLASSERT_SETTINGS_SUPPRESSIONS_H

#include <stdbool.h>
#include <stddef.h>

enum rule_field { RULE_KIND, RULE_FILE, RULE_LINE, RULE_FUNCTION, RULE_KERNEL, RULE_FIELDS };

/* A list of rules. */
struct suppression {
    char *globs[RULE_FIELDS]; /* NULL for a field that the rule does not name */
    struct suppression *next;
};

/* What rules are matched against. */
struct suppressible {
    const char *kind, *file;
    unsigned line;
    const char *function, *kernel;
};

/* These add a file's rules. They return NULL, or a message to free that names the file and line. */
char *suppressions_load(struct suppression **rules, const char *path);
char *suppressions_parse(struct suppression **rules, const char *path, char *text, size_t size);

void suppressions_free(struct suppression *rules);

bool suppressions_match(const struct suppression *rules, const struct suppressible *fault);

#endif
