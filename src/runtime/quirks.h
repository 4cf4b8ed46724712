/* Where the runtime has to allow for one driver's ways. OpenCL/quirks.cl has those of device code.
 *
 * These rules are kept on every driver, because one needs them. Code that follows one cites it.
 *
 *   RELEASED CONTEXT   Intel refuses a context's handle after the host's last release, although its
 *                      programs and queues live on. So we hold a reference of our own.
 *   RELEASED PROGRAM   It refuses a program's likewise, which QUIRK_VECTOR_WIDTH needs at a
 *                      kernel's first launch. So on such a device we keep the host's reference.
 *   SUB-DEVICES        PoCL lists a program's sub-devices as the device that they are parts of. So
 *                      a device matches every device that it is part of.
 *   EAGER FLUSH        Oclgrind runs commands inside clFlush, and would never get past a user
 *                      event. So we do not flush a queue that one may block.
 *   LAST EVENT         A PoCL buffer keeps the last event that used it, and so that event's queue.
 *                      So we free spare logs before the host reads a queue's reference count.
 *   NAMED VARARGS      NVIDIA refuses a macro's unnamed variable arguments in OpenCL C 1.1. So the
 *                      probe names them.
 *   NULL BUFFER        clvk refuses NULL for a buffer argument. So the log stands in for a missing
 *                      bell, and a variant that needs no log gets one if NULL is refused.
 *   LOCKED EVENT       A driver may keep an event locked during its callback, which may launch.
 *                      So we never ask for an event's state while we hold a lock.
 *   GROUP ON STACK     PoCL keeps the variables of a whole work-group on one thread's stack, and a
 *                      twin has many more than its original. So those threads get larger stacks.
 *   BUSY CONTEXT       On NVIDIA a launch that is the first to use a buffer may wait for the kernel
 *                      before it, and meanwhile no thread can enqueue anything. So --timeout never
 *                      waits for an enqueue, and gives its orders through the bell too.
 *   GROUP LIMIT        NVIDIA gives 256 as every kernel's largest group, and runs larger ones
 *                      that fit. So that number does not show that a launch is wrong.
 *   PAGEABLE READ      On NVIDIA, a host whose callbacks call OpenCL can hang while a read into
 *                      plain memory is pending. So we wait for such a read before any other call.
 */
#ifndef CLASSERT_RUNTIME_QUIRKS_H
#define CLASSERT_RUNTIME_QUIRKS_H

#include "runtime/driver.h"

enum quirk {
    /* On rusticl 22, an event may still say CL_SUBMITTED when a later one has completed, and a
     * blocking call does not wait for commands that were already flushed. */
    QUIRK_LATE_EVENTS,
    /* PoCL keeps all of a group's private variables on one stack, which those of an unoptimised
     * twin overflow. Oclgrind cannot build such a twin at all. */
    QUIRK_NEEDS_OPTIMISER,
    /* Intel's CPU compiler rounds otherwise in scalar code than in code that it has vectorised
     * across work-items. An Intel GPU likewise picks a sub-group size for each kernel, which
     * the kernel can see. So a twin has to be given its original's width. */
    QUIRK_VECTOR_WIDTH,
    /* NVIDIA can put a buffer in host memory, where the host sees a running kernel's writes. */
    QUIRK_HOST_BUFFERS,
    /* The CPU devices of PoCL and Intel work on a CL_MEM_USE_HOST_PTR buffer where it lies. They
     * also run our reads on the threads that run kernels, where one may wait behind the host's. */
    QUIRK_WORKS_IN_PLACE,
    /* Intel picks the work-group size for a launch that has none from the kernel's code, so a twin
     * would get another. It has an extension that tells which the original would get. */
    QUIRK_SUGGESTS_LOCAL_SIZE,
    /* A kernel on rusticl holds a reference to each buffer that is its argument. So a twin has to
     * be given a new argument at once, or it would keep the old buffer alive. */
    QUIRK_HOLDS_ARGUMENTS,
    /* Intel's CPU compiler takes ten times as long over calls that it has to vectorise. So a twin
     * whose guards are calls is scalar, if its results cannot show that. */
    QUIRK_SLOW_VECTOR_CALLS,
    /* Intel's CPU driver builds a program anew in every process. So we keep each twin's binary. */
    QUIRK_NO_BUILD_CACHE,
    /* Oclgrind runs commands on the thread that flushes or waits, and is not thread-safe. So a
     * running kernel can be reached only through host memory, which it does work on in place. */
    QUIRK_RUNS_IN_FLUSH,
    /* On NVIDIA an event need not pass through CL_RUNNING. So --timeout also takes a launch to have
     * started once a marker before it is complete. */
    QUIRK_HIDES_START,
    /* PoCL 5 crashes on some branches that end at a barrier. OpenCL/quirks.cl has the cure. */
    QUIRK_STRANDS_BLOCKS,
    /* PoCL's CPU device says that a kernel's arguments may take 1024 bytes, but has no limit. */
    QUIRK_ANY_ARGUMENT_SIZE,
    /* On NVIDIA the log and the bell make a small launch an eighth slower, just by being buffers
     * among its arguments. So a twin gets their addresses as numbers. There a kernel can reach SVM
     * that it was not told of, and a host buffer has the same address on the host
     * and the device. */
    QUIRK_DEAR_BUFFERS,
    /* NVIDIA compiles a program in an eighth of the time that it takes to build one, and the binary
     * has the names of its symbols as plain text. So the probe's answer is put into such a name. */
    QUIRK_QUICK_COMPILE,
    /* NVIDIA leaves a rare path amid the usual one, which then has to jump over it. From driver 580
     * on it can be told which is which. */
    QUIRK_TAKES_FREQUENCIES,
};

