/* The cheapest check is one that is not made. An access to local memory keeps its guard only if
 * something that it could race with may run in the same barrier interval. Which buffers are the
 * same is known only at the launch, so for those the site table says how the kernel uses each, and
 * the host gives a shadow to the ones that need it. */
#include "instrument/analysis/calls.h"
#include "instrument/analysis/intervals.h"
#include "instrument/analysis/origin.h"
#include "instrument/checks/race/race.h"
#include "sites/layout.h"
#include "sites/race_layout.h"

#include <string.h>

enum { KINDS = CLASSERT_UPDATE + 1 };

/* How one kernel uses one of its objects. */
struct usage {
    uint64_t intervals[KINDS]; /* in which there is an access of each kind */
    long long granule;
    bool strays; /* some access is not parameter[get_global_id(0)] */
};

struct planner {
    struct program *program;
    const struct function *kernel;
    const struct targets *targets;
    uint64_t *intervals; /* by node */
    struct usage *usages[MEMORIES];
    bool *needed; /* by the node of a guard, in any kernel */
};

static struct slots slots_of(const struct planner *planner, const struct guard *guard,
                             const struct touch *touch)
{
    struct slots slots =
        touch->pointer ? targets_of_pointer(planner->targets, touch->pointer)
                       : targets_of_variable(planner->targets, access_variable(guard->access));
    for (enum memory memory = 0; memory < MEMORIES; memory++)
        if (planner->targets->objects[memory].count < 64)
            slots.bits[memory] &= slot_bit(planner->targets->objects[memory].count) - 1;
    return slots;
}

/* An async copy goes on until it is waited for, whatever barriers come first. */
static uint64_t intervals_of(const struct planner *planner, const struct guard *guard,
                             const struct touch *touch, enum memory memory)
{
    return touch->count || memory == GLOBAL_MEMORY ? UINT64_MAX
                                                   : planner->intervals[guard->node->number];
}

/* Whether the node is get_global_id(0), in a type of at least 32 bits. */
static bool is_global_id(const struct function *kernel, const struct node *node)
{
    while (type_is_scalar_integer(node->type) && node->type->bits >= 32) {
        const struct variable *variable = node->form == NODE_VARIABLE ? node->variable : NULL;
        if (node->form == NODE_CALL)
            return !node->function && !strcmp(node->callee, "get_global_id") &&
                   node_is_null(operand(node, 0));
        if (node->form == NODE_PARENS || node->form == NODE_IMPLICIT || node->form == NODE_CAST) {
            node = operand(node, 0);
            continue;
        }
        if (!variable || !variable_is_followed(variable) || variable->assigned ||
            kernel->has_labels)
            return false;
        /* Its value is that of its declaration, in a block around this use. */
        const struct node *value = NULL;
        for (const struct node *block = node; block && !value; block = block->parent)
            EACH (struct node, statement, block->operands)
                EACH (struct node, inner, statement->operands)
                    if (inner->form == NODE_DECLARE && inner->variable == variable &&
                        inner->operands.count && inner->end < node->start)
                        value = operand(inner, 0);
        if (!(node = value))
            return false;
    }
    return false;
}

static bool is_own_element(const struct planner *planner, const struct guard *guard,
                           const struct touch *touch, const struct variable *object)
{
    const struct access *access = guard->access;
    return access->lvalue && touch->pointer && touch->index &&
           as_written(touch->pointer)->form == NODE_VARIABLE &&
           as_written(touch->pointer)->variable == object && variable_is_followed(object) &&
           !object->assigned && is_global_id(planner->kernel, touch->index);
}

static void add_use(struct planner *planner, const struct guard *guard, const struct touch *touch)
{
    const struct watch *watch = watch_on(guard, touch);
    struct slots slots = slots_of(planner, guard, touch);
    for (enum memory memory = 0; memory < MEMORIES; memory++)
        for (size_t slot = 0; slot < planner->targets->objects[memory].count; slot++) {
            struct usage *usage = &planner->usages[memory][slot];
            if (!(slots.bits[memory] & slot_bit(slot)))
                continue;
            usage->intervals[watch->kind] |= intervals_of(planner, guard, touch, memory);
            if (!usage->granule || watch->granule < usage->granule)
                usage->granule = watch->granule;
            usage->strays =
                usage->strays || !is_own_element(planner, guard, touch,
                                                 planner->targets->objects[memory].items[slot]);
        }
}

/* The intervals in which there is an access that one of this kind could race with. */
static uint64_t rivals_of(const struct usage *usage, unsigned kind)
{
    uint64_t writes = usage->intervals[CLASSERT_WRITE] | usage->intervals[CLASSERT_UPDATE];
    return kind >= CLASSERT_WRITE    ? UINT64_MAX
           : kind == CLASSERT_READ   ? writes | usage->intervals[CLASSERT_ATOMIC]
           : kind == CLASSERT_ATOMIC ? writes | usage->intervals[CLASSERT_READ]
                                     : writes;
}

