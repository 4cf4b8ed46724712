/* Decides which nodes get code, and adds the check's guards, sites and objects to the table. */
#include "instrument/checks/uninit/uninit.h"

#include "OpenCL/uninit/layout.h"
#include "generated/device.h"
#include "instrument/analysis/calls.h"
#include "instrument/analysis/data_free.h"
#include "instrument/checks/uninit/accesses.h"
#include "instrument/checks/uninit/frames.h"
#include "instrument/checks/uninit/uses.h"
#include "instrument/model/names.h"

/* A guard here has no code, and only says that the twin is needed. One on a buffer has the pointer
 * as its data, and its proof tells the code for marks that the buffer has no shadow in this launch.
 */
static uint32_t claim(const struct guard *guard)
{
    const struct value *pointer = value_of(guard->data);
    return term_both(pointer->given, term_of(TERM_LACKS, pointer->flags, 0, CLASSERT_HAS_SHADOW));
}

static const struct method buffer_method = {
    .role = ROLE_REPORTS, .layer = LAYER_RESULT, .claim = claim};

static bool is_memory_data_free(const struct memory *memory)
{
    return !(memory->holds & MAYBE_UNSET) || (!memory->read_by_data && !memory->stored_by_data);
}

static bool is_own_memory_data_free(const struct guard *guard)
{
    const struct list *memories = guard->data;
    EACH (struct memory, memory, *memories)
        if (!is_memory_data_free(memory))
            return false;
    return runs_data_free(guard->node);
}

/* For other memory, a list of which is its data. Its code stays with its proof, since marks from a
 * buffer may pass through. */
static const struct method own_method = {.role = ROLE_REPORTS,
                                         .layer = LAYER_RESULT,
                                         .is_data_free = is_own_memory_data_free,
                                         .kinds = 1U << KIND_UNINIT};

static const struct method generic_method = {.role = ROLE_REPORTS, .layer = LAYER_RESULT};

static bool writes_anywhere;

static void add_guard(struct function *function, struct node *node, struct node_facts *facts,
                      size_t touch, struct node *pointer)
{
    enum space space = pointer->type->element->space;
    if (space == SPACE_PRIVATE || !memories_hold(&facts->memories[touch]))
        return;
    if (space == SPACE_GLOBAL || space == SPACE_CONSTANT)
        facts->guards[touch] = guard_add(function, node, &buffer_method, pointer);
    else
        guard_add(function, node, space == SPACE_LOCAL ? &own_method : &generic_method,
                  &facts->memories[touch]);
}

/* Notes which memory data decides the accesses to. */
static void find_data(const struct function *function, const struct node *node)
{
    const struct node_facts *facts = facts_of(node);
    for (size_t touch = 0; touch < 2; touch++) {
        if (!memories_hold(&facts->memories[touch]) ||
            (facts->builtin ? access_is_data_free(function, facts->builtin)
                            : has_data_free_parts(function, node)))
            continue;
        bool only_stores = facts->builtin
                               ? facts->builtin->touches.at[touch].mode == WRITES
                               : node_is_target(node) && consumer(node)->form == NODE_ASSIGN;
        EACH (struct memory, memory, facts->memories[touch])
            *(only_stores ? &memory->stored_by_data : &memory->read_by_data) = true;
    }
}

static bool has_data_free_own_memory(const struct program *program, struct function *kernel)
{
    struct list reach = calls_reach(program, kernel);
    EACH (struct function, function, reach)
        EACH (struct guard, guard, function->guards)
            if (guard->method == &generic_method ||
                (guard->method == &own_method && !is_own_memory_data_free(guard)))
                return false;
    return true;
}

static void add_guards(struct function *function, struct node *node)
{
    struct node_facts *facts = facts_of(node);
    if (facts->position && facts->position->path.pointer)
        add_guard(function, node_is_target(node) ? consumer(node) : node, facts, 0,
                  facts->position->path.pointer);
    for (size_t i = 0; facts->builtin && i < facts->builtin->touches.count; i++)
        add_guard(function, node, facts, i, facts->builtin->touches.at[i].pointer);
    if (node->form == NODE_DECLARE && facts_of_variable(node->variable)->starts_unwritten &&
        facts_of_variable(node->variable)->own.holds) {
        struct list *own = arena_new(sizeof *own);
        list_add(own, &facts_of_variable(node->variable)->own);
        guard_add(function, node, &own_method, own);
    }
}

static bool has_effect(const struct node *root)
{
    struct list nodes = node_walk(root);
    EACH (struct node, node, nodes)
        if (target_of(node) || node->form >= NODE_BLOCK || node->function ||
            (node->form == NODE_CALL && node->type->category == TYPE_VOID) ||
            builtin_has(node, ATOMIC) || builtin_is(node, "printf"))
            return true;
    return false;
}

static void use_as(struct node *node, enum use use)
{
    if (facts_of(node)->value && scalars_of(node->type).count)
        facts_of(node)->use = use;
}

/* A ?:, && or || that only computes a value is like any operator: its result may yet be dropped. */
static void plan_choice(struct node *node)
{
    bool only_computes = scalars_of(node->type).count && !facts_of(node)->stays_in_block;
    for (size_t i = 1; only_computes && i < node->operands.count; i++)
        use_as(operand(node, i), USE_ARM);
    for (size_t i = 1; facts_of(operand(node, 0))->value && i < node->operands.count; i++)
        only_computes = only_computes && !has_effect(operand(node, i));
    use_as(operand(node, 0), only_computes ? USE_ARM : USE_BRANCH);
}

