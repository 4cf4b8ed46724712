/* Compares a command with the earlier ones that it is not ordered after. */
#ifndef CLASSERT_RUNTIME_CHECKS_HAZARDS_CONFLICTS_H
#define CLASSERT_RUNTIME_CHECKS_HAZARDS_CONFLICTS_H

#include "runtime/checks/hazards/history.h"

/* Adds at most one finding: with the latest command that it is certain to conflict with, or else
 * with one that it may. If a closed gate may yet order the two, the finding is held back until that
 * is settled. */
void conflicts_find(const struct placed *placed);

#endif