static void judge(struct planner *planner, const struct guard *guard, const struct touch *touch)
{
    struct watch *watch = watch_on(guard, touch);
    struct slots slots = slots_of(planner, guard, touch);
    /* The guard of a copy also sees to it that the copy is waited for. */
    bool needed = slots.bits[GLOBAL_MEMORY] || touch->count;
    for (size_t slot = 0; slot < planner->targets->objects[LOCAL_MEMORY].count; slot++)
        needed |= slots.bits[LOCAL_MEMORY] & slot_bit(slot) &&
                  intervals_of(planner, guard, touch, LOCAL_MEMORY) &
                      rivals_of(&planner->usages[LOCAL_MEMORY][slot], watch->kind);
    planner->needed[guard->node->number] |= needed;
    for (enum memory memory = 0; memory < MEMORIES; memory++)
        watch->slots.bits[memory] |= slots.bits[memory];
}

static void for_each_touch(struct planner *planner, const struct list *reach,
                           void (*visit)(struct planner *, const struct guard *,
                                         const struct touch *))
{
    EACH (struct function, function, *reach)
        EACH (struct guard, guard, function->guards)
            if (is_race_guard(guard) && !guard->proved)
                EACH_IN (touch, guard->access->touches)
                    visit(planner, guard, touch);
}

static struct watched_object describe_object(const struct variable *variable,
                                             const struct usage *usage)
{
    return (struct watched_object){
        .parameter = variable->parameter,
        .bytes = variable->parameter < 0 ? variable->type->size : 0,
        .shift = usage->granule ? (unsigned)__builtin_ctzll((unsigned long long)usage->granule) : 3,
        .reads = usage->intervals[CLASSERT_READ],
        .atomics = usage->intervals[CLASSERT_ATOMIC],
        .writes = usage->intervals[CLASSERT_WRITE] | usage->intervals[CLASSERT_UPDATE],
        .touched = usage->granule,
        .own_elements = !usage->strays};
}

static void plan_kernel(struct planner *planner, struct races *races, struct function *kernel)
{
    struct list reach = calls_reach(planner->program, kernel);
    struct race_entry *entry = &kernel->entry->race;
    planner->kernel = kernel;
    planner->targets = &races->targets[kernel->number];
    races->targets[kernel->number] = targets_trace(planner->program, kernel, &reach);
    intervals_trace(planner->program, &reach, planner->intervals);
    races->hands_over |= entry->hands_over = order_find_handovers(planner->program, &reach);
    for (enum memory memory = 0; memory < MEMORIES; memory++) {
        size_t count = planner->targets->objects[memory].count;
        planner->usages[memory] = arena_new(count * sizeof(struct usage));
        if (count > races->most_objects[memory])
            races->most_objects[memory] = count;
    }
    for_each_touch(planner, &reach, add_use);
    for_each_touch(planner, &reach, judge);
    EACH (struct variable, object, planner->targets->objects[GLOBAL_MEMORY])
        *APPEND(entry->globals) = describe_object(object, planner->usages[GLOBAL_MEMORY]++);
    EACH (struct variable, object, planner->targets->objects[LOCAL_MEMORY])
        *APPEND(entry->locals) = describe_object(object, planner->usages[LOCAL_MEMORY]++);
    entry->has_barrier = kernel->has_barrier;
}

/* A program-scope variable is no argument, so the host cannot give it a shadow. */
static void note_program_scope(struct program *program, const struct guard *guard)
{
    const struct touch *touch = guard->access->touches.at;
    struct origin origin = touch->pointer ? origin_of(touch->pointer) : (struct origin){0};
    const struct variable *variable =
        origin.kind == FROM_VARIABLE ? origin.variable : access_variable(guard->access);
    if (variable && !variable->function && variable->type->space == SPACE_GLOBAL &&
        watch_on(guard, touch)->kind >= CLASSERT_WRITE)
        *APPEND(program->table->problems) = (struct problem_entry){
            unit_place(program->unit, guard->node->start),
            arena_format("races on the program-scope variable %s are not looked for",
                         variable->name)};
}

void races_plan(struct program *program)
{
    if (!checks_have(program, KIND_RACE))
        return;
    struct races *races = arena_new(sizeof *races);
    *races = (struct races){.targets = arena_new(program->functions.count * sizeof *races->targets),
                            .most_objects = {1, 1}};
    struct planner planner = {.program = program,
                              .intervals = arena_new(program->node_count * sizeof(uint64_t)),
                              .needed = arena_new(program->node_count)};
    EACH (struct function, kernel, program->kernels)
        if (kernel->reached)
            plan_kernel(&planner, races, kernel);
    EACH (struct function, function, program->reached)
        EACH (struct guard, guard, function->guards) {
            if (!is_race_guard(guard))
                continue;
            note_program_scope(program, guard);
            guard->proved |= !planner.needed[guard->node->number];
            program->races = guard->proved ? program->races : races;
        }
    EACH (struct function, function, program->reached)
        order_add_guards(program, function);
    if (!program->races)
        return;
    copies_add_guards(program);
    /* The first word of proofs is not for guards: see CLASSERT_CELLS_OF_CLASS. */
    program->proofs = 32;
    EACH (struct function, kernel, program->kernels)
        if (kernel->reached)
            frame_add_guards(program, kernel);
}
