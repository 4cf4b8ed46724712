#include "instrument/checks/uninit/exchanges.h"

#include "instrument/checks/peers/peers.h"

#include <string.h>

/* Intel's forms of the collectives are only for narrow types. */
static const char *callee_for_marks(const struct node *call)
{
    const char *name =
        builtin_has(call, SUB_GROUP_COLLECTIVE) ? strstr(call->callee, "sub_group") : call->callee;
    if (reads_peer(call))
        return name;
    const char *end = strstr(name, "_logical_") ? strstr(name, "_logical_") : strrchr(name, '_');
    return arena_format("%.*s_max", (int)(end - name), name);
}

void put_exchange(struct writer *writer, struct node *call)
{
    const size_t values = call->operands.count == 3 ? 2 : 1;
    struct node *chooser = call->operands.count > values ? last_operand(call) : NULL;
    const char **marks[2], *chosen = written_mark, *is_there = "1";
    put(writer, "({ ");
    lift_operands(writer, call);
    for (size_t i = 0; i < values; i++)
        marks[i] = marks_of(writer, operand(call, i));
    if (chooser)
        chosen = mark_computed(writer, *marks_of(writer, chooser));
    if (reads_peer(call))
        put(writer, "int %s = %s; ", is_there = new_name(writer), peer_is_there(writer, call));
    for (int lane = 0; lane < call->type->lanes; lane++) {
        const char *mark = new_name(writer);
        /* On some drivers the call is a barrier, which a group that has split must not reach. */
        put(writer, "uint %s = classert_apart ? 0 : classert_exchanged(%s, %s((uint)(%s)", mark,
            is_there, callee_for_marks(call), marks[0][lane]);
        if (values > 1)
            put(writer, ", (uint)(%s)", marks[1][lane]);
        put(writer, chooser ? ", %N)); " : ")); ", chooser);
        mark = mark_either(writer, reads_peer(call) ? mark : mark_computed(writer, mark), chosen);
        put(writer, "%s[%d] = %s; ", marks_variable(writer, call), lane, mark);
    }
    put(writer, "%N; })", call);
}
