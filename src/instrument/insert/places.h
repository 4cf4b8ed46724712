/* Finds where insertions go: before the first statement that starts on their line. A header that is
 * included twice has its lines twice, and so two places. */
#ifndef CLASSERT_INSTRUMENT_INSERT_PLACES_H
#define CLASSERT_INSTRUMENT_INSERT_PLACES_H

#include "instrument/model/tree.h"

struct insertion_place {
    bool has_code;       /* false if the file is in the unit, but nothing of the line is */
    const char *refusal; /* NULL if the members below are set, or there is no code */
    size_t line;         /* the index of the unit's line that the statement starts on */
    unsigned start;      /* the offset of the statement, or of its pragmas */
    unsigned end;        /* of a statement that needs braces around it; else 0 */
};

/* A list of struct insertion_place for each insertion. The program is parsed if need be. */
struct list *places_find(struct program *program, insertion_array insertions);

#endif
