/* Where text and JSON go. Files are opened for each write, since hosts close descriptors that they
 * do not know, and appended to in one piece, since other processes may share them. */
#ifndef CLASSERT_REPORT_OUTPUT_H
#define CLASSERT_REPORT_OUTPUT_H

#include "settings/options.h"

/* Makes sure that the files exist, and empties them if this is the first process of the run. Ask
 * overwrite.h before. Returns NULL, or a message to free. */
char *output_start(const struct options *options, bool first);

void output_text(const struct options *options, const char *text, size_t size);
void output_json(const struct options *options, const char *text, size_t size);

bool output_has_colour(const struct options *options);

#endif
