#include "instrument/model/guard.h"

#include "sites/layout.h"

struct guard *guard_add(struct function *function, struct node *node, const struct method *method,
                        void *data)
{
    struct guard *guard = arena_new(sizeof *guard);
    *guard = (struct guard){.method = method,
                            .node = node,
                            .function = function,
                            .data = data,
                            .proof = -1,
                            .site = -1};
    list_add(&function->guards, guard);
    list_add(&node->guards, guard);
    void **guards = node->guards.items;
    size_t at = node->guards.count - 1;
    for (; at && ((struct guard *)guards[at - 1])->method->layer > method->layer; at--)
        guards[at] = guards[at - 1];
    guards[at] = guard;
    return guard;
}

const struct guard *guard_next_kept(const struct node *node, const struct guard *outer)
{
    bool inside = !outer;
    EACH (struct guard, guard, node->guards) {
        if (inside && guard->method->write && (!guard->proved || guard->method->is_marker))
            return guard;
        inside |= guard == outer;
    }
    return NULL;
}

struct site *site_add_at(struct program *program, const struct function *function,
                         const struct node *node, enum kind kind, const char *message)
{
    if (program->table->sites.count >= CLASSERT_MOST_SITES)
        give_up("the program needs more than %d checks", CLASSERT_MOST_SITES);
    struct site *site = APPEND(program->table->sites);
    *site = (struct site){.kind = kind,
                          .place = unit_place(program->unit, node->start),
                          .function = (unsigned)function->number,
                          .message = message};
    return site;
}

struct site *site_add(struct program *program, struct guard *guard, enum kind kind,
                      const char *message)
{
    if (guard->site < 0)
        guard->site = (int)program->table->sites.count;
    return site_add_at(program, guard->function, guard->node, kind, message);
}

struct check_entry *check_entry_add(const struct function *kernel, enum kind kind)
{
    struct check_entry *entry = APPEND(kernel->entry->checks);
    entry->kind = kind;
    return entry;
}
