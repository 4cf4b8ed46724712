/* classert-instrument reads one JSON request and writes one JSON answer. It is a process of its own
 * so that its LLVM never meets a driver's, and so that its crash is never the host's.
 *
 * The request has `checks` (a mask of kinds), `separate` and `argument_room`, and then either a
 * `unit` from an earlier answer, or:
 *   source, headers [{name, text}], header (the path of assert.cl),
 *   preprocessor [[flag, value]], quoted {name}, single_precision,
 *   extensions, address_bits, macros {name: value or null}
 * The answer is one of:
 *   {need: [name]}    ask again, with the device's values for these macros too
 *   {error}           why the program cannot be checked
 *   {unit, twin, table, absent {path}, changeable}
 * An answer stays true while the unit's files on disk are unchanged and the absent ones absent,
 * unless it is changeable. Users' bytes are packed, as base/text.h has it. */
#include "instrument/arena.h"
#include "instrument/instrument.h"
#include "instrument/preprocess.h"

#include <pthread.h>
#include <stdlib.h>

/* The tree and the terms are walked recursively. Pages that are not touched cost nothing. */
enum { STACK_SIZE = 1 << 30 };

static void *answer_request(void *request)
{
    json_t *answer = json_object(), *unit = json_object_get(request, "unit");
    if (!unit) {
        preprocess(request, answer);
        unit = json_object_get(answer, "unit");
    }
    if (unit)
        instrument(request, unit, answer);
    /* Taking LLVM and the tree apart would only cost time. */
    _Exit(json_dumpf(answer, stdout, JSON_COMPACT) || fflush(stdout) ? EXIT_FAILURE : EXIT_SUCCESS);
}

int main(void)
{
    json_error_t error;
    json_t *request = json_loadf(stdin, JSON_ALLOW_NUL, &error);
    if (!request)
        give_up("the request is malformed: %s", error.text);
    /* libclang would parse on a thread of its own, with a small stack. */
    setenv("LIBCLANG_NOTHREADS", "1", 1);
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    if (pthread_create(&thread, &attributes, answer_request, request))
        answer_request(request);
    return pthread_join(thread, NULL);
}
