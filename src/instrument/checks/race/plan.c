/* The cheapest check is one that is not made. An access to local memory keeps its guard only if
 * something that it could race with may run in the same barrier interval. Which buffers are the
 * same is known only at the launch, so for those the site table says how the kernel uses each, and
 * the host gives a shadow to the ones that need it. */
#include "OpenCL/race/layout.h"
#include "instrument/analysis/calls.h"
#include "instrument/analysis/data_free.h"
#include "instrument/analysis/flows.h"
#include "instrument/analysis/intervals.h"
#include "instrument/analysis/origin.h"
#include "instrument/checks/race/own_index.h"
#include "instrument/checks/race/race.h"

#include <string.h>

struct races races;

enum { KINDS = CLASSERT_UPDATE + 1 };

/* How one kernel uses one of its objects. */
struct usage {
    uint64_t intervals[KINDS]; /* in which there is an access of each kind */
    long long granule;
    bool signals;    /* an atomic on it may hand data over */
    bool is_narrow;  /* some atomic's scope may not hold all who can touch it */
    bool strays;     /* some access is not to the work-item's own elements */
    bool meets_data; /* data decides some access, or what orders the accesses */
};

struct planner {
    struct program *program;
    const struct function *kernel;
    const struct list *objects; /* the kernel's, by memory */
    uint64_t *intervals;        /* by node */
    struct usage *usages[MEMORIES];
    bool has_data_order; /* data decides what orders the kernel's accesses */
    bool *needed;        /* by the node of a guard, in any kernel */
};

static bool may_touch(const struct pointees *pointees, const struct variable *object)
{
    EACH (struct pointee, pointee, pointees->known)
        if (pointee->variable == object && pointee->is_argument == (object->parameter >= 0))
            return true;
    return pointees->any_unknown;
}

static struct slots slots_of(const struct planner *planner, const struct guard *guard,
                             const struct touch *touch)
{
    struct slots slots = {0};
    struct pointees pointees = touch->pointer ? pointees_of(touch->pointer) : (struct pointees){0};
    enum space space = touch->pointer ? touch->pointer->type->element->space : SPACE_LOCAL;
    for (enum memory memory = 0; space != SPACE_PRIVATE && memory < MEMORIES; memory++) {
        bool can_be =
            space == SPACE_NONE || space == SPACE_GENERIC || (space == SPACE_LOCAL) == memory;
        EACH (struct variable, object, planner->objects[memory])
            if (can_be &&
                (may_touch(&pointees, object) || object == access_variable(guard->access)))
                slots.bits[memory] |= slot_bit(object_at);
    }
    return slots;
}

/* An async copy goes on until it is waited for, whatever barriers come first. */
static uint64_t intervals_of(const struct planner *planner, const struct guard *guard,
                             const struct touch *touch, enum memory memory)
{
    return touch->count || memory == GLOBAL_MEMORY ? UINT64_MAX
                                                   : planner->intervals[guard->node->number];
}

static bool is_own_element(const struct planner *planner, const struct guard *guard,
                           const struct touch *touch, const struct variable *object)
{
    const struct access *access = guard->access;
    return access->lvalue && touch->pointer && touch->index &&
           as_written(touch->pointer)->form == NODE_VARIABLE &&
           as_written(touch->pointer)->variable == object && variable_is_followed(object) &&
           !object->assigned && is_own_index(planner->kernel, touch->index);
}

static void add_use(struct planner *planner, const struct guard *guard, const struct touch *touch)
{
    const struct watch *watch = watch_on(guard, touch);
    struct slots slots = slots_of(planner, guard, touch);
    for (enum memory memory = 0; memory < MEMORIES; memory++)
        for (size_t slot = 0; slot < planner->objects[memory].count; slot++) {
            struct usage *usage = &planner->usages[memory][slot];
            if (!(slots.bits[memory] & slot_bit(slot)))
                continue;
            usage->intervals[watch->kind] |= intervals_of(planner, guard, touch, memory);
            usage->signals |= watch->acquires;
            usage->is_narrow |= watch->scope > (memory == LOCAL_MEMORY ? CLASSERT_GROUP_SCOPE : 0U);
            races.has_scopes |= usage->is_narrow;
            usage->meets_data = usage->meets_data || planner->has_data_order || touch->count ||
                                !access_is_data_free(guard->function, guard->access);
            if (!usage->granule || watch->granule < usage->granule)
                usage->granule = watch->granule;
            usage->strays = usage->strays || !is_own_element(planner, guard, touch,
                                                             planner->objects[memory].items[slot]);
        }
}

