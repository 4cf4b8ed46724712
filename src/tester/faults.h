/* Holds what the library reports against what the test and the file's marks expect. */
#ifndef CLASSERT_TESTER_FAULTS_H
#define CLASSERT_TESTER_FAULTS_H

#include "tester/builds.h"
#include "tester/reader.h"

/* From now on the library's reports come here. With `strict`, `unchecked` is a fault. */
void faults_start(const struct builder *builder, bool strict);

/* Says which test is running, and which of its launches. Reports give its number and its line. */
void faults_set_launch(const char *name, unsigned number, unsigned line);

/* Reads "fault KIND WORD...", and expects that until faults_end. Returns false, having read
 * nothing, if the expectation is of another sort. */
bool faults_expect(struct reader *reader);

/* Whether a fault of this kind was expected, and has come. */
bool faults_came(enum kind kind);

/* Ends a test. Returns whether just the expected faults came, and says which did not, unless the
 * test was `cut_short`. */
bool faults_end(struct reader *reader, bool cut_short);

/* A character for each of the file's marks: '1' once it has been met, and '-' before. */
char *faults_marks(void);

/* A difference from this reference, which may be NULL, is shown and fails nothing. */
void faults_only_note(const struct reference *reference);

#endif
