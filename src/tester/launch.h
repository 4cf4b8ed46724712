/* Reads one launch, KERNEL RANGE NAME=VALUE..., and runs it. */
#ifndef CLASSERT_TESTER_LAUNCH_H
#define CLASSERT_TESTER_LAUNCH_H

#include "tester/trial.h"

/* Returns once the launch is enqueued, with the status of that. */
cl_int launch_start(struct trial *trial);

#endif
