#include "instrument/guard.h"

#include "base/text.h"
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
    *(method->on_memory ? &node->memory_guard : &node->value_guard) = guard;
    list_add(&function->guards, guard);
    return guard;
}

json_t *site_add(struct program *program, struct guard *guard, const char *kind,
                 const char *message)
{
    json_t *sites = json_object_get(program->table, "sites");
    if (json_array_size(sites) >= CLASSERT_MOST_SITES)
        give_up("the program needs more than %d checks", CLASSERT_MOST_SITES);
    if (guard->site < 0)
        guard->site = (int)json_array_size(sites);
    json_t *site = json_pack("{ss so sI so}", "kind", kind, "place",
                             unit_place(program->unit, guard->node->start), "function",
                             (json_int_t)guard->function->number, "message", text_json(message));
    json_array_append_new(sites, site);
    return site;
}

const char *guard_proof(const struct guard *guard)
{
    if (guard->proof < 0)
        return "";
    return arena_format("(CLASSERT_PROOFS_%d & %#xu) || ", guard->proof / 32,
                        1U << guard->proof % 32);
}

void put_inner(struct writer *writer, struct node *node)
{
    const struct guard *guard = node->value_guard;
    if (guard && (!guard->proved || guard->method->is_marker))
        guard->method->write(writer, guard);
    else
        put(writer, "%R", node);
}
