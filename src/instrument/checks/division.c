/* Integer / and %, by zero or of the least value by -1. A lane that would fail divides 0 by 1. */
#include "instrument/analysis/data_free.h"
#include "instrument/analysis/lanes.h"
#include "instrument/analysis/lvalue.h"
#include "instrument/analysis/prover/terms.h"
#include "instrument/checks/shown.h"
#include "instrument/writer/outline.h"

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

static const char *sign_of(const struct node *node)
{
    return *node->op == '/' ? "/" : "%";
}

static void put_checked_division(struct writer *writer, const struct guard *guard)
{
    const struct list *values = guard->data;
    const struct type *type = division_type(guard->node);
    const char *x = ((struct shown *)values->items[0])->text,
               *y = ((struct shown *)values->items[1])->text;
    const char *name = type->name;
    put(writer, "__auto_type classert_bad = %s == (%s)(0)", y, name);
    if (type->is_signed)
        put(writer, " | (%s == (%s)(%s << %d) & %s == (%s)(-1))", x, name,
            type->bits > 64 ? "1ULL" : "1UL", type->bits - 1, y, name);
    /* The lanes are tested one by one, because a variable of the user's may hide any(). */
    put(writer, "; if (CLASSERT_RARELY(classert_bad");
    for (int lane = 0; type_is_vector(type) && lane < type->lanes; lane++)
        put(writer, "%s", lane ? arena_format(" | classert_bad.s%x", lane) : ".s0");
    put(writer, ")) { bool classert_drops = !CLASSERT_GOES_AHEAD(%s, 0); ",
        pass_site(writer, guard));
    if (guard->method->role == ROLE_SUPPRESSES)
        put(writer, "classert_cx->state |= classert_drops ? CLASSERT_SUPPRESSED : 0; ");
    put_failure(writer, guard, values);
    /* Lane by lane, since Oclgrind gets the ?: of vectors wrong in this shape. */
    for (int lane = 0; lane < type->lanes; lane++) {
        const char *at = type_is_vector(type) ? arena_format(".s%x", lane) : "";
        put(writer, "if (classert_drops && classert_bad%s) %s%s = 0, %s%s = 1; ", at, x, at, y, at);
    }
    put(writer, "} return %s %s %s; ", x, sign_of(guard->node), y);
}

static void write_division(struct writer *writer, const struct guard *guard)
{
    const struct list *values = guard->data;
    struct node *node = guard->node, *left = operand(node, 0), *right = operand(node, 1);
    const char *name = division_type(node)->name, *result = new_name(writer);
    const char *x = ((struct shown *)values->items[0])->text = new_name(writer);
    const char *y = ((struct shown *)values->items[1])->text = new_name(writer);

    put(writer, "({ ");
    if (node->form == NODE_UPDATE) {
        struct path path = path_of(without_parens(left));
        lift(writer, right);
        path_lift(writer, &path);
    } else {
        lift_operands(writer, node);
    }
    put(writer, "%s %s = %N; %s %s = %N; ", name, x, left, name, y, right);
    put(writer, "%s %s; if (%s0) %s = %s %s %s; else %s = ", name, result, guard_proof(guard),
        result, x, sign_of(node), y, result);
    put_guard_call(writer, guard, values, name, put_checked_division);
    put(writer, node->form == NODE_UPDATE ? "; %N = " : "; ", left);
    put(writer, "%s; })", result);
}

static const struct method method = {.role = ROLE_SUPPRESSES,
                                     .layer = LAYER_OPERATION,
                                     .is_data_free = guard_is_data_free,
                                     .kinds = 1U << KIND_DIVISION,
                                     .claim = claim,
                                     .describe = describe,
                                     .write = write_division};

/* Where a vector condition may discard the lane that failed, the program's results can still be
 * right. So such a failure must not lead to a loop being cut. */
static const struct method in_vector_choice = {.role = ROLE_REPORTS,
                                               .layer = LAYER_OPERATION,
                                               .is_data_free = guard_is_data_free,
                                               .kinds = 1U << KIND_DIVISION,
                                               .claim = claim,
                                               .describe = describe,
                                               .write = write_division};

static void find_division(struct program *program, struct function *function, struct node *node)
{
    (void)program;
    if (node_op_is(node, "/ % /= %=") && !node->constant &&
        division_type(node)->category == TYPE_INTEGER)
        guard_add(function, node, lanes_may_discard(function, node) ? &in_vector_choice : &method,
                  arena_new(sizeof(struct list)));
}

const struct check division_check = {.kinds = 1U << KIND_DIVISION, .find = find_division};
