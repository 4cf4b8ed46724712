#include "instrument/checks/checks.h"

#include "instrument/checks/barriers/barriers.h"
#include "instrument/checks/hang/hang.h"
#include "instrument/checks/memory/access.h"
#include "instrument/checks/memory/ahead.h"
#include "instrument/checks/nan/nan.h"
#include "instrument/checks/peers/peers.h"
#include "instrument/checks/race/race.h"
#include "instrument/checks/trace/trace.h"
#include "instrument/checks/uninit/uninit.h"

extern const struct check format_check, launch_check, assertion_check, print_check, footprint_check,
    bounds_check, image_check, division_check, overflow_check, conversion_check, loop_check,
    event_check, rounding_check, store_check;

/* A kernel's hidden parameters are in this order, and so is the code around a node at each stage,
 * from the outside in. */
static const struct check *const checks[] = {
    &sprint_check,    &peer_check,    &trace_check,     &format_check,     &launch_check,
    &assertion_check, &print_check,   &event_check,     &race_check,       &uninit_check,
    &access_check,    &ahead_check,   &footprint_check, &bounds_check,     &image_check,
    &division_check,  &nan_check,     &overflow_check,  &conversion_check, &loop_check,
    &hang_check,      &barrier_check, &rounding_check,  &store_check,      NULL,
};

void checks_choose(struct program *program)
{
    for (const struct check *const *check = checks; *check; check++)
        if (!(*check)->kinds || (*check)->kinds & program->checks)
            list_add(&program->active, *check);
}
