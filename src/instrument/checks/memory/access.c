#include "instrument/checks/memory/access.h"

#include "instrument/analysis/data_free.h"
#include "instrument/analysis/origin.h"
#include "instrument/writer/companions.h"
#include <ctype.h>

static access_finder *const forms[] = {find_lvalue_access, find_async_copy, find_builtin_access};

static void find_memory_access(struct program *program, struct function *function,
                               struct node *node)
{
    struct access *access = NULL;
    for (size_t i = 0; !access && i < sizeof forms / sizeof *forms; i++)
        access = forms[i](program, node);
    if (access)
        EACH_CHECK(program, find_access, program, function, access);
}

struct touch *touch_add(struct access *access, struct node *pointer, enum access_mode mode)
{
    const struct type *element = pointer ? pointer->type->element : NULL;
    struct touch *touch = APPEND(access->touches);
    *touch = (struct touch){.pointer = pointer, .mode = mode, .alignment = 1};
    if (element) {
        touch->stride = touch->bytes = element->size;
        touch->alignment = element->alignment;
    }
    return touch;
}

struct guard *access_guard(struct function *function, struct access *access,
                           const struct method *method, void *data)
{
    struct guard *guard = guard_add(function, access->node, method, data);
    guard->access = access;
    return guard;
}

void touch_use_object(struct guard *guard, struct touch *touch)
{
    touch->needs_object = guard->uses_origin = true;
    guard->maybe_unknown |= origin_may_be_unknown(origin_of(touch->pointer));
}

struct value touch_place(const struct access *access, const struct touch *touch)
{
    if (access->lvalue)
        return *place_of(access->lvalue);
    struct value place = *value_of(touch->pointer);
    return touch->index ? value_moved(place, value_of(touch->index)->term, touch->stride) : place;
}

uint32_t touch_extent(const struct touch *touch)
{
    uint32_t bytes = term_constant(touch->bytes);
    if (!touch->count)
        return touch->rows ? term_of(TERM_WILD, 0, 0, 0) : bytes;
    uint32_t one = term_constant(1),
             last = term_of(TERM_SUBTRACT, value_of(touch->count)->term, one, 0);
    if (touch->step)
        last = term_of(TERM_MULTIPLY, last, value_of(touch->step)->term, 0);
    return term_of(TERM_MULTIPLY, term_of(TERM_ADD, last, one, 0), bytes, 0);
}

const char *touch_address(struct writer *writer, const struct touch *touch)
{
    return touch->text.address ? touch->text.address
                               : pass_address(writer, touch->pointer->type->element->space,
                                              written(writer, "%N", touch->pointer));
}

bool access_is_data_free(const struct function *function, const struct access *access)
{
    if (access->lvalue)
        return has_data_free_parts(function, access->lvalue);
    bool is_free = true;
    EACH_IN (touch, access->touches)
        is_free = is_free && is_data_free(function, touch->pointer) &&
                  is_data_free(function, touch->index) && is_data_free(function, touch->count) &&
                  is_data_free(function, touch->step);
    return is_free;
}

/* A struct would take a copy on the stack for each call, and a CPU device one for each work-item.
 */
const char *touch_object(struct writer *writer, const struct touch *touch)
{
    const char *object = touch->text.object;
    if (!writer->outline)
        return object;
    const char *base = pass(writer, "ulong", arena_format("(%s).base", object));
    const char *size = pass(writer, "ulong", arena_format("(%s).size", object));
    return arena_format("classert_object_at(%s, %s, %s)", base, size,
                        pass(writer, "uint", arena_format("(%s).id", object)));
}

const char *touch_size(struct writer *writer, const char *size)
{
    return isdigit((unsigned char)*size) ? size : pass(writer, "ulong", size);
}

const char *touch_index(struct writer *writer, const struct touch *touch)
{
    return touch->index ? pass(writer, "long", written(writer, "(long)(%N)", touch->index)) : "0";
}

