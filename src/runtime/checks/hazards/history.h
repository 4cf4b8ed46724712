/* The uses and the mappings of each storage, and of the host's memory, that a later command may
 * conflict with. */
#ifndef CLASSERT_RUNTIME_CHECKS_HAZARDS_HISTORY_H
#define CLASSERT_RUNTIME_CHECKS_HAZARDS_HISTORY_H

#include "runtime/checks/hazards/repeats.h"

/* A command, with its place in the order. */
struct placed {
    const struct command *command;
    struct deed deed;
    const struct clock *before; /* what the host has ordered before the command */
    struct moment *gates;       /* `before`, if that clock has a closed gate; else NULL */
    const struct use *uses;
    size_t use_count;
};

struct entry {
    struct deed deed;
    struct use use;
    struct moment *gates;
    const void *mapped;        /* for a mapping: the pointer that the unmap will be given */
    struct entry *prev, *next; /* the oldest entry's `prev` is the newest */
};

struct entries {
    struct entry *oldest;
    size_t count;
};

struct history {
    struct attachment attachment;
    struct entries uses, mappings;
    size_t additions;       /* how many uses were added since the last search for needless ones */
    bool has_one_lane;      /* all the uses are in the lane of the newest */
    struct stamp forgotten; /* the latest use for which there was no more room */
};

/* `storage` is a root, or NULL for the host's memory. Returns NULL if it has had no use. */
struct history *history_of(const struct storage *storage);

/* Whether all the uses are in the command's own lane, and so come before it. */
bool history_is_own(const struct history *history, const struct placed *placed);

/* What a report says of one of the command's uses. */
struct deed deed_of(const struct placed *placed, const struct use *use);

/* Notes the command's uses, or its map or unmap. */
void history_remember(const struct placed *placed);

/* For a launch that does just what an earlier one in its lane did, as most in a loop do. It has
 * nothing to conflict with. If this returns false, history_remember is still needed. */
bool history_renew(const struct placed *placed, struct repeated_deeds *deeds);

#endif
