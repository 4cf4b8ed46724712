/* Reads the text of one launch or expectation. A mistake is printed with its place, and ends the
 * test by a jump. Tokens may have blanks between them. */
#ifndef CLASSERT_TESTER_READER_H
#define CLASSERT_TESTER_READER_H

#include "tester/script.h"

#include <setjmp.h>
#include <stdnoreturn.h>

struct reader {
    const struct script *script;
    struct comment comment;
    const char *at;
    const char *argument; /* the one that is being read, for messages; or NULL */
    struct pool *pool;    /* the test's */
    jmp_buf *escape;
};

void reader_start(struct reader *reader, struct comment comment);

/* Prints a line about the place that is being read. */
void reader_say(const struct reader *reader, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The same, and then the test ends as failed, or as skipped. */
enum { ESCAPE_FAILED = 1, ESCAPE_SKIPPED };
#define mistake(reader, ...) \
    (reader_say(reader, __VA_ARGS__), longjmp(*(reader)->escape, ESCAPE_FAILED))

/* Says that `what` was expected, and what stands there. */
noreturn void reader_expected(struct reader *reader, const char *what);

/* The next character that is no blank, or 0 at the end. */
char reader_peek(struct reader *reader);

/* Steps over a token if it is next. One that ends in a letter must be a whole word. */
bool reader_take(struct reader *reader, const char *token);
void reader_expect(struct reader *reader, const char *token);

/* Steps over a word and its opening bracket, if both are next. */
bool reader_take_call(struct reader *reader, const char *word, const char *bracket);

/* `what` names the thing, for the message if it is missing. */
const char *reader_name(struct reader *reader, const char *what);
size_t reader_count(struct reader *reader, const char *what);

/* 256, 32x32 or 4x4x4. Returns how many sizes there are. */
unsigned reader_sizes(struct reader *reader, const char *what, size_t sizes[3]);

#endif
