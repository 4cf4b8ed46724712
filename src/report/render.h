/* A fault as text. Each place starts a line with `file:line:`, which editors can jump to. */
#ifndef CLASSERT_REPORT_RENDER_H
#define CLASSERT_REPORT_RENDER_H

#include "report/fault.h"

#include <stdio.h>

void render(FILE *out, const struct fault *fault, bool colour);

#endif
