/* The calls of classert.h by which a test names itself, and gets the faults of its own launches. */
#include "classert.h"
#include "report/handlers.h"
#include "runtime/collect/collect.h"
#include "runtime/launch/launch.h"
#include "runtime/launch/unchecked.h"
#include "runtime/process.h"
#include "stacks/label.h"

#include <unistd.h>

/* A kernel may be meant to run until the host tells it to stop. */
enum { PATIENCE_MS = 30000 };

void classert_set_label(const char *label)
{
    label_set(label);
    unchecked_forget_launches();
}

void classert_wait(void)
{
    if (!launch_count() || must_not_block)
        return;
    collect_close_logs();
    for (int waited = 0; collect_any_running(false) && waited < PATIENCE_MS; waited++)
        usleep(1000);
    collect();
}

/* Launches that share a log share its records, so those of earlier launches are read first. */
static struct classert_faults *open_list(bool expects, const char *kind, const char *words)
{
    classert_wait();
    unchecked_forget_launches();
    return handlers_open(expects, kind, words, launch_count());
}

struct classert_faults *classert_expect(const char *kind, const char *words)
{
    return open_list(true, kind, words);
}

struct classert_faults *classert_watch(void)
{
    return open_list(false, NULL, NULL);
}

void classert_free_faults(struct classert_faults *list)
{
    handlers_close(list);
    unchecked_forget_launches();
}
