/* What host and device agree on for the race check. Like sites/layout.h, it is both C and OpenCL C.
 *
 * Memory is watched in granules: the narrowest piece of an object that any access touches. Each
 * granule has a cell in the shadow, which is two 64-bit words: its state, and its notes. */
#ifndef CLASSERT_RACE_LAYOUT_H
#define CLASSERT_RACE_LAYOUT_H

#ifndef CLASSERT_SITES_LAYOUT_H
#include "sites/layout.h"
#endif

/* The check has two hidden arguments. The shadow is a buffer that holds the state
 * of every cell, zeroed for each launch, and then the notes of every cell. */
enum { CLASSERT_SHADOW_ARGUMENT, CLASSERT_RACE_ARGUMENT, CLASSERT_RACE_ARGUMENTS };
#define CLASSERT_RACE_PARAMETERS \
    __global ulong *classert_shadow, classert_race_words classert_race_launch

/* The race argument is a struct of these 64-bit words. */
enum {
    CLASSERT_CELLS,       /* how many the shadow has */
    CLASSERT_GROUP_CELLS, /* the first of each work-group's own cells, which lie side by side */
    CLASSERT_GROUP_SHARE, /* how many each has there: for its local memory, and then its flag */
    CLASSERT_LOCAL_CELLS, /* how many a work-group's local memory needs */
    CLASSERT_GROUP_ITEMS, /* the work-group size that the host asked for, or 0 */
    /* Then one for each global object of the kernel, and one for each local object: 0 if it is not
     * watched, or else its first cell and the logarithm of its granule, packed as below. */
    CLASSERT_FIRST_WATCH,
};
#define CLASSERT_RACE_BYTES(objects) \
    (8 * (CLASSERT_RACE_ARGUMENT + CLASSERT_FIRST_WATCH + (objects)))
#define CLASSERT_WATCH(cell, shift) ((cell) << 8 | 0x80 | (shift))
#define CLASSERT_WATCH_CELL(watch) ((watch) >> 8)
#define CLASSERT_WATCH_SHIFT(watch) ((unsigned)(watch) % 0x80)

/* A flag of an argument that is watched. Only proofs see it. */
enum { CLASSERT_WATCHED = 1 << 30 };

/* A variant's setting is 0, or else it keeps the cells of local memory in local memory too, and has
 * room for this many: 2, 3, 4, 6, 8, 12... With the flag, their notes stay in the shadow buffer. */
#define CLASSERT_CELLS_OF_SETTING(setting) ((3 - (setting) % 2) << ((setting)-1) / 2)
#define CLASSERT_GLOBAL_NOTES 64

/* The flags of a kernel's entry in the site table. */
enum {
    CLASSERT_KERNEL_HANDS_OVER = 1,
    CLASSERT_HAS_SUB_GROUPS = 2,
};

/* The flags of its objects there. The global ones come first. */
enum {
    CLASSERT_IS_LOCAL = 1,
    CLASSERT_TOUCHED = 2,
    CLASSERT_READ_PLAINLY = 4,
    CLASSERT_CHANGED_ATOMICALLY = 8,
    CLASSERT_WRITTEN_PLAINLY = 16,
    CLASSERT_OWN_ELEMENTS =
        32, /* in a launch of one dimension, no two work-items touch one element */
    CLASSERT_DATA_FREE =
        64, /* data decides no access to it, so a clean launch proves it free of races */
    CLASSERT_HAS_NARROW_SCOPE = 128, /* some atomic's scope may not hold all who can touch it */
};

/* Flags that the twin passes with a site's number. */
enum {
    CLASSERT_RELEASED_SITE = 1 << 30, /* the work-item can go on to release the access */
    CLASSERT_SIGNAL_SITE = 1 << 29,   /* the object is one by which data is handed over */
    CLASSERT_STORES_DATA =
        1 << 28, /* two stores that are alike now may not be in the next launch */
    /* An atomic's scope, if that is narrower than the device. */
    CLASSERT_SCOPE_SHIFT = 26,
    CLASSERT_GROUP_SCOPE = 1 << CLASSERT_SCOPE_SHIFT,
    CLASSERT_SUB_GROUP_SCOPE = 3 << CLASSERT_SCOPE_SHIFT,
    /* A short number that no other site of the kernel has, or 0. A work-item that has raced at a
     * site notes its tally, and does not record there again. */
    CLASSERT_TALLY_SHIFT = 18,
    CLASSERT_LAST_TALLY = 0xff,
};

/* The kinds of access. */
enum {
    CLASSERT_READ = 1,
    CLASSERT_ATOMIC_READ,
    CLASSERT_ATOMIC, /* any other atomic */
    CLASSERT_WRITE,
    CLASSERT_UPDATE, /* a read and a write, as in += */
};

/* A state has flags, a kind, a site and a hash of the stored value. These bits are left for the
 * work-item and its count of barriers. Sub-groups take two more flags, and a count of their own. */
enum { CLASSERT_HASH_BITS = 11, CLASSERT_SUB_GROUP_FLAGS = 2 };
#define CLASSERT_ITEM_ROOM(site_bits) (55 - CLASSERT_HASH_BITS - (site_bits))

/* A race record has the values of a bounds record, and then these. */
enum {
    CLASSERT_RACE_WHY = CLASSERT_MEMORY_VALUES,
    CLASSERT_OTHER_ITEM,   /* its group's linear id in the high half, and its linear local id */
    CLASSERT_LOCAL_SIZES,  /* 16 bits for each dimension, from the lowest */
    CLASSERT_GROUP_COUNTS, /* 32 bits for each of the first two */
    CLASSERT_RACE_VALUES,
};
enum { CLASSERT_LOCAL_ID_BITS = 14, CLASSERT_COPIER = (1 << CLASSERT_LOCAL_ID_BITS) - 1 };

enum {
    CLASSERT_NO_BARRIER,
    CLASSERT_NO_FENCE, /* the group has passed a barrier since, but with other flags */
    CLASSERT_OTHER_GROUP,
    CLASSERT_OTHER_SUB_GROUP, /* only in a kernel that has barriers or scopes of sub-groups */
    CLASSERT_COPY_PENDING,    /* the other access is an async copy that has not been waited for */
    CLASSERT_NEVER_WAITED,
    CLASSERT_NO_SUCH_EVENT,
};

#endif
