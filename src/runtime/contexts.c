#include "runtime/contexts.h"

#include "runtime/map.h"

#include <pthread.h>
#include <stdlib.h>

struct share {
    cl_context context;
    int objects;
    UT_hash_handle hh;
};

static pthread_mutex_t shares_lock = PTHREAD_MUTEX_INITIALIZER;
static struct share *shares;

static int change_share(cl_context context, int change)
{
    struct share *share;
    pthread_mutex_lock(&shares_lock);
    HASH_FIND_PTR(shares, &context, share);
    if (!share && change > 0 && (share = calloc(1, sizeof *share))) {
        share->context = context;
        HASH_ADD_PTR(shares, context, share);
        if (!HASH_ADDED(share)) {
            free(share);
            share = NULL;
        }
    }
    int objects = share ? share->objects += change : 0;
    if (share && objects <= 0) {
        HASH_DEL(shares, share);
        free(share);
    }
    pthread_mutex_unlock(&shares_lock);
    return objects;
}

void context_count_own(cl_context context, int change)
{
    change_share(context, change);
}

cl_int hook_get_context_info(cl_context context, cl_context_info name, size_t size, void *value,
                             size_t *size_ret)
{
    cl_int status = next.clGetContextInfo(context, name, size, value, size_ret);
    cl_uint own = !status && value && name == CL_CONTEXT_REFERENCE_COUNT
                      ? (cl_uint)change_share(context, 0)
                      : 0;
    /* Some drivers count a context's objects as references, and some do not. One more shows which.
     */
    cl_mem trial = own ? next.clCreateBuffer(context, CL_MEM_READ_WRITE, 1, NULL, NULL) : NULL;
    if (trial) {
        cl_uint *count = value, with_trial = *count;
        next.clGetContextInfo(context, name, sizeof with_trial, &with_trial, NULL);
        next.clReleaseMemObject(trial);
        *count -= with_trial > *count && *count > own ? own : 0;
    }
    return status;
}
