#include "instrument/checks/touch.h"

#include "instrument/companions.h"
#include "instrument/origin.h"
#include "instrument/prover/terms.h"
#include "sites/layout.h"

bool touch_start(const struct program *program, struct touch *touch)
{
    enum space space = touch->pointer->type->element->space;
    bool maybe_global = space == SPACE_GLOBAL || space == SPACE_GENERIC ||
                        (space == SPACE_NONE && program->generic);
    touch->bounded = checks_have(program, KIND_BOUNDS);
    if (!maybe_global || !touch->bounded || touch->alignment < 1)
        touch->alignment = 1;
    if (checks_have(program, KIND_ACCESS) && (maybe_global || space == SPACE_CONSTANT))
        touch->forbidden = (touch->mode & READS ? CLASSERT_NO_READ : 0) |
                           (touch->mode & WRITES ? CLASSERT_NO_WRITE : 0);
    return (touch->bounded || touch->forbidden) && touch->stride > 0 && touch->bytes > 0 &&
           (maybe_global || origin_of(touch->pointer).kind > FROM_TEMPORARY);
}

void touch_attach(struct guard *guard, const struct touch *touch)
{
    guard->uses_origin = true;
    guard->maybe_unknown |= origin_may_be_unknown(origin_of(touch->pointer));
}

struct value touch_place(const struct touch *touch)
{
    struct value place = touch->pointer->value;
    return touch->index ? value_moved(place, touch->index->value.term, touch->stride) : place;
}

uint32_t touch_claim(const struct touch *touch, struct value place, uint32_t bytes)
{
    uint32_t claim = term_both(place.given, term_of(TERM_LACKS, place.flags, 0, touch->forbidden));
    if (!touch->bounded)
        return claim;
    claim = term_both(claim, term_of(TERM_ALIGNED, place.address, 0, touch->alignment));
    return term_both(claim, term_fits(place.term, bytes, place.size));
}

void touch_describe(struct program *program, struct guard *guard, struct touch *touch,
                    const char *message)
{
    static const char *const verbs[] = {
        [READS] = "read", [WRITES] = "write", [READS | WRITES] = "read and write"};
    touch->site = (int)table_count(program->table, "sites");
    for (enum kind kind = KIND_BOUNDS; kind <= (touch->forbidden ? KIND_ACCESS : KIND_BOUNDS);
         kind++) {
        json_t *site = site_add(program, guard, kinds[kind].name, message);
        json_object_set_new(site, "verb", json_string(verbs[touch->mode]));
        json_object_set_new(site, "words", json_integer(CLASSERT_MEMORY_VALUES));
    }
}

void touch_prepare(struct writer *writer, struct touch *touch)
{
    touch->object = companion_for(writer, touch->pointer);
}

static bool is_at_start(const struct writer *writer, const struct touch *touch)
{
    const struct variable *variable = as_written(touch->pointer)->variable;
    return variable && (variable->type->category == TYPE_ARRAY ||
                        (writer->as_kernel && variable->parameter >= 0 && !variable->assigned));
}

const char *touch_arguments(struct writer *writer, const struct touch *touch, const char *offset,
                            const char *bytes)
{
    const char *address = written(writer, "classert_address(%N)", touch->pointer);
    const char *object = touch->object;
    if (writer->program->resolves_strays && origin_may_be_unknown(origin_of(touch->pointer)))
        object = written(writer, "classert_resolve(classert_cx, %s, %s + %s, %s, %d)", object,
                         address, offset, bytes, (int)touch->forbidden);
    return written(writer, "classert_cx, %d, classert_path, %s, %s", touch->site, object, address);
}

/* At the start of an object, a negative index is no usual thing. */
static const char *quickest_form(const struct writer *writer, const struct touch *touch)
{
    if (!touch->index)
        return "CLASSERT_BY_OFFSET";
    const struct type *type = touch->index->type;
    if (is_at_start(writer, touch) || !type->is_signed)
        return type->bits <= 32 ? "CLASSERT_BY_INT_COUNT" : "CLASSERT_BY_COUNT";
    return type->bits <= 32 ? "CLASSERT_BY_OFFSET" : "CLASSERT_BY_LONG_OFFSET";
}

void put_touch_test(struct writer *writer, const struct touch *touch, const char *stride,
                    const char *inner, const char *bytes)
{
    const char *index = touch->index ? written(writer, "(long)(%N)", touch->index) : "0";
    const char *offset = written(writer, "(ulong)%s * %s + %s", index, stride, inner);
    put(writer, "classert_check(%s, %s, %s, %s, %s, %l, %d, %s)",
        touch_arguments(writer, touch, offset, bytes), index, stride, inner, bytes,
        touch->alignment, (int)touch->forbidden, quickest_form(writer, touch));
}
