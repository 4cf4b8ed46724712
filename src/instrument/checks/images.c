/* Writes to an image, and reads for which no sampler defines what lies outside it: those with no
 * sampler, and those whose sampler has CLK_ADDRESS_NONE. */
#include "instrument/analysis/prover/terms.h"
#include "instrument/checks/shown.h"
#include "instrument/writer/frames.h"
#include "sites/layout.h"

#include <string.h>

enum { IMAGE, SAMPLER };

static const struct node *sampler_of(const struct node *call)
{
    return call->operands.count > SAMPLER && operand(call, SAMPLER)->type->category == TYPE_SAMPLER
               ? operand(call, SAMPLER)
               : NULL;
}

static struct node *coordinates_of(const struct node *call)
{
    return operand(call, sampler_of(call) ? 2 : 1);
}

/* For each coordinate, the NAME of the get_image_NAME that limits it. */
static struct list extents_of(const struct node *call)
{
    const struct node *image = operand(call, IMAGE);
    const char *type =
        clang_text(clang_getTypeSpelling(clang_getCanonicalType(image->type->source)));
    struct list extents = {0};
    list_add(&extents, "width");
    if (!strstr(type, "image1d"))
        list_add(&extents, "height");
    if (strstr(type, "image3d"))
        list_add(&extents, "depth");
    /* Every sampler clamps the index in an array of images. */
    if (strstr(type, "_array") && !sampler_of(call))
        list_add(&extents, "array_size");
    return extents;
}

static uint32_t claim(const struct guard *guard)
{
    const struct node *sampler = sampler_of(guard->node);
    return sampler ? term_of(TERM_LACKS, value_of(sampler)->term, 0, ~CLASSERT_SAMPLER_SAFE)
                   : term_any(NULL);
}

static void describe(struct program *program, struct guard *guard)
{
    static const struct type extent = {
        .category = TYPE_INTEGER, .lanes = 1, .bits = 32, .is_signed = true};
    const struct node *call = guard->node, *image = operand(call, IMAGE);
    struct site *site = site_add(program, guard, KIND_BOUNDS, node_text(program, image));
    site->access = call->builtin->mode;
    if (sampler_of(call))
        site->note = "the sampler has CLK_ADDRESS_NONE, or names no addressing mode, so a read "
                     "outside the image is undefined";
    shown_add(guard->data, "coordinates", coordinates_of(call)->type);
    struct list extents = extents_of(call);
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
    put(writer, "%s %s = %N; ", coordinates->type->name, coordinates->text, coordinates_of(call));
    if (value)
        put(writer, "%T %s = 0; ", call, value);
    const char *mode = sampler_of(call) ? sampler_mode(sampler_of(call)) : "1";
    const char *drops = new_name(writer);
    put(writer, "bool %s = 0; if (!(%s0) && %s && CLASSERT_RARELY(0", drops, guard_proof(guard),
        mode);
    for (size_t i = 1; i < values->count; i++) {
        struct shown *extent = values->items[i];
        extent->text = written(writer, "get_image_%s(%N)", extent->name, operand(call, IMAGE));
        const char *at = type_is_vector(coordinates->type)
                             ? arena_format("%s.s%zx", coordinates->text, i - 1)
                             : coordinates->text;
        if (coordinates->type->category == TYPE_FLOAT)
            put(writer, " || classert_is_outside(%s, %s, %s)", mode, at, extent->text);
        else
            put(writer, " || (uint)%s >= (uint)%s", at, extent->text);
    }

    put(writer, ")) { %s = !CLASSERT_GOES_AHEAD(%d, 0); ", drops, guard->site);
    put(writer, "classert_cx->state |= %s ? CLASSERT_SUPPRESSED : 0; ", drops);
    put_failure(writer, guard, values);
    put(writer, value ? "} if (!%s) %s = " : "} if (!%s) ", drops, value);
    put_inner(writer, call, guard);
    put(writer, value ? "; %s; })" : "; })", value);
}

static const struct method method = {.role = ROLE_SUPPRESSES,
                                     .layer = LAYER_BOUNDS,
                                     .claim = claim,
                                     .describe = describe,
                                     .write = write_image_access};

static void find_image_access(struct program *program, struct function *function, struct node *node)
{
    if (!builtin_touches(node, TOUCHES_IMAGE))
        return;
    const struct node *sampler = sampler_of(node);
    if (sampler && !sampler->sampler.parameter && sampler->sampler.mode == CLASSERT_SAMPLER_SAFE)
        return;
    /* Longer calls have a sample or a mipmap level. */
    if (node->operands.count != (node->builtin->mode == READS && !sampler ? 2U : 3U))
        program->unseen_accesses++;
    else
        guard_add(function, node, &method, arena_new(sizeof(struct list)));
}

const struct check image_check = {.kinds = 1U << KIND_BOUNDS, .find = find_image_access};
