/* The executable and the libraries that frames lie in. A module is noted when a stack is taken, so
 * that its lines can still be named after the host has unloaded it. */
#ifndef CLASSERT_STACKS_MODULES_H
#define CLASSERT_STACKS_MODULES_H

#include <stdbool.h>
#include <stdint.h>

struct module {
    const char *path; /* absolute, unless the file could not be found */
    bool is_opencl;   /* classert itself, the loader, or a layer */
    bool is_python;   /* the interpreter */
    bool is_binding;  /* the module passes Python's calls straight on: PyOpenCL, ctypes or CFFI */
    bool lasts;       /* the module is known never to be unloaded */
    struct build_id {
        unsigned char bytes[32];
        unsigned size; /* 0 if the module has no build id */
    } build_id;        /* of what was loaded, since a file that has been rebuilt has other lines */
};

/* The module that holds this code, and the code's address in its file. NULL if there is none. */
const struct module *module_of(const void *code, uintptr_t *offset);

/* Says that the library with this code cannot be unloaded any more. It is for the loader, so only
 * the latest is kept. */
void modules_note_pinned(const void *code);

/* A number that changes whenever a module is unloaded, after which another may get its place. */
uintptr_t modules_unloaded(void);

#endif
