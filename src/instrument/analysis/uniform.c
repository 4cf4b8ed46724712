#include "instrument/analysis/uniform.h"

#include "instrument/analysis/dependence.h"

/* The other source is the work-item itself. */
static struct dependence found, in_sub_group;

/* Memory that work-items can write may be read before a change by some, and after it by others. */
static bool is_fixed(const struct type *type, const struct variable *variable)
{
    (void)variable;
    return !type->is_volatile &&
           (type->space == SPACE_CONSTANT || (type->space == SPACE_GLOBAL && type->is_const));
}

static sources of_operation(const struct node *node, sources operands)
{
    if (!node->builtin || builtin_has(node, SAME_FOR_ALL))
        return node->builtin ? 0 : operands;
    EACH (struct node, argument, node->operands)
        if (type_is_pointer(argument->type) && !is_fixed(argument->type->element, NULL))
            return OTHER_SOURCE;
    return builtin_has(node, VARIES) ? OTHER_SOURCE : operands;
}

static sources of_operation_in_sub_group(const struct node *node, sources operands)
{
    return builtin_has(node, SAME_IN_SUB_GROUP) ? 0 : of_operation(node, operands);
}

void uniform_trace(const struct program *program)
{
    found = dependence_trace(program, &(struct source_rules){is_fixed, of_operation, 0});
}

void uniform_trace_sub_groups(const struct program *program)
{
    in_sub_group =
        dependence_trace(program, &(struct source_rules){is_fixed, of_operation_in_sub_group, 0});
}

bool varies(const struct function *function, const struct node *node)
{
    return has_other_source(&found, function, node);
}

bool varies_in_sub_group(const struct function *function, const struct node *node)
{
    return has_other_source(&in_sub_group, function, node);
}
