/* Known faults to keep quiet about. Each line of a file is one rule, made of FIELD=GLOB words:
 *
 *   kind=bounds file=blur.cl line=12 function=tap kernel=blur_*    # a comment */
#ifndef CLASSERT_SETTINGS_SUPPRESSIONS_H
#define CLASSERT_SETTINGS_SUPPRESSIONS_H

#include <jansson.h>
#include <stdbool.h>

/* Appends a file's rules. Returns NULL, or a message to free that names the file and line. */
char *suppressions_load(json_t *rules, const char *path);
char *suppressions_parse(json_t *rules, const char *path, char *text, size_t size);

bool suppressions_match(const json_t *rules, const json_t *record);

#endif
