#include "instrument/checks/nan/nan.h"

#include "OpenCL/nan/layout.h"
#include "generated/device.h"
#include "instrument/checks/nan/steps.h"
#include "instrument/writer/writer.h"

static int holder_count;

static bool is_maker(const struct step *step)
{
    return step->form == STEP_COMPUTES || step->form == STEP_HALVES;
}

static bool may_be_made(const struct step *step)
{
    for (int i = 0; i < MOST_SOURCES; i++)
        if (step->sources[i] && step->sources[i]->may_be_made)
            return true;
    return is_maker(step);
}

static bool may_be_used(const struct step *step)
{
    return step->goal.use || (step->goal.holder && step->goal.holder->may_be_used);
}

/* These two return whether they have found something new. */
static bool spread_made(const struct step *step)
{
    struct holder *holder = step->goal.holder;
    return holder && !holder->may_be_made && (holder->may_be_made = may_be_made(step));
}

static bool spread_used(const struct step *step)
{
    bool is_new = false;
    for (int i = 0; may_be_used(step) && i < MOST_SOURCES; i++)
        if (step->sources[i] && !step->sources[i]->may_be_used)
            is_new = step->sources[i]->may_be_used = true;
    return is_new;
}

/* A NaN or an infinity that nothing here has made must also get to its holder, to clear the mark.
 */
static bool is_needed(const struct step *step)
{
    return may_be_used(step) &&
           (may_be_made(step) || (step->goal.replaces && step->goal.holder->may_be_made));
}

enum { HOLDER_NUMBERS = CLASSERT_LAST_HOLDER + 1 - CLASSERT_FIRST_HOLDER };

static struct holder *owner_of_mark(struct holder *holder)
{
    return holder && holder->lender ? holder->lender : holder;
}

/* Where there are too many holders, they share marks. No step may then clear such a mark. */
static void number_holders(const struct list *steps)
{
    EACH (struct step, step, *steps) {
        struct holder *holder = owner_of_mark(step->goal.holder);
        if (holder && !holder->number)
            holder->number = CLASSERT_FIRST_HOLDER + holder_count++ % HOLDER_NUMBERS;
    }
    EACH (struct step, step, *steps)
        if (step->goal.holder)
            step->goal.replaces &=
                owner_of_mark(step->goal.holder)->number - CLASSERT_FIRST_HOLDER >=
                holder_count - HOLDER_NUMBERS;
}

static bool plan(struct program *program)
{
    struct list steps = routes_find(program), kept = {0};
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = 0; i < steps.count; i++) {
            changed |= spread_made(steps.items[i]);
            changed |= spread_used(steps.items[steps.count - 1 - i]);
        }
    }
    EACH (struct step, step, steps) {
        const struct holder *absorbed = step->sources[step->node->builtin ? 0 : 1];
        if (!absorbed || !absorbed->may_be_made)
            step->absorbs = NULL;
        if (is_needed(step)) {
            list_add(&kept, step);
            step_add_guard(step);
        }
    }
    number_holders(&kept);
    return kept.count;
}

static void put_settings(struct writer *writer)
{
    unsigned words = 1;
    EACH_IN (site, writer->program->table->sites)
        if (site->kind == KIND_NAN && site->words > words)
            words = site->words;
    put(writer, "#define CLASSERT_SUSPECT_WORDS %d\n#define CLASSERT_HOLDERS %d\n", (int)words,
        CLASSERT_FIRST_HOLDER + (holder_count < HOLDER_NUMBERS ? holder_count : HOLDER_NUMBERS));
}

static void put_prologue(struct writer *writer)
{
    if (writer->as_kernel)
        put(writer, "CLASSERT_START_NANS;\n");
    else
        steps_put_entry(writer);
}

const struct check nan_check = {.kinds = 1U << KIND_NAN,
                                .name = "NAN",
                                .state = device_nan_state,
                                .code = device_nan,
                                .plan = plan,
                                .put_settings = put_settings,
                                .put_parameters = steps_put_parameters,
                                .put_arguments = steps_put_arguments,
                                .put_prologue = put_prologue,
                                .wrap = {[AROUND_VALUE] = put_with_move}};
