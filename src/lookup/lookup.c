/* This runs in every process below the launcher, maybe before any constructor. */
#include "lookup/lookup.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stddef.h>

#pragma weak classert_private_lookup

/* What RTLD_NEXT and RTLD_DEFAULT find depends on who calls, which glibc reads from the return
 * address. So the call to the real dlsym has to be a jump, whatever the build's flags. */
#ifdef __clang__
#define ALLOWS_JUMPS
#define JUMP __attribute__((musttail)) return
#else
#define ALLOWS_JUMPS __attribute__((optimize("O2", "optimize-sibling-calls")))
#define JUMP return
#endif

typedef void *finder(void *library, const char *name);

__attribute__((noinline)) static finder *real_dlsym(void)
{
    /* Before glibc 2.34, its version was the first that the processor had. */
    static const char *const versions[] = {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17", "GLIBC_2.27",
                                           "GLIBC_2.3",  "GLIBC_2.2",   "GLIBC_2.0"};
    static finder *_Atomic real;
    for (size_t i = 0; !real && i < sizeof versions / sizeof *versions; i++)
        real = (finder *)dlvsym(RTLD_NEXT, "dlsym", versions[i]);
    return real;
}

__attribute__((visibility("default"))) ALLOWS_JUMPS void *dlsym(void *library, const char *name)
{
    bool is_opencl = name[0] == 'c' && name[1] == 'l' && name[2] >= 'A' && name[2] <= 'Z';
    if (!is_opencl || library == RTLD_NEXT || library == RTLD_DEFAULT || !classert_private_lookup)
        JUMP real_dlsym()(library, name);
    void *found = real_dlsym()(library, name);
    return found ? classert_private_lookup(name, found, __builtin_return_address(0)) : NULL;
}