static void plan_uses(const struct function *function, struct node *node)
{
    struct node_facts *facts = facts_of(node);
    if (facts->initialised && facts_of_variable(facts->initialised)->own.holds)
        use_as(node, USE_INITIALISER);
    if (node->form == NODE_IF || node->form == NODE_SWITCH || node->form == NODE_LOOP)
        use_as(operand(node, node->form == NODE_LOOP ? LOOP_TEST : 0), USE_BRANCH);
    else if (node->form == NODE_RETURN && node->operands.count && returns_marks(function))
        use_as(operand(node, 0), USE_RESULT);
    else if (lane_chooser(node))
        facts_of(lane_chooser(node))->is_captured = facts->value;
    else if ((node->form == NODE_CONDITIONAL && !node->chosen_arm &&
              !type_is_vector(operand(node, 0)->type)) ||
             (node->form == NODE_LOGICAL && !type_is_vector(node->type)))
        plan_choice(node);
    for (size_t i = 0; zero_settles(node) && i < 2; i++)
        facts_of(operand(node, i))->is_captured = facts_of(operand(node, !i))->value;
}

static bool plan(struct program *program)
{
    writes_anywhere = flow_trace(program);
    program->reads_stay = true;
    EACH (struct function, function, program->reached) {
        struct list nodes = node_walk(function->body);
        EACH (struct node, node, nodes) {
            find_data(function, node);
            add_guards(function, node);
            plan_uses(function, node);
        }
    }
    return true;
}

struct site_maker {
    struct program *program;
    const struct function *function;
    struct name *known; /* macros can repeat one read or use very often on a line */
};

static int site_for(struct site_maker *maker, struct node *node, enum kind kind,
                    const char *message)
{
    struct name *name = names_add(
        &maker->known, arena_format("%zu %s %s", maker->function->number,
                                    unit_where(maker->program->unit, node->start), message));
    if (!name->value) {
        int *site = arena_new(sizeof *site);
        *site = (int)maker->program->table->sites.count;
        site_add_at(maker->program, maker->function, node, kind, message)->words =
            CLASSERT_UNINIT_VALUES;
        name->value = site;
    }
    return *(const int *)name->value;
}

/* Whether the node may find memory that nothing wrote, and so make a new mark. */
static bool makes_marks(const struct node *node)
{
    const struct node_facts *facts = facts_of(node);
    if (facts->builtin)
        return memories_hold(&facts->memories[0]) || memories_hold(&facts->memories[1]);
    if (!facts->position || !memories_hold(facts->memories) ||
        (node_is_target(node) && consumer(node)->form == NODE_ASSIGN))
        return false;
    const struct variable *variable = facts->position->path.variable;
    return !variable || facts_of_variable(variable)->starts_unwritten;
}

static void add_use_sites(struct site_maker *maker, struct node *node)
{
    struct node_facts *facts = facts_of(node);
    bool is_call = is_call_with_code(node);
    if (is_call || (facts->position && address_value(facts->position)))
        facts->address_site = site_for(maker, node, KIND_NONE, "it decides an address here");
    if (is_call || (facts->position && node_is_target(node) && facts_of(consumer(node))->value &&
                    !is_in_fixed_cells(facts->position)))
        facts->store_site = site_for(maker, node, KIND_NONE,
                                     image_coordinates(node) ? "it is stored in an image here"
                                                             : "it is stored in a buffer here");
    if (facts->use == USE_BRANCH)
        facts->branch_site = site_for(maker, node, KIND_NONE, "it decides a branch here");
}

static unsigned flags_of(const struct program *program, struct function *kernel)
{
    return (writes_anywhere ? CLASSERT_WRITES_ANYWHERE : 0) |
           (has_data_free_own_memory(program, kernel) ? CLASSERT_OWN_MEMORY_DATA_FREE : 0);
}

static void describe(struct program *program)
{
    struct site_maker maker = {.program = program};
    int first_read = (int)program->table->sites.count;
    program->tracks_pointers = true;
    EACH (struct function, function, program->reached) {
        struct list nodes = node_walk(function->body);
        maker.function = function;
        function->needs_context = true;
        EACH (struct node, node, nodes)
            if (makes_marks(node))
                facts_of(node)->read =
                    1 + site_for(&maker, node, KIND_UNINIT, node_text(program, node)) - first_read;
    }
    frames_describe(program, first_read, (int)program->table->sites.count - first_read, flags_of);
    EACH (struct function, function, program->reached) {
        struct list nodes = node_walk(function->body);
        maker.function = function;
        EACH (struct node, node, nodes)
            add_use_sites(&maker, node);
    }
}

static bool wrap_value(struct writer *writer, struct node *node)
{
    return put_with_use(writer, node) || (sets_companion(node) && put_with_marks(writer, node));
}

static bool wrap_operation(struct writer *writer, struct node *node)
{
    return !sets_companion(node) && put_with_marks(writer, node);
}

const struct check uninit_check = {.kinds = 1U << KIND_UNINIT,
                                   .name = "UNINIT",
                                   .state = device_uninit_state,
                                   .code = device_uninit,
                                   .marks_values = true,
                                   .parts_lanes =
                                       "!(CLASSERT_SETTING_UNINIT & CLASSERT_NOTHING_UNWRITTEN)",
                                   .plan = plan,
                                   .describe = describe,
                                   .put_settings = frames_put_settings,
                                   .put_parameters = frames_put_parameters,
                                   .put_arguments = frames_put_arguments,
                                   .put_prologue = frames_put_prologue,
                                   .wrap = {put_loop_with_cells, wrap_value, wrap_operation},
                                   .put_stand_in = frames_put_cells,
                                   .dress_object = frames_dress_object};
