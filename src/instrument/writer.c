#include "instrument/writer.h"

#include <stdarg.h>
#include <string.h>

static void put_own_text(struct writer *writer, const struct node *node)
{
    const char *text = writer->program->unit->text;
    unsigned at = node->start;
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

const char *new_name(struct writer *writer)
{
    return arena_format("classert_%d", ++writer->names);
}

void lift(struct writer *writer, struct node *node)
{
    const struct variable *variable = as_written(node)->variable;
    enum category category = node->type->category;
    if (node->alias || node->constant || node->form == NODE_EMPTY || category == TYPE_IMAGE ||
        category == TYPE_SAMPLER ||
        (variable && variable_is_followed(variable) && !variable->type->is_volatile))
        return;
    const char *name = new_name(writer);
    put(writer, "__auto_type %s = ((void)0, %N); ", name, node);
    node->alias = name;
}

void add_terms_of_sum(struct node *node, struct list *operands)
{
    struct node *inner = node;
    while (inner->form == NODE_PARENS || (inner->form == NODE_UNARY && node_op_is(inner, "+ -")) ||
           ((inner->form == NODE_CAST || inner->form == NODE_IMPLICIT) &&
            operand(inner, 0)->type->category == TYPE_FLOAT &&
            operand(inner, 0)->type->size == inner->type->size))
        inner = operand(inner, 0);
    if (inner->form == NODE_BINARY && node_op_is(inner, "*") && !inner->constant &&
        inner->type->category == TYPE_FLOAT) {
        list_add(operands, operand(inner, 0));
        list_add(operands, operand(inner, 1));
    } else {
        list_add(operands, node);
    }
}
