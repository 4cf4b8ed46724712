/* This process's files in the folder of --record. If one cannot be written, the run fails. */
#ifndef CLASSERT_RUNTIME_RECORDING_WRITER_H
#define CLASSERT_RUNTIME_RECORDING_WRITER_H

#include "runtime/recording/sample.h"

/* Whether the launch's data is to be kept. After the first that --capture-limit has no room for,
 * none is. */
bool writer_has_room(const struct sample *sample);

/* Writes the data of a sample that has been read, and notes in its line where that is. */
void writer_keep_data(struct sample *sample);

/* Takes over a closed sample. Its line is written once it and all before it are ready. */
void writer_add(struct sample *sample, bool is_ready);
void writer_set_ready(struct sample *sample);
void writer_flush(void);

/* Says that the recording lacks none of this process's launches so far. */
void writer_end(void);

void writer_fail(const char *cause);

#endif
