/* Assertions, which assert.cl leaves as calls of a marker:
 *
 *   __classert_assert(text, line, classert_words, condition, label, value, ...)
 *   __classert_assert_value(text, line, classert_words, condition, label, value)
 *   __classert_assert_message(text, line, classert_words, condition, format, ...)
 *
 * The operands of the condition are copied as they are evaluated, so && and || keep their meaning.
 * What follows the condition is evaluated only on failure, as with the header alone. */
#include "instrument/analysis/prover/terms.h"
#include "instrument/checks/format.h"

#include <string.h>

enum { TEXT, LINE, WORDS, CONDITION, REST };
enum { MOST_OPERANDS = 32 };

static bool is_marker(const struct node *node, const char *suffix)
{
    return !strcmp(node->callee + strlen("__classert_assert"), suffix);
}

static bool combines_truths(const struct node *node)
{
    return node->form == NODE_LOGICAL || (node->form == NODE_UNARY && node_op_is(node, "!")) ||
           (node->form == NODE_BINARY && node_op_is(node, "< <= > >= == !=")) ||
           builtin_has(node, TESTS);
}

static bool is_literal(const struct node *node)
{
    node = as_written(node);
    return (node->constant && node->form != NODE_VARIABLE) || node->form == NODE_STRING;
}

static void find_operands(const struct program *program, struct node *node, struct list *values)
{
    struct node *written_node = as_written(node);
    if (combines_truths(written_node)) {
        EACH (struct node, inner, written_node->operands)
            find_operands(program, inner, values);
    } else if (!is_literal(node) && can_show(shown_type(node)) && values->count <= MOST_OPERANDS &&
               !strstr(node_text(program, node), "classert_")) {
        int bit = (int)values->count - 1;
        shown_add_operand(values, program, node)->evaluated_bit = bit;
    }
}

static void describe(struct program *program, struct guard *guard)
{
    static const struct type mask = {.category = TYPE_INTEGER, .lanes = 1, .bits = 32};
    const struct node *call = guard->node;
    const char *text = literal_text(operand(call, TEXT));
    struct site *site = site_add(program, guard, KIND_ASSERT, text ? text : "");
    struct list *values = guard->data;
    shown_add(values, "", &mask);
    find_operands(program, guard->condition, values);
    if (is_marker(call, "_message"))
        format_read(program, site, call, REST, values);
    else
        for (size_t i = REST; i + 1 < call->operands.count; i += 2)
            shown_add_operand(values, program, operand(call, i + 1))->name =
                literal_text(operand(call, i));
    shown_describe(site, values);
}

static void capture_operands(struct writer *writer, const struct list *values)
{
    const char *seen = ((struct shown *)values->items[0])->text = new_name(writer);
    put(writer, "uint %s = 0; ", seen);
    EACH (struct shown, value, *values) {
        if (value->evaluated_bit < 0)
            continue;
        const char *type = type_is_pointer(value->type) ? "ulong" : value->type->name;
        const char *operand_name = new_name(writer);
        value->text = new_name(writer);
        put(writer, "%s %s = 0; ", type, value->text);
        rewriting_of(writer, value->node)->alias = written(
            writer, "({ __auto_type %s = ((void)0, %N); %s = (%s)%s; %s |= 1u << %d; %s; })",
            operand_name, value->node, value->text, type, operand_name, seen, value->evaluated_bit,
            operand_name);
    }
}

static void put_two_buffers(struct writer *writer, const struct node *call)
{
    if (!type_is_pointer(operand(call, WORDS)->type))
        return;
    const struct node *value = is_marker(call, "_value") ? last_operand(call) : NULL;
    const char *text = value ? written(writer, "%N", value) : "0";
    bool real = value && as_written(value)->type->category == TYPE_FLOAT;
    put(writer, "classert_store(%N, %s, %s, classert_words, classert_real); ", operand(call, LINE),
        real ? "0" : text, real ? text : "0.0f");
}

/* Not any(): on Oclgrind, the ! of a vector does not always set the top bit that it tests. */
static const char *failure_of(struct writer *writer, const struct node *condition)
{
    if (!type_is_vector(condition->type))
        return written(writer, "!(%N)", condition);
    const char *name = new_name(writer), *lanes = "0";
    for (int lane = 0; lane < condition->type->lanes; lane++)
        lanes = arena_format("%s | (%s.s%x != 0)", lanes, name, lane);
    return written(writer, "({ __auto_type %s = !(%N); %s; })", name, condition, lanes);
}

static void write_assertion(struct writer *writer, const struct guard *guard)
{
    const struct node *call = guard->node;
    put(writer, "({ ");
    if (!guard->proved)
        capture_operands(writer, guard->data);
    put(writer, "if (CLASSERT_RARELY(%s) && !(%s0)) { ", failure_of(writer, guard->condition),
        guard_proof(guard));
    for (size_t i = REST; i < call->operands.count; i++)
        if (!literal_text(operand(call, i)))
            lift(writer, operand(call, i));
    put_two_buffers(writer, call);
    if (!guard->proved)
        put_failure(writer, guard, guard->data);
    put(writer, "} })");
}

static uint32_t claim(const struct guard *guard)
{
    return value_of(guard->node)->term;
}

static const struct method method = {.role = ROLE_REPORTS,
                                     .layer = LAYER_OPERATION,
                                     .is_marker = true,
                                     .claim = claim,
                                     .describe = describe,
                                     .write = write_assertion};

static void find_assertion(struct program *program, struct function *function, struct node *node)
{
    if (!builtin_has(node, ASSERTS))
        return;
    struct guard *guard = guard_add(function, node, &method, arena_new(sizeof(struct list)));
    guard->condition = operand(node, CONDITION);
    guard->proved = !checks_have(program, KIND_ASSERT);
}

const struct check assertion_check = {.find = find_assertion};
