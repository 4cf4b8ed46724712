/* The instrumenter's share of the hazard check, which adds no guard. It shows the prover each
 * access that may be to a buffer or an image. */
#include "instrument/analysis/prover/footprints.h"
#include "instrument/checks/checks.h"
#include "instrument/checks/memory/access.h"

#include <fnmatch.h>

static bool may_be_in_buffer(const struct touch *touch)
{
    enum space space = touch->pointer ? touch->pointer->type->element->space : SPACE_PRIVATE;
    return space != SPACE_PRIVATE && space != SPACE_LOCAL && touch->bytes > 0;
}

static void locate_touches(const struct prover *prover, const struct node *node, const void *data)
{
    const struct access *access = data;
    (void)node;
    EACH_IN (touch, access->touches)
        if (may_be_in_buffer(touch))
            footprint_note(prover, touch_place(access, touch), touch_extent(touch), touch->mode);
}

void check_footprint(struct program *program, struct function *function, struct access *access)
{
    EACH_IN (touch, access->touches)
        if (may_be_in_buffer(touch) && checks_have(program, KIND_HAZARD))
            footprint_watch(program, function, access->node, locate_touches, access);
}

/* A claim that never holds stands for all of the image. */
static void locate_image(const struct prover *prover, const struct node *call, const void *data)
{
    (void)data;
    footprint_note(prover, (struct value){.parameter = value_of(operand(call, 0))->parameter},
                   term_constant(1), *call->callee == 'r' ? READS : WRITES);
}

void find_image_footprint(struct program *program, struct function *function, struct node *node)
{
    if (node->form == NODE_CALL && !node->function && node->operands.count &&
        checks_have(program, KIND_HAZARD) &&
        !fnmatch("@(read|write)_image*", node->callee, FNM_EXTMATCH))
        footprint_watch(program, function, node, locate_image, NULL);
}
