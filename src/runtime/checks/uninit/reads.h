/* The host reads, or maps for reading, a range of which nothing has written any byte. A range that
 * is partly written is no fault, since the host may know which part to look at. */
#ifndef CLASSERT_RUNTIME_CHECKS_UNINIT_READS_H
#define CLASSERT_RUNTIME_CHECKS_UNINIT_READS_H

#include "runtime/command.h"

void reads_expect(struct command *command);
void reads_see(const struct command *command, cl_int status);

#endif
