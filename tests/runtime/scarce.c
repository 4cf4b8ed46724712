#pragma GCC visibility push(default)
#include "scarce.h"
#include <stdlib.h>
#pragma GCC visibility pop

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <link.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { MOST_PLACES = 4096, DEEPEST = 24 };

struct span {
    const char *name;
    uintptr_t start, end;
};

enum { CLASSERT, SELF, JANSSON, LIBC, SPANS };
static struct span spans[SPANS] = {{.name = "/libclassert.so"},
                                   {.name = "/scarce.so"},
                                   {.name = "/libjansson.so"},
                                   {.name = "/libc.so"}};

static uint64_t places[MOST_PLACES];
static size_t place_count;
static char failed[64];
static _Thread_local bool armed __attribute__((tls_model("initial-exec")));

static int measure(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    for (struct span *span = spans; span < spans + SPANS; span++)
        for (int i = 0; strstr(object->dlpi_name, span->name) && i < object->dlpi_phnum; i++)
            if (object->dlpi_phdr[i].p_flags & PF_X) {
                span->start = object->dlpi_addr;
                span->end =
                    span->start + object->dlpi_phdr[i].p_vaddr + object->dlpi_phdr[i].p_memsz;
            }
    return 0;
}

static int span_of(const void *code)
{
    int span = 0;
    while (span < SPANS &&
           (uintptr_t)code - spans[span].start >= spans[span].end - spans[span].start)
        span++;
    return span;
}

/* Returns 0 if the allocation is not classert's. */
static uint64_t place_now(void)
{
    void *calls[DEEPEST];
    int count = backtrace(calls, DEEPEST), at = 0;
    /* A sanitizer's own backtrace comes first. */
    while (at < count && span_of(calls[at]) != SELF)
        at++;
    while (at < count && span_of(calls[at]) != CLASSERT && span_of(calls[at]) != SPANS)
        at++;
    uint64_t place = 0;
    for (int i = at; i < at + 2 && i < count && span_of(calls[i]) == CLASSERT; i++)
        place = place << 32 | ((uintptr_t)calls[i] - spans[CLASSERT].start);
    return place;
}

static bool fails(const void *caller)
{
    if (!armed || span_of(caller) == SPANS)
        return false;
    armed = false;
    uint64_t place = place_now();
    armed = !place || place_count == MOST_PLACES;
    for (size_t i = 0; i < place_count; i++)
        armed |= places[i] == place;
    if (armed)
        return false;
    places[place_count++] = place;
    snprintf(failed, sizeof failed, "%#x %#x", (unsigned)(place >> 32), (unsigned)place);
    errno = ENOMEM;
    return true;
}

void scarce_begin(void)
{
    dl_iterate_phdr(measure, NULL);
    *failed = 0;
    armed = true;
}

const char *scarce_end(void)
{
    armed = false;
    return *failed ? failed : NULL;
}

#define ALLOCATOR(name, parameters, arguments)                             \
    void *name parameters                                                  \
    {                                                                      \
        static __typeof__(name) *real;                                     \
        if (!real)                                                         \
            *(void **)&real = dlsym(RTLD_NEXT, #name);                     \
        return fails(__builtin_return_address(0)) ? NULL : real arguments; \
    }
ALLOCATOR(malloc, (size_t size), (size))
ALLOCATOR(calloc, (size_t count, size_t size), (count, size))
ALLOCATOR(realloc, (void *old, size_t size), (old, size))
