/* What the hosts of scenes.py share. Each plays the scenes that its command line names. The calls
 * that reports point to are macros, so that their line is the scene's own. */
#ifndef TESTS_HOST_CHECKS_SCENES_H
#define TESTS_HOST_CHECKS_SCENES_H

#include "../hosts/host.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WORDS = 256, BYTES = WORDS * sizeof(int) };

struct scene {
    const char *name;
    void (*play)(void);
};

/* Each host defines this, and ends it with a NULL name. */
extern const struct scene scenes[];

/* clang-format off */
#define SCENE(name) {#name, name}
/* clang-format on */

extern struct host host;

#define MAKE(function, ...)                         \
    __extension__({                                 \
        cl_int error;                               \
        void *made = function(__VA_ARGS__, &error); \
        host_check(error, #function);               \
        made;                                       \
    })

#define EXPECT(condition) host_check(!(condition), #condition)
#define QUEUE(properties) MAKE(clCreateCommandQueue, host.context, host.device, properties)
#define BUFFER() MAKE(clCreateBuffer, host.context, CL_MEM_COPY_HOST_PTR, BYTES, (int[WORDS]){0})
#define PART(buffer, offset, size) \
    MAKE(clCreateSubBuffer, buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, (size_t[]){offset, size})
#define SET(kernel, index, value) clSetKernelArg(kernel, index, sizeof(value), &(value))
#define FILL_AFTER(queue, buffer, after, event)                       \
    clEnqueueFillBuffer(queue, buffer, "", 1, 0, 64, (after) != NULL, \
                        list_of(after, &(cl_event){0}), event)
#define FILL(queue, buffer) CHECK(FILL_AFTER(queue, buffer, NULL, NULL))
#define RUN(queue, kernel, first, count)                                                        \
    clEnqueueNDRangeKernel(queue, kernel, 1, &(size_t){first}, &(size_t){count}, NULL, 0, NULL, \
                           NULL)

/* A wait list of this one event, in `room`; or NULL for none. */
const cl_event *list_of(cl_event event, cl_event *room);

/* Of 16 by 16 pixels, of one word each. */
cl_mem new_image(void);

/* Whether the device lacks this, in which case the scene is said to be skipped. */
bool lacks_images(void);
bool lacks_svm(cl_device_svm_capabilities capability);
bool lacks_out_of_order(void);
bool lacks(bool is_missing, const char *what);

/* It runs commands only inside its host's calls, and on one thread. */
bool is_oclgrind(void);

#endif
