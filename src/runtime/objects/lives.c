#include "runtime/objects/lives.h"

#include "base/lock.h"
#include "runtime/process.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <utlist.h>

/* Of each type, so that a flood of events does not push out the buffers. */
enum { MOST_REMEMBERED = 4096 };

struct life {
    void *handle; /* NULL once it has left the map */
    struct life_facts facts;
    unsigned references; /* the host's */
    unsigned children;   /* the objects that keep it alive */
    unsigned holds;      /* that keep only this record */
    bool is_lent, is_inherited;
    atomic_bool has_ended; /* it has let go of its parents, and is in its type's `ended` */
    struct attachment *attachment;
    UT_hash_handle hh;
    struct life *prev, *next;
    size_t parent_count;
    struct life *parents[];
};

PROCESS_LOCK(lock);
static struct life *lives;
static unsigned doubted;
static struct {
    struct life *oldest;
    size_t count;
} ended[OBJECT_TYPES];

void *_Atomic lives_seen[OBJECT_TYPES][SHORTCUTS];
static atomic_uint_least64_t endings[OBJECT_TYPES];

bool lives_are_kept(void)
{
    return options.checks & (kind_bit(KIND_API) | kind_bit(KIND_HAZARD) | kind_bit(KIND_LEAK));
}

struct life_facts life_facts_now(enum object_type type, const char *made_by)
{
    static const char *const nouns[OBJECT_TYPES] = {
        [OBJECT_DEVICE] = "sub-device",  [OBJECT_CONTEXT] = "context",
        [OBJECT_QUEUE] = "queue",        [OBJECT_MEMORY] = "buffer",
        [OBJECT_SVM] = "SVM allocation", [OBJECT_SAMPLER] = "sampler",
        [OBJECT_PROGRAM] = "program",    [OBJECT_KERNEL] = "kernel",
        [OBJECT_EVENT] = "event"};
    bool needs_stack = options.checks & kind_bit(KIND_LEAK);
    return (struct life_facts){.type = type,
                               .noun = nouns[type],
                               .made_by = made_by,
                               .made = needs_stack ? stack_take() : NULL};
}

static struct life *find_any(void *handle)
{
    struct life *life;
    HASH_FIND_BYHASHVALUE(hh, lives, &handle, sizeof handle, handle_hash(handle), life);
    return life;
}

static struct life *find(void *handle, enum object_type type)
{
    struct life *life = find_any(handle);
    return life && life->facts.type == type ? life : NULL;
}

static void free_if_unused(struct life *life)
{
    if (!life->handle && !life->children && !life->holds)
        free(life);
}

static void leave_ended(struct life *life)
{
    DL_DELETE(ended[life->facts.type].oldest, life);
    ended[life->facts.type].count--;
}

static void leave_seen(const struct life *life)
{
    void *_Atomic *seen = &lives_seen[life->facts.type][shortcut_of(life->handle)];
    if (*seen == life->handle)
        atomic_store_explicit(seen, NULL, memory_order_release);
}

static void end_if_unheld(struct life *life);

static void release_parents(struct life *life)
{
    while (life->parent_count) {
        struct life *parent = life->parents[--life->parent_count];
        parent->children--;
        if (parent->handle)
            end_if_unheld(parent);
        else
            free_if_unused(parent);
    }
}

static void forget(struct life *life)
{
    if (life->has_ended)
        leave_ended(life);
    leave_seen(life);
    HASH_DEL(lives, life); /* NOLINT(clang-analyzer-core.NullDereference): it is in the map */
    life->handle = NULL;
    release_parents(life);
    free_if_unused(life);
}

static void end_if_unheld(struct life *life)
{
    if (life->references || life->children)
        return;
    enum object_type type = life->facts.type;
    release_parents(life);
    if (ended[type].count == MOST_REMEMBERED)
        forget(ended[type].oldest);
    leave_seen(life);
    life->has_ended = true;
    endings[type]++;
    DL_APPEND(ended[type].oldest, life);
    ended[type].count++;
}

