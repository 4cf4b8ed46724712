#include "runtime/checks/hazards/destructors.h"

#include "runtime/checks/hazards/events.h"
#include "runtime/checks/hazards/history.h"
#include "runtime/checks/hazards/lock.h"
#include "runtime/checks/hazards/sources.h"

#include <stdlib.h>
#include <utlist.h>

/* The mark gets its moment when the host has let go of the storage, and so can use it no more. */
struct destructor {
    struct attachment attachment;
    const struct storage *root;
    struct mark *mark;
};

static struct clock unknown_users;

void destructors_note_unknown(const struct clock *clock)
{
    clock_add_clock(&unknown_users, clock);
}

static void add_users(struct clock *clock, const struct storage *root)
{
    const struct history *history = history_of(root);
    const struct entry *entry;
    if (root->has_unseen_uses ||
        (history && (history->mappings.oldest || !clock_has(&may_have_ended, history->forgotten))))
        clock_add_all(clock);
    DL_FOREACH (history ? history->uses.oldest : NULL, entry)
        order_add_until(clock, entry->deed.queue, entry->deed.stamp.time);
}

static void end_destructor(struct attachment *attachment)
{
    static struct clock users;
    struct destructor *destructor = (struct destructor *)attachment;
    hazards_lock();
    clock_copy(&users, &unknown_users);
    add_users(&users, destructor->root);
    destructor->mark->moment = moment_of(&users);
    mark_drop(destructor->mark);
    hazards_unlock();
    free(destructor);
}

static struct destructor *attach(struct storage *storage)
{
    struct destructor *destructor = malloc(sizeof *destructor);
    struct mark *mark = destructor ? mark_of_bound(NULL) : NULL;
    if (!mark) {
        free(destructor);
        return NULL;
    }
    *destructor = (struct destructor){{end_destructor}, storage->root, mark};
    storage->attached[ATTACHED_DESTRUCTOR] = &destructor->attachment;
    return destructor;
}

struct mark *hazards_hold_memory_mark(cl_mem memory)
{
    struct storage *storage = hazards_are_on() ? storage_find(memory) : NULL;
    if (!storage || storage->root->is_foreign)
        return NULL;
    hazards_lock();
    struct destructor *destructor = (struct destructor *)storage->attached[ATTACHED_DESTRUCTOR];
    if (!destructor)
        destructor = attach(storage);
    if (destructor)
        destructor->mark->references++;
    hazards_unlock();
    return destructor ? destructor->mark : NULL;
}

void hazards_learn_context(cl_context context)
{
    if (!hazards_are_on())
        return;
    hazards_lock();
    clock_add_context(&may_have_ended, context);
    sources_settle_ended("callback", NULL);
    hazards_unlock();
}
