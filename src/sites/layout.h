/* All that host and device agree on: a twin's hidden arguments, and the words of a log. This file
 * is both C and OpenCL C, and it opens every twin. */
#ifndef CLASSERT_SITES_LAYOUT_H
#define CLASSERT_SITES_LAYOUT_H

/* The hidden arguments, which follow a kernel's own. Those of single checks come after these. */
enum {
    CLASSERT_LOG_ARGUMENT,  /* the buffer that the launch records into */
    CLASSERT_BELL_ARGUMENT, /* a word of host memory to set when the log is not empty; or the log */
    CLASSERT_LAUNCH_ARGUMENT, /* a struct of 64-bit words that describe the launch */
};
#define CLASSERT_HIDDEN_PARAMETERS(launch_type) \
    CLASSERT_BUFFER classert_log, CLASSERT_BUFFER classert_bell, launch_type classert_launch

/* Where buffers make a launch slow, the runtime defines this and passes the two addresses. */
#ifdef CLASSERT_BY_ADDRESS
#define CLASSERT_BUFFER ulong
#else
#define CLASSERT_BUFFER __global uint *
#endif

/* The launch argument starts with these words. */
enum {
    CLASSERT_LAUNCH_NUMBER,
    CLASSERT_FIRST_SLOT,  /* the slot of the program's site 0 */
    CLASSERT_LINES_START, /* where the log's lines are, in 64-bit words */
    CLASSERT_LINES_ROOM,
    CLASSERT_LAUNCH_FLAGS,
    CLASSERT_LAUNCH_WORDS,
    CLASSERT_SAMPLERS =
        CLASSERT_LAUNCH_FLAGS, /* the high half has the mode of each sampler argument */
};

enum {
    CLASSERT_OPEN_WORLD =
        1,                 /* pointers may rightly lead outside the kernel's buffers, as with SVM */
    CLASSERT_ON_TRIAL = 2, /* a clean run will be taken as a proof, so checks record their doubts */
};

/* A sampler's mode says what a read outside the image does. With CLK_ADDRESS_NONE that is
 * undefined, and the mode then says how its coordinates are meant. */
enum {
    CLASSERT_SAMPLER_SAFE,
    CLASSERT_SAMPLER_NEAREST,
    CLASSERT_SAMPLER_LINEAR,
    CLASSERT_SAMPLER_NORMALISED,
};
enum { CLASSERT_MOST_SAMPLERS = 16 };
#define CLASSERT_SAMPLER_SHIFT(number) (32 + 2 * (number))

/* Then come these, for each parameter that is a pointer. */
enum {
    CLASSERT_POINTER_SIZE,  /* of the object that the pointer points into, in bytes */
    CLASSERT_POINTER_PLACE, /* the offset in the object and the object's flags, packed as below */
    CLASSERT_POINTER_WORDS,
};
#define CLASSERT_PLACE(offset, flags) ((offset) << 8 | (flags) >> CLASSERT_FLAG_SHIFT)
#define CLASSERT_PLACE_OFFSET(place) ((place) >> 8)
#define CLASSERT_PLACE_FLAGS(place) ((unsigned)(place) << CLASSERT_FLAG_SHIFT)

/* For a kernel with this many pointers: the words of its launch argument, which is also where the
 * words of one more pointer would start; and the bytes of all its hidden arguments. */
#define CLASSERT_WORDS_FOR(pointers) (CLASSERT_LAUNCH_WORDS + CLASSERT_POINTER_WORDS * (pointers))
#define CLASSERT_HIDDEN_BYTES(pointers) \
    (8 * (CLASSERT_LAUNCH_ARGUMENT + CLASSERT_WORDS_FOR(pointers)))

/* A log holds these parts, in this order:
 *   header    all zero until something is recorded, so that a clean log costs one small read
 *   floods    spare counters, over which a site that fails very often spreads its atomics
 *   marks     where work-groups agree to leave a loop at a timeout
 *   records   the details of each site's first failure
 *   counts    how often each slot has failed, and in how many launches
 *   lines     the output of PRINT
 * Several kernels can share a log. The host gives each one slot for every site of its program.
 * These are positions and sizes in 32-bit words, unless they say otherwise. */
