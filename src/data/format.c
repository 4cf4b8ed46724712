#include "data/format.h"

#include <fnmatch.h>
#include <string.h>

/* A directive's name follows its sign or the end of a comment, with only blanks between. A compiler
 * may take a character outside ASCII, or its escape, for a blank. */
bool include_pattern_compile(regex_t *pattern)
{
    return !regcomp(pattern,
                    "(#|%:|\\*/)([^[:graph:]\n]|\\\\[uU][[:xdigit:]]+)*"
                    "(include|include_next|import|embed|__include_macros)\\>",
                    REG_EXTENDED);
}

static bool is_known(const char *word)
{
    static const char *const known[] = {
        "-[DU][A-Za-z_\"']*",
        "-w",
        "-Werror",
        "-cl-std=CL[1-3].[0-2]",
        "-cl-denorms-are-zero",
        "-cl-single-precision-constant",
        "-cl-opt-disable",
        "-cl-fp32-correctly-rounded-divide-sqrt",
        "-cl-mad-enable",
        "-cl-unsafe-math-optimizations",
        "-cl-no-signed-zeros",
        "-cl-finite-math-only",
        "-cl-fast-relaxed-math",
        "-cl-uniform-work-group-size",
    };
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (!fnmatch(known[i], word, 0))
            return true;
    return false;
}

/* Some drivers split at every blank, even inside quotes, so no later part may look like an option
 * or like a file of them. */
bool option_is_portable(const char *word)
{
    return is_known(word) && fnmatch("*[[:space:]]-[-A-Za-z]*", word, 0) &&
           fnmatch("*[[:space:]]@*", word, 0) &&
           fnmatch("*[[:space:]][\"'\\\\][-@\"'\\\\]*", word, 0);
}
