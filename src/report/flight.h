/* The launches of one queue that are not known to have ended. They are kept in the tally, so that
 * the launcher can name them when a process has crashed or been killed. */
#ifndef CLASSERT_REPORT_FLIGHT_H
#define CLASSERT_REPORT_FLIGHT_H

#include "report/fault.h"

#include <stdatomic.h>

enum { FLIGHT_LAUNCHES = 64 };

struct flight_launch {
    char kernel[63];
    bool ended;      /* this launch alone is known to have ended, as on an out-of-order queue */
    uint64_t number; /* the launch's number in reports */
};

/* Its owner serialises the changes. Launches are counted from 1 in each flight. */
struct flight {
    atomic_int process; /* 0 if this place in the tally is free */
    uint64_t launches;  /* how many there have been */
    uint64_t ended;     /* all launches up to this count have ended */
    uint64_t unended;   /* how many of the later ones have not */
    struct flight_launch latest[FLIGHT_LAUNCHES];
};

void flight_add(struct flight *flight, const char *kernel, uint64_t number);

/* These note that one launch has ended, or all up to one. */
void flight_end_one(struct flight *flight, uint64_t launch);
void flight_end_up_to(struct flight *flight, uint64_t launch);

/* Copies the latest launches that have not ended, the oldest first. Returns how many it copied. */
size_t flight_list(const struct flight *flight, struct flight_launch *list, size_t room);

/* The report on a flight that its process has left behind. There must be a launch in it. */
struct fault flight_left_behind(const struct flight *flight);

#endif