enum {
    CLASSERT_OWN_BELL,       /* the word that is set where the log stands in for a bell */
    CLASSERT_RECORDS_USED,   /* in 64-bit words; more than the room if some records did not fit */
    CLASSERT_LINES_USED,     /* in 64-bit words; more than the room if some lines did not fit */
    CLASSERT_CUT_LOOP,       /* 1 + the slot of a loop that was cut short */
    CLASSERT_ANY_SUPPRESSED, /* some operation gave zero in place of its result */
    CLASSERT_HEADER_WORDS,

    /* From here to the floods, the host and a running launch signal to each other. A bell has these
     * words too. */
    CLASSERT_SIGNALS = 27,

    CLASSERT_FLOODS = 32,
    CLASSERT_FLOOD_COUNT = 2048,
    CLASSERT_FLOOD_WORDS = 8, /* 1 + the slot, a count, the latest launch, and padding */
    CLASSERT_MARKS = CLASSERT_FLOODS + CLASSERT_FLOOD_COUNT * CLASSERT_FLOOD_WORDS,
    CLASSERT_MARK_COUNT = 2048,
    CLASSERT_RECORDS = CLASSERT_MARKS + CLASSERT_MARK_COUNT,
    CLASSERT_RECORD_ROOM = 32760, /* in 64-bit words */
    CLASSERT_COUNTS = CLASSERT_RECORDS + 2 * CLASSERT_RECORD_ROOM,
};

/* With --html, the first words of the counts hold pictures, and no kernel gets those slots. */
enum {
    CLASSERT_PICTURE_COUNT = 32,
    CLASSERT_PICTURE_OWNERS = CLASSERT_COUNTS, /* for each picture, 1 + its slot */
    /* For each picture, its launch's number as in CLASSERT_LATEST_LAUNCH. */
    CLASSERT_PICTURE_LAUNCHES = CLASSERT_PICTURE_OWNERS + CLASSERT_PICTURE_COUNT,
    /* For each picture, the failures in each cell of the launch, and then in each of a group. */
    CLASSERT_PICTURE_CELLS = CLASSERT_PICTURE_LAUNCHES + CLASSERT_PICTURE_COUNT,
    CLASSERT_LAUNCH_GRID_BITS = 12,
    CLASSERT_LAUNCH_GRID_CELLS = 1 << CLASSERT_LAUNCH_GRID_BITS,
    CLASSERT_GROUP_GRID_BITS = 10,
    CLASSERT_GROUP_GRID_CELLS = 1 << CLASSERT_GROUP_GRID_BITS,
    CLASSERT_PICTURE_WORDS = CLASSERT_LAUNCH_GRID_CELLS + CLASSERT_GROUP_GRID_CELLS,
    CLASSERT_PICTURES_END =
        CLASSERT_PICTURE_CELLS + CLASSERT_PICTURE_COUNT * CLASSERT_PICTURE_WORDS,
};

/* A grid says, for each axis, how many low bits of an id are dropped, and at which place the rest
 * stand in a cell's number. The high half of CLASSERT_FIRST_SLOT has the launch's grid, and that of
 * CLASSERT_LINES_ROOM a group's. */
#define CLASSERT_GRID_AXIS(axis, shift, place) (((place) << 6 | (shift)) << 10 * (axis))
#define CLASSERT_GRID_SHIFT(grid, axis) ((unsigned)(grid) >> 10 * (axis)&63)
#define CLASSERT_GRID_PLACE(grid, axis) ((unsigned)(grid) >> (10 * (axis) + 6) & 15)

/* The words of one slot in the counts. */
enum {
    CLASSERT_FAILURES, /* two words, the low one first */
    /* The launch's number, shifted, with the low bits set. */
    CLASSERT_LATEST_LAUNCH = CLASSERT_FAILURES + 2,
    CLASSERT_LAUNCHES,
    CLASSERT_COUNT_WORDS,
    CLASSERT_LAUNCH_SHIFT = 10,
    CLASSERT_PICTURE_SLOTS = (CLASSERT_PICTURES_END - CLASSERT_COUNTS) / CLASSERT_COUNT_WORDS,
};