const char *touch_offset(struct writer *writer, const struct touch *touch)
{
    return written(writer, "(ulong)%s * %s + %s", touch_index(writer, touch),
                   touch_size(writer, touch->text.stride), touch_size(writer, touch->text.inner));
}

const char *touch_row_offset(struct writer *writer, const struct touch *touch, int row)
{
    return written(writer, "(%d * %s + %s) * %lUL", row,
                   pass(writer, "uint", "get_max_sub_group_size()"),
                   pass(writer, "uint", "get_sub_group_local_id()"), touch->bytes);
}

static bool is_at_start(const struct writer *writer, const struct touch *touch)
{
    const struct variable *variable = as_written(touch->pointer)->variable;
    return variable && (variable->type->category == TYPE_ARRAY ||
                        (writer->as_kernel && variable->parameter >= 0 && !variable->assigned));
}

/* Where the pointer is the start of its object, a negative index is rare, and may take the slow
 * test. */
const char *quickest_form(const struct writer *writer, const struct touch *touch)
{
    if (!touch->index)
        return "CLASSERT_BY_OFFSET";
    const struct type *type = touch->index->type;
    if (is_at_start(writer, touch) || !type->is_signed)
        return type->bits <= 32 ? "CLASSERT_BY_INT_COUNT" : "CLASSERT_BY_COUNT";
    return type->bits <= 32 ? "CLASSERT_BY_OFFSET" : "CLASSERT_BY_LONG_OFFSET";
}

void access_write(struct writer *writer, const struct guard *guard)
{
    guard->access->write(writer, guard->access);
}

struct access *access_kept(const struct node *node)
{
    const struct guard *guard = guard_next_kept(node, NULL);
    return guard ? guard->access : NULL;
}

void access_prepare(struct writer *writer, struct access *access)
{
    EACH_IN (touch, access->touches) {
        if (touch->needs_object && writer->program->tracks_pointers)
            touch->text.object = companion_for(writer, touch->pointer);
        touch->text.stride = written(writer, "%l", touch->stride);
        touch->text.bytes = written(writer, "%l", touch->bytes);
        touch->text.inner = "0";
        touch->text.address = touch->text.value = NULL;
    }
}

const char *access_is_proved(const struct access *access)
{
    const char *all = "1";
    EACH (struct guard, guard, access->node->guards)
        if (guard->access && !guard->proved)
            all = arena_format("%s && (%s0)", all, guard_proof(guard));
    return all;
}

void put_access_tests(struct writer *writer, const struct access *access)
{
    size_t count = 0;
    EACH (struct guard, guard, access->node->guards)
        count += guard->access && !guard->proved;
    put(writer, "1");
    EACH (struct guard, guard, access->node->guards) {
        if (!guard->access || guard->proved)
            continue;
        /* A call is made only if some guard is not proved. */
        bool may_be_proved = guard->proof >= 0 && (count > 1 || !writer->outline);
        put(writer, " && (%s || (",
            may_be_proved ? pass(writer, "bool", arena_format("(%s0)", guard_proof(guard))) : "0");
        guard->method->put_test(writer, guard);
        put(writer, "))");
    }
}

void put_access_condition(struct writer *writer, const struct access *access)
{
    struct outline outline;
    put(writer, "((%s) || ", access_is_proved(access));
    outline_begin(writer, &outline, "bool");
    put(writer, "return ");
    put_access_tests(writer, access);
    put(writer, "; ");
    outline_end(writer);
    put(writer, ")");
}

static const struct guard *innermost_guard(const struct access *access)
{
    const struct guard *innermost = NULL;
    EACH (struct guard, guard, access->node->guards)
        if (guard->access)
            innermost = guard;
    return innermost;
}

bool access_has_inner_guard(const struct access *access)
{
    return guard_next_kept(access->node, innermost_guard(access));
}

void put_access_operation(struct writer *writer, const struct access *access)
{
    put_inner(writer, access->node, innermost_guard(access));
}

const struct check access_check = {.find = find_memory_access,
                                   .wrap = {[AROUND_OPERATION] = write_large_copy}};
