#include "instrument/analysis/calls.h"

#include "instrument/frontend/body.h"
#include "sites/layout.h"

#include <string.h>

bool calls_synchronise(const struct node *node)
{
    return builtin_has(node, WAITS) ||
           (node->form == NODE_CALL && node->function && node->function->has_barrier);
}

size_t pointer_parameters(const struct function *function)
{
    size_t count = 0;
    EACH (struct variable, parameter, function->parameters)
        count += type_is_pointer(parameter->type);
    return count;
}

bool calls_is_elsewhere(const struct program *program, const char *name)
{
    if (!program->separate || !strcmp(name, "printf") || !strncmp(name, "__", 2))
        return false;
    EACH (char, prototyped, program->prototyped)
        if (!strcmp(prototyped, name))
            return true;
    return false;
}

/* Whether it declares local or constant variables. Only a kernel may, but the twin copies a kernel
 * that is called as a plain function. */
static bool declares_shared(const struct function *function)
{
    struct list nodes = node_walk(function->body);
    EACH (struct node, node, nodes)
        if (node->form == NODE_DECLARE && (node->variable->type->space == SPACE_LOCAL ||
                                           node->variable->type->space == SPACE_CONSTANT))
            return !node->variable->function;
    return false;
}

static void explore(struct program *program, struct function *function, bool *active)
{
    if (function->body)
        return;
    body_build(program, function);
    active[function->number] = true;
    struct list nodes = node_walk(function->body);
    EACH (struct node, node, nodes) {
        struct function *callee = node->function;
        if (node->form != NODE_CALL)
            continue;
        if (!callee && calls_is_elsewhere(program, node->callee))
            function->why_unchecked =
                arena_format("it calls %s, which is in a separately compiled unit", node->callee);
        if (callee) {
            list_add(&function->calls, node);
            explore(program, callee, active);
            if (active[callee->number])
                function->why_unchecked = arena_format("%s is recursive", callee->name);
            else if (callee->why_unchecked)
                function->why_unchecked = callee->why_unchecked;
            else if (callee->is_kernel && declares_shared(callee))
                function->why_unchecked = arena_format(
                    "it calls the kernel %s, which declares local or constant variables",
                    callee->name);
        }
        function->has_barrier |= calls_synchronise(node);
    }
    active[function->number] = false;
}

static void gather(struct function *function, bool *seen, struct list *order)
{
    if (seen[function->number])
        return;
    seen[function->number] = true;
    EACH (struct node, call, function->calls)
        gather(call->function, seen, order);
    list_add(order, function);
}

struct list calls_reach(const struct program *program, struct function *function)
{
    struct list order = {0};
    gather(function, arena_new(program->functions.count), &order);
    return order;
}

long long argument_bytes(const struct function *kernel)
{
    long long used = 0;
    EACH (struct variable, parameter, kernel->parameters) {
        const struct type *type = parameter->type;
        used = (used + type->alignment - 1) / type->alignment * type->alignment;
        used += type->size > 0 ? type->size : 8;
    }
    return (used + 7) / 8 * 8 + CLASSERT_HIDDEN_BYTES((long long)pointer_parameters(kernel));
}

struct list local_variables(const struct function *kernel)
{
    struct list nodes = node_walk(kernel->body), variables = {0};
    EACH (struct node, node, nodes)
        if (node->form == NODE_DECLARE && !node->variable->function &&
            node->variable->type->space == SPACE_LOCAL)
            list_add(&variables, node->variable);
    return variables;
}

static void number_paths(const struct program *program)
{
    for (size_t i = program->reached.count; i--;) {
        const struct function *function = program->reached.items[i];
        EACH (struct node, call, function->calls) {
            struct caller *caller = arena_new(sizeof *caller);
            *caller = (struct caller){function, call};
            list_add(&call->function->callers, caller);
            call->first_path = (uint32_t)call->function->paths;
            if (call->function->paths <= UINT32_MAX)
                call->function->paths += function->paths;
        }
    }
}

void calls_trace(struct program *program, long long argument_room)
{
    bool *marks = arena_new(program->functions.count);
    EACH (struct function, kernel, program->kernels)
        explore(program, kernel, marks);

    EACH (struct function, kernel, program->kernels) {
        if (!kernel->why_unchecked && argument_bytes(kernel) > argument_room)
            kernel->why_unchecked = "its arguments leave no room for the hidden ones";
        if (!kernel->why_unchecked) {
            kernel->paths = 1;
            gather(kernel, marks, &program->reached);
        }
    }
    EACH (struct function, function, program->reached)
        function->reached = true;
    number_paths(program);
}

long long variable_bytes(const struct program *program, const struct list *reach,
                         bool only_aggregates)
{
    long long *sizes = arena_new(program->functions.count * sizeof *sizes), most = 0;
    EACH (struct function, function, *reach) {
        long long *size = &sizes[function->number];
        EACH (struct node, call, function->calls)
            if (sizes[call->function->number] > *size)
                *size = sizes[call->function->number];
        /* A kernel's arguments lie in constant memory. */
        EACH (struct variable, variable, function->variables)
            if ((variable->parameter < 0 || !function->is_kernel) &&
                !(only_aggregates &&
                  (type_is_number(variable->type) || type_is_pointer(variable->type))))
                *size += variable->type->size;
        most = *size > most ? *size : most;
    }
    return most;
}
