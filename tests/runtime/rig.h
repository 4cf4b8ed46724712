/* What the scenes of the runtime's test host share. A scene is plain OpenCL that also looks into
 * records.json, so that it can tell by which of its calls a fault had been reported. */
#ifndef TESTS_RUNTIME_RIG_H
#define TESTS_RUNTIME_RIG_H

#include "../hosts/host.h"

#include <stdbool.h>

/* mark(out, value) stores value + BIAS, and fails an assertion if the value is negative. */
extern const char mark_source[];
enum { GOOD = 7, BAD = -7 };

struct rig {
    struct host host;
    cl_program program;
    cl_kernel kernel;
    cl_mem out;
};

/* The rig takes over the host. */
struct rig rig_open(struct host host);
void rig_close(struct rig *rig);

/* Evaluates a call whose last argument is to be &error, and dies if it fails. */
#define MAKE(function, ...)                         \
    __extension__({                                 \
        cl_int error;                               \
        void *made = function(__VA_ARGS__, &error); \
        host_check(error, #function);               \
        made;                                       \
    })

cl_program program_of(cl_context context, const char *source);
cl_mem new_out(cl_context context);
cl_command_queue new_queue(const struct host *host, cl_command_queue_properties properties);

void set_arguments(cl_kernel kernel, cl_mem out, int value);

/* One work-item. `after` and `event` may be NULL. */
void enqueue(cl_command_queue queue, cl_kernel kernel, cl_event after, cl_event *event);
void launch(const struct rig *rig, cl_command_queue queue, int value, cl_event after,
            cl_event *event);
int read_out(cl_command_queue queue, cl_mem out);

/* Launches a program's kernel once on the rig's queue, and returns what it stored. */
int run_program(const struct rig *rig, cl_program program, const char *kernel, int value);

void wait_and_release(cl_event event);

/* The sum of the counts in the records of this kind since it was last asked for. */
long news(const char *kind);

/* These write the lines that common.sh turns into TAP. */
void expect(const char *description, long actual, long expected);
void skip(const char *description, const char *reason);

/* These say that the description is skipped if they return false. */
bool needs_version(const struct host *host, const char *version, const char *description);
bool needs_out_of_order(const struct host *host, const char *description);
bool needs_threads(const struct host *host, const char *description);
bool needs_threads_out_of_order(const struct host *host, const char *description);

/* Each scene gets the rig, and the word that follows its name on the command line, or NULL. */
typedef void scene(struct rig *rig, const char *word);
scene scene_waits, scene_queues, scene_gates, scene_sync, scene_devices, scene_contexts;
scene scene_builds, scene_links, scene_kernels, scene_queries, scene_save, scene_load;
scene scene_failures, scene_death, scene_early_write, scene_threads;
scene scene_callbacks, scene_local_sizes, scene_spinning, scene_other_drivers, scene_own_layer;
scene scene_verify, scene_crash, scene_one_probe, scene_repeats, scene_like_nvidia;
scene scene_timeouts, scene_distant_timeouts, scene_interrupt, scene_chained_handler;
scene scene_fork, scene_exit, scene_scarcity, scene_few_variants, scene_rebuilds, scene_large_group;
scene scene_temporaries;

#endif
