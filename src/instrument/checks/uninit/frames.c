#include "instrument/checks/uninit/frames.h"

#include "OpenCL/uninit/layout.h"
#include "instrument/analysis/calls.h"
#include "instrument/checks/uninit/accesses.h"
#include "instrument/writer/companions.h"
#include "sites/layout.h"

/* What the device needs to pack a read and an object into a mark. */
static struct {
    int first_read, reads;
    int first_object, objects;
} numbering;

/* For each parameter of a kernel, the number of what it points to. Its own cells have another. */
static int **target_numbers;

/* For each kernel, the first of the two sites that CLASSERT_UNINIT_ENTER takes. */
static int *finding_sites;

static bool is_local(const struct variable *parameter)
{
    return parameter->type->element->space == SPACE_LOCAL;
}

/* `id` is that of the object that has just been added to the table. */
static int number_object(struct program *program, int id, const struct type *type, bool is_array)
{
    program->table->objects.at[id - CLASSERT_FIRST_OBJECT].cell_size =
        is_array ? 1 << cell_layout_of(type).shift : 0;
    return ++numbering.objects;
}

static long long cell_count(const struct variable *variable)
{
    return variable->type->size >> facts_of_variable(variable)->layout.shift;
}

/* Returns how many cells of local memory it takes, from `first_cell` on. */
static long long give_cells(struct program *program, struct variable *variable,
                            long long first_cell)
{
    struct variable_facts *facts = facts_of_variable(variable);
    const struct type *item = type_item(variable->type);
    if (!facts->own.holds)
        return 0;
    facts->layout = cell_layout_of(variable->type);
    if (facts->starts_unwritten)
        facts->number = number_object(program, object_of_variable(program, variable),
                                      variable->type, item != variable->type);
    if (!variable->function) {
        facts->cells = arena_format(
            "classert_cells_in_local(classert_group_cells, classert_cell_count, %lld, %d, %d)",
            first_cell, facts->layout.shift, facts->number);
        return cell_count(variable);
    }
    facts->cells = arena_format("classert_cells_in_private(%s, %d, %d)", cells_name(variable),
                                facts->layout.shift, facts->number);
    /* A compiler may drop the code that uses a variable with no value, and our test with it. An
     * event, for one, cannot be set on every driver. */
    variable->starts_zero |= type_is_number(item) || type_is_pointer(item) || type_is_record(item);
    return 0;
}

static bool has_shadow(const struct variable *parameter)
{
    return type_is_pointer(parameter->type) && !facts_of_variable(parameter)->target.lost;
}

static void describe_parameter(struct program *program, const struct function *kernel,
                               const struct variable *parameter, struct check_entry *entry)
{
    const struct memory *target = &facts_of_variable(parameter)->target;
    const struct type *element = parameter->type->element;
    struct object_use *use = APPEND(entry->objects);
    *use = (struct object_use){.parameter = parameter->parameter,
                               .shift = (unsigned)cell_layout_of(element).shift};
    if (target->lost)
        return;
    use->flags = CLASSERT_SHADOW_PASSED | (target->is_read ? CLASSERT_SHADOW_READ : 0) |
                 (target->read_by_data ? CLASSERT_READ_BY_DATA : 0) |
                 (target->stored & MAYBE_COPIED ? CLASSERT_SHADOW_TAKES_COPIES : 0);
    if (target->takes_structs && target->stored & MAYBE_UNSET)
        use->flags |= CLASSERT_SHADOW_TAKES_STRUCTS;
    entry->arguments += is_local(parameter) ? 1 : 2;
    entry->flags |= is_local(parameter) ? CLASSERT_HAS_LOCAL_CELLS : 0;
    target_numbers[kernel->number][parameter->parameter] =
        number_object(program, object_of_argument(program, parameter), element, true);
}

static bool has_unwritten_variable(const struct program *program, struct function *kernel)
{
    struct list reach = calls_reach(program, kernel);
    EACH (struct function, function, reach)
        EACH (struct variable, variable, function->variables)
            if (facts_of_variable(variable)->number)
                return true;
    return false;
}

