/* All that host and device agree on for a trace. This file is both C and OpenCL C.
 *
 * A twin that traces takes two more arguments: a buffer, and the number of orders at its start. An
 * order names a work-item and the slots that it writes into. The first half of the slots keeps its
 * first steps, and the second half is a ring that keeps its latest. */
#ifndef CLASSERT_TRACE_LAYOUT_H
#define CLASSERT_TRACE_LAYOUT_H

/* The 64-bit words of an order. A distance is in such words, from the order's own start. */
enum {
    CLASSERT_TRACED_ID,                           /* three words */
    CLASSERT_TRACE_ROOM = CLASSERT_TRACED_ID + 3, /* in slots; 0 is for every work-item */
    CLASSERT_TRACE_SLOTS,                         /* the distance to the slots */

    /* Where the trace stops. Each of the first three is the distance to a row of bytes, which are 0
     * but for the numbers that count. A trace stops once a step ends after a failure at one of the
     * sites, or after an access to a byte between the two offsets, by one of the values and in one
     * of the objects.
     */
    CLASSERT_STOP_SITES, /* by 1 + a site's number; byte 0 is for a loop that a timeout has cut */
    CLASSERT_STOP_VALUES,
    CLASSERT_STOP_OBJECTS,
    CLASSERT_STOP_START,
    CLASSERT_STOP_END,

    /* The device writes these. */
    CLASSERT_TRACE_NEXT,    /* the slot that would be written next */
    CLASSERT_TRACE_WRAPPED, /* the ring has been filled */
    CLASSERT_TRACE_STOPPED, /* how many work-items have stopped; the first leaves its id above */
    CLASSERT_ORDER_WORDS,
};

/* The 64-bit words of a slot. */
enum {
    CLASSERT_SLOT_POINT, /* the high half is the number of the chain of calls */
    /* An object's id, or which index or which 8 bytes of a value this is. The high half is 1 + the
     * site at which the work-item has last failed, or 0 if this slot does not say. */
    CLASSERT_SLOT_PART,
    CLASSERT_SLOT_STEP, /* how many steps had ended before */
    CLASSERT_SLOT_BITS, /* for a pointer or a place, the offset in the object */
    CLASSERT_SLOT_WORDS,
};

/* A point is the number of one of the table's values, and says what the slot has of that value. */
enum {
    CLASSERT_ENDS_STEP = 1,
    CLASSERT_POINT_VALUE = 0,
    CLASSERT_POINT_EARLIER = 2, /* the value from before an update */
    CLASSERT_POINT_PLACE = 4,
    CLASSERT_POINT_INDEX = 6,
    CLASSERT_POINT_SORT = 6,
    CLASSERT_POINT_SHIFT = 3,
    CLASSERT_LAST_POINT = 0x7ffffff9, /* the work-item leaves the kernel, which ends any step */
};

/* Of a larger struct or array, only so many bytes are recorded. */
enum { CLASSERT_MOST_TRACED_BYTES = 256 };

/* The bits of a variant's setting. */
#define CLASSERT_RUNS_AGAIN 1  /* the launch has run before, so the kernel must print nothing */
#define CLASSERT_NEVER_STOPS 2 /* each order names a work-item, and traces it to its end */

#endif
