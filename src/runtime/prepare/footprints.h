/* The bytes that a kernel's latest launch on one device may touch, for the hazard check. */
#ifndef CLASSERT_RUNTIME_PREPARE_FOOTPRINTS_H
#define CLASSERT_RUNTIME_PREPARE_FOOTPRINTS_H

#include "runtime/command.h"

/* The offsets from `start` up to `end`, which may lie past the object's end. */
struct footprint {
    uint64_t start, end;
};

/* Both arrays have an element for each of the entry's footprints. */
struct footprints {
    const struct kernel_entry *entry;
    struct use *uses; /* the bytes of `at`, as parts of the arguments' objects */
    struct launch_inputs *inputs;
    uint64_t number; /* the `shape` of a command that has these `uses` and `inputs` */

    /* The binding's shape, the kernel's version and storage_endings, when `uses` and `inputs` were
     * found. */
    uint64_t shape, version, storage_endings;
    struct footprint at[];
};

/* The entry must outlive the result, which is NULL for lack of memory. */
struct footprints *footprints_new(const struct kernel_entry *entry);

/* Accepts NULL. */
void footprints_free(struct footprints *footprints);

/* `ranges` has the range of each of the entry's terms in a new launch. With NULL, for lack of
 * memory, the footprints are empty. */
void footprints_evaluate(struct footprints *footprints, const struct range *ranges);

#endif
