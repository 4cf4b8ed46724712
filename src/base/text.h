/* Users' bytes as text. Source and paths may hold anything; JSON and terminals may not. */
#ifndef CLASSERT_BASE_TEXT_H
#define CLASSERT_BASE_TEXT_H

#include <jansson.h>
#include <locale.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

/* Like asprintf, but returns the string, or NULL. */
char *text_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
char *text_vformat(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));

/* Closes a stream from open_memstream(text, ...), and returns *text, or NULL for lack of memory. A
 * write that fails leaves no mark on such a stream, so the caller says whether all were `whole`. */
char *text_close(FILE *out, char **text, bool whole);

/* Writes text for a terminal: control characters and bytes that are not UTF-8 become \xNN. */
void text_put(FILE *out, const char *text);

/* A copy to free, in which bytes that are not UTF-8 have become \xNN; or NULL. */
char *text_as_utf8(const char *text);

/* The same as a JSON string. */
json_t *text_as_json(const char *text);

/* JSON strings must be UTF-8. text_pack makes one that holds any bytes exactly, each as the code
 * point of that number. text_unpack gives them back, terminated and to free. `size` may be NULL. */
json_t *text_pack(const char *bytes, size_t size);
char *text_unpack(const json_t *string, size_t *size);

/* UTF-8 with a decimal point, whatever locale the host has set. */
locale_t text_locale(void);

/* Reads a "#line N" or "# N" directive at the start of `line`. *file becomes its file name, to
 * free, or NULL if it has none. Returns what follows, or NULL if this is no such directive. */
const char *text_line_directive(const char *line, unsigned long *number, char **file);

/* Writes `#line N "path"` and a line end. */
void text_put_line_directive(FILE *out, unsigned line, const char *path);

/* Skips a byte-order mark. */
const char *text_after_mark(const char *text);

/* Whether one path is the other with more folders before it, or the same. */
bool text_paths_agree(const char *a, const char *b);

#endif
