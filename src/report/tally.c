#include "report/tally.h"

#include "base/map.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

struct tally *tally_map(const char *path, bool create)
{
    int descriptor = open(path, O_RDWR | O_CLOEXEC | (create ? O_CREAT | O_EXCL : 0), 0600);
    if (descriptor < 0)
        return NULL;
    /* Room is claimed now, since a full disk would otherwise end in SIGBUS. */
    errno = posix_fallocate(descriptor, 0, sizeof(struct tally));
    void *tally =
        errno ? MAP_FAILED
              : mmap(NULL, sizeof(struct tally), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    close(descriptor);
    return tally == MAP_FAILED ? NULL : tally;
}

/* Once the list is full, its last entry takes the rest. */
static void add_name(struct tally_name *list, const char *name, unsigned long long count)
{
    unsigned mark;
    HASH_VALUE(name, strlen(name), mark);
    mark |= 1;
    for (struct tally_name *entry = list; entry < list + TALLY_NAMES; entry++) {
        const bool is_last = entry == list + TALLY_NAMES - 1;
        if (atomic_compare_exchange_strong(&entry->mark, &(unsigned){0}, mark))
            snprintf(entry->name, sizeof entry->name, "%s", is_last ? "others" : name);
        if (entry->mark == mark || is_last) {
            entry->count += count;
            return;
        }
    }
}

void tally_add_device(struct tally *tally, const char *name)
{
    add_name(tally->devices, name, 0);
}

void tally_add_comparisons(struct tally *tally, const char *why_not, unsigned long long count)
{
    if (why_not)
        add_name(tally->uncompared, why_not, count);
    else
        tally->compared_launches += count;
}

struct flight *tally_take_flight(struct tally *tally)
{
    for (struct flight *flight = tally->flights; flight < tally->flights + TALLY_FLIGHTS; flight++)
        if (atomic_compare_exchange_strong(&flight->process, &(int){0}, getpid())) {
            flight->launches = flight->ended = flight->unended = 0;
            return flight;
        }
    return NULL;
}
