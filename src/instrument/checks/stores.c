/* Finds the type that a kernel stores in each buffer, where a cast makes that another than the
 * parameter's. It adds no guard. --compare then takes a `global uchar *` that holds floats for
 * floats. */
#include "instrument/analysis/flows.h"
#include "instrument/checks/memory/access.h"
#include "instrument/model/layouts.h"

static void note_store(struct program *program, struct parameter_entry *parameter,
                       const struct node *store, const struct type *type)
{
    /* A cast only reaches into a struct, and an atomic on a float's bits leaves a float. */
    const bool keeps_type =
        builtin_has(store, ATOMIC) || program->table->layouts.at[parameter->layout].members.count;
    unsigned layout = keeps_type ? parameter->layout : layout_add(program->table, type);
    /* A row of vectors need not start at a multiple of their size. Those of three have padding. */
    if (layout != parameter->layout && type_is_vector(type) && type->lanes != 3)
        layout = layout_add(program->table, type->element);
    const bool is_mixed = parameter->is_stored_in && parameter->stored_layout != layout;
    parameter->stored_layout = is_mixed ? parameter->layout : layout;
    parameter->is_stored_in = true;
}

static void find_stores(struct program *program, struct function *function, struct access *access)
{
    (void)function;
    EACH_IN (touch, access->touches) {
        if (!touch->pointer || !(touch->mode & WRITES) || touch->pointer->type->element->size <= 0)
            continue;
        const struct pointees pointees = pointees_of(touch->pointer);
        EACH (struct pointee, pointee, pointees.known) {
            const struct variable *variable = pointee->variable;
            if (pointee->is_argument && variable->function->entry)
                note_store(program, &variable->function->entry->parameters.at[variable->parameter],
                           access->node, touch->pointer->type->element);
        }
    }
}

const struct check store_check = {.find_access = find_stores};
