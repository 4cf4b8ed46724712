#ifndef CLASSERT_BASE_CLOCK_H
#define CLASSERT_BASE_CLOCK_H

/* Seconds since some moment in the past. */
double clock_seconds(void);

#endif
