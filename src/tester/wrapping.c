#include "tester/wrapping.h"

#include "tester/patterns.h"

#define CONTENTS "([{@]|\\([a-z]+\\)|(zero|unset|iota|fill|random|local)\\[|(image|sampler)\\()"
#define NUMBER "[0-9.][-+0-9.a-fx]*"
#define ALLOWANCES "((within|within " NUMBER "|" NUMBER "|ulp|in|any|order) ?)+"
/* n = 4, with what may follow that. Prose such as "n = 4 is the least" does not match. */
#define SCALAR_OR_NAME "^(" NAME " *)?= *[^ ]*($|[[(]| +(" NAME " *(=|$)|within|in any|//))"
#define REMARK "( //.*)?$"

bool wrapping_is_open(const char *text)
{
    long depth = 0;
    bool is_quoted = false;
    for (; *text; text++) {
        if (*text == '\\' && text[1])
            text++;
        else if (*text == '"')
            is_quoted = !is_quoted;
        else if (!is_quoted)
            depth += (*text == '{' || *text == '[' || *text == '(') -
                     (*text == '}' || *text == ']' || *text == ')');
    }
    return depth > 0 || is_quoted;
}

/* Any word can follow a kind of fault, so only a sentence is sure to be none of them. */
static bool goes_on_with_words(const char *rest, bool is_laid_out)
{
    return pattern_finds("^(line|function|kernel|test|count|id|message|via|value|other|without)=",
                         rest) ||
           (is_laid_out && !pattern_finds("^[A-Z][a-z]*,? [^ ]+ [^ ]|^[A-Z].*[a-z][.:!?]$", rest));
}

static bool goes_on_with_values(const char *start, const char *rest, bool is_laid_out)
{
    return wrapping_is_open(start) || pattern_finds("([=:,]| within)$|^test[^:]*$", start) ||
           pattern_finds("^" NAME " *= *" CONTENTS "|^" ALLOWANCES REMARK, rest) ||
           (is_laid_out && pattern_finds(SCALAR_OR_NAME "|^[-0-9{}]|^[^ ]+\\.npy", rest)) ||
           (is_laid_out && pattern_finds("^test.*: *" NAME "$", start));
}

bool wrapping_goes_on(const char *start, const char *rest, bool is_laid_out)
{
    if (pattern_finds("^(here *:|expect *: *fault( [^=]|$))", start))
        return pattern_finds(":$|: *fault$", start) || goes_on_with_words(rest, is_laid_out);
    /* A later line of a list starts with none of our words. */
    if (!pattern_finds("^(options|source|live|folder|needs|except|checks|prove|timeout|version)",
                       start))
        return goes_on_with_values(start, rest, is_laid_out);
    if (pattern_finds(":$", start))
        return true;
    if (pattern_finds("^needs", start))
        return pattern_finds("^((cl_[a-z0-9_]+|images|svm|generic|work-group-functions) ?)+" REMARK,
                             rest);
    return is_laid_out && pattern_finds("^(options|source|live)", start) &&
           (wrapping_is_open(start) || pattern_finds(" -[DI]$", start) ||
            pattern_finds("^-[A-Za-z]", rest));
}