static void describe_kernel(struct program *program, struct function *kernel, unsigned flags)
{
    struct check_entry *entry = check_entry_add(kernel, KIND_UNINIT);
    entry->flags =
        flags | (has_unwritten_variable(program, kernel) ? CLASSERT_HAS_UNWRITTEN_VARIABLES : 0);
    finding_sites[kernel->number] = (int)program->table->sites.count;
    site_add_at(program, kernel, kernel->body, KIND_NONE, "")->doubts = kind_bit(KIND_UNINIT);
    struct site *gap = site_add_at(
        program, kernel, kernel->body, KIND_UNCHECKED,
        "it read unwritten bytes of a buffer, unlike an earlier launch of the same shape; "
        "their uses are followed from its next launch on");
    gap->place = kernel->entry->place;
    gap->gap_in = kind_bit(KIND_UNINIT);
    long long cells = 0;
    struct list locals = local_variables(kernel);
    EACH (struct variable, variable, locals)
        cells += give_cells(program, variable, cells);
    if (cells) {
        entry->flags |= CLASSERT_HAS_LOCAL_CELLS;
        *APPEND(entry->objects) =
            (struct object_use){.parameter = -1, .bytes = cells, .flags = CLASSERT_SHADOW_PASSED};
    }
    target_numbers[kernel->number] = arena_new(kernel->parameters.count * sizeof(int));
    EACH (struct variable, parameter, kernel->parameters)
        if (type_is_pointer(parameter->type))
            describe_parameter(program, kernel, parameter, entry);
    entry->arguments += entry->flags & CLASSERT_HAS_LOCAL_CELLS ? 2 : 0;
    entry->argument_bytes = 8 * entry->arguments;
}

static bool has_local_cells(const struct function *kernel)
{
    return kernel_check(kernel->entry, KIND_UNINIT)->flags & CLASSERT_HAS_LOCAL_CELLS;
}

void frames_describe(struct program *program, int first_read, int reads,
                     unsigned (*flags_of)(const struct program *, struct function *))
{
    numbering.first_read = first_read;
    numbering.reads = reads;
    numbering.first_object = (int)program->table->objects.count;
    target_numbers = arena_new(program->functions.count * sizeof *target_numbers);
    finding_sites = arena_new(program->functions.count * sizeof *finding_sites);
    EACH (struct function, function, program->reached) {
        EACH (struct variable, variable, function->variables)
            give_cells(program, variable, 0);
        if (function->is_kernel)
            describe_kernel(program, function, flags_of(program, function));
    }
}

static int bits_for(int most)
{
    return 32 - __builtin_clz((unsigned)most | 1);
}

void frames_put_settings(struct writer *writer)
{
    /* The highest number of a read stays free, so that no mark has all its bits set. */
    int read_bits = bits_for(numbering.reads + 1), object_bits = bits_for(numbering.objects);
    put(writer, "#define CLASSERT_FIRST_READ %d\n#define CLASSERT_READ_BITS %d\n",
        numbering.first_read, read_bits);
    put(writer, "#define CLASSERT_READ_COUNT %d\n", numbering.reads);
    put(writer, "#define CLASSERT_FIRST_MARKED %d\n#define CLASSERT_OBJECT_BITS %d\n",
        numbering.first_object, read_bits + object_bits < 30 ? object_bits : 0);
}

bool returns_marks(const struct function *function)
{
    return facts_of_variable(&function->result)->own.holds &&
           scalars_of(function->result.type).count;
}

static bool takes_marks(const struct variable *parameter)
{
    return facts_of_variable(parameter)->cells && scalars_of(parameter->type).count;
}

static void put_kernel_parameters(struct writer *writer, const struct function *kernel)
{
    EACH (struct variable, parameter, kernel->parameters) {
        if (has_shadow(parameter) && !is_local(parameter))
            put(writer, ", __global uchar *classert_shadow%d", parameter->parameter);
        if (has_shadow(parameter))
            put(writer, ", ulong classert_shadow_start%d", parameter->parameter);
    }
    if (has_local_cells(kernel))
        put(writer, ", CLASSERT_LOCAL_CELL_PARAMETERS");
}

void frames_put_parameters(struct writer *writer, const struct function *function, bool as_kernel)
{

    if (as_kernel) {
        put_kernel_parameters(writer, function);
        return;
    }
    EACH (struct variable, parameter, function->parameters)
        if (takes_marks(parameter))
            put(writer, ", __private uint *classert_given%d", parameter->parameter);
    if (returns_marks(function))
        put(writer, ", __private uint *classert_result_marks");
}

