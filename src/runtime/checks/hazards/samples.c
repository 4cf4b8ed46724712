#include "runtime/checks/hazards/samples.h"

#include <errno.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

/* An area of up to MOST_BYTES is compared whole. Of a larger one, or one with more rows than
 * MOST_PIECES, pieces are taken evenly from its first byte to its last. */
enum { MOST_PIECES = 64, MOST_BYTES = 64 * 1024 };

struct pieces {
    struct iovec at[MOST_PIECES];
    size_t count, size;
};

static void choose_pieces(struct pieces *chosen, const struct area *area)
{
    const uint64_t rows = area->rows * area->slices;
    const bool is_whole = rows <= MOST_PIECES && rows * area->width <= MOST_BYTES;
    const uint64_t most = MOST_BYTES / MOST_PIECES;
    const uint64_t width = is_whole || area->width < most ? area->width : most;
    chosen->count = is_whole ? rows : MOST_PIECES;
    chosen->size = chosen->count * width;
    for (uint64_t i = 0, last = chosen->count - 1; i <= last; i++) {
        uint64_t row = last ? (rows - 1) * i / last : 0;
        uint64_t inset = last ? (area->width - width) * i / last : 0;
        chosen->at[i] = (struct iovec){(void *)(uintptr_t)(area_row(area, row) + inset), width};
    }
}

/* The memory may have been given back to the system. A load would then crash the host, whereas this
 * call only fails. Returns 0, or EFAULT for such memory, or another error. */
static int read_pieces(const struct pieces *chosen, void *bytes)
{
    const struct iovec into = {bytes, chosen->size};
    ssize_t size = process_vm_readv(gettid(), &into, 1, chosen->at, chosen->count, 0);
    return size < 0 ? errno : (size_t)size < chosen->size ? EFAULT : 0;
}

size_t sample_size(const struct area *area)
{
    struct pieces chosen;
    choose_pieces(&chosen, area);
    return chosen.size;
}

bool sample_take(const struct area *area, unsigned char *sample)
{
    struct pieces chosen;
    choose_pieces(&chosen, area);
    return !read_pieces(&chosen, sample);
}

enum sample_state sample_compare(const struct area *area, const unsigned char *sample,
                                 struct span within, uint64_t *offset)
{
    static unsigned char now[MOST_BYTES];
    struct pieces chosen;
    choose_pieces(&chosen, area);
    const int error = read_pieces(&chosen, now);
    if (error || !memcmp(now, sample, chosen.size))
        return error == EFAULT ? SAMPLE_FREED : SAMPLE_SAME;
    for (size_t at = 0, width = chosen.at->iov_len; at < chosen.size; at++) {
        if (now[at] == sample[at])
            continue;
        const uint64_t address = (uintptr_t)chosen.at[at / width].iov_base + at % width;
        *offset = address - area->start;
        if (within.start <= address && address < within.end)
            return SAMPLE_CHANGED;
    }
    return SAMPLE_SAME;
}