bool device_has_quirk(cl_device_id device, enum quirk quirk);

/* For QUIRK_VECTOR_WIDTH: the width to which a kernel was vectorised, or 0 if it is not known. */
unsigned quirk_vector_width(cl_program program, cl_device_id device, const char *kernel);

/* Whether the log of a build from source says that Intel's CPU compiler has vectorised a kernel. If
 * that fails, the kernel runs with sub-groups of one, whatever its attributes and the queries say.
 */
bool quirk_is_vectorised(cl_program program, cl_device_id device, const char *kernel);

/* For QUIRK_SUGGESTS_LOCAL_SIZE: the size that this launch would get. Returns false on failure. */
bool quirk_local_size(cl_command_queue queue, cl_device_id device, cl_kernel kernel,
                      cl_uint dimensions, const size_t *offset, const size_t *global,
                      size_t *local);

/* For QUIRK_DEAR_BUFFERS: whether the device has it, and the context allows for it. */
bool quirk_passes_addresses(cl_context context, cl_device_id device);

/* For QUIRK_HOST_BUFFERS: such a buffer, or NULL. */
cl_mem quirk_host_buffer(cl_context context, cl_device_id device, size_t size);

/* On NVIDIA a twin may need more registers than the host's work-group size leaves it. Returns the
 * limit to build it with for this local size, or 0 if there is none to set. */
unsigned quirk_register_limit(cl_device_id device, const size_t local[3]);

/* On NVIDIA a check's rare paths may take so many registers that few work-items can run at once.
 * Returns whether a twin with these options can be given the limit that its check asks for. */
bool quirk_can_limit_registers(cl_device_id device, const char *options);

/* The bytes that a twin's arguments may take, with the hidden ones. */
size_t quirk_argument_room(cl_device_id device);

/* The options to build a twin with, to free. `registers` is such a limit, or 0. */
char *quirk_twin_options(cl_device_id device, const char *options, unsigned registers);

/* Options to add for assert.cl in a unit that will be linked. NVIDIA's driver crashes on a linked
 * program that has a printf, so the original goes without ours. The twin never has it. */
#define QUIRK_OPTIONS_FOR_LINKING "-DCLASSERT_NO_PRINTF"

/* Whether a NAME=VALUE of the environment may add build options, as POCL_EXTRA_BUILD_FLAGS does. */
bool quirk_adds_build_options(const char *variable);

/* Whether a driver says with this status that a kernel has killed its queue. */
bool quirk_means_dead_queue(cl_int status);

/* For GROUP ON STACK: whether the threads that this library starts run work-groups. */
bool quirk_runs_groups_on_stack(const char *library);

#endif
