/* Whether two uses whose areas overlap are certain to conflict. A transfer touches all of its area,
 * but a launch's area only bounds what it may touch. */
#ifndef CLASSERT_RUNTIME_CHECKS_HAZARDS_OVERLAPS_H
#define CLASSERT_RUNTIME_CHECKS_HAZARDS_OVERLAPS_H

#include "runtime/checks/hazards/findings.h"

/* One of the two commands. */
struct party {
    const struct deed *deed;
    const struct use *use;
};

struct overlap {
    enum evidence evidence;
    struct area area;
};

/* `shared` is the first stretch that is in both areas. */
struct overlap overlap_judge(struct party a, struct party b, const struct area *shared);

#endif
