#include "instrument/frontend/samplers.h"

#include "instrument/frontend/dialect.h"
#include "instrument/frontend/parse.h"
#include "sites/layout.h"

#include <string.h>

/* The bits of a sampler in Clang's header. */
enum { NORMALISED = 1, ADDRESSING = 0xe, LINEAR = 0x20 };

static unsigned mode_of_constant(const struct unit *unit, CXCursor cursor)
{
    CXSourceRange extent = clang_getCursorExtent(cursor);
    unsigned start = offset_of(clang_getRangeStart(extent)),
             end = offset_of(clang_getRangeEnd(extent));
    /* A bare number means what the driver's own header says, which need not be
     * what Clang's does. */
    if (start >= end || end > unit->size || !memmem(unit->text + start, end - start, "CLK_", 4))
        return CLASSERT_SAMPLER_SAFE;
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    int bits = result && clang_EvalResult_getKind(result) == CXEval_Int
                   ? clang_EvalResult_getAsInt(result)
                   : ADDRESSING;
    clang_EvalResult_dispose(result);
    return bits & ADDRESSING   ? CLASSERT_SAMPLER_SAFE
           : bits & NORMALISED ? CLASSERT_SAMPLER_NORMALISED
           : bits & LINEAR     ? CLASSERT_SAMPLER_LINEAR
                               : CLASSERT_SAMPLER_NEAREST;
}

void sampler_trace(const struct program *program, struct function *function, struct node *node,
                   CXCursor cursor)
{
    enum { LONGEST_CHAIN = 64 }; /* a variable may be its own initialiser */
    for (int i = 0; i < LONGEST_CHAIN && clang_isExpression(cursor.kind); i++) {
        if (type_from(clang_getCursorType(cursor))->category == TYPE_INTEGER) {
            node->sampler.mode = mode_of_constant(program->unit, cursor);
            return;
        }
        CXCursor named = clang_getCursorReferenced(cursor);
        struct list children = children_of(cursor);
        if (cursor.kind != CXCursor_DeclRefExpr) {
            cursor = children.count == 1 ? *(CXCursor *)children.items[0] : clang_getNullCursor();
        } else if (named.kind == CXCursor_ParmDecl) {
            node->sampler.parameter = parse_variable(function, named);
            return;
        } else {
            cursor = clang_Cursor_getVarDeclInitializer(named);
        }
    }
}
