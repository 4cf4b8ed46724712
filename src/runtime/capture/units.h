/* Saves what a program was built from, with its options. */
#ifndef CLASSERT_RUNTIME_CAPTURE_UNITS_H
#define CLASSERT_RUNTIME_CAPTURE_UNITS_H

#include "report/fault.h"
#include "runtime/capture/folder.h"
#include "runtime/prepare/programs.h"

/* Also writes the lines of the test that name the files: `source:`, `live:` and `folder:`. */
void units_save(struct folder *folder, FILE *test, const struct program *program,
                cl_device_id device, const struct location *failure);

#endif
