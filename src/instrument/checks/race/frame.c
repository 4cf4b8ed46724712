/* The start of each kernel: it tells the work-item where its objects and their cells are. A local
 * variable has no address before its declaration, so it is added there. */
#include "OpenCL/race/layout.h"
#include "generated/device.h"
#include "instrument/checks/race/race.h"
#include "instrument/writer/companions.h"
#include "sites/layout.h"

static const struct list *objects_of(const struct writer *writer, enum memory memory)
{
    return &races.objects[writer->function->number][memory];
}

static int watch_word(const struct writer *writer, enum memory memory, size_t slot)
{
    size_t before = memory == LOCAL_MEMORY ? objects_of(writer, GLOBAL_MEMORY)->count : 0;
    return CLASSERT_FIRST_WATCH + (int)(before + slot);
}

static void put_region(struct writer *writer, enum memory memory, size_t slot, const char *base,
                       const char *size, int id)
{
    put(writer,
        "classert_add_region(&classert_cx->race.%s[%d], %s, %s, classert_race_launch.word[%d], "
        "%d);\n",
        memory == LOCAL_MEMORY ? "locals" : "globals", (int)slot, base, size,
        watch_word(writer, memory, slot), id | (memory == LOCAL_MEMORY ? 0 : CLASSERT_IN_GLOBAL));
}

static void write_declaration(struct writer *writer, const struct guard *guard)
{
    const struct list *objects = objects_of(writer, LOCAL_MEMORY);
    put_inner(writer, guard->node, guard);
    for (size_t slot = 0; slot < objects->count; slot++)
        EACH (struct node, declaration, guard->node->operands) {
            const struct variable *variable = objects->items[slot];

            if (declaration->variable != variable)
                continue;

            put_region(writer, LOCAL_MEMORY, slot,
                       written(writer, "classert_address(&%s)", variable->name),
                       written(writer, "%l", variable->type->size),
                       object_of_variable(writer->program, variable));
        }
}

static bool cannot_fail(const struct guard *guard)
{
    return guard;
}

static const struct method declaration_method = {.is_data_free = cannot_fail,
                                                 .kinds = 1U << KIND_RACE,
                                                 .role = ROLE_REPORTS,
                                                 .layer = LAYER_RESULT,

                                                 .write = write_declaration};

void frame_add_guards(struct function *kernel)
{
    struct list nodes = node_walk(kernel->body);
    const struct node *guarded = NULL;
    EACH (struct node, node, nodes)
        if (node->form == NODE_DECLARE && node->parent != guarded && !node->variable->function &&
            node->variable->type->space == SPACE_LOCAL)
            guarded = guard_add(kernel, node->parent, &declaration_method, NULL)->node;
}

static void describe(struct program *program)
{
    const struct function *any = program->reached.items[0];
    races.doubt_site = (int)program->table->sites.count;
    site_add_at(program, any, any->body, KIND_NONE, "")->doubts =
        kind_bit(KIND_RACE) | LOCAL_VERDICT;
}

static void put_settings(struct writer *writer)
{
    put(writer, "#define CLASSERT_GLOBALS %d\n#define CLASSERT_LOCALS %d\n",
        (int)races.most_objects[GLOBAL_MEMORY], (int)races.most_objects[LOCAL_MEMORY]);
    put(writer, "#define CLASSERT_SITE_BITS %d\n#define CLASSERT_COPIES %d\n",
        site_bits(writer->program->table), races.has_copies);
    put(writer, "#define CLASSERT_HANDS_OVER %d\n#define CLASSERT_GROUP_BARRIERS %d\n",
        races.hands_over, races.has_group_barriers);
    put(writer, "#define CLASSERT_SCOPES %d\n#define CLASSERT_SUB_GROUPS (0", races.has_scopes);
    EACH (struct function, kernel, races.with_sub_groups)
        put(writer, " || CLASSERT_KERNEL < 0 || CLASSERT_KERNEL == %d",
            (int)(kernel->entry - writer->program->table->kernels.at));
    put(writer, ")\n");
    put(writer, "#define CLASSERT_RACE_DOUBT %d\n#define CLASSERT_TALLIES %d\n", races.doubt_site,
        races.tallies);
}

static void put_parameters(struct writer *writer, const struct function *function, bool as_kernel)
{
    (void)function;
    put(writer, as_kernel ? ", CLASSERT_RACE_PARAMETERS" : "");
}

static void put_prologue(struct writer *writer)
{
    if (!writer->as_kernel)
        return;
    size_t slots[MEMORIES] = {0};
    int pointers = 0;
    put(writer, "CLASSERT_RACE_ENTER;\n");
    EACH (struct variable, parameter, writer->function->parameters) {
        if (!type_is_pointer(parameter->type))
            continue;
        const struct type *element = parameter->type->element;
        enum memory memory = element->space == SPACE_LOCAL ? LOCAL_MEMORY : GLOBAL_MEMORY;
        int word = CLASSERT_WORDS_FOR(pointers++);
        put_region(writer, memory, slots[memory]++,
                   written(writer,
                           "classert_address(%s) - CLASSERT_PLACE_OFFSET(classert_launch.word[%d])",
                           parameter->name, word + CLASSERT_POINTER_PLACE),
                   written(writer, "classert_launch.word[%d]", word + CLASSERT_POINTER_SIZE),
                   object_of_argument(writer->program, parameter));
    }
}

const struct check race_check = {.kinds = 1U << KIND_RACE,
                                 .name = "RACE",
                                 .state = device_race_state,
                                 .code = device_race,
                                 .parts_lanes = "1",
                                 .find_access = races_find,
                                 .plan = races_plan,
                                 .describe = describe,
                                 .put_settings = put_settings,
                                 .put_parameters = put_parameters,
                                 .put_prologue = put_prologue};
