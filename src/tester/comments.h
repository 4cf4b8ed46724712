/* Finds the //@ comments of a source file, also where they were typed as `// @` or `///@`, or a
 * formatter has wrapped them. */
#ifndef CLASSERT_TESTER_COMMENTS_H
#define CLASSERT_TESTER_COMMENTS_H

#include "base/pool.h"
#include "base/schema.h"

#define BLANKS " \t\v\f\r\n"

struct comment {
    const char *text; /* after the //@, without a remark behind it or blanks around it */
    unsigned line, last_line;
};
typedef ARRAY(struct comment) comment_array;

/* Those inside a block comment or a string do not count. */
comment_array comments_find(const char *source, struct pool *pool);

/* Where the first of them starts in one line, or NULL. */
const char *comments_start(const char *line, struct pool *pool);

#endif
