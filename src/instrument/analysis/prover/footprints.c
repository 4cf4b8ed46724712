#include "instrument/analysis/prover/footprints.h"

/* Each access lengthens a term that launches evaluate. Past this many, all bytes are assumed. */
enum { MOST_ACCESSES = 256 };

static struct locator {
    footprint_locator *locate;
    const void *data;
} * locators; /* by the nodes' numbers */

static const struct function *followed; /* the kernel */

/* Two for each of its parameters: the reads, then the writes. */
static struct footprint {
    unsigned accesses;
    uint32_t bytes, given;
} * footprints;

void footprint_locate_at(const struct program *program, struct function *function,
                         const struct node *node, footprint_locator *locate, const void *data)
{
    if (!locators)
        locators = arena_new(program->node_count * sizeof *locators);
    locators[node->number] = (struct locator){locate, data};
    function->has_footprint = true;
}

void footprints_begin(const struct function *kernel)
{
    followed = kernel;
    footprints = arena_new(2 * kernel->parameters.count * sizeof *footprints);
}

void footprints_see(const struct prover *prover, const struct node *node)
{
    const struct locator *locator =
        locators && !prover->skips_calls ? &locators[node->number] : NULL;
    if (locator && locator->locate && !prover->skips_footprints && !state_is_dead(&prover->state))
        locator->locate(prover, node, locator->data);
}

/* What may be written need not be listed as read too. */
static struct footprint *footprint_of(int parameter, enum access_mode mode)
{
    return &footprints[2 * (size_t)parameter + (mode & WRITES ? 1 : 0)];
}

static void widen(const struct prover *prover, int parameter, const struct contact *contact)
{
    const struct state *state = &prover->state;
    const struct value *place = &contact->place;
    struct footprint *footprint = footprint_of(parameter, contact->mode);
    if (footprint->accesses > MOST_ACCESSES)
        return;
    uint32_t start = place_offset(*place);
    uint32_t last =
        term_of(TERM_ADD, start, term_of(TERM_SUBTRACT, contact->bytes, term_constant(1), 0), 0);
    uint32_t span = term_of(TERM_JOIN, term_exported(state, start), term_exported(state, last), 0);
    uint32_t given = term_exported(state, place->given);
    /* A launch may show that the pointer came from another parameter. */
    if (!range_is_point(term_range(place->parameter))) {
        uint32_t is_this = term_of(TERM_MEET, place->parameter, term_constant(parameter + 1), 0);
        span = term_of(TERM_REACHED, is_this, span, 0);
        given = term_of(TERM_REACHED, is_this, given, 0);
    }
    footprint->bytes = footprint->accesses ? term_of(TERM_JOIN, footprint->bytes, span, 0) : span;
    footprint->given = footprint->accesses ? term_both(footprint->given, given) : given;
    footprint->accesses++;
}

/* The buffers of ASSERT_PARAMS are shared between launches on purpose. */
static int parameter_count(void)
{
    return (int)followed->parameters.count - (followed->entry->has_assert_params ? 2 : 0);
}

/* For a pointer that may have come from several parameters. */
static bool may_reach(int parameter, const struct contact *contact)
{
    const struct type *type = ((struct variable *)followed->parameters.items[parameter])->type;
    return !type_is_pointer(type) || !(contact->mode & WRITES) ||
           (!type->element->is_const && type->element->space != SPACE_CONSTANT);
}

void footprint_note(const struct prover *prover, const struct contact *contact)
{
    const struct range origins = term_range(contact->place.parameter);
    const bool is_stray =
        contact->is_global && !origins.low && !term_holds(term_range(contact->place.given));
    for (int parameter = 0; parameter < parameter_count(); parameter++) {
        enum takes takes = followed->entry->parameters.at[parameter].takes;
        if (is_stray && !prover->is_exact && takes == TAKES_BUFFER && may_reach(parameter, contact))
            footprint_of(parameter, contact->mode)->accesses = MOST_ACCESSES + 1;
        if ((takes != TAKES_BUFFER && takes != TAKES_IMAGE) || !range_has(origins, parameter + 1) ||
            (!range_is_point(origins) && !may_reach(parameter, contact)))
            continue;
        if (prover->is_exact)
            formulas_add(prover, parameter, contact);
        else
            widen(prover, parameter, contact);
    }
}

void footprints_end(void)
{
    for (int i = 0; i < 2 * parameter_count(); i++) {
        const struct footprint *footprint = &footprints[i];
        if (!footprint->accesses)
            continue;
        bool is_listed = footprint->accesses <= MOST_ACCESSES;
        int bytes = is_listed ? (int)footprint->bytes : -1;
        int given = is_listed ? (int)footprint->given : -1;
        *APPEND(followed->entry->footprints) =
            (struct footprint_entry){(unsigned)(i / 2), i % 2 ? WRITES : READS, bytes, given};
    }
}
