/* What host and device agree on for the hang check. Like sites/layout.h, it is C and OpenCL C. */
#ifndef CLASSERT_HANG_LAYOUT_H
#define CLASSERT_HANG_LAYOUT_H

#ifndef CLASSERT_SITES_LAYOUT_H
#include "sites/layout.h"
#endif

/* The signal words of a log or a bell. All but the first name a launch by its low 32 bits, so an
 * old value does no harm. */
enum {
    CLASSERT_RELAYING = CLASSERT_SIGNALS, /* a work-item is reading the order in the bell */
    CLASSERT_ORDER,                       /* the host's order, made by CLASSERT_ORDER_FOR */
    CLASSERT_RUNNING,                     /* a loop of this launch runs */
    CLASSERT_STUCK_CLAIM,                 /* a work-item of this launch has recorded a stuck loop */
    CLASSERT_GUESS_CLAIM, /* a work-item of this launch has recorded a loop that was just entered */
};

/* The host first warns a launch that its time is nearly up, and then orders it to stop. */
#define CLASSERT_ORDER_FOR(launch, stops) ((launch) << 1 | (stops))

/* The values of a hang record. */
enum {
    CLASSERT_IS_STUCK, /* 0 if the loop had only just been entered */
    CLASSERT_HANG_VALUES,
};

#endif
