#include "tap.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned count;

static void result(const char *file, int line, bool passed, const char *format, va_list arguments)
{
    printf("%s %u - ", passed ? "ok" : "not ok", ++count);
    vprintf(format, arguments);
    putchar('\n');
    if (!passed)
        printf("# at %s:%d\n", file, line);
    /* The results so far must outlive a crash, and not be repeated by a fork. */
    fflush(stdout);
}

/* Every line gets its "#", so that none can be read as a result. */
static void show(const char *label, const char *text)
{
    printf("# %s: ", label);
    for (const char *c = text ? text : "NULL"; *c; c++) {
        putchar(*c);
        if (*c == '\n')
            fputs("#   ", stdout);
    }
    putchar('\n');
    fflush(stdout);
}

bool tap_ok(const char *file, int line, bool passed, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    result(file, line, passed, format, arguments);
    va_end(arguments);
    return passed;
}

bool tap_is_int(const char *file, int line, long long actual, long long expected,
                const char *format, ...)
{
    bool passed = actual == expected;
    va_list arguments;

    va_start(arguments, format);
    result(file, line, passed, format, arguments);
    va_end(arguments);
    if (!passed) {
        printf("# got: %lld\n# expected: %lld\n", actual, expected);
        fflush(stdout);
    }
    return passed;
}

bool tap_is_text(const char *file, int line, const char *actual, const char *expected,
                 const char *format, ...)
{
    bool passed = actual && expected ? strcmp(actual, expected) == 0 : actual == expected;
    va_list arguments;

    va_start(arguments, format);
    result(file, line, passed, format, arguments);
    va_end(arguments);
    if (!passed) {
        show("got", actual);
        show("expected", expected);
    }
    return passed;
}

bool tap_has(const char *file, int line, const char *text, const char *part, bool wanted,
             const char *format, ...)
{
    bool passed = text && (strstr(text, part) != NULL) == wanted;
    va_list arguments;

    va_start(arguments, format);
    result(file, line, passed, format, arguments);
    va_end(arguments);
    if (!passed) {
        show("got", text);
        show(wanted ? "which lacks" : "which has", part);
    }
    return passed;
}

void skip(const char *description, const char *reason)
{
    printf("ok %u - %s # SKIP %s\n", ++count, description, reason);
    fflush(stdout);
}

void bail_out(const char *format, ...)
{
    va_list arguments;

    fputs("Bail out! ", stdout);
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
    exit(99);
}

int done_testing(void)
{
    printf("1..%u\n", count);
    return 0;
}
