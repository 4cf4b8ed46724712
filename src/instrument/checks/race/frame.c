/* The start of each kernel: it tells the work-item where its objects and their cells are. A local
 * variable has no address before its declaration, so it is added there. */
#include "instrument/checks/race/race.h"
#include "instrument/writer/companions.h"
#include "sites/layout.h"
#include "sites/race_layout.h"

static const struct list *objects_of(const struct writer *writer, enum memory memory)
{
    return &writer->program->races->targets[writer->function->number].objects[memory];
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

static void describe_declaration(struct program *program, struct guard *guard)
{
    (void)program, (void)guard;
}

static void write_declaration(struct writer *writer, const struct guard *guard)
{
    const struct list *objects = objects_of(writer, LOCAL_MEMORY);
    put_inner(writer, guard->node, guard);
    for (size_t slot = 0; slot < objects->count; slot++)
        EACH (struct node, declaration, guard->node->operands) {
            const struct variable *variable = objects->items[slot];
            const struct type *element = variable->type;
            if (declaration->variable != variable)
                continue;
            while (element->category == TYPE_ARRAY)
                element = element->element;
            put_region(writer, LOCAL_MEMORY, slot,
                       written(writer, "classert_address(&%s)", variable->name),
                       written(writer, "%l", variable->type->size),
                       object_add(writer->program, variable->name,
                                  element == variable->type ? "a local variable" : "a local array",
                                  element));
        }
}

static const struct method declaration_method = {.role = ROLE_REPORTS,
                                                 .layer = LAYER_RESULT,
                                                 .describe = describe_declaration,
                                                 .write = write_declaration};

void frame_add_guards(struct program *program, struct function *kernel)
{
    const struct races *races = program->races;
    kernel->entry->race.words =
        CLASSERT_FIRST_WATCH +
        (unsigned)(races->most_objects[GLOBAL_MEMORY] + races->most_objects[LOCAL_MEMORY]);
    struct list nodes = node_walk(kernel->body);
    const struct node *guarded = NULL;
    EACH (struct node, node, nodes)
        if (node->form == NODE_DECLARE && node->parent != guarded && !node->variable->function &&
            node->variable->type->space == SPACE_LOCAL)
            guarded = guard_add(kernel, node->parent, &declaration_method, NULL)->node;
}

void put_race_settings(struct writer *writer)
{
    const struct program *program = writer->program;
    const struct races *races = program->races;
    put(writer, "#define CLASSERT_RACE %d\n", races != NULL);
    if (!races)
        return;
    put(writer, "#define CLASSERT_GLOBALS %d\n#define CLASSERT_LOCALS %d\n",
        (int)races->most_objects[GLOBAL_MEMORY], (int)races->most_objects[LOCAL_MEMORY]);
    put(writer, "#define CLASSERT_SITE_BITS %d\n#define CLASSERT_LOCAL_CLASS CLASSERT_PROOFS_0\n",
        site_bits(program->table));
    put(writer, "#define CLASSERT_HANDS_OVER %d\n#define CLASSERT_SUB_GROUPS %d\n",
        races->hands_over, races->has_sub_groups);
    put(writer, "#define CLASSERT_COPIES %d\n", races->has_copies);
}

void put_race_parameters(struct writer *writer)
{
    put(writer, writer->program->races ? ", CLASSERT_RACE_PARAMETERS" : "");
}

void put_race_prologue(struct writer *writer)
{
    if (!writer->program->races)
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
                   object_add(writer->program, parameter->name,
                              arena_format("argument %d", parameter->parameter), element));
    }
}
