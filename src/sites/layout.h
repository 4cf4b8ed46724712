/* What host and device agree on. This file is both C and OpenCL C: it opens every twin.
 *
 * A log is the buffer that launches record into. In order, it holds:
 *   a header   all zero until something is recorded, so that a clean log costs one small read
 *   floods     spare counters, which spread the atomics of a site that fails very often
 *   records    the details of each site's first failure
 *   counts     a 64-bit count, as two 32-bit words, for each slot
 *   lines      the output of PRINT
 * The host gives each kernel in a log one slot for each site of its program. */
#ifndef CLASSERT_SITES_LAYOUT_H
#define CLASSERT_SITES_LAYOUT_H

/* Positions in a log, in 32-bit words. */
enum {
    CLASSERT_RECORDS_USED,   /* in 64-bit words; may pass the room */
    CLASSERT_LINES_USED,     /* likewise */
    CLASSERT_CUT_LOOP,       /* 1 + the slot of a loop that was cut short */
    CLASSERT_ANY_SUPPRESSED, /* some operation gave zero in place of its result */
    CLASSERT_HEADER_WORDS,

    CLASSERT_FLOODS = 32,
    CLASSERT_FLOOD_COUNT = 2048,
    CLASSERT_FLOOD_WORDS = 8, /* 1 + the slot, a count, and padding */
    CLASSERT_RECORDS = CLASSERT_FLOODS + CLASSERT_FLOOD_COUNT * CLASSERT_FLOOD_WORDS,
    CLASSERT_RECORD_ROOM = 32760, /* in 64-bit words */
    CLASSERT_COUNTS = CLASSERT_RECORDS + 2 * CLASSERT_RECORD_ROOM,
};

/* A record or a line, in 64-bit words. One that starts with 0 ends the list. */
enum {
    CLASSERT_SLOT, /* 1 + the slot; the high half links records, or has a line's dimensions */
    CLASSERT_LAUNCH,
    CLASSERT_GLOBAL_ID,
    CLASSERT_LINE_VALUES = CLASSERT_GLOBAL_ID + 3,

    CLASSERT_PATH = CLASSERT_LINE_VALUES, /* numbers the chain of calls */
    CLASSERT_DIMENSIONS,
    CLASSERT_GROUP_ID,
    CLASSERT_LOCAL_ID = CLASSERT_GROUP_ID + 3,
    CLASSERT_VALUES = CLASSERT_LOCAL_ID + 3,
    CLASSERT_RECORD_UNIT = 8, /* a record's size is a multiple of this */
};

/* The values of a bounds or access record. */
enum {
    CLASSERT_OFFSET, /* in bytes, or an index with CLASSERT_BY_INDEX */
    CLASSERT_OBJECT_SIZE,
    CLASSERT_OBJECT_ID, /* the high half has the size of the access, or the index's stride */
    CLASSERT_MEMORY_VALUES,
};

/* An object's id: a number, and flags. Higher numbers index the site table's objects. */
enum {
    CLASSERT_UNKNOWN, /* passes */
    CLASSERT_STRAY,   /* must lie in one of the kernel's buffers */
    CLASSERT_NULL,
    CLASSERT_FIRST_OBJECT,
    CLASSERT_FLAG_SHIFT = 24,
    CLASSERT_NUMBER_MASK = (1 << CLASSERT_FLAG_SHIFT) - 1,
    CLASSERT_IN_GLOBAL = 1 << 24,
    CLASSERT_NO_WRITE = 1 << 25,
    CLASSERT_NO_READ = 1 << 26,
    CLASSERT_NULL_ARGUMENT = 1 << 27,
    CLASSERT_MISALIGNED = 1 << 28,
    CLASSERT_BY_INDEX = 1 << 29,
};

/* A twin's last argument is a struct of these 64-bit words. Two more follow for each pointer
 * parameter: its object's size, and (its offset in the object << 8 | its flags >> 24). */
enum {
    CLASSERT_LAUNCH_NUMBER,
    CLASSERT_FIRST_SLOT,
    CLASSERT_LINES_START, /* in 64-bit words */
    CLASSERT_LINES_ROOM,
    CLASSERT_OPEN_WORLD, /* pointers may lead outside the kernel's buffers */
    CLASSERT_LAUNCH_WORDS,
};

enum { CLASSERT_MOST_SITES = (1 << 18) - 1 };

#endif
