/* Searches for a work-item that is sure to touch some bytes, or for two that touch the same.
 *
 * A box of work-items is halved again and again, and a half is passed over if all its bytes lie
 * elsewhere. So the search is short where the bytes are shared, and where whole rows are not. It
 * gives up when the probes' work has run out. */
#ifndef CLASSERT_RUNTIME_CHECKS_HAZARDS_WITNESS_H
#define CLASSERT_RUNTIME_CHECKS_HAZARDS_WITNESS_H

#include "runtime/checks/hazards/probe.h"

struct witness {
    struct area area; /* empty if none was found */
    bool is_exact;    /* all of the area is shared, and not just some unknown bytes of it */
};

struct witness witness_in_area(struct probe *probe, const struct area *area);
struct witness witness_of_two(struct probe *probe, struct probe *other);

/* Whether some work-item comes to the access, or is kept from it only by what is not known. */
bool witness_may_reach(struct probe *probe);

#endif
