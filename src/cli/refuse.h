#ifndef CLASSERT_CLI_REFUSE_H
#define CLASSERT_CLI_REFUSE_H

#include <stdnoreturn.h>

enum { EXIT_USAGE = 2, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

/* Says why nothing is done, and exits. */
noreturn void refuse(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
