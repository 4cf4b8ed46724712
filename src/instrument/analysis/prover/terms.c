#include "instrument/analysis/prover/terms.h"

#include <uthash.h>

/* Older facts and deeper operands are ignored, which costs only precision. */
enum { FACTS_SEARCHED = 128, FACT_DEPTH = 6 };

struct entry {
    struct term term;
    struct range range;
    uint32_t number;
    bool varies, has_fact;
    const struct facts *refined_by;
    uint32_t refined;
    UT_hash_handle hh;
};

static struct entry *shared;
static struct list entries;
static size_t effort;

static struct value *values, *places;

static uint32_t *one_ways;

void values_start(const struct program *program)
{
    values = arena_new(program->node_count * sizeof *values);
    places = arena_new(program->node_count * sizeof *places);
    one_ways = arena_new(program->node_count * sizeof *one_ways);
}

uint32_t *one_way_of(const struct node *test)
{
    return &one_ways[test->number];
}

struct value *value_of(const struct node *node)
{
    return &values[node->number];
}

struct value *place_of(const struct node *node)
{
    return &places[node->number];
}

static struct entry *entry_at(uint32_t term)
{
    return entries.items[term];
}

void terms_reset(void)
{
    HASH_CLEAR(hh, shared);
    entries = (struct list){0};
    effort = 0;
}

size_t terms_effort(void)
{
    return effort;
}

const struct term *term_at(uint32_t term)
{
    return &entry_at(term)->term;
}

struct range term_range(uint32_t term)
{
    return entry_at(term)->range;
}

bool term_varies(uint32_t term)
{
    return entry_at(term)->varies;
}

static bool is_claim(enum term_op op)
{
    return op > TERM_REACHED;
}

static bool is_pure(enum term_op op)
{
    return op >= TERM_ADD && op <= TERM_LAST_PURE;
}

static uint32_t add(const struct term *term, struct range range, bool varies)
{
    enum term_op op = term->op;
    bool unique = op == TERM_ANY || op == TERM_WILD || op == TERM_JOIN ||
                  (op >= TERM_RISE && op <= TERM_SHRINK);
    struct entry *entry = NULL;
    effort++;
    if (!unique)
        HASH_FIND(hh, shared, term, sizeof *term, entry);
    if (entry)
        return entry->number;
    entry = arena_new(sizeof *entry);
    *entry = (struct entry){
        .term = *term, .range = range, .number = (uint32_t)entries.count, .varies = varies};
    list_add(&entries, entry);
    if (!unique)
        HASH_ADD(hh, shared, term, sizeof *term, entry);
    return entry->number;
}

uint32_t term_constant(int64_t value)
{
    return add(&(struct term){.op = TERM_CONSTANT, .n = value}, range_point(value), false);
}

uint32_t term_input(int input, struct range range)
{
    return add(&(struct term){.op = TERM_INPUT, .n = input}, range, true);
}

uint32_t term_make(enum term_op op, uint32_t a, uint32_t b, uint32_t c, int64_t n)
{
    struct term term = {.n = n, .op = op, .operand = {a, b, c}};
    if ((op == TERM_CONVERT || op == TERM_NO_OVERFLOW) &&
        range_within(term_range(a), range_of_type((int)n)))
        return a;
    struct range range = term_apply(&term, term_range(a), term_range(b), term_range(c));
    if (range_is_empty(range))
        return add(&(struct term){.op = TERM_EMPTY}, range_empty(), false);
    bool varies = term_varies(a) || term_varies(b) || term_varies(c);
    /* A term with one possible value becomes a constant, unless a condition narrowed it to that.
     * Such a term may be empty in some launch, which proves that the code is not reached. */
    if (range_is_point(range) && range.low == (int64_t)range.low &&
        (!varies || is_claim(op) || (is_pure(op) && op != TERM_MEET)))
        return term_constant((int64_t)range.low);
    return add(&term, range, varies);
}

uint32_t term_of(enum term_op op, uint32_t a, uint32_t b, int64_t n)
{
    return term_make(op, a, b, 0, n);
}

uint32_t term_both(uint32_t a, uint32_t b)
{
    if (a == b || term_holds(term_range(b)))
        return a;
    return term_holds(term_range(a)) ? b : term_of(TERM_BOTH, a, b, 0);
}

uint32_t term_fits(uint32_t offset, uint32_t bytes, uint32_t size)
{
    return term_make(TERM_FITS, offset, bytes, size, 0);
}