/* The hidden arguments come last, so the user's have been evaluated by then. */
void frames_put_arguments(struct writer *writer, struct node *call, bool evaluated)
{
    EACH (struct variable, parameter, call->function->parameters) {
        size_t count = scalars_of(parameter->type).count;
        if (!takes_marks(parameter))
            continue;
        if (!evaluated) {
            put(writer, ", 0");
            continue;
        }
        const char *name = new_name(writer);
        struct node *argument = operand(call, (size_t)parameter->parameter);
        fprintf(writer->top, "uint %s[%zu] = {0}; ", name, count);
        put(writer, ", ({ ");
        if (scalars_of(argument->type).count == count)
            put_marks(writer, name, marks_of(writer, argument), count);
        put(writer, "%s + 0; })", name);
    }
    if (returns_marks(call->function))
        put(writer, ", %s", evaluated ? marks_variable(writer, call) : "0");
}

static void put_local_reset(struct writer *writer, const char *cells, const char *count,
                            struct cell_layout layout)
{
    put(writer, "CLASSERT_RESET_LOCAL_CELLS(%s, %s, %d, %s);\n", cells, count, layout.period,
        arena_format("%#llxUL", (unsigned long long)layout.mask));
}

static void put_kernel_shadows(struct writer *writer)
{
    const struct function *kernel = writer->function;
    put(writer, "CLASSERT_UNINIT_ENTER(%d, %d);\n", finding_sites[kernel->number],
        finding_sites[kernel->number] + 1);
    put(writer, has_local_cells(kernel) ? "CLASSERT_FIND_GROUP_CELLS;\n" : "");
    EACH (struct variable, parameter, kernel->parameters) {
        if (!has_shadow(parameter))
            continue;
        const char *object = companion_name(parameter);
        struct cell_layout layout = cell_layout_of(parameter->type->element);
        int at = parameter->parameter, number = target_numbers[kernel->number][at];
        const char *cells =
            is_local(parameter)
                ? "classert_cells_in_local(classert_group_cells, classert_cell_count"
                : written(writer, "classert_cells_in_buffer(classert_shadow%d", at);
        put(writer, "%s = classert_with_cells(%s, %s, classert_shadow_start%d, %d, %d));\n", object,
            object, cells, at, layout.shift, number);
        if (is_local(parameter))
            put_local_reset(writer, object,
                            written(writer, "(%s.size + %d) >> %d", object, (1 << layout.shift) - 1,
                                    layout.shift),
                            layout);
    }
    struct list locals = local_variables(kernel);
    EACH (struct variable, variable, locals)
        if (facts_of_variable(variable)->cells)
            put_local_reset(writer, facts_of_variable(variable)->cells,
                            written(writer, "%l", cell_count(variable)),
                            facts_of_variable(variable)->layout);
    if (has_local_cells(kernel))
        put(writer, "classert_share_cells();\n");
}

static void put_given_marks(struct writer *writer, const struct variable *parameter)
{
    struct position position = {.scalars = scalars_of(parameter->type)};
    const char *given = arena_format("classert_given%d", parameter->parameter);
    put_cell_stores(writer, parameter, &position, marks_in_array(given, parameter->type));
}

void frames_put_cells(struct writer *writer, const struct variable *variable)
{
    if (facts_of_variable(variable)->cells)
        put(writer, "uint %s[%l] = {0};\n", cells_name(variable), cell_count(variable));
}

void frames_put_prologue(struct writer *writer)
{
    const struct function *function = writer->function;

    if (writer->as_kernel)
        put_kernel_shadows(writer);
    /* A jump may pass a declaration, so its cells must also start with a value. */
    EACH (struct variable, variable, function->variables) {
        frames_put_cells(writer, variable);
        if (variable->parameter >= 0 && !writer->as_kernel && takes_marks(variable))
            put_given_marks(writer, variable);
    }
    for (int i = 0; returns_marks(function) && i < (int)scalars_of(function->result.type).count;
         i++)
        put(writer, "classert_result_marks[%d] = 0;\n", i);
}

const char *frames_dress_object(const struct variable *variable, const char *object)
{
    const char *cells = facts_of_variable(variable)->cells;
    return cells ? arena_format("classert_with_cells(%s, %s)", object, cells) : object;
}
