/* A record as the user gets it: one JSON object, from which the text is made too.
 * docs/launcher.md lists its fields. */
#ifndef CLASSERT_REPORT_RECORD_H
#define CLASSERT_REPORT_RECORD_H

#include "sites/kinds.h"

#include <jansson.h>

/* `place` is the site table's, or NULL. `program` names the file where the place does not. */
json_t *record_new(enum kind kind, const char *program, const json_t *place, const char *kernel);

void record_say(json_t *record, const char *format, ...) __attribute__((format(printf, 2, 3)));
void record_note(json_t *record, const char *format, ...) __attribute__((format(printf, 2, 3)));
void record_set_number(json_t *record, const char *field, unsigned long long number);

const char *place_file(const char *program, const json_t *place);

#endif
