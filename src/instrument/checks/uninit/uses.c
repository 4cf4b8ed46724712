/* Code around values whose marks are wanted: conditions, the arms of ?: and of && and ||,
 * initialisers and results. Also resets a variable's cells each time that its declaration is
 * reached. */
#include "instrument/checks/uninit/uses.h"

#include "instrument/analysis/origin.h"
#include "instrument/analysis/statements.h"
#include "instrument/checks/uninit/accesses.h"

/* Once a variable has been reported for deciding a branch, it counts as written. What it goes on to
 * decide there, as the counter of a loop does, has the same cause. */
static void put_forgiveness(struct writer *writer, const struct node *condition, const char *mark)
{
    struct list nodes = node_walk(condition);
    EACH (struct node, node, nodes) {
        const struct variable *variable = node->form == NODE_VARIABLE ? node->variable : NULL;
        if (variable && variable->function && facts_of_variable(variable)->number &&
            type_is_number(variable->type) && !type_is_vector(variable->type) &&
            node->parent->form == NODE_IMPLICIT)
            put(writer, "*%s &= -!(%s); ", cells_name(variable), mark);
    }
}

static void put_marks_used(struct writer *writer, struct node *node)
{
    const struct node_facts *facts = facts_of(node);
    const char **marks = marks_of(writer, node);
    struct position position = {.offset = facts->initialised_at, .scalars = scalars_of(node->type)};
    size_t count = position.scalars.count;
    if (facts->use == USE_BRANCH) {
        const char *mark = mark_any(writer, marks, count);
        put_mark_test(writer, mark, facts->branch_site);
        if (mark != written_mark)
            put_forgiveness(writer, node, mark);
    } else if (facts->use == USE_INITIALISER) {
        put_cell_stores(writer, facts->initialised, &position, marks);
    } else if (facts->use == USE_RESULT) {
        put_marks(writer, "classert_result_marks", marks, count);
    } else {
        /* The marks of a condition go to every scalar of the result, and come first. */
        const char *whole = marks_variable(writer, node->parent);
        bool is_condition = node == operand(node->parent, 0);
        if (is_condition)
            *marks = mark_computed(writer, *marks);
        for (int i = 0; i < (int)scalars_of(node->parent->type).count; i++)
            put(writer, "%s[%d] = %s[%d] ? %s[%d] : %s; ", whole, i, whole, i, whole, i,
                marks[is_condition || i >= (int)count ? 0 : i]);
    }
}

static bool collects_arms(const struct node *node)
{
    if (node->form == NODE_CONDITIONAL || node->form == NODE_LOGICAL)
        EACH (struct node, arm, node->operands)
            if (facts_of(arm)->use == USE_ARM)
                return true;
    return false;
}

bool sets_companion(const struct node *node)
{
    return node->form == NODE_ASSIGN && has_companion(node_sets(node));
}

static void put_value(struct writer *writer, struct node *node)
{
    const struct node_facts *facts = facts_of(node);
    const char *value = facts->use ? new_name(writer) : NULL;
    if (value)
        put(writer, "({ __auto_type %s = ", value);
    put(writer, "(");
    for (int i = 0; collects_arms(node) && i < (int)scalars_of(node->type).count; i++)
        put(writer, "%s[%d] = 0, ", marks_variable(writer, node), i);
    if (facts->is_captured)
        put(writer, "%s = ", capture_variable(writer, node));
    put(writer, "((void)0, ");
    if (!sets_companion(node) || !put_with_marks(writer, node))
        put(writer, "%N", node);
    put(writer, "))");
    if (!value)
        return;
    put(writer, "; ");
    put_marks_used(writer, node);
    put(writer, "%s; })", value);
}

static bool declares_cells(const struct node *node)
{
    return node->form == NODE_DECLARE && node->variable->function &&
           facts_of_variable(node->variable)->cells;
}

static bool has_cells(const struct node *declarations)
{
    if (is_declaration(declarations))
        EACH (struct node, node, declarations->operands)
            if (declares_cells(node))
                return true;
    return false;
}

/* Each call is followed by a comma. */
static void put_resets(struct writer *writer, const struct node *declarations)
{
    EACH (struct node, node, declarations->operands) {
        if (!declares_cells(node))
            continue;
        const struct variable_facts *facts = facts_of_variable(node->variable);
        long long count = node->variable->type->size >> facts->layout.shift;
        put(writer, "classert_reset_%scells(%s, %l, %d, %s), ", count > MOST_LANES ? "many_" : "",
            cells_name(node->variable), count, facts->layout.period,
            arena_format("%#llxUL",
                         facts->starts_unwritten ? (unsigned long long)facts->layout.mask : 0));
    }
}

/* No statement can stand inside the brackets of a `for`, so the cells are reset before it. */
bool put_loop_with_cells(struct writer *writer, struct node *node)
{
    struct node *loop = node;
    while (loop->form == NODE_BLOCK && loop->operands.count &&
           with_hints(writer->program, last_operand(loop)) == node)
        loop = last_operand(loop);
    if (loop->form != NODE_LOOP || with_hints(writer->program, loop) != node ||
        !has_cells(operand(loop, LOOP_START)) ||
        rewriting_of(writer, operand(loop, LOOP_START))->alias)
        return false;
    put(writer, "if (");
    put_resets(writer, operand(loop, LOOP_START));
    put(writer, "0) {} else\n%N", node);
    return true;
}

bool put_with_use(struct writer *writer, struct node *node)
{
    const struct node_facts *facts = facts_of(node);
    if (has_cells(node) && node->parent->form != NODE_LOOP) {
        put_resets(writer, node);
        put(writer, "0; %N", node);
        return true;
    }
    if (facts->use || facts->is_captured || collects_arms(node)) {
        put_value(writer, node);
        return true;
    }
    return false;
}
