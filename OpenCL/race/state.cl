/* What a work-item keeps for the race check, as a part of its context. race.cl has the check.
 *
 * The instrumenter defines:
 *   CLASSERT_GLOBALS, CLASSERT_LOCALS   the most objects of each space that a kernel has
 *   CLASSERT_SITE_BITS                  how many bits any site's number fits in
 *   CLASSERT_TALLIES                    the highest tally that a site has
 *   CLASSERT_RACE_DOUBT                 the site for two stores whose data happens to be the same
 *   CLASSERT_HANDS_OVER, CLASSERT_COPIES, CLASSERT_GROUP_BARRIERS
 *                                       whether the program has such synchronisation
 *   CLASSERT_SCOPES                     whether it has atomics of a narrower scope than the device
 *   CLASSERT_SUB_GROUPS                 whether the kernel has barriers or scopes of sub-groups */
#ifndef CLASSERT_SETTING_RACE
#define CLASSERT_SETTING_RACE 0
#endif

typedef struct {
    ulong word[CLASSERT_FIRST_WATCH + CLASSERT_GLOBALS + CLASSERT_LOCALS];
} classert_race_words;

/* A buffer or a local array, and where its cells are. Its size is 0 if it is not watched. */
typedef struct {
    ulong base, size, first_cell;
    uint shift, id;
} classert_region;

/* Who a work-item is in one address space, and which bits of a state say that. From the lowest,
 * they are its linear local id, its group's linear id, and its interval: how many barriers with
 * this space's fence it has passed. Where there are sub-groups, its sub-interval comes before that:
 * how many such barriers its sub-group has passed in this interval. */
typedef struct {
    ulong me, local_mask, item_mask;
#if CLASSERT_SUB_GROUPS
    ulong sub_interval_mask;
    uint sub_group_start, sub_group_size; /* a range of linear local ids */
#endif
    uint unfenced; /* the work-item's latest barrier lacked this memory's fence flag */
    uint acquired; /* another work-item may have handed data over to this one */
} classert_view;

/* One side of an async copy that has not been waited for. */
typedef struct {
    ulong first_cell, count, cells, step; /* `count` runs of `cells`, which start `step` apart */
    uint site, path, ticket, kind, is_local;
} classert_copy;
enum { CLASSERT_MOST_COPIES = 16 };

typedef struct {
    __global ulong *shadow;
    ulong cells, group_cell, group_flag; /* the count, and two cells of this work-group's own */
    ulong local_sizes, group_counts;
    classert_view global_view, local_view;
    classert_region globals[CLASSERT_GLOBALS], locals[CLASSERT_LOCALS];
    /* By tally: the work-item has raced at that site; and it has since its group's last barrier. */
    uint raced[CLASSERT_TALLIES / 32 + 1], racing[CLASSERT_TALLIES / 32 + 1];
#if CLASSERT_SETTING_RACE
    __local ulong *local_shadow;
#endif
#if CLASSERT_SUB_GROUPS
    uint is_scattered; /* the sub-group's ids are no range, so the work-group stands in for it */
#endif
#if CLASSERT_COPIES
    uint local_id, group_size, copy_count;
    uint any_copy;  /* the work-group has begun a copy */
    uint lost_copy; /* a copy found no room in the list, or a ticket was not known */
    classert_copy copies[CLASSERT_MOST_COPIES];
#endif
} classert_race;

#define CLASSERT_RACE_CONTEXT classert_race race;
#if CLASSERT_COPIES
struct classert_context;
CLASSERT_OUT_OF_LINE void classert_race_leave(struct classert_context *cx);
#define CLASSERT_RACE_LEAVE classert_race_leave(cx);
#else
#define CLASSERT_RACE_LEAVE
#endif
