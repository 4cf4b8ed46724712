#include "cli/refuse.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdlib.h>

void refuse(int status, const char *format, ...)
{
    char message[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fputs("classert: ", stderr);
    text_put(stderr, message);
    fputc('\n', stderr);
    exit(status);
}
