#include "runtime/compare/verdict.h"

#include "runtime/compare/cause.h"
#include "runtime/compare/findings.h"
#include "trace/words.h"

#include <inttypes.h>
#include <string.h>

/* Other rounding is a fault in a few elements only if one step has lost this much at once. In more
 * than one in ten, it also is if the loss was gradual. */
enum { SUDDEN_GROWTH = 1000, WIDESPREAD_ONE_IN = 10 };

enum { MOST_VALUES_SHOWN = 8 };

/* The name and the value of one moment, as a trace shows them. */
struct shown {
    const char *name, *value;
};

static struct shown show(struct fault *fault, struct moment moment, bool shows_found)
{
    if (!moment.value)
        return (struct shown){NULL, "nothing"};
    struct trace_value alone = *moment.value;
    alone.next = NULL;
    alone.bytes = shows_found && alone.earlier ? alone.earlier : alone.bytes;
    alone.earlier = NULL;
    const struct step step = {
        .statement = &moment.trace->table->trace->statements.at[alone.entry->statement],
        .values = &alone};
    struct step_words words = step_words(moment.trace, &step);
    const struct detail *detail = words.details;
    const struct shown shown = {
        fault_text(fault, "%s", detail ? detail->name : ""),
        fault_text(fault, "%s", detail && detail->value ? detail->value : "?")};
    pool_free(&words.pool);
    return shown;
}

static void add_inputs(struct fault *fault, struct moment at)
{
    struct step_words words = step_words(at.trace, at.step);
    int count = 0;
    for (const struct detail *detail = words.details; detail; detail = detail->next)
        if ((detail->sort == SHOWS_VARIABLE || detail->sort == SHOWS_READ) && detail->value &&
            strcmp(detail->name, detail->value) != 0 && count++ < MOST_VALUES_SHOWN)
            fault_add_value(fault, detail->name, detail->value);
    fault->has_values = true;
    pool_free(&words.pool);
}

static struct location location_of(struct fault *fault, struct moment at)
{
    const struct statement_entry *statement = at.step->statement;
    return fault_location(fault, at.trace->program, &statement->place,
                          at.trace->table->functions.at[statement->function].name);
}

/* Without its semicolon. */
static const char *code_of(struct fault *fault, const char *text)
{
    const size_t length = strlen(text);
    return fault_text(fault, "%.*s", (int)length - (length && text[length - 1] == ';'), text);
}

static void move_to(struct fault *fault, const struct hunt *hunt, struct moment at)
{
    const struct statement_entry *statement = at.step->statement;
    const bool is_part = at.value && at.value->entry->role != VALUE_OUTCOME &&
                         !(at.value->entry->mode & WRITES) && *at.value->entry->text;
    fault->at = location_of(fault, at);
    fault->expression = code_of(fault, is_part ? at.value->entry->text : statement->text);
    fault_add_callers(fault, at.trace->program, at.trace->table, statement->function,
                      at.step->path);
    fault->item.dimensions = hunt->comparison->replay->launch->dimensions;
    memcpy(fault->item.global, hunt->catch->item, sizeof fault->item.global);
}

static const char *subject_of(struct fault *fault, const struct comparison *comparison)
{
    return comparison->reference->sort == REFERENCE_DEVICE
               ? fault_text(fault, "this device and %s", reference_title(comparison))
               : "this build and one with no optimiser and no fast math";
}

static const char *there_for(const struct comparison *comparison)
{
    return comparison->reference->sort == REFERENCE_ROUNDING ? "with other rounding" : "there";
}

static void add_values(struct fault *fault, const struct hunt *hunt)
{
    const struct parting *parting = &hunt->catch->loss.parting;
    const bool is_read = parting->sort == PARTS_AT_READ;
    const struct shown here = show(fault, parting->at[HERE], is_read),
                       there = show(fault, parting->at[THERE], is_read);
    const char *name = here.name ? here.name : there.name, *side = there_for(hunt->comparison);
    if (parting->sort == PARTS_AT_ADDRESS)
        fault_note(fault, "that is %s here, and %s %s", here.name, there.name, side);
    else if (name && *name)
        fault_note(fault, "%s = %s here, and %s %s", name, here.value, there.value, side);
    else
        fault_note(fault, "that gives %s here, and %s %s", here.value, there.value, side);
    if (is_read)
        fault_note(fault, "whatever wrote that does not part earlier, so the read may race with a "
                          "write, or nothing wrote it; try --checks=+race,+uninit");
}

static void add_way_there(struct fault *fault, const struct hunt *hunt)
{
    const unsigned dimensions = fault->item.dimensions;
    for (const struct catch *reader = hunt->catch->earlier; reader; reader = reader->earlier) {
        const struct moment read = reader->loss.parting.at[HERE];
        /* A reduction hands it on at one statement, again and again. */
        if (reader->earlier &&
            reader->earlier->loss.parting.at[HERE].step->statement->at == read.step->statement->at)
            continue;
        const struct location at = location_of(fault, read);
        fault_note(fault, "the difference reaches work-item %s through %s, at %s",
                   ids_text(reader->item, dimensions).text, show(fault, read, true).name,
                   fault_place(fault, &at));
    }
}

