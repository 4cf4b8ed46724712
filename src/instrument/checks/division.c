/* Integer / and %, by zero or of the least value by -1. A lane that would fail divides 0 by 1. */
#include "instrument/analysis/lanes.h"
#include "instrument/analysis/lvalue.h"
#include "instrument/analysis/prover/terms.h"
#include "instrument/checks/checks.h"
#include "instrument/checks/shown.h"

static const char both_sides[] =
    "both sides of a vector ?:, &&, || or select() are evaluated in every lane, and some drivers "
    "miscompile `d != 0 ? n / d : 0`; the safe form of that division is `n / (d != 0 ? d : 1)`";

/* The type that the division is done in. Clang has converted a scalar divisor to it. */
static const struct type *division_type(const struct node *node)
{
    return node->form == NODE_UPDATE && !type_is_vector(node->type) ? operand(node, 1)->type
                                                                    : node->type;
}

static uint32_t claim(const struct guard *guard)
{
    if (!type_has_range(division_type(guard->node)))
        return term_any(NULL);
    int type = type_code(division_type(guard->node));
    return term_of(TERM_DIVISIBLE,
                   term_of(TERM_CONVERT, value_of(operand(guard->node, 0))->term, 0, type),
                   value_of(operand(guard->node, 1))->term, type);
}

static void describe(struct program *program, struct guard *guard)
{
    const struct node *node = guard->node;
    EACH (struct node, side, node->operands)
        shown_add_operand(guard->data, program, side)->type = division_type(node);
    struct site *site = site_add(program, guard, KIND_DIVISION, node_text(program, node));
    site->note = guard->method->role == ROLE_REPORTS ? both_sides : NULL;
    shown_describe(site, guard->data);
}

static void write_division(struct writer *writer, const struct guard *guard)
{
    const struct list *values = guard->data;
    struct node *node = guard->node, *left = operand(node, 0), *right = operand(node, 1);
    const struct type *type = division_type(node);
    const char *name = type->name, *bad = new_name(writer);
    const char *x = ((struct shown *)values->items[0])->text = new_name(writer);
    const char *y = ((struct shown *)values->items[1])->text = new_name(writer);
    put(writer, "({ ");
    if (node->form == NODE_UPDATE) {
        struct path path = path_of(without_parens(left));
        lift(writer, right);
        path_lift(writer, &path);
    }
    put(writer, "%s %s = %N; %s %s = %N; __auto_type %s = %s == (%s)(0)", name, x, left, name, y,
        right, bad, y, name);
    if (type->is_signed)
        put(writer, " | (%s == (%s)(%s << %d) & %s == (%s)(-1))", x, name,
            type->bits > 64 ? "1ULL" : "1UL", type->bits - 1, y, name);
    /* The lanes are tested one by one, because a variable of the user's may hide any(). */
    put(writer, "; if (!(%s0) && CLASSERT_RARELY(%s", guard_proof(guard), bad);
    for (int lane = 0; type_is_vector(type) && lane < type->lanes; lane++)
        put(writer, "%s", lane ? arena_format(" | %s.s%x", bad, lane) : ".s0");
    put(writer, ")) { ");
    if (guard->method->role == ROLE_SUPPRESSES)
        put(writer, "classert_cx->state |= CLASSERT_SUPPRESSED; ");
    put_failure(writer, guard, values);
    /* Lane by lane, since Oclgrind gets the ?: of vectors wrong in this shape. */
    for (int lane = 0; lane < type->lanes; lane++) {
        const char *at = type_is_vector(type) ? arena_format(".s%x", lane) : "";
        put(writer, "%s%s = %s%s ? 0 : %s%s; ", x, at, bad, at, x, at);
        put(writer, "%s%s = %s%s ? 1 : %s%s; ", y, at, bad, at, y, at);
    }
    put(writer, "} ");
    if (node->form == NODE_UPDATE)
        put(writer, "%N = ", left);
    put(writer, "%s %s %s; })", x, *node->op == '/' ? "/" : "%", y);
}

static const struct method method = {.role = ROLE_SUPPRESSES,
                                     .layer = LAYER_OPERATION,
                                     .claim = claim,
                                     .describe = describe,
                                     .write = write_division};

/* Where a vector condition may discard the lane that failed, the program's results can still be
 * right. So such a failure must not lead to a loop being cut. */
static const struct method in_vector_choice = {.role = ROLE_REPORTS,
                                               .layer = LAYER_OPERATION,
                                               .claim = claim,
                                               .describe = describe,
                                               .write = write_division};

void find_division(struct program *program, struct function *function, struct node *node)
{
    if (checks_have(program, KIND_DIVISION) && node_op_is(node, "/ % /= %=") && !node->constant &&
        division_type(node)->category == TYPE_INTEGER)
        guard_add(function, node, lanes_may_discard(function, node) ? &in_vector_choice : &method,
                  arena_new(sizeof(struct list)));
}
