#ifndef BENCH_WORKLOADS_H
#define BENCH_WORKLOADS_H

#include "job.h"

/* Gives the job the data and range of the kernel `name`: enough to fill the device or, if `small`,
 * few enough for a simulator. */
void workload_prepare(Job *job, const char *name, bool small);

#endif
