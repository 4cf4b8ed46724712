/* The bounds and access checks, which share one test: that each touch lies in the object that its
 * pointer came from, and that the object's flags allow it. OpenCL/bounds.cl has
 * the device's side. */
#include "instrument/analysis/origin.h"
#include "instrument/checks/memory/access.h"
#include "instrument/checks/memory/operands.h"
#include "instrument/writer/companions.h"
#include "sites/layout.h"

/* What is asked of one touch. A guard's data is an array of these, one for each of its touches. */
struct demand {
    bool tests_pointer; /* against its object */
    bool bounded;       /* the bounds check is on */
    long long alignment;
    unsigned forbidden; /* the flags of a buffer that must not be touched in this way */
    int site;
};

static struct demand *demand_on(const struct guard *guard, const struct touch *touch)
{
    return (struct demand *)guard->data + (touch - guard->access->touches.at);
}

static struct demand demand_for(const struct program *program, const struct touch *touch)
{
    struct demand demand = {.bounded = checks_have(program, KIND_BOUNDS), .alignment = 1};
    if (!touch->pointer)
        return demand;
    enum space space = touch->pointer->type->element->space;
    bool maybe_global = space == SPACE_GLOBAL || space == SPACE_GENERIC ||
                        (space == SPACE_NONE && program->generic);
    if (maybe_global && demand.bounded && touch->alignment > 1)
        demand.alignment = touch->alignment;
    if (checks_have(program, KIND_ACCESS) && (maybe_global || space == SPACE_CONSTANT))
        demand.forbidden = (touch->mode & READS ? CLASSERT_NO_READ : 0) |
                           (touch->mode & WRITES ? CLASSERT_NO_WRITE : 0);
    demand.tests_pointer = (demand.bounded || demand.forbidden) && touch->stride > 0 &&
                           touch->bytes > 0 &&
                           (maybe_global || origin_of(touch->pointer).kind > FROM_TEMPORARY);
    return demand;
}

/* Whether the subscripts in an lvalue's path are tested, each against its own array or vector. */
static bool tests_steps(const struct access *access, const struct demand *demand)
{
    return demand->bounded && access->path.steps.count;
}

static uint32_t claim(const struct guard *guard)
{
    uint32_t all = term_constant(1);
    EACH_IN (touch, guard->access->touches) {
        const struct demand *demand = demand_on(guard, touch);
        if (!demand->tests_pointer && !tests_steps(guard->access, demand))
            continue;
        struct value place = touch_place(guard->access, touch);
        all = term_both(
            all, term_both(place.given, term_of(TERM_LACKS, place.flags, 0, demand->forbidden)));
        if (!demand->bounded)
            continue;
        all = term_both(all, term_of(TERM_ALIGNED, place.address, 0, demand->alignment));
        all = term_both(all, term_fits(place.term, touch_extent(touch), place.size));
    }
    return all;
}

static void describe(struct program *program, struct guard *guard)
{
    const struct access *access = guard->access;
    const char *text = node_text(program, access->lvalue ? access->lvalue : access->node);
    EACH_IN (touch, access->touches) {
        struct demand *demand = demand_on(guard, touch);
        demand->site = (int)program->table->sites.count;
        for (enum kind kind = KIND_BOUNDS; kind <= (demand->forbidden ? KIND_ACCESS : KIND_BOUNDS);
             kind++) {
            struct site *site = site_add(program, guard, kind, text);
            site->access = touch->mode;
            site->words = CLASSERT_MEMORY_VALUES;
            if (kind == KIND_BOUNDS)
                operands_describe(program, access, touch, site);
        }
    }
}

