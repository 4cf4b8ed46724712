/* What each process has one of: its options and its tally. Without the launcher, this also prints
 * the summary and sets the exit status. */
#ifndef CLASSERT_RUNTIME_PROCESS_H
#define CLASSERT_RUNTIME_PROCESS_H

#include "report/tally.h"
#include "settings/options.h"

#include <CL/cl.h>

extern struct options options;
extern struct tally *tally;

/* Runs at the first OpenCL call, and not at load time: the launcher preloads us into every shell
 * and tool that the program starts. */
void process_start(void);

/* Has the summary name this device. It is quick when the device is known already. */
void process_checks_on(cl_device_id device);

/* An on_exit handler. Without the launcher, the summary and the exit status fall to it. With
 * one, it acts on --fail-process. */
void process_finish(int status, void *unused);

/* Not 0 while this thread is in a host's callback or our collection, where nothing may block. */
extern _Thread_local int must_not_block;

/* A thread of ours must not be in the driver when exit takes that apart. So the final collection
 * sets the flag, and then waits a moment for the jobs in which such threads make OpenCL calls. */
extern atomic_bool threads_must_stop;
extern atomic_int unfinished_jobs;

#endif
