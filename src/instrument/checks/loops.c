/* Guards loops that could run for ever once a failed operation has given zero in place of its
 * result. OpenCL/loops.cl decides when one is cut short. */
#include "instrument/checks/loops.h"

#include "generated/device.h"
#include "instrument/analysis/prover/terms.h"
#include "instrument/analysis/repeats.h"

static uint32_t claim(const struct guard *guard)
{
    return value_of(guard->node)->term;
}

static void describe(struct program *program, struct guard *guard)
{
    site_add(program, guard, KIND_NONE, "");
}

void add_loop_condition(struct writer *writer, const struct guard *guard, struct node *loop,
                        const char *call)
{
    if (loop->form == NODE_GOTO) {
        put(writer, "if (!(%s%s, 1))) {} else ", guard_proof(guard), call);
        return;
    }
    struct node *test = operand(loop, LOOP_TEST);
    const char *goes_on = new_name(writer);
    const char *own = test->form == NODE_EMPTY && !rewriting_of(writer, test)->alias
                          ? "1"
                          : written(writer, "(%N) != 0", test);
    /* A loop with a barrier must not gain a second way out: see output/joins.h. */
    rewriting_of(writer, test)->alias =
        written(writer, "({ %s bool %s = %s; (%s0) ? %s : %s, %s); })",
                loop_has_barrier(guard->function, loop) ? "CLASSERT_JOIN_SCOPE" : "", goes_on, own,
                guard_proof(guard), goes_on, call, goes_on);
}

/* A function whose loop was cut may run off its end. A compiler may give each use of such a result
 * another value, so that an index passes its test and then misses its buffer. */
static void put_zero_return(struct writer *writer)
{
    const struct node *body = writer->function->body;
    const struct type *type = writer->function->result.type;
    if (body->operands.count && last_operand(body)->form == NODE_RETURN)
        return;
    if (type_is_number(type) || type_is_pointer(type))
        put(writer, "\nreturn 0; ");
    else if (type_is_record(type))
        put(writer, "\nreturn (%s){0}; ", type_bare_name(type));
}

static void write_loop(struct writer *writer, const struct guard *guard)
{
    struct node *node = guard->node;
    bool has_barrier = loop_has_barrier(guard->function, node);
    const char *turns = new_name(writer);
    fprintf(writer->top, "uint %s = 0; ", turns);
    add_loop_condition(writer, guard, node,
                       written(writer, "classert_%sgo_on(classert_cx, %d, &%s",
                               has_barrier ? "all_" : "", guard->site, turns));
    put(writer, "%R", node);
}

static const struct method method = {.role = ROLE_ENDS_LOOP,
                                     .layer = LAYER_OPERATION,
                                     .claim = claim,
                                     .describe = describe,
                                     .write = write_loop};

static void find_loop(struct program *program, struct function *function, struct node *node)
{
    (void)program;
    if (node_repeats(node))
        guard_add(function, node, &method, NULL);
}

const struct check loop_check = {
    .find = find_loop, .code = device_loops, .put_epilogue = put_zero_return};