uint32_t term_any(const struct type *type)
{
    if (type && !type_has_range(type))
        return term_of(TERM_WILD, 0, 0, 0);
    return term_of(TERM_ANY, 0, 0, type ? type_code(type) : 1);
}

struct value value_unknown(const struct type *type)
{
    uint32_t any = term_any(type);
    return type->category == TYPE_INTEGER ? (struct value){.term = any}
                                          : (struct value){.term = any, .given = any};
}

struct value value_moved(struct value pointer, uint32_t index, long long stride)
{
    uint32_t distance = term_of(TERM_MULTIPLY, index, term_constant(stride), 0);
    pointer.term = pointer.term ? term_of(TERM_ADD, pointer.term, distance, 0) : distance;
    pointer.address = term_of(TERM_ADD, pointer.address, distance, 0);
    return pointer;
}

uint32_t place_offset(struct value place)
{
    return place.base ? term_of(TERM_ADD, place.base, place.term, 0) : place.term;
}

struct export export_start(void)
{
    struct export export = {.indices = arena_new(entries.count * sizeof *export.indices)};
    term_export(&export, 0);
    return export;
}

int term_export(struct export *export, uint32_t term)
{
    if (!export->indices[term]) {
        struct term copy = *term_at(term);
        for (int i = 0; term && i < 3; i++)
            copy.operand[i] = (uint32_t)term_export(export, copy.operand[i]);
        *APPEND(export->terms) = copy;
        export->indices[term] = (int)export->terms.count;
    }
    return export->indices[term] - 1;
}

uint32_t term_refined(const struct facts *facts, uint32_t term)
{
    struct entry *entry = entry_at(term);
    if (!facts || entry->refined_by == facts)
        return facts ? entry->refined : term;
    struct term parts = entry->term;
    uint32_t refined = term;
    effort++;
    if (is_pure(parts.op) || is_claim(parts.op)) {
        for (int i = 0; i < (parts.op == TERM_MEET ? 1 : 3); i++)
            parts.operand[i] = term_refined(facts, parts.operand[i]);
        if (memcmp(&parts, &entry->term, sizeof parts) != 0)
            refined =
                term_make(parts.op, parts.operand[0], parts.operand[1], parts.operand[2], parts.n);
    }
    const struct facts *fact = facts;
    for (int i = 0; entry->has_fact && fact && i < FACTS_SEARCHED; i++, fact = fact->rest)
        if (fact->term == term)
            refined = term_of(TERM_MEET, refined, fact->bound, 0);
    entry->refined_by = facts;
    return entry->refined = refined;
}

static const struct facts *add_fact(const struct facts *facts, uint32_t term, uint32_t bound,
                                    int depth)
{
    struct term parts = *term_at(term);
    if (parts.op == TERM_CONSTANT || parts.op == TERM_EMPTY || !depth--)
        return facts;
    struct facts *longer = arena_new(sizeof *longer);
    *longer = (struct facts){term, bound, facts ? facts->depth + 1 : 1, facts};
    entry_at(term)->has_fact = true;
    uint32_t a = parts.operand[0], b = parts.operand[1];
    switch (parts.op) {
    case TERM_MEET:
    case TERM_NO_OVERFLOW:
        return add_fact(longer, a, bound, depth);
    case TERM_CONVERT:
        return add_fact(longer, a, term_of(TERM_UNCONVERT, term_refined(facts, a), bound, parts.n),
                        depth);
    case TERM_ADD:
        return add_fact(
            add_fact(longer, a, term_of(TERM_SUBTRACT, bound, term_refined(facts, b), 0), depth), b,
            term_of(TERM_SUBTRACT, bound, term_refined(facts, a), 0), depth / 2);
    case TERM_SUBTRACT:
        return add_fact(longer, a, term_of(TERM_ADD, bound, term_refined(facts, b), 0), depth);
    default:
        return longer;
    }
}

const struct facts *facts_add(const struct facts *facts, uint32_t term, uint32_t bound)
{
    return add_fact(facts, term, bound, FACT_DEPTH);
}

const struct facts *facts_common(const struct facts *a, const struct facts *b)
{
    for (; a && b && a != b; effort++) {
        if (a->depth >= b->depth)
            a = a->rest;
        else
            b = b->rest;
    }
    return a && b ? a : NULL;
}
