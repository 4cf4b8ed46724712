#include "instrument/writer/writer.h"

#include <stdarg.h>
#include <string.h>

static void put_own_text(struct writer *writer, const struct node *node)
{
    const char *text = writer->program->unit->text;
    const char *pragma = rewriting_of(writer, node)->pragma;
    unsigned at = node->start;
    if (pragma) {
        fputs(pragma, writer->out);
        at += (unsigned)strcspn(text + at, "\n");
    }
    EACH (struct node, piece, node->pieces) {
        fwrite(text + at, 1, piece->start - at, writer->out);
        writer->rewrite(writer, piece);
        at = piece->end;
    }
    fwrite(text + at, 1, node->end - at, writer->out);
}

static void put_list(struct writer *writer, const char *format, va_list arguments)
{
    for (;; format += 2) {
        size_t plain = strcspn(format, "%");
        fwrite(format, 1, plain, writer->out);
        format += plain;
        switch (*format ? format[1] : 0) {
        case 's':
            fputs(va_arg(arguments, const char *), writer->out);
            break;
        case 'd':
            fprintf(writer->out, "%d", va_arg(arguments, int));
            break;
        case 'l':
            fprintf(writer->out, "%lld", va_arg(arguments, long long));
            break;
        case 'N':
            writer->rewrite(writer, va_arg(arguments, struct node *));
            break;
        case 'R':
            put_own_text(writer, va_arg(arguments, struct node *));
            break;
        case 'T':
            /* The comma drops the address space. */
            fputs("__typeof__(((void)0, ", writer->out);
            put_own_text(writer, va_arg(arguments, struct node *));
            fputs("))", writer->out);
            break;
        default:
            return;
        }
    }
}

void put(struct writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    put_list(writer, format, arguments);
    va_end(arguments);
}

const char *written(struct writer *writer, const char *format, ...)
{
    struct buffer text;
    FILE *out = writer->out;
    writer->out = buffer_open(&text);
    va_list arguments;
    va_start(arguments, format);
    put_list(writer, format, arguments);
    va_end(arguments);
    writer->out = out;
    return buffer_close(&text);
}

void start_afresh(struct writer *writer, const struct node *node)
{
    *rewriting_of(writer, node) = (struct rewriting){0};
    EACH (struct node, inner, node->pieces)
        start_afresh(writer, inner);
}

const char *new_name(struct writer *writer)
{
    return arena_format("classert_%d", ++writer->names);
}

static bool is_deeper(const struct node *node, int levels)
{
    EACH (struct node, inner, node->operands)
        if (!levels || is_deeper(inner, levels - 1))
            return true;
    return false;
}

/* Whether it evaluates all its operands in their order, and both they and it are numbers. */
static bool is_arithmetic(const struct node *node)
{
    bool computes = node->form == NODE_PARENS || node->form == NODE_IMPLICIT ||
                    node->form == NODE_CAST || node->form == NODE_UNARY ||
                    node->form == NODE_BINARY || node->builtin;
    EACH (struct node, inner, node->operands)
        computes &= type_is_number(inner->type);
    return computes && type_is_number(node->type);
}

void lift_operands(struct writer *writer, struct node *node)
{
    struct list operands = {0};
    EACH (struct node, inner, node->operands)
        if (node->form == NODE_BINARY && node_op_is(node, "+ -"))
            add_terms_of_sum(inner, &operands);
        else
            list_add(&operands, inner);
    EACH (struct node, inner, operands)
        lift(writer, inner);
}

/* Each guard opens brackets around its operands, and a compiler allows only 256 of those. So a long
 * chain of operators is lifted from the inside out, one statement after another. */
static void lift_chain(struct writer *writer, struct node *node)
{
    enum { SHALLOW = 16 };
    if (!is_deeper(node, SHALLOW))
        return;
    if (is_arithmetic(node))
        lift_operands(writer, node);
    else if (node->form == NODE_SUBSCRIPT && as_written(operand(node, 0))->variable)
        lift(writer, operand(node, 1));
}

