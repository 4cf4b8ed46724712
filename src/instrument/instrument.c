#include "instrument/instrument.h"

#include "base/text.h"
#include "instrument/calls.h"
#include "instrument/checks/checks.h"
#include "instrument/origin.h"
#include "instrument/parse.h"
#include "instrument/prover/prove.h"
#include "instrument/twin.h"

#include <string.h>

static finder *const finders[] = {
    find_assertion,    find_print,    find_access, find_async_copy, find_memory_builtin,
    find_image_access, find_division, find_nan,    find_loop,
};

static void find_guards(struct program *program)
{
    EACH (struct function, function, program->reached) {
        struct list nodes = node_walk(function->body);
        EACH (struct node, node, nodes)
            for (size_t i = 0; i < sizeof finders / sizeof *finders; i++)
                finders[i](program, function, node);
    }
}

static enum takes takes_of(const struct type *type)
{
    if (type_is_pointer(type))
        return type->element->space == SPACE_LOCAL ? TAKES_LOCAL : TAKES_BUFFER;
    return type->category == TYPE_IMAGE     ? TAKES_IMAGE
           : type->category == TYPE_SAMPLER ? TAKES_SAMPLER
           : type->category == TYPE_OTHER   ? TAKES_OTHER
                                            : TAKES_VALUE;
}

static json_t *describe_kernel(const struct program *program, const struct function *kernel,
                               size_t number)
{
    json_t *parameters = json_array();
    const char *last = "";
    EACH (struct variable, parameter, kernel->parameters) {
        const struct type *type = parameter->type;
        json_array_append_new(parameters,
                              json_pack("{so so si sI si}", "name", text_json(parameter->name),
                                        "type", text_json(type_full_name(type)), "takes",
                                        takes_of(type), "size", (json_int_t)type->size, "integer",
                                        type_is_scalar_integer(type) ? type_code(type) : 0));
        last = parameter->name;
    }
    return json_pack("{so sI so so sb so*}", "name", text_json(kernel->name), "number",
                     (json_int_t)number, "place", unit_place(program->unit, kernel->at),
                     "parameters", parameters, "protocol", !strcmp(last, "classert_real"),
                     "unchecked", kernel->obstacle ? text_json(kernel->obstacle) : NULL);
}

/* Numbers the sites of the guards that remain, and finds what the twin must carry for them. */
static void describe_guards(struct program *program)
{
    json_int_t checked = 0, at_launch = 0, proved = 0, unknown = program->unseen_accesses;
    EACH (struct function, function, program->reached)
        EACH (struct guard, guard, function->guards) {
            if (guard->method->on_memory) {
                ++*(guard->proved ? &proved : guard->maybe_unknown ? &unknown : &checked);
                at_launch += !guard->proved && !guard->maybe_unknown && guard->proof >= 0;
            }
            if (guard->proved)
                continue;
            guard->method->describe(program, guard);
            function->needs_context = true;
            program->tracks_pointers |= guard->uses_origin;
            program->resolves_strays |= guard->maybe_unknown && !program->open;
        }
    json_object_set_new(program->table, "accesses",
                        json_pack("{sI sI sI sI}", "checked", checked, "at_launch", at_launch,
                                  "proved", proved, "unknown", unknown));
}

static void spread_needs(const struct program *program)
{
    bool *has_marker = arena_new(program->functions.count);
    EACH (struct function, function, program->reached) {
        function->needs_context |=
            program->tracks_pointers && type_is_pointer(function->result.type);
        EACH (struct guard, guard, function->guards)
            has_marker[function->number] |= guard->method->is_marker;
        EACH (struct node, call, function->calls) {
            function->needs_context |= call->function->needs_context;
            has_marker[function->number] |= has_marker[call->function->number];
        }
        /* The original has the header's printf in it, and its own copy of the program's state. */
        if (function->entry)
            json_object_set_new(function->entry, "needs_twin",
                                json_boolean(has_marker[function->number] || program->stateful));
    }
}

void instrument(const json_t *request, const json_t *unit, json_t *answer)
{
    json_t *kernels = json_array();
    struct program program = {
        .unit = unit_open(unit),
        .checks = (unsigned)table_number(request, "checks"),
        .separate = table_flag(request, "separate"),
        .table = json_pack("{s[] s[] s[] so}", "sites", "objects", "problems", "kernels", kernels),
    };
    parse(&program);
    calls_trace(&program, table_number(request, "argument_room"));
    EACH (struct function, kernel, program.kernels) {
        kernel->entry = describe_kernel(&program, kernel, json_array_size(kernels));
        json_array_append_new(kernels, kernel->entry);
    }
    origins_trace(&program);
    find_guards(&program);
    prove(&program);
    describe_guards(&program);
    spread_needs(&program);
    const char *twin = twin_write(&program);
    json_object_set_new(program.table, "functions", calls_describe(&program));
    json_object_set_new(program.table, "proofs", json_integer(program.proofs));
    json_object_set_new(program.table, "stateful", json_boolean(program.stateful));
    json_object_set_new(answer, "table", program.table);
    json_object_set_new(answer, "twin", text_pack(twin, strlen(twin)));
}
