/* Guards loops that could run for ever once a failed operation has given zero in place of its
 * result. OpenCL/loops.cl decides when one is cut short.
 */
#include "instrument/analysis/calls.h"
#include "instrument/analysis/prover/terms.h"
#include "instrument/checks/checks.h"

static uint32_t claim(const struct guard *guard)
{
    return value_of(guard->node)->term;
}

static void describe(struct program *program, struct guard *guard)
{
    site_add(program, guard, KIND_NONE, "");
}

static bool has_barrier(const struct guard *guard)
{
    if (guard->node->form == NODE_GOTO || !guard->function->has_barrier)
        return guard->function->has_barrier;
    struct list nodes = node_walk(guard->node);
    EACH (struct node, node, nodes)
        if (calls_synchronise(node))
            return true;
    return false;
}

static void write_loop(struct writer *writer, const struct guard *guard)
{
    struct node *node = guard->node;
    const char *turns = new_name(writer);
    fprintf(writer->top, "uint %s = 0; ", turns);
    const char *go_on =
        written(writer, "(%sclassert_%sgo_on(classert_cx, %d, &%s))", guard_proof(guard),
                has_barrier(guard) ? "all_" : "", guard->site, turns);
    if (node->form == NODE_GOTO) {
        put(writer, "if (!%s) {} else %R", go_on, node);
        return;
    }
    struct node *test = operand(node, LOOP_TEST);
    /* OpenCL C 1.1 has no && for floating point. */
    const char *as_truth = test->type->category == TYPE_FLOAT ? " != 0" : "";
    const char *both =
        test->form == NODE_EMPTY ? go_on : written(writer, "(%N)%s && %s", test, as_truth, go_on);
    /* A loop with a barrier must not gain a second way out: see output/joins.h. */
    rewriting_of(writer, test)->alias =
        has_barrier(guard) ? written(writer, "({ CLASSERT_JOIN_SCOPE %s; })", both) : both;
    put(writer, "%R", node);
}

static const struct method method = {.role = ROLE_ENDS_LOOP,
                                     .layer = LAYER_OPERATION,
                                     .claim = claim,
                                     .describe = describe,
                                     .write = write_loop};

void find_loop(struct program *program, struct function *function, struct node *node)
{
    (void)program;
    if ((node->form == NODE_LOOP && !node_is_null(operand(node, LOOP_TEST))) ||
        (node->form == NODE_GOTO && node->label_at < node->start))
        guard_add(function, node, &method, NULL);
}
