/* Findings that stand unless the host orders their commands through a gate, which clocks.h
 * describes. */
#ifndef CLASSERT_RUNTIME_CHECKS_HAZARDS_SUSPECTS_H
#define CLASSERT_RUNTIME_CHECKS_HAZARDS_SUSPECTS_H

#include "runtime/checks/hazards/findings.h"

/* Each moment is the clock of one of the finding's commands, if that has a closed gate; or NULL. */
void suspect_add(const struct finding *finding, struct moment *gates, struct moment *other_gates);

/* Adds the finding, and drops the suspects that it makes needless: a command is reported once,
 * however many it conflicts with. */
void convict(const struct finding *finding);

/* Call these just before and just after a gate is opened. */
void suspects_acquit(void);
void suspects_convict(void);

#endif