/* The 64-bit words of a record, and of a line of PRINT. One that starts with 0 ends the list. */
enum {
    /* 1 + the slot. A record's high half leads to its work-item's previous record, and a line's has
     * the number of dimensions. */
    CLASSERT_SLOT,
    CLASSERT_LAUNCH,
    CLASSERT_GLOBAL_ID,
    CLASSERT_LINE_VALUES = CLASSERT_GLOBAL_ID + 3,

    /* The number of the chain of calls that led to the site. For a fault that has two places, the
     * high half is 1 + the other site. */
    CLASSERT_PATH = CLASSERT_LINE_VALUES,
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
    CLASSERT_HAS_OPERANDS,
    CLASSERT_OPERANDS, /* the variables that the index was computed from */
    CLASSERT_MOST_OPERANDS = 4,
    CLASSERT_MEMORY_VALUES = CLASSERT_OPERANDS + CLASSERT_MOST_OPERANDS,
};

/* The values of a bounds record of a broadcast or a shuffle. */
enum {
    CLASSERT_PEER_ID, /* in the sub-group, of the work-item that is read from */
    CLASSERT_SUB_GROUP_SIZE,
    CLASSERT_PEER_EXISTS, /* the sub-group has that work-item, which did not make the call */
    CLASSERT_PEER_VALUES,
};

/* The values of a barrier record. The first is a count of work-items, shifted, a form that says
 * what those did, and flags. */
enum {
    CLASSERT_SPLIT_HOW,
    CLASSERT_SPLIT_GROUP_SIZE, /* of the work-group or the sub-group that has voted */
    CLASSERT_SPLIT_WHICH,      /* the argument's position, for CLASSERT_SPLIT_ARGUMENT */
    CLASSERT_SPLIT_VALUES,
    CLASSERT_SPLIT_SHIFT = 6,
};
enum {
    CLASSERT_SPLIT_TRUTH, /* the work-items found a condition true */
    CLASSERT_SPLIT_BREAK,
    CLASSERT_SPLIT_CONTINUE,
    CLASSERT_SPLIT_RETURN,
    CLASSERT_SPLIT_WAYS,     /* the work-items went another way than the group's first */
    CLASSERT_SPLIT_ARGUMENT, /* the work-items gave another argument than the group's first */
    CLASSERT_SPLIT_FORM_MASK = 7,

    CLASSERT_SUB_GROUP_VOTED = 8, /* the count is of a sub-group's work-items */
    CLASSERT_SUB_GROUP_CALL = 16, /* the site is a sub-group's function */
    /* The call may be right, but this driver needs the whole work-group for it. */
    CLASSERT_STRANDED = 32,
};

/* An object's id is a number and some flags. */
enum {
    CLASSERT_UNKNOWN,      /* the pointer's object is not known, so every access passes */
    CLASSERT_STRAY,        /* the object is not known, but has to be one of the kernel's buffers */
    CLASSERT_NULL,         /* the pointer is NULL */
    CLASSERT_FIRST_OBJECT, /* from here on, the numbers stand for the site table's objects */
    CLASSERT_FLAG_SHIFT = 24,
    CLASSERT_NUMBER_MASK = (1 << CLASSERT_FLAG_SHIFT) - 1,
    CLASSERT_IN_GLOBAL = 1 << 24,
    CLASSERT_NO_WRITE = 1 << 25,      /* CL_MEM_READ_ONLY */
    CLASSERT_NO_READ = 1 << 26,       /* CL_MEM_WRITE_ONLY */
    CLASSERT_NULL_ARGUMENT = 1 << 27, /* the host passed NULL for the argument */
    CLASSERT_MISALIGNED = 1 << 28,    /* only in a record */
    CLASSERT_BY_INDEX = 1 << 29,      /* only in a record */
    /* The checks' own layouts have bits 23 and 30, which only proofs see. */
};

enum { CLASSERT_MOST_SITES = (1 << 18) - 1 };

#endif
