#include "runtime/intercept/unseen.h"

#include "runtime/checks/checks.h"
#include "runtime/checks/hazards/events.h"
#include "runtime/checks/hazards/lock.h"
#include "runtime/objects/lives.h"

#include <fnmatch.h>
#include <stdio.h>

struct effects {
    const char *names;
    unsigned makes; /* a bit for each type of object that it may make, or keep alive */
    bool writes, waits, enqueues;
};

/* The first row that matches counts. An image may be made from a buffer, which kernels can then
 * write through it, so no maker of images is listed. */
static const struct effects known[] = {
    {"clGet@(*Info*|Supported*|Device*|Kernel*|SemaphoreHandle*)", .makes = 0},
    {"cl@(Icd*|*Tracing*INTEL|MemFreeINTEL|SVMFreeARM|SetPerfHintQCOM|SetContentSizeBufferPoCL)",
     .makes = 0},
    {"cl@(Command*|FinalizeCommandBufferKHR|UpdateMutableCommandsKHR)", .makes = 0},
    {"cl@(Create|Retain|Release)*Device*", .makes = 1U << OBJECT_DEVICE},
    {"cl@(Retain|Release)*", .makes = 0},
    {"clCreateEvent*", .makes = 1U << OBJECT_EVENT},
    {"cl@(Create|Remap)CommandBuffer*", .makes = 1U << OBJECT_QUEUE},
    {"clCreateCommandQueue*", .makes = 1U << OBJECT_QUEUE},
    {"clCreateProgram*", .makes = 1U << OBJECT_PROGRAM},
    {"cl@(Create@(Buffer|From|Pipe)|Import)*", .makes = 1U << OBJECT_MEMORY},
    {"cl*Alloc*", .makes = 1U << OBJECT_CONTEXT | 1U << OBJECT_SVM},
    {"cl@(CreateSemaphore*|CreateAccelerator*)", .makes = 1U << OBJECT_CONTEXT},
    {"clMemBlockingFreeINTEL", .waits = true},
    {"clEnqueue@(Wait|Signal)SemaphoresKHR", .makes = 1U << OBJECT_EVENT, .enqueues = true},
    {"clEnqueue*", .makes = 1U << OBJECT_EVENT, .writes = true, .enqueues = true},
    {"*", .makes = ~0U, .writes = true, .waits = true},
};

static const struct effects *effects_of(const char *name)
{
    const struct effects *effects = known;
    while (fnmatch(effects->names, name, FNM_EXTMATCH))
        effects++;
    return effects;
}

bool unseen_is_harmless(const char *name)
{
    const struct effects *effects = effects_of(name);
    return !effects->makes && !effects->writes && !effects->waits && !effects->enqueues;
}

void unseen_call(const char *name)
{
    const struct effects *effects = effects_of(name);
    char reason[200];
    if (effects->makes)
        lives_doubt(effects->makes);
    if (effects->writes)
        checks_expect_unseen_writes(name);
    if (effects->waits)
        hazards_learn(NULL, CL_COMPLETE, name);
    /* As with a semaphore, it may even put its queue behind a command that is yet to come. */
    if (effects->enqueues) {
        snprintf(reason, sizeof reason, "%s may order commands in a way that is not known", name);
        hazards_give_up(reason);
    }
}
