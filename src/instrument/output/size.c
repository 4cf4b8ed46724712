#include "instrument/output/size.h"

#include "instrument/model/guard.h"

#include <limits.h>
#include <string.h>

enum { TURNS_ASSUMED = 16, INNER_COPIES = 4, MOST_UNROLLED = 200 };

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

/* Whether a loop is better left rolled, if its copies would have this size. The compiler unrolls
 * the loops within it by itself. Floating-point results may depend on which operations it sees
 * together, so a loop that may have any never is. */
static bool is_too_large(const struct node *loop, double size)
{
    if (size * INNER_COPIES <= MOST_UNROLLED)
        return false;
    struct list parts = node_walk(loop);
    bool has_inner = false;
    EACH (struct node, part, parts) {
        if (part->function || (part->type && part->type->category == TYPE_FLOAT))
            return false;
        has_inner |= part != loop && part->form == NODE_LOOP;
    }
    return has_inner || size > MOST_UNROLLED;
}

static double size_of(const struct program *program, const struct node *node, const double *sizes,
                      enum steps steps);

/* Of one copy of the node. `sizes` has those of the functions that the node may call, by their
 * numbers; or is NULL. */
static double size_of_one(const struct program *program, const struct node *node,
                          const double *sizes, enum steps steps)
{
    double size =
        sizes && node->form == NODE_CALL && node->function ? sizes[node->function->number] : 0;
    EACH (struct guard, guard, node->guards)
        size += !guard->proved && (steps || !guard->method->is_traced);
    EACH (struct node, inner, node->operands)
        size += size_of(program, inner, sizes, steps);
    return size;
}

static double size_of(const struct program *program, const struct node *node, const double *sizes,
                      enum steps steps)
{
    const double size = size_of_one(program, node, sizes, steps);
    if (node->form != NODE_LOOP)
        return size;
    const double unrolled = size * copies(program, node);
    return is_too_large(node, unrolled) ? size : unrolled;
}

void sizes_estimate(const struct program *program)
{
    double *sizes = arena_new(program->functions.count * sizeof *sizes);
    EACH (struct function, function, program->reached) {
        double size = sizes[function->number] = size_of(program, function->body, sizes, WITH_STEPS);
        if (function->entry)
            function->entry->size = size < INT_MAX ? (unsigned)size : INT_MAX;
    }
}

bool unrolls_too_far(const struct program *program, const struct node *node, enum steps steps)
{
    if (node->form != NODE_BLOCK || program->unit->text[node->start] != '#' ||
        node->operands.count != 1)
        return false;
    const struct node *loop = operand(node, 0);
    return loop->form == NODE_LOOP && copies(program, loop) > 1 &&
           is_too_large(loop, size_of_one(program, loop, NULL, steps) * copies(program, loop));
}
