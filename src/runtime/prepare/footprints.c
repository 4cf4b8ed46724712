#include "runtime/prepare/footprints.h"

#include "runtime/prepare/launch_inputs.h"

#include <stdlib.h>

struct footprints *footprints_new(const struct kernel_entry *entry)
{
    const size_t count = entry->footprints.count;
    struct footprints *footprints = calloc(1, sizeof *footprints + count * sizeof *footprints->at);
    struct use *uses = footprints ? calloc(count + 1, sizeof *uses) : NULL;
    if (!uses) {
        free(footprints);
        return NULL;
    }
    *footprints = (struct footprints){.entry = entry, .uses = uses};
    return footprints;
}

void footprints_free(struct footprints *footprints)
{
    if (!footprints)
        return;
    launch_inputs_drop(footprints->inputs);
    free(footprints->uses);
    free(footprints);
}

static uint64_t as_offset(wide number)
{
    return number < 0 ? 0 : number > UINT64_MAX ? UINT64_MAX : (uint64_t)number;
}

void footprints_evaluate(struct footprints *footprints, const struct range *ranges)
{
    struct footprint *footprint = footprints->at;
    EACH_IN (row, footprints->entry->footprints) {
        bool has_terms = ranges && row->bytes >= 0 && row->given >= 0;
        struct range bytes = has_terms ? ranges[row->bytes] : range_wild();
        if (!ranges || range_is_empty(bytes))
            *footprint++ = (struct footprint){0};
        else if (has_terms && term_holds(ranges[row->given]))
            *footprint++ = (struct footprint){as_offset(bytes.low), as_offset(bytes.high + 1)};
        else
            *footprint++ = (struct footprint){0, UINT64_MAX};
    }
}
