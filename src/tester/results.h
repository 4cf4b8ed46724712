/* Holds a test's buffers against its expectations. */
#ifndef CLASSERT_TESTER_RESULTS_H
#define CLASSERT_TESTER_RESULTS_H

#include "tester/trial.h"

/* Reads NAME=CONTENTS..., with their tolerances, and fails the trial if one is not met. */
void results_expect(struct trial *trial);

#endif
