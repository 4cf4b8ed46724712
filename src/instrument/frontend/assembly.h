/* Clang parses for a neutral target, which knows no device's registers. So it is shown a copy of
 * the text whose inline assembly asks for none. The twin is written from the text itself. */
#ifndef CLASSERT_INSTRUMENT_FRONTEND_ASSEMBLY_H
#define CLASSERT_INSTRUMENT_FRONTEND_ASSEMBLY_H

/* Everything in the copy keeps its offset. */
char *assembly_made_neutral(const char *text);

#endif
