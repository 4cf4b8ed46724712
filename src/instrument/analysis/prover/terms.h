/* Builds terms. Equal formulas get equal numbers, so a term also stands for the value that it was
 * made for, and a test of one expression tells about every other that contains it. */
#ifndef CLASSERT_INSTRUMENT_ANALYSIS_PROVER_TERMS_H
#define CLASSERT_INSTRUMENT_ANALYSIS_PROVER_TERMS_H

#include "instrument/model/tree.h"
#include "proof/term.h"

/* What the prover knows of a value, as terms. An integer has only `term`. For a pointer or an
 * lvalue, `term` is its offset in an object, and the object has that `size` and those `flags`. */
struct value {
    uint32_t term, size, address, flags;
    uint32_t given; /* a claim; of a pointer, the other members are true only if it holds */
    /* 1 + the position of the kernel's parameter that a pointer or an image came from, or 0; and
     * where in that buffer the object starts. The first holds even without `given`. */
    uint32_t parameter, base;
};

/* Makes room for what is found about each node of the program. */
void values_start(const struct program *program);

/* A node's value, and where an lvalue is, as they were when the node was last followed. */
struct value *value_of(const struct node *node);
struct value *place_of(const struct node *node);

/* Of a condition, the claim that it is always true or always false. */
uint32_t *one_way_of(const struct node *test);

/* Forgets every term. The first one made afterwards must be the constant zero. */
void terms_reset(void);

const struct term *term_at(uint32_t term);
struct range term_range(uint32_t term); /* over every launch */
bool term_varies(uint32_t term);        /* with the launch */

uint32_t term_make(enum term_op op, uint32_t a, uint32_t b, uint32_t c, int64_t n);
uint32_t term_of(enum term_op op, uint32_t a, uint32_t b, int64_t n);
uint32_t term_constant(int64_t value);
uint32_t term_input(int input, struct range range);
uint32_t term_both(uint32_t a, uint32_t b);
uint32_t term_fits(uint32_t offset, uint32_t bytes, uint32_t size);

/* An unknown value of a type, unrelated to every other. NULL gives a claim that may not hold. */
uint32_t term_any(const struct type *type);

struct value value_unknown(const struct type *type);
struct value value_moved(struct value pointer, uint32_t index, long long stride);

/* Of a pointer or an lvalue, the offset in its buffer. */
uint32_t place_offset(struct value place);

/* The terms that go into the site table, each after its operands. */
struct export
{
    ARRAY(struct term) terms;
    int *indices; /* for each of the prover's terms, 1 + its index there, or 0 */
};

/* Only terms that were made before the start can be exported. term_export returns the index. */
struct export export_start(void);
int term_export(struct export *export, uint32_t term);

/* What is known from the conditions that lead to one point: each `term` lies in its `bound`. Two
 * branches share the tail of the list. */
struct facts {
    uint32_t term, bound;
    int depth;
    const struct facts *rest;
};

/* Adds that `term` lies in `bound`, and what follows for its operands. */
const struct facts *facts_add(const struct facts *facts, uint32_t term, uint32_t bound);
const struct facts *facts_common(const struct facts *a, const struct facts *b);

/* The same value, with every part narrowed by the facts. */
uint32_t term_refined(const struct facts *facts, uint32_t term);

/* How much work terms have taken since the reset. */
size_t terms_effort(void);

#endif
