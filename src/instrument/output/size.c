#include "instrument/output/size.h"

#include "instrument/model/guard.h"

#include <limits.h>
#include <string.h>

enum { TURNS_ASSUMED = 16, MOST_UNROLLED_CALLS = 200 };

/* How many copies of a loop's body there will be. Its hints are the text of its parent. */
static double copies(const struct program *program, const struct node *loop)
{
    const struct node *hinted = loop->parent, *test = as_written(operand(loop, LOOP_TEST));
    const char *hints = program->unit->text + hinted->start;
    if (hinted->form != NODE_BLOCK || *hints == '{' ||
        !memmem(hints, loop->start - hinted->start, "unroll", strlen("unroll")))
        return 1;
    EACH (struct node, side, test->operands)
        if (as_written(side)->has_integer && as_written(side)->integer > 1)
            return (double)as_written(side)->integer;
    return TURNS_ASSUMED;
}

/* `sizes` has those of the functions that the node may call, by their numbers; or is NULL. */
static double size_of(const struct program *program, const struct node *node, const double *sizes)
{
    double size =
        sizes && node->form == NODE_CALL && node->function ? sizes[node->function->number] : 0;
    EACH (struct guard, guard, node->guards)
        size += !guard->proved;
    EACH (struct node, inner, node->operands)
        size += size_of(program, inner, sizes);
    return node->form == NODE_LOOP ? size * copies(program, node) : size;
}

void sizes_estimate(const struct program *program)
{
    double *sizes = arena_new(program->functions.count * sizeof *sizes);
    EACH (struct function, function, program->reached) {
        double size = sizes[function->number] = size_of(program, function->body, sizes);
        if (function->entry)
            function->entry->size = size < INT_MAX ? (unsigned)size : INT_MAX;
    }
}

/* Floating-point results may depend on which operations the compiler sees together. */
bool unrolls_too_far(const struct program *program, const struct node *node)
{
    if (node->form != NODE_BLOCK || program->unit->text[node->start] != '#' ||
        node->operands.count != 1)
        return false;
    struct list parts = node_walk(node);
    EACH (struct node, part, parts)
        if (part->function || (part->type && part->type->category == TYPE_FLOAT))
            return false;
    const struct node *loop = operand(node, 0);
    return loop->form == NODE_LOOP && copies(program, loop) > 1 &&
           size_of(program, loop, NULL) > MOST_UNROLLED_CALLS;
}
