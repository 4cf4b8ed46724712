#include "runtime/contexts.h"

#include "runtime/map.h"

#include <pthread.h>
#include <stdlib.h>

struct share {
    cl_context context;
    int objects, references;
    UT_hash_handle hh;
};

static pthread_mutex_t shares_lock = PTHREAD_MUTEX_INITIALIZER;
static struct share *shares;

static struct share change_share(cl_context context, int objects, int references)
{
    struct share *share, now = {0};
    pthread_mutex_lock(&shares_lock);
    HASH_FIND_PTR(shares, &context, share);
    if (!share && objects + references > 0 && (share = calloc(1, sizeof *share))) {
        share->context = context;
        HASH_ADD_PTR(shares, context, share);
        if (!HASH_ADDED(share)) {
            free(share);
            share = NULL;
        }
    }
    if (share) {
        now.objects = share->objects += objects;
        now.references = share->references += references;
    }
    if (share && now.objects <= 0 && now.references <= 0) {
        HASH_DEL(shares, share);
        free(share);
    }
    pthread_mutex_unlock(&shares_lock);
    return now;
}

void context_count_own(cl_context context, int change)
{
    change_share(context, change, 0);
}

bool context_hold(cl_context context)
{
    bool held = !next.clRetainContext(context);
    change_share(context, 0, held);
    return held;
}

void context_drop(cl_context context)
{
    change_share(context, 0, -1);
    next.clReleaseContext(context);
}

cl_int hook_get_context_info(cl_context context, cl_context_info name, size_t size, void *value,
                             size_t *size_ret)
{
    cl_int status = next.clGetContextInfo(context, name, size, value, size_ret);
    if (status || !value || name != CL_CONTEXT_REFERENCE_COUNT)
        return status;
    struct share own = change_share(context, 0, 0);
    cl_uint *count = value, with_trial = 0;
    /* Some drivers count a context's objects as references, and some do not. One more shows which.
     */
    cl_mem trial =
        own.objects > 0 ? next.clCreateBuffer(context, CL_MEM_READ_WRITE, 1, NULL, NULL) : NULL;
    if (trial) {
        next.clGetContextInfo(context, name, sizeof with_trial, &with_trial, NULL);
        next.clReleaseMemObject(trial);
    }
    cl_uint ours = (cl_uint)(own.references + (with_trial > *count ? own.objects : 0));
    *count -= *count > ours ? ours : 0;
    return status;
}
