/* Pointers into SVM that has been freed. The system may since have given the same addresses to the
 * host's own allocator, so such a pointer is wrong only if it can be nothing else. */
#ifndef CLASSERT_RUNTIME_OBJECTS_FREED_H
#define CLASSERT_RUNTIME_OBJECTS_FREED_H

#include "runtime/driver.h"
#include "runtime/objects/lives.h"

/* Whether the pointer is in an allocation that was freed lately, and in none that lives. */
bool freed_holds(const void *pointer, struct life_facts *facts);

/* For such a pointer: whether it cannot be the host's own memory. `context` is that of a call which
 * takes the host's own memory only if a device can share all of that, and else NULL. */
bool freed_is_certain(const void *pointer, const char *call, cl_context context);

#endif
