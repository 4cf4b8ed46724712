/* The instrumenter's share of the hazard check, which adds no guard. It shows the prover each
 * access that may be to a buffer or an image. */
#include "instrument/analysis/prover/footprints.h"
#include "instrument/analysis/prover/parts.h"
#include "instrument/checks/memory/access.h"

static bool may_be_in_buffer(const struct touch *touch)
{
    enum space space = touch->pointer ? touch->pointer->type->element->space : SPACE_PRIVATE;
    return space != SPACE_PRIVATE && space != SPACE_LOCAL && touch->bytes > 0;
}

/* A touch also has the gaps of a strided copy, and the whole of a vector whose lane is named. Of a
 * sub-group's block, only the first element is certain. */
static void leave_out_gaps(const struct access *access, const struct touch *touch,
                           struct contact *contact)
{
    const struct node *lvalue = access->lvalue;
    if (touch->rows)
        contact->bytes = term_constant(touch->bytes);
    if (touch->step)
        contact->bytes = term_of(TERM_MIN, contact->bytes, term_constant(touch->bytes), 0);
    if (!lvalue || (lvalue->form != NODE_SWIZZLE && lvalue->type->size == touch->bytes))
        return;
    const bool is_lane =
        lvalue->form == NODE_SWIZZLE && without_parens(operand(lvalue, 0))->form != NODE_SWIZZLE;
    const long long offset = is_lane ? lane_offset(lvalue) : -1;
    contact->place = value_moved(contact->place, term_constant(offset), 1);
    contact->bytes = term_constant(lvalue->type->size);
    if (offset < 0)
        contact->place.given = term_any(NULL);
}

static bool is_signal(const struct access *access, const struct touch *touch)
{
    if (builtin_has(access->node, ATOMIC))
        return !node_is_statement(access->node);
    return touch->mode == READS && (touch->pointer->type->element->is_volatile ||
                                    (access->lvalue && access->lvalue->type->is_volatile));
}

static void locate_touches(const struct prover *prover, const struct node *node, const void *data)
{
    const struct access *access = data;
    EACH_IN (touch, access->touches) {
        if (!may_be_in_buffer(touch))
            continue;
        struct contact contact = {
            .place = touch_place(access, touch),
            .bytes = touch_extent(touch),
            .mode = touch->mode,
            .is_atomic = builtin_has(node, ATOMIC) && touch == access->touches.at,
            .is_global = touch->pointer->type->element->space == SPACE_GLOBAL};
        if (prover->is_exact)
            leave_out_gaps(access, touch, &contact);
        footprint_note(prover, &contact);
        if (prover->is_exact && is_signal(access, touch))
            formulas_note_signal();
    }
}

static void find_touches(struct program *program, struct function *function, struct access *access)
{
    EACH_IN (touch, access->touches)
        if (may_be_in_buffer(touch))
            footprint_locate_at(program, function, access->node, locate_touches, access);
}

/* Only integer coordinates that lie inside the image name one pixel for every sampler. */
static void locate_pixel(const struct prover *prover, const struct node *call,
                         struct contact *contact)
{
    const bool has_sampler = operand(call, 1)->type->category == TYPE_SAMPLER;
    const struct node *at = operand(call, 1 + has_sampler);
    if (at->type->category != TYPE_INTEGER)
        return;
    const struct value image = contact->place;
    const uint32_t one = term_constant(1);
    const uint32_t pitches[] = {IMAGE_FIELD(image, pixel_size), IMAGE_FIELD(image, row_pitch),
                                IMAGE_FIELD(image, slice_pitch)};
    const uint32_t limits[] = {IMAGE_FIELD(image, width), IMAGE_FIELD(image, height),
                               term_constant(INT32_MAX)};
    contact->bytes = *pitches;
    contact->place.given = one;
    for (int axis = 0; axis < at->type->lanes && axis < 3; axis++) {
        const struct type *lane = at->type->element;
        uint32_t term = type_is_vector(at->type) ? part_of(prover, at, axis * lane->size, lane)
                                                 : value_of(at)->term;
        contact->place.term = term_of(TERM_ADD, contact->place.term,
                                      term_of(TERM_MULTIPLY, term, pitches[axis], 0), 0);
        contact->place.given = term_both(contact->place.given, term_fits(term, one, limits[axis]));
    }
}

/* A claim that never holds stands for all of the image. */
static void locate_image(const struct prover *prover, const struct node *call, const void *data)
{
    (void)data;
    struct contact contact = {.place.parameter = value_of(operand(call, 0))->parameter,
                              .bytes = term_constant(1),
                              .mode = call->builtin->mode};
    if (prover->is_exact)
        locate_pixel(prover, call, &contact);
    footprint_note(prover, &contact);
}

static void find_image(struct program *program, struct function *function, struct node *node)
{
    if (builtin_touches(node, TOUCHES_IMAGE) && node->operands.count > 1)
        footprint_locate_at(program, function, node, locate_image, NULL);
}

const struct check footprint_check = {
    .kinds = 1U << KIND_HAZARD, .find = find_image, .find_access = find_touches};
