#include "runtime/compare/sampling.h"

#include "base/lock.h"
#include "base/set.h"
#include "runtime/collect/ledger.h"
#include "runtime/process.h"
#include "stacks/chain.h"

#include <stdlib.h>
#include <utlist.h>

/* A kernel's first launches are all compared, for as long as they stay within both limits. */
enum { MOST_FIRST_LAUNCHES = 32, MOST_FIRST_BYTES = 16 << 20 };

/* Past this, the process only compares each kernel's launches 1, 16, 256 and so on. */
enum { MOST_BYTES = 512 << 20 };

/* What each run of a launch counts for, besides its arguments. */
enum { BYTES_FOR_A_RUN = 256 << 10 };

/* A fault often shows only for one range, such as that of the last tile. */
enum { REMEMBERED_RANGES = 16 };

struct ending {
    const struct reference *reference;
    const char *reason;
    struct ending *next;
};

struct samples {
    uint64_t launches, bytes;
    size_t ranges[REMEMBERED_RANGES], range_count; /* each as a hash */
    struct ending *endings;
};

PROCESS_LOCK(lock);
static struct set *kernels;
static uint64_t all_bytes;

/* Some hosts make a kernel object for each launch. This needs the lock. */
static struct samples *samples_of(const struct launch *launch, bool of_program)
{
    const struct kernel *kernel = launch->command.kernel;
    char key[512];
    snprintf(key, sizeof key, "%s %p %s", kernel->program ? kernel->program->name : "",
             (void *)launch->command.ledger->device, of_program ? "" : kernel->name);
    struct set *member = set_add(&kernels, key);
    if (member && !member->pointer)
        member->pointer = calloc(1, sizeof(struct samples));
    return member ? member->pointer : NULL;
}

static bool has_new_range(struct samples *samples, const struct launch *launch)
{
    size_t hash = 0;
    for (cl_uint axis = 0; axis < launch->dimensions; axis++)
        hash = (hash * 1000003 + launch->global[axis]) * 1009 +
               (launch->local ? launch->local[axis] : 0);
    for (size_t i = 0; i < samples->range_count; i++)
        if (samples->ranges[i] == hash)
            return false;
    if (samples->range_count == REMEMBERED_RANGES)
        return false;
    samples->ranges[samples->range_count++] = hash;
    return true;
}

bool sampling_chooses(const struct launch *launch)
{
    if (options.compares_all)
        return true;
    pthread_mutex_lock(&lock);
    struct samples *samples = samples_of(launch, false);
    const uint64_t number = samples ? ++samples->launches : 1;
    const bool is_power = !(number & (number - 1));
    const bool is_chosen =
        !samples || all_bytes >= MOST_BYTES
            ? is_power && __builtin_ctzll(number) % 4 == 0
            : has_new_range(samples, launch) || is_power ||
                  (number < MOST_FIRST_LAUNCHES && samples->bytes < MOST_FIRST_BYTES);
    pthread_mutex_unlock(&lock);
    return is_chosen;
}

void sampling_note_runs(const struct launch *launch, const struct launch_memory *memory,
                        unsigned runs)
{
    uint64_t bytes = BYTES_FOR_A_RUN;
    for (size_t i = 0; i < memory->piece_count; i++)
        bytes += memory->pieces[i].end - memory->pieces[i].start;
    pthread_mutex_lock(&lock);
    struct samples *samples = samples_of(launch, false);
    if (samples)
        samples->bytes += bytes * runs;
    all_bytes += bytes * runs;
    pthread_mutex_unlock(&lock);
}

const char *sampling_why_ended(const struct launch *launch, const struct reference *reference)
{
    struct ending *ending = NULL;
    pthread_mutex_lock(&lock);
    for (int of_program = 0; of_program < 2 && !ending; of_program++) {
        const struct samples *samples = samples_of(launch, of_program);
        if (samples)
            LL_SEARCH_SCALAR(samples->endings, ending, reference, reference);
    }
    pthread_mutex_unlock(&lock);
    return ending ? ending->reason : NULL;
}

void sampling_end(const struct launch *launch, const struct reference *reference, bool ends_program,
                  const char *reason)
{
    reason = chain_text(reason);
    pthread_mutex_lock(&lock);
    struct samples *samples = samples_of(launch, ends_program);
    struct ending *ending = samples ? malloc(sizeof *ending) : NULL;
    if (ending) {
        *ending = (struct ending){reference, reason, NULL};
        LL_PREPEND(samples->endings, ending);
    }
    pthread_mutex_unlock(&lock);
}