static void describe_parting(struct fault *fault, const struct hunt *hunt)
{
    const struct comparison *comparison = hunt->comparison;
    const struct moment *at = hunt->catch->loss.parting.at;
    const struct moment main = at[at[HERE].step ? HERE : THERE];
    move_to(fault, hunt, main);
    if (comparison->reference->sort == REFERENCE_ROUNDING)
        fault_say(fault, "a result is mostly rounding error, and its digits are lost here: %s",
                  fault->expression);
    else
        fault_say(fault, "%s part here: %s", subject_of(fault, comparison), fault->expression);
    add_inputs(fault, main);
    add_values(fault, hunt);
    if (!at[HERE].step || !at[THERE].step) {
        fault_note(fault, "only %s runs this statement",
                   at[HERE].step ? "this side" : reference_title(comparison));
    } else if (at[THERE].step->statement->place.line != main.step->statement->place.line ||
               strcmp(at[THERE].step->statement->text, main.step->statement->text) != 0) {
        fault->other.at = location_of(fault, at[THERE]);
        fault->other.expression = code_of(fault, at[THERE].step->statement->text);
        fault->other.message = fault_text(fault, "there it is: %s", fault->other.expression);
    }
    add_way_there(fault, hunt);
}

static bool is_alike_when_traced(const struct hunt *hunt)
{
    return hunt->has_traced[HERE] && hunt->has_traced[THERE] &&
           hunt->traced[HERE] == hunt->traced[THERE];
}

static void add_why_not_shown(struct fault *fault, const struct hunt *hunt)
{
    const struct difference *difference = &hunt->comparison->difference;
    const struct spot first = difference->found.first;
    if (hunt->why_not)
        fault_note(fault, "no trace could show where: %s", hunt->why_not);
    else if (is_alike_when_traced(hunt))
        fault_note(fault,
                   "no trace shows where, since %s = %s on both sides when traced. Tracing can "
                   "hide a compiler's bug, and it zeroes unwritten variables",
                   spot_name(fault, hunt->comparison->replay, difference, first),
                   number_text(first.type, &hunt->traced[HERE]).text);
    else if (!hunt->catch)
        fault_note(fault, "no trace shows where, since no work-item is seen to write the element");
    else if (hunt->writers > 1)
        fault_note(
            fault,
            "no trace shows where: %" PRIu64
            " work-items write the element, and those that were traced are alike on both sides",
            hunt->writers);
    else
        fault_note(fault, "no trace shows where: the work-item's steps are alike on both sides, as "
                          "far as its trace has room for them");
}

static void describe_store(struct fault *fault, const struct hunt *hunt)
{
    const struct comparison *comparison = hunt->comparison;
    const struct target target = hunt->target;
    for (int side = HERE; hunt->catch && side < SIDES && !fault->expression; side++) {
        const struct moment store =
            last_write_at(&hunt->catch->traces[side], target.object, target.offset);
        if (store.step)
            move_to(fault, hunt, store);
    }
    fault_say(fault, "%s leave different results in %s", subject_of(fault, comparison),
              target.object);
    add_why_not_shown(fault, hunt);
    cause_find(fault, comparison);
    if (!fault->expression)
        fault->expression = fault_text(fault, "%s", target.object);
}

/* A last bit may tip a comparison or a conversion in any correct kernel. */
static bool has_lost_digits(const struct hunt *hunt)
{
    const struct differences *found = &hunt->comparison->difference.found;
    if (!hunt_has_parted(hunt))
        return false;
    const struct loss loss = hunt->catch->loss;
    const bool is_widespread = found->count * WIDESPREAD_ONE_IN > found->map.elements,
               is_sudden = loss.growth >= SUDDEN_GROWTH;
    return loss.has_tipped || found->first.type.kind != 'f' ? is_widespread && is_sudden
                                                            : is_widespread || is_sudden;
}

static bool asks_for_sub_groups(const struct step *step)
{
    for (const struct trace_value *value = step ? step->values : NULL; value; value = value->next)
        if (is_result_of(value, "get_*sub_group*"))
            return true;
    return false;
}

/* With atomics in another order, or without the warps that a host counts on, only a statement that
 * makes different results of the same inputs shows a fault. */
static const char *excuse_of(const struct hunt *hunt)
{
    const struct parting parting = hunt->catch ? hunt->catch->loss.parting : (struct parting){0};
    const bool is_certain = hunt->catch && hunt->catch->is_certain;
    if (hunt->comparison->replay->plan->entry->reach.order_matters && !is_certain)
        return DEPENDS_ON_ATOMICS;
    if (may_count_on_warps(hunt->comparison) && !is_certain)
        return MADE_FOR_THIS_DEVICE;
    if (hunt->comparison->reference->sort == REFERENCE_ROUNDING && (hunt->why_not || !hunt->catch))
        return "it differs, and no trace could say why";
    if (asks_for_sub_groups(parting.at[HERE].step) || asks_for_sub_groups(parting.at[THERE].step))
        return "its results depend on the size of its sub-groups";
    if (!parting.sort && is_alike_when_traced(hunt) && !hunt->traced[HERE] &&
        !element_is_number(hunt->comparison->difference.pair.element))
        return "it stores a member or a lane that it has not written";
    return NULL;
}

const char *verdict_give(struct hunt *hunt)
{
    struct comparison *comparison = hunt->comparison;
    const char *excuse = excuse_of(hunt);
    if (excuse || (comparison->reference->sort == REFERENCE_ROUNDING && !has_lost_digits(hunt)))
        return excuse;
    struct fault fault = comparison_fault(comparison);
    (hunt_has_parted(hunt) ? describe_parting : describe_store)(&fault, hunt);
    fault_add_difference(&fault, comparison->replay, &comparison->difference,
                         there_for(comparison));
    comparison->is_reported = true;
    report(&fault);
    return NULL;
}
