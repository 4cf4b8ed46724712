/* The host's callbacks. A driver runs them on its own threads, or while it holds its own locks, so
 * a call that blocks inside one may never return. Each is therefore wrapped, and the OpenCL calls
 * that it makes leave collection for later. */
#ifndef CLASSERT_RUNTIME_COMMANDS_CALLBACKS_H
#define CLASSERT_RUNTIME_COMMANDS_CALLBACKS_H

#include "runtime/driver.h"

typedef void CL_CALLBACK event_callback(cl_event event, cl_int state, void *data);
typedef void CL_CALLBACK memory_callback(cl_mem memory, void *data);
typedef void CL_CALLBACK context_callback(cl_context context, void *data);
typedef void CL_CALLBACK program_callback(cl_program program, void *data);
typedef void CL_CALLBACK svm_callback(cl_command_queue queue, cl_uint count, void *pointers[],
                                      void *data);
typedef void CL_CALLBACK native_kernel(void *block);

cl_int hook_set_event_callback(cl_event event, cl_int state, event_callback *notify, void *data);
cl_int hook_set_mem_object_destructor_callback(cl_mem memory, memory_callback *notify, void *data);
cl_int hook_set_context_destructor_callback(cl_context context, context_callback *notify,
                                            void *data);
cl_int hook_set_program_release_callback(cl_program program, program_callback *notify, void *data);
cl_int hook_enqueue_svm_free(cl_command_queue queue, cl_uint count, void *pointers[],
                             svm_callback *release, void *data, cl_uint waits,
                             const cl_event *wait_list, cl_event *event);
cl_int hook_enqueue_native_kernel(cl_command_queue queue, native_kernel *function, void *block,
                                  size_t size, cl_uint count, const cl_mem *buffers,
                                  const void **places, cl_uint waits, const cl_event *wait_list,
                                  cl_event *event);

#endif
