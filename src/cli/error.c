#include "api/errors.h"
#include "cli/commands.h"
#include "cli/refuse.h"

#include <stdlib.h>
#include <string.h>

int command_error(char **words)
{
    words += *words && !strcmp(*words, "--");
    if (!*words)
        refuse(EXIT_USAGE, "error needs a code or a name, such as -5 or CL_OUT_OF_RESOURCES");
    for (; *words; words++) {
        char *end;
        long number = strtol(*words, &end, 10);
        /* Logs often lose the sign, and no error code is positive. */
        cl_int code = (cl_int)(number > 0 ? -number : number);
        bool is_number = end != *words && !*end && number >= -CL_INT_MAX && number <= CL_INT_MAX;
        if (is_number ? !strcmp(classert_error_name(code), "unknown")
                      : !error_from_name(*words, &code))
            refuse(EXIT_FAILURE, "unknown OpenCL error \"%s\"", *words);
        printf("%s (%d): %s\n", classert_error_name(code), code, classert_error_explanation(code));
    }
    return 0;
}