/* The intervals in which there is an access that one of this kind could race with. */
static uint64_t rivals_of(const struct usage *usage, unsigned kind)
{
    uint64_t writes = usage->intervals[CLASSERT_WRITE] | usage->intervals[CLASSERT_UPDATE];
    return kind >= CLASSERT_WRITE || usage->is_narrow ? UINT64_MAX
           : kind == CLASSERT_READ                    ? writes | usage->intervals[CLASSERT_ATOMIC]
           : kind == CLASSERT_ATOMIC                  ? writes | usage->intervals[CLASSERT_READ]
                                                      : writes;
}

static bool stores_constant(const struct node *node)
{
    return node->form == NODE_ASSIGN && operand(node, 1)->constant;
}

static void judge(struct planner *planner, const struct guard *guard, const struct touch *touch)
{
    struct watch *watch = watch_on(guard, touch);
    struct slots slots = slots_of(planner, guard, touch);
    /* The guard of a copy also sees to it that the copy is waited for. */
    bool needed = slots.bits[GLOBAL_MEMORY] || touch->count;
    for (size_t slot = 0; slot < planner->objects[LOCAL_MEMORY].count; slot++)
        needed |= slots.bits[LOCAL_MEMORY] & slot_bit(slot) &&
                  intervals_of(planner, guard, touch, LOCAL_MEMORY) &
                      rivals_of(&planner->usages[LOCAL_MEMORY][slot], watch->kind);
    planner->needed[guard->node->number] |= needed;
    for (enum memory memory = 0; memory < MEMORIES; memory++) {
        watch->slots.bits[memory] |= slots.bits[memory];
        for (size_t slot = 0; slot < planner->objects[memory].count; slot++) {
            const struct usage *usage = &planner->usages[memory][slot];
            if (!(slots.bits[memory] & slot_bit(slot)))
                continue;
            watch->is_on_signal |= usage->signals;
            watch->has_data_rivals |= usage->meets_data;
            watch->stores_data |= !usage->meets_data && watch->kind == CLASSERT_WRITE &&
                                  !stores_constant(guard->node);
        }
    }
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

static struct object_use describe_object(const struct variable *variable, const struct usage *usage,
                                         enum memory memory)
{
    const uint64_t *intervals = usage->intervals;
    return (struct object_use){
        .parameter = variable->parameter,
        .bytes = variable->parameter < 0 ? variable->type->size : 0,
        .shift = usage->granule ? (unsigned)__builtin_ctzll((unsigned long long)usage->granule) : 3,
        .flags = (memory == LOCAL_MEMORY ? CLASSERT_IS_LOCAL : 0) |
                 (usage->granule ? CLASSERT_TOUCHED : 0) |
                 (intervals[CLASSERT_READ] ? CLASSERT_READ_PLAINLY : 0) |
                 (intervals[CLASSERT_ATOMIC] ? CLASSERT_CHANGED_ATOMICALLY : 0) |
                 (intervals[CLASSERT_WRITE] | intervals[CLASSERT_UPDATE] ? CLASSERT_WRITTEN_PLAINLY
                                                                         : 0) |
                 (usage->is_narrow ? CLASSERT_HAS_NARROW_SCOPE : 0) |
                 (usage->strays ? 0 : CLASSERT_OWN_ELEMENTS) |
                 (usage->meets_data ? 0 : CLASSERT_DATA_FREE)};
}

/* The check's rare paths take far more registers than most kernels do. These limits were the
 * quickest. With the second, OpenMM's main kernel takes half as long as with none. */
static unsigned registers_for(const struct planner *planner, const struct list *reach)
{
    enum { FEW_BYTES = 32 * 4 };
    if (variable_bytes(planner->program, reach, false) <= FEW_BYTES)
        return 48;
    return planner->objects[LOCAL_MEMORY].count &&
                   variable_bytes(planner->program, reach, true) <= FEW_BYTES
               ? 64
               : 0;
}

static void find_objects(const struct function *kernel, struct list objects[MEMORIES])
{
    EACH (struct variable, parameter, kernel->parameters)
        if (type_is_pointer(parameter->type))
            list_add(&objects[parameter->type->element->space == SPACE_LOCAL], parameter);
    struct list locals = local_variables(kernel);
    EACH (struct variable, variable, locals)
        list_add(&objects[LOCAL_MEMORY], variable);
}

static struct check_entry plan_kernel(struct planner *planner, struct function *kernel)
{
    struct list reach = calls_reach(planner->program, kernel);
    struct check_entry entry = {.kind = KIND_RACE, .arguments = CLASSERT_RACE_ARGUMENTS};
    planner->kernel = kernel;
    planner->objects = races.objects[kernel->number];
    find_objects(kernel, races.objects[kernel->number]);
    intervals_trace(planner->program, &reach, planner->intervals);
    if (order_find_handovers(planner->program, &reach)) {
        races.hands_over = true;
        entry.flags |= CLASSERT_KERNEL_HANDS_OVER;
    }
    planner->has_data_order =
        entry.flags & CLASSERT_KERNEL_HANDS_OVER || !order_is_data_free(&reach);
    if (order_has_sub_groups(planner->program, &reach))
        list_add(&races.with_sub_groups, kernel);
    kernel->entry->registers = registers_for(planner, &reach);
    for (enum memory memory = 0; memory < MEMORIES; memory++) {
        size_t count = planner->objects[memory].count;
        planner->usages[memory] = arena_new(count * sizeof(struct usage));
        if (count > races.most_objects[memory])
            races.most_objects[memory] = count;
    }
    for_each_touch(planner, &reach, add_use);
    for_each_touch(planner, &reach, judge);

    for (enum memory memory = 0; memory < MEMORIES; memory++)
        EACH (struct variable, object, planner->objects[memory])
            *APPEND(entry.objects) =
                describe_object(object, &planner->usages[memory][object_at], memory);
    return entry;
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
                         variable->name),
            kind_bit(KIND_RACE)};
}

