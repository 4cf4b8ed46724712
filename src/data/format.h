/* What `classert test` and captures agree on. docs/kernel-tests.md defines the format. */
#ifndef CLASSERT_DATA_FORMAT_H
#define CLASSERT_DATA_FORMAT_H

#include <regex.h>
#include <stdbool.h>

/* Users keep these files. Raise this for a change that an older reader would misread, and go on
 * reading every earlier version. */
enum { TEST_FORMAT_VERSION = 1 };

/* The test in a capture's folder. */
#define CAPTURE_TEST "test.cl"

/* For --live: what starts a line that stands for a file of the user's, and the folder with the
 * headers that the host gave as text. */
#define LIVE_FILE "//@ file: "
#define LIVE_HEADERS "embedded"

/* Finds all that could be a directive which opens a file, in text with no line splices. It also
 * matches in comments and strings. The group of this number is the directive's name. */
enum { INCLUDE_PATTERN_WORD = 3 };
bool include_pattern_compile(regex_t *pattern);

/* Whether a capture may have this build option: every driver knows it, and it names no file. */
bool option_is_portable(const char *word);

#endif