static void put_pointer_test(struct writer *writer, const struct touch *touch,
                             const struct demand *demand, const char *site)
{
    const char *address = touch_address(writer, touch), *object = touch_object(writer, touch);
    const char *bytes = touch_size(writer, touch->text.bytes);
    if (writer->program->resolves_strays && origin_may_be_unknown(origin_of(touch->pointer)))
        object = written(writer, "classert_resolve(classert_cx, %s, %s + %s, %s, %d)", object,
                         address, touch_offset(writer, touch), bytes, (int)demand->forbidden);
    const char *first =
        written(writer, "classert_cx, %s, classert_path, %s, %s", site, object, address);
    const char *last =
        written(writer, "%s, %l, %d", bytes, demand->alignment, (int)demand->forbidden);
    if (touch->count) {
        put(writer, "(%s = classert_check_run(%s, %s, %s, %s), 1)", touch->text.count, first,
            touch->text.count, touch->text.step, last);
        return;
    }
    const char *index = touch_index(writer, touch),
               *stride = touch_size(writer, touch->text.stride);
    put(writer, "classert_check(%s, %s, %s, %s, %s, %s)", first, index, stride,
        touch_size(writer, touch->text.inner), last, quickest_form(writer, touch));
}

static void put_step_test(struct writer *writer, const struct node *step, const char *site)
{
    const struct node *base = step_base(step);
    const char *index = pass(writer, "long", written(writer, "(long)(%N)", operand(step, 1)));
    put(writer, "classert_check_index(classert_cx, %s, classert_path, %s, %l, %l, %s)", site, index,
        base->type->count, base->type->element->size,
        pass_number(writer, object_of_array(writer->program, base)));
}

static void put_touch_test(struct writer *writer, const struct access *access,
                           const struct touch *touch, const struct demand *demand, const char *site)
{
    const char *joint = "";
    if (tests_steps(access, demand))
        EACH (struct node, step, access->path.steps) {
            put(writer, joint);
            put_step_test(writer, step, site);
            joint = " && ";
        }
    if (demand->tests_pointer) {
        put(writer, joint);
        put_pointer_test(writer, touch, demand, site);
    }
}

static void put_test(struct writer *writer, const struct guard *guard)
{
    const char *joint = "";
    EACH_IN (touch, guard->access->touches) {
        const struct demand *demand = demand_on(guard, touch);
        if (!demand->tests_pointer && !tests_steps(guard->access, demand))
            continue;
        put(writer, "%s((", joint);
        const char *site = pass_number(writer, demand->site);
        put_touch_test(writer, guard->access, touch, demand, site);
        put(writer, ")%s)", operands_call(writer, guard->access, touch, site));
        joint = " && ";
    }
}

static bool is_guard_data_free(const struct guard *guard)
{
    return !guard->maybe_unknown && access_is_data_free(guard->function, guard->access);
}

static const struct method method = {.role = ROLE_SUPPRESSES,
                                     .layer = LAYER_BOUNDS,
                                     .claim = claim,
                                     .is_data_free = is_guard_data_free,
                                     .kinds = 1U << KIND_BOUNDS | 1U << KIND_ACCESS,
                                     .describe = describe,
                                     .write = access_write,
                                     .put_test = put_test};

static void check_bounds(struct program *program, struct function *function, struct access *access)
{
    struct demand *demands = arena_new(access->touches.count * sizeof *demands);
    bool tests = false;
    for (size_t i = 0; i < access->touches.count; i++) {
        demands[i] = demand_for(program, &access->touches.at[i]);
        tests |= demands[i].tests_pointer || tests_steps(access, &demands[i]);
    }
    if (!tests) {
        program->unseen_accesses += access->touches.at->pointer || access->path.steps.count;
        return;
    }
    struct guard *guard = access_guard(function, access, &method, demands);
    EACH_IN (touch, access->touches)
        if (demand_on(guard, touch)->tests_pointer)
            touch_use_object(guard, touch);
}

static void put_settings(struct writer *writer)
{
    put(writer, "#define CLASSERT_BOUNDS %d\n", checks_have(writer->program, KIND_BOUNDS));
}

/* It runs with both kinds off too, to count the accesses that go unchecked. */
const struct check bounds_check = {.find_access = check_bounds, .put_settings = put_settings};