void lift(struct writer *writer, struct node *node)
{
    const struct variable *variable = as_written(node)->variable;
    enum category category = node->type->category;
    if (rewriting_of(writer, node)->alias || node->constant || node->form == NODE_EMPTY ||
        category == TYPE_IMAGE || category == TYPE_SAMPLER ||
        (variable && variable_is_followed(variable) && !variable->type->is_volatile))
        return;
    if (node_is_discarded(node)) {
        put(writer, "%N; ", node);
        rewriting_of(writer, node)->alias = "(void)0";
        return;
    }
    lift_chain(writer, node);
    const char *name = new_name(writer);
    put(writer, "__auto_type %s = ((void)0, %N); ", name, node);
    rewriting_of(writer, node)->alias = name;
}

/* An array in a packed struct decays to a plain pointer, which promises too much alignment. */
static void lift_pointer(struct writer *writer, const struct path *path)
{
    struct node *pointer = path->pointer;
    lift(writer, pointer);
    if (path->pointer_alignment >= pointer->type->element->alignment ||
        rewriting_of(writer, pointer)->is_realigned)
        return;
    const char *type = new_name(writer), *name = new_name(writer);
    put(writer, "typedef __typeof__(*(%N)) __attribute__((aligned(%l))) %s; %s *%s = %N; ", pointer,
        path->pointer_alignment, type, type, name, pointer);
    rewriting_of(writer, pointer)->alias = name;
    rewriting_of(writer, pointer)->is_realigned = true;
}

void path_lift(struct writer *writer, const struct path *path)
{
    if (path->temporary)
        lift(writer, path->temporary);
    if (path->pointer)
        lift_pointer(writer, path);
    if (path->index)
        lift(writer, path->index);
    EACH (struct node, step, path->steps)
        lift(writer, operand(step, 1));
}

const char *guard_proof(const struct guard *guard)
{
    if (guard->proof < 0)
        return "";
    return arena_format("(CLASSERT_PROOFS_%d & %#xu) || ", guard->proof / 32,
                        1U << guard->proof % 32);
}

void put_inner(struct writer *writer, struct node *node, const struct guard *outer)
{
    const struct guard *guard = guard_next_kept(node, outer);
    if (guard)
        guard->method->write(writer, guard);
    else
        put_own_text(writer, node);
}

/* The operand whose value becomes the node's with no rounding between, so that Clang can still fuse
 * a product there; or NULL. */
static struct node *handed_on(const struct node *node)
{
    switch (node->form) {
    case NODE_PARENS:
        return operand(node, 0);
    case NODE_UNARY:
        return node_op_is(node, "+ -") ? operand(node, 0) : NULL;
    case NODE_CAST:
    case NODE_IMPLICIT:
        return operand(node, 0)->type->category == TYPE_FLOAT &&
                       operand(node, 0)->type->size == node->type->size
                   ? operand(node, 0)
                   : NULL;
    case NODE_CONDITIONAL:
        return node->chosen_arm ? operand(node, (size_t)node->chosen_arm) : NULL;
    case NODE_COMMA:
        return operand(node, 1);
    default:
        return NULL;
    }
}

void add_terms_of_sum(struct node *node, struct list *operands)
{
    struct list effects = {0};
    struct node *inner = node;
    for (; handed_on(inner); inner = handed_on(inner))
        if (inner->form == NODE_COMMA)
            list_add(&effects, operand(inner, 0));
    if (inner->form == NODE_BINARY && node_op_is(inner, "*") && !inner->constant &&
        inner->type->category == TYPE_FLOAT) {
        EACH (struct node, effect, effects)
            list_add(operands, effect);
        list_add(operands, operand(inner, 0));
        list_add(operands, operand(inner, 1));
    } else {
        list_add(operands, node);
    }
}
