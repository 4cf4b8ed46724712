#include "instrument/instrument.h"

#include "instrument/analysis/calls.h"
#include "instrument/analysis/data_free.h"
#include "instrument/analysis/flows.h"
#include "instrument/analysis/lanes.h"
#include "instrument/analysis/prover/prove.h"
#include "instrument/analysis/world.h"
#include "instrument/checks/checks.h"
#include "instrument/frontend/parse.h"
#include "instrument/output/source.h"
#include "instrument/output/table.h"
#include "instrument/writer/kept.h"

static void find_guards(struct program *program)
{
    EACH (struct function, function, program->reached) {
        struct list nodes = node_walk(function->body);
        EACH (struct node, node, nodes)
            EACH_CHECK(program, find, program, function, node);
    }
    struct list planned = {0};
    EACH (const struct check, check, program->active)
        if (!check->plan || check->plan(program))
            list_add(&planned, check);
    program->active = planned;
}

/* Numbers the sites of the guards that stay, and finds what the twin must carry for them. */
static void describe_guards(struct program *program)
{
    EACH (struct function, function, program->reached)
        EACH (struct guard, guard, function->guards) {
            if (guard->proved)
                continue;
            if (guard->method->describe)
                guard->method->describe(program, guard);
            function->needs_context = true;

            program->tracks_pointers |= guard->uses_origin;
            program->resolves_strays |= guard->maybe_unknown && !program->open_world;
        }
}

/* A function takes the context if it records, hands back a pointer's object, or calls a function
 * that takes the context. */
static void spread_context(const struct program *program)
{
    EACH (struct function, function, program->reached) {
        function->needs_context |=
            program->tracks_pointers && type_is_pointer(function->result.type);
        function->needs_context |= program->keeps_pointers && kept_is_changed_by(function);
        EACH (struct node, call, function->calls)
            function->needs_context |= call->function->needs_context;
    }
}

void instrument(const struct request *request, const struct preprocessed *unit,
                struct answer *answer)
{
    struct program program = {
        .unit = unit_open(unit),
        .checks = request->checks,
        .separate = request->separate,
        .table = arena_new(sizeof *program.table),
    };
    parse(&program);
    calls_trace(&program, request->argument_room);
    table_add_kernels(&program);
    flows_trace(&program);
    program.open_world = world_is_open(&program);
    lanes_trace(&program);
    data_free_trace(&program);
    checks_choose(&program);
    find_guards(&program);
    prove(&program);
    data_free_describe(&program);
    describe_guards(&program);
    EACH_CHECK(&program, describe, &program);
    program.keeps_pointers &= program.tracks_pointers;
    spread_context(&program);

    answer->twin = source_write(&program);
    table_finish(&program, request->argument_room);
    answer->table = program.table;
}
