/* platforms LIBRARY...: opens each library privately, and prints the platforms that it sees. A
 * library is a loader, or this file built as a module that is linked with one. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>

#ifdef MODULE
#define CL(name) name
#else
#define CL(name) ((__typeof__(name) *)dlsym(library, #name))
#endif

int list(void *library);

/* Each platform comes with the status of a context on it, and so does the default one. */
int list(void *library)
{
    cl_platform_id platforms[16];
    cl_uint count = 0;
    (void)library;
    CL(clGetPlatformIDs)(16, platforms, &count);
    for (cl_uint i = 0; i <= count && i < 16; i++) {
        cl_platform_id platform = i < count ? platforms[i] : NULL;
        const cl_context_properties on[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform,
                                            0};
        char name[256] = "none";
        cl_int status;
        CL(clGetPlatformInfo)(platform, CL_PLATFORM_NAME, sizeof name, name, NULL);
        CL(clCreateContextFromType)(platform ? on : NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, &status);
        printf("%s%s %d%s", platform ? "" : "default ", name, status, platform ? ", " : "\n");
    }
    return 0;
}

int main(int count, char **words)
{
    for (int i = 1; i < count; i++) {
        void *library = dlopen(words[i], RTLD_NOW | RTLD_LOCAL);
        if (!library)
            return 2;
        __typeof__(list) *own = (__typeof__(list) *)dlsym(library, "list");
        (own ? own : list)(library);
        /* What comes next after this program is not what comes next after a preloaded library. */
        if (dlsym(RTLD_NEXT, "classert_check") != dlsym(RTLD_DEFAULT, "classert_check"))
            return 3;
    }
    return 0;
}
