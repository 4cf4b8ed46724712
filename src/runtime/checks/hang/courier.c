#include "runtime/checks/hang/courier.h"

#include "OpenCL/hang/layout.h"
#include "base/lock.h"
#include "base/thread.h"
#include "runtime/process.h"

#include <stdlib.h>
#include <utlist.h>

struct letter {
    cl_command_queue writer;
    cl_mem log;
    uint32_t order;
    struct letter *next;
};

PROCESS_LOCK(lock);
static struct letter *letters;
static bool has_thread;

static void forget_letters(void)
{
    letters = NULL;
    has_thread = false;
}
AFTER_FORK(forget_letters);

/* The specification does not say that a running kernel sees this write, but drivers do let it. */
static void deliver(struct letter *letter)
{
    /* We do not wait for the write, so its source has to outlive this call. */
    static uint32_t sources[256];
    static uint8_t turn;
    sources[++turn] = letter->order;
    if (!next.clEnqueueWriteBuffer(letter->writer, letter->log, CL_FALSE,
                                   CLASSERT_ORDER * sizeof *sources, sizeof *sources,
                                   &sources[turn], 0, NULL, NULL))
        next.clFlush(letter->writer);
    next.clReleaseMemObject(letter->log);
    next.clReleaseCommandQueue(letter->writer);
    free(letter);
}

static void *deliver_all(void *unused)
{
    must_not_block++;
    for (;;) {
        pthread_mutex_lock(&lock);
        struct letter *letter = letters;
        if (letter)
            letters = letter->next;
        else
            has_thread = false;
        pthread_mutex_unlock(&lock);
        if (!letter)
            return unused;
        deliver(letter);
        unfinished_jobs--;
    }
}

void courier_send(cl_command_queue writer, cl_mem log, uint32_t order)
{
    struct letter *letter = malloc(sizeof *letter);
    if (!letter)
        return;
    *letter = (struct letter){writer, log, order, NULL};
    pthread_mutex_lock(&lock);
    if (!has_thread)
        has_thread = thread_start(NULL, deliver_all, NULL);
    if (has_thread) {
        next.clRetainCommandQueue(writer);
        next.clRetainMemObject(log);
        unfinished_jobs++;
        LL_APPEND(letters, letter);
    } else {
        free(letter);
    }
    pthread_mutex_unlock(&lock);
}
