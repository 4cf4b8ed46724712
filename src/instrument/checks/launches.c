/* The instrumenter's share of the api check, which adds no guard. It says what the runtime has to
 * compare a kernel's launches with. */
#include "instrument/checks/memory/access.h"

#include <fnmatch.h>

enum { ALL_AXES = 7, STORES = 8 };

/* For each function: a bit for each axis on which it may tell work-items apart, and STORES. */
static unsigned *traits;

static unsigned *traits_of(const struct program *program, const struct function *function)
{
    if (!traits)
        traits = arena_new(program->functions.count * sizeof *traits);
    return &traits[function->number];
}

/* Work-items can also share out their work by an atomic, a pipe or a function of the group. */
static unsigned axes_of(const struct node *node)
{
    if (builtin_is(node, "get_global_id") || builtin_is(node, "get_local_id") ||
        builtin_is(node, "get_group_id")) {
        const struct node *axis = as_written(operand(node, 0));
        return !axis->has_integer                      ? ALL_AXES
               : (unsigned long long)axis->integer < 3 ? 1U << axis->integer
                                                       : 0;
    }
    const bool is_shared = builtin_has(node, VARIES | SUB_GROUP) ||
                           (builtin_has(node, COLLECTIVE) && !builtin_has(node, BARRIER));
    const bool is_vendors =
        node->builtin && !fnmatch("__!(classert_*)", node->callee, FNM_EXTMATCH);
    return is_shared || is_vendors || node->form == NODE_ASM ? ALL_AXES : 0;
}

static void find_ids(struct program *program, struct function *function, struct node *node)
{
    const bool writes_image = builtin_touches(node, TOUCHES_IMAGE) && node->builtin->mode & WRITES;
    *traits_of(program, function) |= axes_of(node) | (writes_image ? STORES : 0);
}

static void find_stores(struct program *program, struct function *function, struct access *access)
{
    EACH_IN (touch, access->touches) {
        const enum space space =
            touch->pointer ? touch->pointer->type->element->space : SPACE_PRIVATE;
        if (touch->mode & WRITES && (space == SPACE_GLOBAL || space == SPACE_GENERIC))
            *traits_of(program, function) |= STORES;
    }
}

/* A kernel that stores nothing has no result to get wrong, and is launched to be timed or to greet.
 */
static void describe(struct program *program)
{
    EACH (struct function, function, program->reached) {
        unsigned *own = traits_of(program, function), images = 0;
        EACH (struct node, call, function->calls)
            *own |= *traits_of(program, call->function);
        if (!function->entry)
            continue;
        EACH_IN (parameter, function->entry->parameters)
            images += parameter->takes == TAKES_IMAGE;
        function->entry->has_several_images = images > 1;
        function->entry->idle_axes = *own & STORES ? ~*own & ALL_AXES : 0;
    }
}

const struct check launch_check = {
    .kinds = 1U << KIND_API, .find = find_ids, .find_access = find_stores, .describe = describe};
