/* The memory scopes of atomics. OpenCL/race/scopes.cl says what follows from them. */
#include "OpenCL/race/layout.h"
#include "instrument/checks/race/race.h"

#include <string.h>

/* The argument after an atomic's memory orders, or NULL. */
static struct node *scope_operand(const struct node *call)
{
    if (!builtin_has(call, ORDERED))
        return NULL;
    size_t values = call->builtin->stored ? (size_t)call->builtin->stored : 1;
    size_t orders = builtin_has(call, COMPARES) ? 2 : 1;
    return call->operands.count > values + orders ? last_operand(call) : NULL;
}

/* What follows memory_scope_ in the scope's name, or NULL if the source computes the scope. */
static const char *name_of(const struct program *program, const struct node *scope)
{
    static const char prefix[] = "memory_scope_";
    const struct node *bare = as_written(scope);
    const char *text = node_text(program, bare);
    return bare->form == NODE_CONSTANT && !strncmp(text, prefix, strlen(prefix))
               ? text + strlen(prefix)
               : NULL;
}

/* A scope that is computed is taken to hold at least the work-group. */
unsigned scope_of(const struct program *program, const struct node *call)
{
    const struct node *scope = scope_operand(call);
    const char *name = scope ? name_of(program, scope) : "device";
    if (name && !strcmp(name, "sub_group"))
        return CLASSERT_SUB_GROUP_SCOPE;
    return name && strstr(name, "device") ? 0 : CLASSERT_GROUP_SCOPE;
}

const char *scope_text(struct writer *writer, const struct node *call)
{
    struct node *scope = scope_operand(call);
    if (!scope || name_of(writer->program, scope))
        return arena_format("%u", scope_of(writer->program, call));
    return written(writer, "(CLASSERT_IS_NARROW(%N) ? CLASSERT_GROUP_SCOPE : 0)", scope);
}
