/* One of the host's launches, as --record writes it and as --compare holds it against a recording.
 */
#ifndef CLASSERT_RUNTIME_RECORDING_SAMPLE_H
#define CLASSERT_RUNTIME_RECORDING_SAMPLE_H

#include "recording/lines.h"
#include "runtime/objects/storage.h"
#include "runtime/replay/difference.h"

/* What goes with each of a line's results. Once the sample is closed, only `real_size` is left. */
struct output {
    cl_uint argument;
    struct element element;
    leaf_array leaves; /* of one element */
    bool has_padding, has_reals;
    unsigned real_size; /* as for digest_of */
};

/* The members from `replay` on can be used only inside the host's call. */
struct sample {
    struct recorded_launch line;
    const char *device; /* with its driver's version; this text lasts */
    struct output *outputs;
    struct pool pool;

    bool is_compared, keeps_data;
    bool is_ready;                  /* the line has its digests, or never will */
    struct sample *prev, *next;     /* in the writer's list */
    struct sample *earlier, *later; /* among those whose sums are on the device */

    struct replay replay;
    struct copies before, after; /* `at` is NULL until they have been read */
};

/* Fills in all but the digests. If there can be none, the line says why. NULL for lack of memory.
 */
struct sample *sample_new(const struct launch *launch);

/* Lets go of what belongs to the host's call. The line stays. */
void sample_close(struct sample *sample);
void sample_free(struct sample *sample);

/* The root of a piece, or NULL if that has no record. */
struct storage *sample_storage(const struct piece *piece);

/* Whether some output was made from the host's bytes, and has not been one before. This notes that
 * they now have. */
bool sample_has_hosts_bytes(const struct sample *sample);

/* These wait for all that the launch waits for, or for the launch, and read its outputs. The second
 * also fills in the digests. After a failure, the line says why it has no results. */
void sample_read_before(struct sample *sample);
void sample_read_after(struct sample *sample);

/* The bytes of an output, in copies that have been read. */
unsigned char *sample_bytes(const struct sample *sample, const struct copies *copies,
                            const struct output *output);

/* For a sample that has been read before its launch. */
uint64_t sample_hash_before(const struct sample *sample, size_t result);

/* A bit for each of an output's numbers, which is set if the launch has changed that; or if that is
 * not known. The result is to free, or NULL. */
unsigned char *sample_changes(const struct sample *sample, size_t result, size_t *size);

/* Makes the replay ready to run again on the input from before the launch. Returns NULL, or why it
 * cannot be. */
const char *sample_rewind(struct sample *sample);

#endif
