/* What reached the driver, as seen by a layer underneath all others. */
#ifndef BENCH_OBSERVER_H
#define BENCH_OBSERVER_H

#include <CL/cl.h>

typedef struct {
    _Atomic size_t live_bytes, peak_bytes; /* of buffers */
    _Atomic(cl_kernel) last_launched;
} Observed;

#endif
