/* The kernel of OpenCL/recording/digest.cl on one of the host's queues, with the buffer that it
 * writes its sums into. Only one thread at a time may use a digester. */
#ifndef CLASSERT_RUNTIME_RECORDING_DIGESTER_H
#define CLASSERT_RUNTIME_RECORDING_DIGESTER_H

#include "runtime/recording/sample.h"

/* What one work-group writes. */
struct partial_sums {
    cl_ulong hash;
    cl_float sum, squares;
};

/* NULL if the driver does not build the kernel. The queue must outlive the result. */
struct digester *digester_new(cl_context context, cl_device_id device, cl_command_queue queue);
void digester_free(struct digester *digester);

/* Returns false if there is no room for the sample's sums, or the driver refuses. */
bool digester_enqueue(struct digester *digester, struct sample *sample);
bool digester_is_half_full(const struct digester *digester);

/* Starts to read the sums of all samples since the last call. *sums is to free. */
cl_int digester_fetch(struct digester *digester, struct partial_sums **sums, cl_event *read);

/* Fills in the digests of the sample whose sums come first. Returns those of the next. */
const struct partial_sums *digester_add_up(struct sample *sample, const struct partial_sums *sums);

#endif
