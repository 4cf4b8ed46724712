/* Holds a test's buffers against its expectations, and against another device's. */
#ifndef CLASSERT_TESTER_RESULTS_H
#define CLASSERT_TESTER_RESULTS_H

#include "tester/trial.h"

/* Reads NAME=CONTENTS..., with their tolerances, and fails the trial if one is not met. */
void results_expect(struct trial *trial);

/* The first device to finish a test leaves its buffers in an empty file. Each later one says where
 * its own differ from those. `device` is this one's name on the command line. */
void results_share(struct trial *trial, int file, const char *device);

#endif
