#include "instrument/analysis/prover/formulas.h"

/* A formula with the prover's own numbers for its terms. */
struct draft {
    struct formula_entry formula;
    bool is_direct; /* its parameter is the same in every launch */
};

/* What has been found for one parameter. */
struct usage {
    unsigned drafts[2]; /* that read, and that write */
    bool has_atomics;
};

static struct {
    struct function *kernel;
    struct list drafts, fields;
    struct usage *usages;
    size_t signals;
    bool may_have_waited;
} pass;

void formulas_begin(struct function *kernel)
{
    pass = (__typeof__(pass)){.kernel = kernel,
                              .usages = arena_new(kernel->parameters.count * sizeof *pass.usages)};
}

uint32_t formulas_field(int parameter, size_t offset, int type)
{
    const struct field_entry wanted = {(unsigned)parameter, (unsigned)offset, type};
    int input = FIRST_FIELD;
    EACH (struct field_entry, field, pass.fields) {
        if (field->parameter == wanted.parameter && field->offset == offset && field->type == type)
            return term_input(input, range_of_type(type));
        input++;
    }
    struct field_entry *field = arena_new(sizeof *field);
    *field = wanted;
    list_add(&pass.fields, field);
    return term_input(input, range_of_type(type));
}

uint32_t formulas_image_field(struct value image, size_t offset, int type)
{
    struct range parameter = term_range(image.parameter);
    return range_is_point(parameter) && parameter.low > 0
               ? formulas_field((int)parameter.low - 1, offset, type)
               : term_of(TERM_ANY, 0, 0, type);
}

struct value formulas_parameter(const struct variable *parameter)
{
    const struct type *type = parameter->type;
    if (type_is_scalar_integer(type) && type->bits >= 8)
        return (struct value){.term = formulas_field(parameter->parameter, 0, type_code(type))};
    if (!type_is_pointer(type) && type->category != TYPE_IMAGE)
        return value_unknown(type);
    return (struct value){.size = term_constant(INT64_MAX),
                          .given = term_constant(1),
                          .parameter = term_constant(parameter->parameter + 1)};
}

void formulas_add(const struct prover *prover, int parameter, const struct contact *contact)
{
    const struct state *state = &prover->state;
    const struct value *place = &contact->place;
    struct usage *usage = &pass.usages[parameter];
    usage->has_atomics |= contact->is_atomic;
    if (usage->drafts[contact->mode & WRITES ? 1 : 0]++ >= MOST_FORMULAS)
        return;
    uint32_t one = term_constant(1), origin = term_refined(state->facts, place->parameter);
    uint32_t others = term_of(TERM_SUBTRACT, origin, term_constant(parameter + 1), 0);
    uint32_t offset = term_exported(state, place_offset(*place));
    struct draft *draft = arena_new(sizeof *draft);
    draft->is_direct = range_is_point(term_range(place->parameter));
    draft->formula = (struct formula_entry){
        .parameter = (unsigned)parameter,
        .mode = contact->mode & WRITES ? WRITES : READS,
        .is_atomic = contact->is_atomic,
        .offset = (int)term_of(TERM_REACHED, term_of(TERM_MEET, others, 0, 0), offset, 0),
        .size = (int)term_refined(state->facts, contact->bytes),
        .given = (int)term_refined(state->facts, place->given),
        .only = (int)term_fits(others, one, one),
        .sure = (int)(pass.may_have_waited ? term_any(NULL) : state->sure)};
    list_add(&pass.drafts, draft);
}

struct formulas_mark formulas_mark(void)
{
    return (struct formulas_mark){pass.drafts.count, pass.signals};
}

void formulas_note_signal(void)
{
    pass.signals++;
}

void formulas_end_loop(struct formulas_mark start, uint32_t is_first, bool may_jump)
{
    const bool may_wait = pass.signals != start.signals;
    pass.may_have_waited |= may_wait;
    for (size_t i = start.formulas; (may_jump || may_wait) && i < pass.drafts.count; i++) {
        struct formula_entry *formula = &((struct draft *)pass.drafts.items[i])->formula;
        formula->sure = (int)term_both((uint32_t)formula->sure, is_first);
    }
}

/* Once this has returned false, the export cannot be used again. */
static bool export_formula(struct export *export, struct formula_entry *formula)
{
    const size_t before = export->terms.count;
    int *const terms[] = {&formula->offset, &formula->size, &formula->given, &formula->only,
                          &formula->sure};
    for (size_t i = 0; i < sizeof terms / sizeof *terms; i++)
        *terms[i] = term_export(export, (uint32_t)*terms[i]);
    if (export->terms.count <= MOST_FORMULA_TERMS)
        return true;
    export->terms.count = before;
    return false;
}

/* Keeps only the fields that the terms read, since a launch has to look at each. */
static void export_fields(struct reach_entry *reach)
{
    EACH_IN (term, reach->terms)
        if (term->op == TERM_INPUT && term->n >= FIRST_FIELD) {
            *APPEND(reach->fields) =
                *(struct field_entry *)pass.fields.items[term->n - FIRST_FIELD];
            term->n = FIRST_FIELD + (int64_t)reach->fields.count - 1;
        }
}

void formulas_end(void)
{
    struct reach_entry *reach = &pass.kernel->entry->reach;
    struct export export = export_start();
    bool has_room = true;
    reach->has_atomics = pass.signals;
    EACH (struct draft, draft, pass.drafts) {
        struct formula_entry formula = draft->formula;
        const bool has_atomics = pass.usages[formula.parameter].has_atomics;
        reach->has_atomics |= has_atomics;
        /* A loop around atomic_cmpxchg starts from a plain read, which does no harm. */
        formula.is_atomic |= has_atomics && formula.mode == READS;
        if (!(has_room = has_room && export_formula(&export, &formula)))
            formula.offset = formula.size = formula.given = formula.only = formula.sure = -1;
        if (has_room || draft->is_direct)
            *APPEND(reach->formulas) = formula;
    }
    reach->terms.at = export.terms.at;
    reach->terms.count = export.terms.count;
    export_fields(reach);
}
