/* Guards loops that could run for ever once a failed operation has given zero in place of its
 * result. OpenCL/loops.cl decides when one is cut short.
 */
#include "instrument/checks/loops.h"

#include "instrument/analysis/prover/terms.h"
#include "instrument/analysis/repeats.h"
#include "instrument/checks/checks.h"

static uint32_t claim(const struct guard *guard)
{
    return value_of(guard->node)->term;
}

static void describe(struct program *program, struct guard *guard)
{
    site_add(program, guard, KIND_NONE, "");
}

void add_loop_condition(struct writer *writer, struct node *test, const char *condition,
                        bool has_barrier)
{
    /* OpenCL C 1.1 has no && for floating point. */
    const char *as_truth = test->type->category == TYPE_FLOAT ? " != 0" : "";
    const char *both = test->form == NODE_EMPTY && !rewriting_of(writer, test)->alias
                           ? condition
                           : written(writer, "(%N)%s && %s", test, as_truth, condition);
    /* A loop with a barrier must not gain a second way out: see output/joins.h. */
    rewriting_of(writer, test)->alias =
        has_barrier ? written(writer, "({ CLASSERT_JOIN_SCOPE %s; })", both) : both;
}

/* Only a timeout cuts a loop of a work-item that has had no fault, so only it is worth this. */
void put_zero_initialiser(struct writer *writer, const struct node *node)
{
    if (checks_have(writer->program, KIND_HANG) && node->form == NODE_DECLARE &&
        !node->operands.count && node->variable->function && type_is_number(node->variable->type))
        put(writer, " = 0");
}

void put_zero_return(struct writer *writer)
{
    const struct function *function = writer->function;
    const struct type *type = function->result.type;
    if (!function->needs_context ||
        (function->body->operands.count && last_operand(function->body)->form == NODE_RETURN))
        return;
    if (type_is_number(type) || type_is_pointer(type))
        put(writer, "\nreturn 0; ");
    else if (type->category == TYPE_STRUCT || type->category == TYPE_UNION)
        put(writer, "\nreturn (%s){0}; ", type_bare_name(type));
}

static void write_loop(struct writer *writer, const struct guard *guard)
{
    struct node *node = guard->node;
    bool has_barrier = loop_has_barrier(guard->function, node);
    const char *turns = new_name(writer);
    fprintf(writer->top, "uint %s = 0; ", turns);
    const char *go_on = written(writer, "(%sclassert_%sgo_on(classert_cx, %d, &%s))",
                                guard_proof(guard), has_barrier ? "all_" : "", guard->site, turns);
    if (node->form == NODE_GOTO)
        put(writer, "if (!%s) {} else ", go_on);
    else
        add_loop_condition(writer, operand(node, LOOP_TEST), go_on, has_barrier);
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
    if (node_repeats(node))
        guard_add(function, node, &method, NULL);
}
