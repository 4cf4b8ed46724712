/* Which files an option may replace. `classert run --json ./app input.txt` is an easy slip, so a
 * file has to be empty, or hold what classert wrote: JSON records, text reports, SARIF or a page.
 */
#ifndef CLASSERT_REPORT_OVERWRITE_H
#define CLASSERT_REPORT_OVERWRITE_H

#include <stdbool.h>

#define OVERWRITE_REFUSAL "would overwrite %s, which is neither empty nor classert's own output"

/* Whether this is no regular file, or the one behind standard output or error, as /dev/stdout may
 * be. Such a stream is added to, and never emptied. */
bool overwrite_is_stream(const char *path);

/* Also true if there is no such file, and for a stream. */
bool overwrite_is_harmless(const char *path);

#endif
