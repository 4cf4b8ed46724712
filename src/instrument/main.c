/* classert-instrument reads one request and writes one answer, as sites/protocol.h describes them.
 * It is a process of its own so that its LLVM never meets a driver's, and so that its crash is
 * never the host's. */
#include "base/files.h"
#include "instrument/frontend/linked.h"
#include "instrument/frontend/preprocess.h"
#include "instrument/insert/insert.h"
#include "instrument/instrument.h"
#include "instrument/model/arena.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

/* The tree and the terms are walked recursively. Pages that are not touched cost nothing. */
enum { STACK_SIZE = 1 << 30 };

static void *answer_request(void *argument)
{
    const struct request *request = argument;
    struct answer answer = {0};
    EACH_IN (linked, request->linked)
        linked->unit = insert(request, linked->unit, linked->insertions, &answer);
    const struct preprocessed *unit = request->linked.count ? linked_join(request) : request->unit;
    if (!unit) {
        preprocess(request, &answer);
        unit = answer.unit;
    }
    if (unit)
        instrument(request, insert(request, unit, request->insertions, &answer), &answer);
    const char *text = schema_write(&answer_schema, &answer);
    if (!text)
        give_up("the instrumenter ran out of memory");
    /* Taking LLVM and the tree apart would only cost time. */
    _Exit(fputs(text, stdout) < 0 || fflush(stdout) ? EXIT_FAILURE : EXIT_SUCCESS);
}

int main(void)
{
    size_t size;
    char *text = file_read_descriptor(STDIN_FILENO, &size);
    struct request *request = text ? schema_read(&request_schema, text, size) : NULL;
    free(text);
    if (!request ||
        (!request->unit && !request->linked.count && (!request->source || !request->assert_header)))
        give_up("the request is malformed");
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
