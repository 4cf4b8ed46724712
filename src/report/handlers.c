#include "report/handlers.h"

#include "base/lock.h"
#include "base/text.h"
#include "report/host.h"
#include "report/render.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

/* A loop can fail millions of times, and a watcher needs only enough to show. */
enum { MOST_WATCHED = 1000 };

struct kept {
    struct classert_fault fault;
    struct kept *prev, *next;
};

struct classert_faults {
    bool expects;
    const char *kind, *words;
    uint64_t launches;
    struct kept *kept; /* those that the host has not taken yet */
    size_t count;
    struct pool pool;
    struct classert_faults *next;
};

PROCESS_LOCK(lock);
static classert_handler handler;
static void *handler_data;
static struct classert_faults *lists; /* the latest first */

void classert_set_handler(classert_handler function, void *data)
{
    pthread_mutex_lock(&lock);
    handler = function;
    handler_data = data;
    pthread_mutex_unlock(&lock);
}

struct classert_faults *handlers_open(bool expects, const char *kind, const char *words,
                                      uint64_t launches)
{
    struct classert_faults *list = calloc(1, sizeof *list);
    if (!list)
        return NULL;
    list->expects = expects;
    list->kind = pool_copy(&list->pool, kind);
    list->words = pool_copy(&list->pool, words);
    list->launches = launches;
    if (list->pool.failed) {
        pool_free(&list->pool);
        free(list);
        return NULL;
    }
    pthread_mutex_lock(&lock);
    LL_PREPEND(lists, list);
    pthread_mutex_unlock(&lock);
    return list;
}

const struct classert_fault *classert_take_fault(struct classert_faults *list)
{
    pthread_mutex_lock(&lock);
    struct kept *first = list ? list->kept : NULL;
    if (first) {
        DL_DELETE(list->kept, first);
        list->count--;
    }
    pthread_mutex_unlock(&lock);
    return first ? &first->fault : NULL;
}

void handlers_close(struct classert_faults *list)
{
    if (!list)
        return;
    pthread_mutex_lock(&lock);
    LL_DELETE(lists, list);
    pthread_mutex_unlock(&lock);
    pool_free(&list->pool);
    free(list);
}

static bool wants(const struct classert_faults *list, const struct classert_fault *fault)
{
    return (!fault->launch || fault->launch > list->launches) &&
           (!list->kind || !strcmp(list->kind, fault->kind)) &&
           (!list->words || strstr(fault->message, list->words));
}

static bool keep(struct classert_faults *list, const struct classert_fault *fault)
{
    struct kept *kept = pool_new(&list->pool, sizeof *kept);
    if (!kept)
        return false;
    struct classert_fault *copy = &kept->fault;
    *copy = *fault;
    const char **strings[] = {&copy->file, &copy->function,  &copy->kernel, &copy->message,
                              &copy->text, &copy->host_file, &copy->label};
    for (size_t i = 0; i < sizeof strings / sizeof *strings; i++)
        if (!(*strings[i] = pool_copy(&list->pool, *strings[i])))
            return false;
    DL_APPEND(list->kept, kept);
    list->count++;
    return true;
}

static bool is_expected(const struct classert_fault *fault)
{
    struct classert_faults *list;
    LL_FOREACH (lists, list)
        if (list->expects && wants(list, fault) && keep(list, fault))
            return true;
    if (handler && handler(fault, handler_data) == CLASSERT_EXPECTED)
        return true;
    LL_FOREACH (lists, list)
        if (!list->expects && wants(list, fault) && list->count < MOST_WATCHED)
            keep(list, fault);
    return false;
}

static char *text_of(const struct fault *fault)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (out)
        render(out, fault, false);
    return out ? text_close(out, &text, true) : NULL;
}

static bool tell(const struct fault *fault)
{
    struct fault own = {0};
    const char *text = pool_adopt(&own.pool, text_of(fault)), *label = stack_label(fault->host);
    struct location host = host_place(&own, fault->host);
    struct classert_fault told = {.kind = kinds[fault->kind].name,
                                  .file = fault->at.file,
                                  .line = fault->at.line,
                                  .function = fault->at.function,
                                  .kernel = fault->kernel,
                                  .launch = fault->launch,
                                  .count = fault->count,
                                  .message = fault->message,
                                  .text = text ? text : "",
                                  .host_file = host.file,
                                  .host_line = host.line,
                                  .label = label ? label : ""};
    memcpy(told.global_id, fault->item.global, sizeof told.global_id);
    bool expected = is_expected(&told);
    fault_free(&own);
    return expected;
}

bool handlers_tell(const struct fault *fault)
{
    pthread_mutex_lock(&lock);
    bool expected = (handler || lists) && tell(fault);
    pthread_mutex_unlock(&lock);
    return expected;
}