/* Drops the guards that no kernel needs, and returns whether any is left. */
static bool drop_needless(struct program *program, const bool *needed)
{
    bool any = false;
    EACH (struct function, function, program->reached)
        EACH (struct guard, guard, function->guards) {
            if (!is_race_guard(guard))
                continue;
            note_program_scope(program, guard);
            guard->proved |= !needed[guard->node->number];
            any |= !guard->proved;
        }
    return any;
}

/* Returns the next tally that is free. */
static int give_tallies(const struct function *function, int tally)
{
    EACH (struct guard, guard, function->guards)
        if (is_race_guard(guard) && !guard->proved)
            EACH_IN (touch, guard->access->touches)
                if (tally <= CLASSERT_LAST_TALLY) {
                    races.tallies = tally > races.tallies ? tally : races.tallies;
                    watch_on(guard, touch)->tally = tally++;
                }
    return tally;
}

/* Kernels that nothing calls never meet, so they use the same tallies. */
static void number_tallies(const struct program *program)
{
    int shared = 1;
    EACH (struct function, function, program->reached)
        if (function->callers.count)
            shared = give_tallies(function, shared);
    EACH (struct function, function, program->reached)
        if (!function->callers.count)
            give_tallies(function, shared);
}

bool races_plan(struct program *program)
{
    races = (struct races){.objects = arena_new(program->functions.count * sizeof *races.objects),
                           .most_objects = {1, 1}};
    struct planner planner = {.program = program,
                              .intervals = arena_new(program->node_count * sizeof(uint64_t)),
                              .needed = arena_new(program->node_count)};
    struct check_entry *entries = arena_new(program->kernels.count * sizeof *entries);
    EACH (struct function, kernel, program->kernels)
        if (kernel->reached)
            entries[kernel_at] = plan_kernel(&planner, kernel);

    if (!drop_needless(program, planner.needed)) {
        EACH (struct function, function, program->reached)
            order_drop_guards(function);
        return false;
    }
    number_tallies(program);
    EACH (struct function, function, program->reached) {
        order_add_guards(function);
        copies_add_guards(function);
    }
    EACH (struct function, kernel, program->kernels) {
        struct check_entry *entry = &entries[kernel_at];
        if (!kernel->reached)
            continue;
        frame_add_guards(kernel);
        entry->flags |= races.with_sub_groups.count ? CLASSERT_HAS_SUB_GROUPS : 0;
        entry->argument_bytes = CLASSERT_RACE_BYTES(
            (unsigned)(races.most_objects[GLOBAL_MEMORY] + races.most_objects[LOCAL_MEMORY]));
        *check_entry_add(kernel, KIND_RACE) = *entry;
    }
    program->reads_stay = true;
    return true;
}