/* An object that we took to have ended turns out to be alive, as it may be in its callback. */
static void revive(struct life *life)
{
    if (life->has_ended)
        leave_ended(life);
    life->has_ended = false;
}

/* An object that we do not know may keep its context alive, and the context its devices. */
static void doubt(unsigned types)
{
    doubted |= types | type_bit(OBJECT_CONTEXT) | type_bit(OBJECT_DEVICE);
    if (types & type_bit(OBJECT_KERNEL))
        doubted |= type_bit(OBJECT_PROGRAM);
}

void lives_doubt(unsigned types)
{
    pthread_mutex_lock(&lock);
    doubt(types);
    pthread_mutex_unlock(&lock);
}

static bool add(struct life *life, size_t parent_count, void *const *parents)
{
    HASH_ADD_BYHASHVALUE(hh, lives, handle, sizeof life->handle, handle_hash(life->handle), life);
    if (!HASH_ADDED(life))
        return false;
    for (size_t i = 0; i < parent_count; i++) {
        struct life *parent = find_any(parents[i]);
        if (!parent || parent == life)
            continue;
        revive(parent);
        parent->children++;
        life->parents[life->parent_count++] = parent;
    }
    return true;
}

void life_begin(void *handle, const struct life_facts *facts, size_t parent_count,
                void *const *parents)
{
    struct attachment *stale = NULL;
    struct life *life = malloc(sizeof *life + parent_count * sizeof(struct life *));
    if (life)
        *life = (struct life){.handle = handle, .facts = *facts, .references = 1};
    pthread_mutex_lock(&lock);
    struct life *earlier = find_any(handle);
    /* A device has one default queue, however often the host makes it. */
    if (earlier && earlier->references && earlier->facts.type == facts->type) {
        earlier->references++;
        free(life);
    } else {
        if (earlier) {
            stale = earlier->attachment;
            forget(earlier);
        }
        if (!life || !add(life, parent_count, parents)) {
            doubt(type_bit(facts->type));
            free(life);
        }
    }
    pthread_mutex_unlock(&lock);
    if (stale)
        stale->end(stale);
}

void life_begin_now(void *handle, enum object_type type, const char *made_by, void *parent,
                    uint64_t bytes)
{
    if (!lives_are_kept())
        return;
    struct life_facts facts = life_facts_now(type, made_by);
    facts.bytes = bytes;
    life_begin(handle, &facts, 1, &parent);
}

void *life_parent(void *handle)
{
    pthread_mutex_lock(&lock);
    const struct life *life = find_any(handle);
    void *parent = life && life->parent_count ? life->parents[0]->handle : NULL;
    pthread_mutex_unlock(&lock);
    return parent;
}

static bool is_judged(const struct life *life)
{
    return !(doubted & type_bit(life->facts.type));
}

static bool is_over(const struct life *life, struct life_facts *facts)
{
    bool over = life->has_ended && !life->is_lent;
    if (over)
        *facts = life->facts;
    return over;
}

enum life_state life_use(void *handle, enum object_type type, struct life_facts *facts)
{
    if (handle && life_surely_goes_on(handle, type))
        return LIFE_GOES_ON;
    pthread_mutex_lock(&lock);
    const struct life *life = find(handle, type);
    if (life && !life->has_ended)
        atomic_store_explicit(&lives_seen[type][shortcut_of(handle)], handle, memory_order_release);
    /* A driver hands a callback objects that the host has released. */
    enum life_state state =
        !life ? LIFE_UNKNOWN
        : life->has_ended && is_judged(life) && !must_not_block && is_over(life, facts)
            ? LIFE_OVER
            : LIFE_GOES_ON;
    pthread_mutex_unlock(&lock);
    return state;
}

/* Returns false, and changes nothing, unless the host has another reference. */
static bool release_one_of_several(void *handle, enum object_type type)
{
    pthread_mutex_lock(&lock);
    struct life *life = find(handle, type);
    const bool has_several = life && life->references > 1;
    if (has_several)
        life->references--;
    pthread_mutex_unlock(&lock);
    return has_several;
}

