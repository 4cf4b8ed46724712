#include "runtime/prepare/spares.h"

#include "base/lock.h"
#include "runtime/objects/contexts.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

enum { MOST_SPARES = 16 };

struct spare {
    cl_program program;
    char *key;
};

struct shelf {
    cl_context context;
    struct spare spares[MOST_SPARES];
    unsigned turn; /* picks the spare that is replaced next */
    struct shelf *next;
};

PROCESS_LOCK(lock);
static struct shelf *shelves;

/* This needs the lock. */
static struct shelf *shelf_of(cl_context context)
{
    struct shelf *shelf;
    LL_SEARCH_SCALAR(shelves, shelf, context, context);
    return shelf;
}

static void discard(cl_context context, struct spare spare)
{
    if (spare.program) {
        next.clReleaseProgram(spare.program);
        context_remove_own(context);
    }
    free(spare.key);
}

void spares_open(cl_context context)
{
    pthread_mutex_lock(&lock);
    struct shelf *shelf = shelf_of(context) ? NULL : calloc(1, sizeof *shelf);
    if (shelf) {
        shelf->context = context;
        LL_PREPEND(shelves, shelf);
    }
    pthread_mutex_unlock(&lock);
}

void spares_close(cl_context context)
{
    pthread_mutex_lock(&lock);
    struct shelf *shelf = shelf_of(context);
    if (shelf)
        LL_DELETE(shelves, shelf);
    pthread_mutex_unlock(&lock);
    for (size_t i = 0; shelf && i < MOST_SPARES; i++)
        discard(context, shelf->spares[i]);
    free(shelf);
}

void spares_put(cl_context context, cl_program program, char *key)
{
    struct spare leaving = {program, key};
    pthread_mutex_lock(&lock);
    struct shelf *shelf = key ? shelf_of(context) : NULL;
    if (shelf) {
        struct spare *place = &shelf->spares[shelf->turn++ % MOST_SPARES];
        leaving = *place;
        *place = (struct spare){program, key};
    }
    pthread_mutex_unlock(&lock);
    discard(context, leaving);
}

cl_program spares_take(cl_context context, const char *key)
{
    struct spare found = {0};
    pthread_mutex_lock(&lock);
    struct shelf *shelf = shelf_of(context);
    for (size_t i = 0; shelf && !found.program && i < MOST_SPARES; i++)
        if (shelf->spares[i].key && !strcmp(shelf->spares[i].key, key)) {
            found = shelf->spares[i];
            shelf->spares[i] = (struct spare){0};
        }
    pthread_mutex_unlock(&lock);
    free(found.key);
    return found.program;
}
