/* Writes the code around each sprint: see sprints.h. OpenCL/nan/sprints.cl has the device's side.
 */
#include "instrument/checks/nan/nan.h"

#include "instrument/checks/nan/sprints.h"
#include "instrument/checks/nan/steps.h"
#include "instrument/writer/companions.h"

/* By the numbers of a sprint's first and last statements. */
static const struct sprint **sprint_of;

static struct node *first_of(const struct sprint *sprint)
{
    return sprint->statements.items[0];
}

static struct node *last_of(const struct sprint *sprint)
{
    return sprint->statements.items[sprint->statements.count - 1];
}

static void describe(struct program *program)
{
    sprint_of = arena_new(program->node_count * sizeof(struct sprint *));
    EACH (const struct check, check, program->active)
        if (check->forbids_reruns)
            return;
    struct list sprints = sprints_find(program);
    EACH (struct sprint, sprint, sprints) {
        sprint_of[first_of(sprint)->number] = sprint_of[last_of(sprint)->number] = sprint;
        sprint->gap_site = (int)program->table->sites.count;
        site_add_at(program, sprint->function, first_of(sprint), KIND_UNCHECKED,
                    "the statements from here on made a NaN or an infinity, but not when they were "
                    "run again to find which; it may depend on how the compiler fuses them")
            ->gap_in = kind_bit(KIND_NAN);
        /* A compiler may drop a test of a value that was never set, with the code around it. */
        EACH (struct variable, variable, sprint->tested)
            variable->starts_zero = true;
    }
}

/* What a variable or a companion of this name had as the sprint began. */
static const char *saved_name(const struct sprint *sprint, const char *name)
{
    return arena_format("classert_before%u_%s", first_of(sprint)->number, name);
}

static const char *outer_pace(const struct sprint *sprint)
{
    return arena_format("classert_pace%u", first_of(sprint)->number);
}

/* A compiler that saw that the rerun has the sprint's inputs would keep all that the sprint has
 * computed from them, and run out of registers. */
static const char *disguised(const struct type *type, const char *value)
{
    if (!is_real(type) || type->bits < 32)
        return value;
    const char *word = type->bits == 64 ? "ulong" : "uint";
    return arena_format("as_%s(as_%s%s(%s) ^ (%s)CLASSERT_UNKNOWN_ZERO)", type->name, word,
                        type_is_vector(type) ? arena_format("%d", type->lanes) : "", value, word);
}

static void put_initialiser(struct writer *writer, const struct type *type, const char *value,
                            bool disguises)
{
    if (type->category != TYPE_ARRAY) {
        put(writer, "%s", disguises ? disguised(type, value) : value);
        return;
    }
    for (long long i = 0; i < type->count; i++) {
        put(writer, i ? ", " : "{");
        put_initialiser(writer, type->element, arena_format("%s[%lld]", value, i), disguises);
    }
    put(writer, "}");
}

static void put_copy(struct writer *writer, const struct variable *variable, const char *to,
                     const char *from, bool disguises)
{
    put(writer, "__typeof__(%s) ", variable->name);
    if (variable->escapes || variable->type->category == TYPE_ARRAY)
        put(writer, "__attribute__((aligned(__alignof__(%s)))) ", variable->name);
    put(writer, "%s = ", to);
    put_initialiser(writer, variable->type, from, disguises);
    put(writer, "; ");
}

static bool keeps_companion(const struct writer *writer, const struct variable *variable)
{
    return writer->program->tracks_pointers && has_companion(variable);
}

static void put_start(struct writer *writer, const struct sprint *sprint)
{
    put(writer, "\n#if CLASSERT_SPRINTS\n");
    EACH (struct variable, variable, sprint->copied) {
        put_copy(writer, variable, saved_name(sprint, variable->name), variable->name, false);
        if (keeps_companion(writer, variable))
            put(writer, "classert_object %s = %s; ", saved_name(sprint, companion_name(variable)),
                companion_name(variable));
    }
    put(writer, "const uint %s = classert_begin_sprint(classert_cx);\n#endif\n",
        outer_pace(sprint));
}

/* Hides the variables that the rerun changes, and all that the twin keeps about them. */
static void put_stand_ins(struct writer *writer, const struct sprint *sprint)
{
    EACH (struct variable, variable, sprint->copied) {
        put_copy(writer, variable, variable->name, saved_name(sprint, variable->name), true);
        if (keeps_companion(writer, variable))
            put(writer, "classert_object %s = %s; ", companion_name(variable),
                saved_name(sprint, companion_name(variable)));
        EACH_CHECK(writer->program, put_stand_in, writer, variable);
    }
    EACH (struct variable, variable, sprint->declared) {
        if (keeps_companion(writer, variable))
            put(writer, "classert_object %s = classert_unknown(); ", companion_name(variable));
        EACH_CHECK(writer->program, put_stand_in, writer, variable);
    }
}

static void put_rerun(struct writer *writer, const struct sprint *sprint)
{
    const char *specials = steps_test_variables(writer, &sprint->tested, '+');
    put(writer, "\n#if CLASSERT_SPRINTS\n; CLASSERT_BEGIN_RERUN(%s, %s, %s) ", outer_pace(sprint),
        steps_test_variables(writer, &sprint->tested, '|'), specials);
    put_stand_ins(writer, sprint);
    writer->is_copy = true;
    EACH (struct node, statement, sprint->statements) {
        start_afresh(writer, statement);
        put(writer, "\n%N;", statement);
    }
    writer->is_copy = false;
    put(writer, " CLASSERT_END_RERUN(%s, %d, %s)\n#endif\n", outer_pace(sprint), sprint->gap_site,
        specials);
}

static bool put_with_sprint(struct writer *writer, struct node *statement)
{
    const struct sprint *sprint = sprint_of[statement->number];
    if (!sprint || writer->is_copy)
        return false;
    if (statement == first_of(sprint))
        put_start(writer, sprint);
    put(writer, "%N", statement);
    if (statement == last_of(sprint))
        put_rerun(writer, sprint);
    return true;
}

const struct check sprint_check = {
    .kinds = 1U << KIND_NAN, .describe = describe, .wrap[AROUND_STATEMENT] = put_with_sprint};
