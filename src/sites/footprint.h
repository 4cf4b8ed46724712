/* The parts of the site table that say which bytes a kernel touches, for the hazard check.
 *
 * A footprint bounds all that a launch may touch, and is evaluated for every launch. A formula
 * gives what one access does touch in one work-item, and is evaluated only
 * if footprints overlap. */
#ifndef CLASSERT_SITES_FOOTPRINT_H
#define CLASSERT_SITES_FOOTPRINT_H

#include "base/schema.h"
#include "proof/term.h"

enum access_mode { NO_ACCESS, READS = 1, WRITES = 2 };

/* The bytes that a kernel may read, or may write, through one parameter. */
struct footprint_entry {
    unsigned parameter;
    enum access_mode mode;
    /* The kernel's terms for the bytes' offsets, and for the claim that those are true. Either is
     * -1 if there is none. */
    int bytes, given;
};

enum {
    MOST_FORMULAS = 32, /* for one footprint */
    MOST_FORMULA_TERMS = 2048,
    MOST_NESTED_LOOPS = 3, /* a loop that is nested deeper is followed only for its first turn */
};

/* The inputs of formulas are the geometries of term.h, then the turn of the loop at each depth, and
 * then the fields. */
enum { FIRST_TURN = 3 * GEOMETRIES, FIRST_FIELD = FIRST_TURN + MOST_NESTED_LOOPS };

/* An integer in an argument's value. */
struct field_entry {
    unsigned parameter, offset;
    int type; /* as proof/range.h numbers types */
};

/* What stands for an image's value. The pitches are those of runtime/objects/storage.h. */
struct image_fields {
    int32_t width, height;
    int64_t pixel_size, row_pitch, slice_pitch;
};

/* One access, which belongs to the footprint with this parameter and mode. The bytes may be only
 * some of those that it touches. */
struct formula_entry {
    unsigned parameter;
    enum access_mode mode;
    bool is_atomic;
    /* Terms, which are all -1 if there was no room for them. */
    int offset; /* from the argument's pointer; empty where the access is not reached */
    int size;
    int given; /* the claim that the offset is true */
    int only;  /* the claim that the pointer came from no other parameter */
    int sure;  /* the claim that the access is reached, whatever memory holds */
};

/* What a kernel's work-items do to memory, in more detail than its footprints give. */
struct reach_entry {
    ARRAY(struct formula_entry) formulas;
    ARRAY(struct field_entry) fields;
    ARRAY(struct term) terms;
    bool has_atomics;   /* the kernel may hand memory over to another launch, or take some over */
    bool order_matters; /* the results may depend on the order in which the atomics run */
};

extern const struct schema term_schema, footprint_schema, reach_schema;

#endif
