/* A record as text. Its first line is `file:line: what`, which editors can jump to. */
#ifndef CLASSERT_REPORT_RENDER_H
#define CLASSERT_REPORT_RENDER_H

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

void render(FILE *out, const json_t *record, bool colour);

#endif
