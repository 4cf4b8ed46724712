/* The last lines of a run, made from its tally. They say "no faults" only if launches were checked,
 * none ran unchecked, and no report tells of a gap. */
#ifndef CLASSERT_REPORT_SUMMARY_H
#define CLASSERT_REPORT_SUMMARY_H

#include "report/tally.h"

#include <stdio.h>

/* A line for each of the first faults, or without a launcher for each that repeated, and then the
 * verdict. `signal` is the one that killed the program, or 0. */
void summary_put(const struct tally *tally, int signal, FILE *out);

/* Only the words of the last line. */
void summary_put_verdict(const struct tally *tally, int signal, FILE *out);

#endif
