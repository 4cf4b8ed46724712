/* Writes to an image, and reads with no sampler. A sampler defines what lies outside an image. */
#include "instrument/checks/checks.h"
#include "instrument/checks/shown.h"

#include <fnmatch.h>
#include <string.h>

enum { IMAGE, COORDINATES };

/* For each coordinate, the NAME of the get_image_NAME that limits it. */
static struct list extents_of(const struct node *image)
{
    const char *type =
        clang_text(clang_getTypeSpelling(clang_getCanonicalType(image->type->source)));
    struct list extents = {0};
    list_add(&extents, "width");
    if (!strstr(type, "image1d"))
        list_add(&extents, "height");
    if (strstr(type, "image3d"))
        list_add(&extents, "depth");
    if (strstr(type, "_array"))
        list_add(&extents, "array_size");
    return extents;
}

static void describe(struct program *program, struct guard *guard)
{
    static const struct type extent = {
        .category = TYPE_INTEGER, .lanes = 1, .bits = 32, .is_signed = true};
    const struct node *call = guard->node, *image = operand(call, IMAGE);
    struct site *site = site_add(program, guard, KIND_BOUNDS, node_text(program, image));
    site->access = *call->callee == 'r' ? READS : WRITES;
    shown_add(guard->data, "coordinates", operand(call, COORDINATES)->type);
    struct list extents = extents_of(image);
    EACH (char, name, extents)
        shown_add(guard->data, name, &extent);
    shown_describe(site, guard->data);
}

static void write_image_access(struct writer *writer, const struct guard *guard)
{
    const struct list *values = guard->data;
    struct node *call = guard->node;
    struct shown *coordinates = values->items[0];
    const char *value = call->type->category == TYPE_VOID ? NULL : new_name(writer);
    put(writer, "({ ");
    EACH (struct node, argument, call->operands)
        lift(writer, argument);
    coordinates->text = new_name(writer);
    put(writer, "%s %s = %N; ", coordinates->type->name, coordinates->text,
        operand(call, COORDINATES));
    if (value)
        put(writer, "%T %s = 0; ", call, value);
    put(writer, "if (CLASSERT_RARELY(0");
    for (size_t i = 1; i < values->count; i++) {
        struct shown *extent = values->items[i];
        extent->text = written(writer, "get_image_%s(%N)", extent->name, operand(call, IMAGE));
        put(writer, " || (uint)%s >= (uint)%s", shown_lane(writer, coordinates, (int)i - 1),
            extent->text);
    }
    put(writer, ")) { classert_cx->state |= CLASSERT_SUPPRESSED; ");
    put_failure(writer, guard, values);
    put(writer, value ? "} else %s = " : "} else ", value);
    put_inner(writer, call, guard);
    put(writer, value ? "; %s; })" : "; })", value);
}

static const struct method method = {.role = ROLE_SUPPRESSES,
                                     .layer = LAYER_BOUNDS,
                                     .describe = describe,
                                     .write = write_image_access};

void find_image_access(struct program *program, struct function *function, struct node *node)
{
    if (node->form != NODE_CALL || node->function || !checks_have(program, KIND_BOUNDS) ||
        fnmatch("@(read|write)_image@(f|h|i|ui)", node->callee, FNM_EXTMATCH))
        return;
    /* Longer calls have a sampler, a sample or a mipmap level. */
    if (node->operands.count == (*node->callee == 'r' ? 2U : 3U))
        guard_add(function, node, &method, arena_new(sizeof(struct list)));
}