enum life_state life_release(void *handle, enum object_type type, struct life_facts *facts)
{
    /* C++ wrappers retain and release at every copy, and only the last release needs its stack. */
    if (release_one_of_several(handle, type))
        return LIFE_GOES_ON;
    const struct stack *stack = stack_take();
    struct attachment *attachment = NULL;
    pthread_mutex_lock(&lock);
    struct life *life = find(handle, type);
    enum life_state state = !life ? LIFE_UNKNOWN : LIFE_GOES_ON;
    if (life && !life->references && is_judged(life)) {
        state = LIFE_OVER;
        *facts = life->facts;
    } else if (life && life->references && !--life->references) {
        life->facts.released = stack;
        attachment = life->attachment;
        life->attachment = NULL;
        end_if_unheld(life);
    }
    pthread_mutex_unlock(&lock);
    if (attachment)
        attachment->end(attachment);
    return state;
}

void life_retain(void *handle, enum object_type type)
{
    pthread_mutex_lock(&lock);
    struct life *life = find(handle, type);
    if (life && life->has_ended && !is_judged(life)) {
        /* It may be another object, which we did not see being made. */
        forget(life);
    } else if (life) {
        revive(life);
        life->references++;
    }
    pthread_mutex_unlock(&lock);
}

void life_lend(void *handle)
{
    pthread_mutex_lock(&lock);
    for (struct life *life = find_any(handle); life;
         life = life->parent_count ? life->parents[0] : NULL)
        life->is_lent = true;
    pthread_mutex_unlock(&lock);
}

struct life *life_hold(void *handle, enum object_type type)
{
    pthread_mutex_lock(&lock);
    struct life *life = find(handle, type);
    if (life && life->has_ended)
        life = NULL;
    if (life)
        life->holds++;
    pthread_mutex_unlock(&lock);
    return life;
}

void life_hold_again(struct life *life)
{
    if (!life)
        return;
    pthread_mutex_lock(&lock);
    life->holds++;
    pthread_mutex_unlock(&lock);
}

void life_drop(struct life *life)
{
    if (!life)
        return;
    pthread_mutex_lock(&lock);
    life->holds--;
    free_if_unused(life);
    pthread_mutex_unlock(&lock);
}

uint64_t lives_ended_arguments(void)
{
    return endings[OBJECT_MEMORY] + endings[OBJECT_SVM] + endings[OBJECT_SAMPLER];
}

bool life_is_over(const struct life *life, struct life_facts *facts)
{
    if (!life || !life->has_ended)
        return false;
    pthread_mutex_lock(&lock);
    bool over = is_judged(life) && is_over(life, facts);
    pthread_mutex_unlock(&lock);
    return over;
}

bool life_attach(void *handle, enum object_type type, struct attachment *attachment)
{
    pthread_mutex_lock(&lock);
    struct life *life = find(handle, type);
    bool attaches = life && life->references && !life->attachment;
    if (attaches)
        life->attachment = attachment;
    pthread_mutex_unlock(&lock);
    return attaches;
}

struct attachment *life_attachment(void *handle, enum object_type type)
{
    pthread_mutex_lock(&lock);
    const struct life *life = find(handle, type);
    struct attachment *attachment = life ? life->attachment : NULL;
    pthread_mutex_unlock(&lock);
    return attachment;
}

struct life_facts *lives_held(size_t *count)
{
    pthread_mutex_lock(&lock);
    struct life_facts *held = calloc(HASH_COUNT(lives) + 1, sizeof *held);
    *count = 0;
    for (const struct life *life = lives; held && life; life = life->hh.next)
        if (life->references && !life->is_inherited)
            held[(*count)++] = life->facts;
    pthread_mutex_unlock(&lock);
    return held;
}

static void inherit_lives(void)
{
    for (struct life *life = lives; life; life = life->hh.next)
        life->is_inherited = true;
}
AFTER_FORK(inherit_lives);
