/* TAP output for C tests, in the words of tests/tap.sh. Each check is one test, takes a printf
 * description last, and yields whether it passed. main ends with `return done_testing();`. */
#ifndef CLASSERT_TESTS_TAP_H
#define CLASSERT_TESTS_TAP_H

#include <stdbool.h>

#define ok(condition, ...) tap_ok(__FILE__, __LINE__, (condition), __VA_ARGS__)
#define is_int(actual, expected, ...) \
    tap_is_int(__FILE__, __LINE__, (long long)(actual), (long long)(expected), __VA_ARGS__)
/* NULL equals only NULL. */
#define is_text(actual, expected, ...) \
    tap_is_text(__FILE__, __LINE__, (actual), (expected), __VA_ARGS__)
/* Whether `part` occurs in `text`, and its opposite. Both fail if `text` is NULL. */
#define has(text, part, ...) tap_has(__FILE__, __LINE__, (text), (part), true, __VA_ARGS__)
#define lacks(text, part, ...) tap_has(__FILE__, __LINE__, (text), (part), false, __VA_ARGS__)

#define TAP_FORMAT(index) __attribute__((format(printf, index, index + 1)))

void skip(const char *description, const char *reason);

/* For set-up without which no later test means anything. */
_Noreturn void bail_out(const char *format, ...) TAP_FORMAT(1);

/* Prints the plan. Returns 0: the driver reads failures from the output. */
int done_testing(void);

bool tap_ok(const char *file, int line, bool passed, const char *format, ...) TAP_FORMAT(4);
bool tap_is_int(const char *file, int line, long long actual, long long expected,
                const char *format, ...) TAP_FORMAT(5);
bool tap_is_text(const char *file, int line, const char *actual, const char *expected,
                 const char *format, ...) TAP_FORMAT(5);
bool tap_has(const char *file, int line, const char *text, const char *part, bool wanted,
             const char *format, ...) TAP_FORMAT(6);

#endif
