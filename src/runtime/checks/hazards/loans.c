#include "runtime/checks/hazards/loans.h"

#include "report/report.h"
#include "runtime/checks/hazards/history.h"
#include "runtime/checks/hazards/lock.h"
#include "runtime/checks/hazards/samples.h"
#include "runtime/checks/hazards/sources.h"
#include "runtime/prepare/kernels.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

/* A mistake in a loop shows in its first turns. After FIRST_USES, one use in USES_PER_LOOK is
 * looked at. That is prime, so that each command of a loop gets its turn. */
enum { MOST_LOANS = 256, MOST_WRITERS = 4, FIRST_USES = 64, USES_PER_LOOK = 61 };

struct loan {
    struct attachment attachment;
    const struct storage *root;
    struct area area;
    unsigned char *sample; /* NULL once the loan is given up, and has left the list */
    bool is_sampled;
    /* A device may have newer bytes, which any command on the object may then bring back. */
    bool may_lag;
    bool is_new;     /* commands from before the loan may still be writing the memory */
    bool is_entered; /* a command that may write the memory is being enqueued */
    uint64_t uses;
    struct stamp writers[MOST_WRITERS];
    struct loan *prev, *next;
};

static struct loan *loans;
static atomic_uint loan_count;
static unsigned entered_count; /* of commands */

static struct span span_of(const struct loan *loan)
{
    return (struct span){loan->area.start, area_end(&loan->area)};
}

static struct loan *loan_of(const struct storage *storage)
{
    struct loan *loan = storage ? (struct loan *)storage->root->attached[ATTACHED_LOAN] : NULL;
    return loan && loan->sample ? loan : NULL;
}

static void give_up(struct loan *loan)
{
    if (!loan->sample)
        return;
    DL_DELETE(loans, loan);
    loan_count--;
    free(loan->sample);
    loan->sample = NULL;
}

static void end_loan(struct attachment *attachment)
{
    hazards_lock();
    give_up((struct loan *)attachment);
    hazards_unlock();
    free(attachment);
}

/* Returns whether there was any in the span. */
static bool give_up_in(struct span span)
{
    struct loan *loan, *following;
    const unsigned before = loan_count;
    DL_FOREACH_SAFE (loans, loan, following)
        if (!span_order(span, span_of(loan)))
            give_up(loan);
    return loan_count < before;
}

void loans_give_up(void)
{
    hazards_lock();
    give_up_in(span_everywhere);
    hazards_unlock();
}

static bool is_mapped_for_writing(const struct storage *root)
{
    const struct history *history = history_of(root);
    const struct entry *entry;
    DL_FOREACH (history ? history->mappings.oldest : NULL, entry)
        if (entry->use.mode & WRITES)
            return true;
    return false;
}

static bool is_due(const struct loan *loan)
{
    return loan->uses < FIRST_USES || loan->uses % USES_PER_LOOK == 0;
}

static void sample_if_quiet(struct loan *loan)
{
    if (loan->is_sampled || loan->is_entered || !is_due(loan))
        return;
    for (int i = 0; i < MOST_WRITERS; i++)
        if (loan->writers[i].time && !stamp_has_surely_ended(loan->writers[i]))
            return;
    loan->is_new = loan->is_new && sources_may_be_written(&loan->area);
    if (!loan->is_new && !is_mapped_for_writing(loan->root))
        loan->is_sampled = sample_take(&loan->area, loan->sample);
}

void loans_sample(void)
{
    struct loan *loan;
    DL_FOREACH (loans, loan)
        sample_if_quiet(loan);
}

static void begin_loan(struct storage *root, const struct area *memory)
{
    struct loan *loan = malloc(sizeof *loan);
    unsigned char *sample = loan ? malloc(sample_size(memory)) : NULL;
    if (!sample) {
        report_gap(KIND_HAZARD);
        free(loan);
        return;
    }
    if (loan_count == MOST_LOANS)
        give_up(loans);
    *loan = (struct loan){{end_loan}, root, *memory, sample, .is_new = true};
    root->attached[ATTACHED_LOAN] = &loan->attachment;
    DL_APPEND(loans, loan);
    loan_count++;
    sample_if_quiet(loan);
}

/* Where two objects have borrowed the same bytes, a map of either lets the host write them. SVM has
 * rules of its own. */
void loans_add(struct storage *root, const struct area *memory)
{
    const uint64_t start = (uintptr_t)root->host;
    if (!hazards_are_on() || storage_at(root->host))
        return;
    hazards_lock();
    if (!give_up_in((struct span){start, memory->width ? area_end(memory) : start + root->size}) &&
        memory->width)
        begin_loan(root, memory);
    hazards_unlock();
}

static void expect_writes(struct command *command, struct span span)
{
    struct loan *loan;
    DL_FOREACH (span.end ? loans : NULL, loan)
        if (!span_order(span, span_of(loan))) {
            loan->is_sampled = false;
            loan->is_entered = command->may_change_loans = true;
        }
}

/* One object that a command is given. */
struct contact {
    const struct storage *storage;
    enum access_mode mode;
    struct span part;      /* of the storage's root, as offsets */
    const char *parameter; /* for a launch: the name, which lasts until the command returns */
};

static void compare(const struct command *command, struct loan *loan, const struct contact *contact)
{
    const struct span part = {loan->area.start + contact->part.start,
                              loan->area.start + contact->part.end};
    struct finding finding = {
        .evidence = SAME_BYTES,
        .deed = {.call = command->call,
                 .stack = command->stack,
                 .kernel = command->kernel ? command->kernel->lasting_name : "",
                 .parameter = contact->parameter},
        .other.stack = loan->root->made,
        .noun = storage_noun(loan->root)};
    const enum sample_state state = sample_compare(
        &loan->area, loan->sample, loan->root->is_image ? span_everywhere : part, &finding.start);
    if (state == SAMPLE_SAME)
        return;
    finding.what = state == SAMPLE_FREED ? LOAN_FREED : LOAN_CHANGED;
    finding_add(&finding);
    loan->is_sampled = sample_take(&loan->area, loan->sample);
}

static void look_at(const struct command *command, const struct contact *contact)
{
    struct loan *loan = loan_of(contact->storage);
    if (loan && loan->is_sampled && contact->mode & READS && is_due(loan))
        compare(command, loan, contact);
}

static void note_use(struct command *command, const struct contact *contact)
{
    struct loan *loan = loan_of(contact->storage);
    if (contact->mode & WRITES || (loan && loan->may_lag))
        expect_writes(command, loan ? span_of(loan) : storage_host_bytes(contact->storage));
    if (!loan)
        return;
    loan->uses++;
    loan->may_lag |= contact->mode & WRITES && command->action != ACTION_MAP;
}

static struct contact contact_with(const struct area *area, enum access_mode mode)
{
    return (struct contact){area->storage, mode, {area->start, area_end(area)}, NULL};
}

static void enter_transfer(struct command *command)
{
    const struct area *from = &command->from, *to = &command->to;
    const struct contact source = contact_with(from, READS), target = contact_with(to, WRITES);
    look_at(command, &source);
    note_use(command, &source);
    note_use(command, &target);
    if (!to->storage && command->action != ACTION_MAP)
        expect_writes(command,
                      to->width ? (struct span){to->start, area_end(to)} : span_everywhere);
}

static void enter_other(struct command *command)
{
    if (command->action == ACTION_NATIVE || command->action == ACTION_UNKNOWN)
        expect_writes(command, span_everywhere);
    expect_writes(command, command->host_writes);
    for (cl_uint i = 0; command->objects && i < command->object_count; i++) {
        const struct storage *storage = storage_find(command->objects[i]);
        if (command->action != ACTION_UNMAP)
            note_use(command, &(struct contact){.storage = storage, .mode = WRITES});
        else if (loan_of(storage) && is_mapped_for_writing(storage->root))
            expect_writes(command, span_of(loan_of(storage)));
    }
}

/* A footprint that is written may be read too. The footprints may lack a write, so only the
 * parameter's type or the object's flags rule one out. */
static enum access_mode mode_of(const struct kernel *kernel, cl_uint index,
                                const struct storage *storage)
{
    const char *type = kernel_parameter(kernel, index)->type;
    const bool is_input = storage->flags & CL_MEM_READ_ONLY || !strncmp(type, "const ", 6) ||
                          strstr(type, "__constant ") || strstr(type, "__read_only ");
    const bool is_output = storage->flags & CL_MEM_WRITE_ONLY || strstr(type, "__write_only ");
    enum access_mode mode = is_input ? NO_ACCESS : WRITES;
    EACH_IN (footprint, kernel->plan->entry->footprints)
        if (footprint->parameter == index)
            mode |= footprint->mode | (is_output ? NO_ACCESS : READS);
    return mode;
}

/* Returns how many arguments have borrowed memory, or 0 if the launch may reach any other. */
static size_t find_contacts(struct kernel *kernel, struct contact *contacts)
{
    size_t count = 0;
    pthread_mutex_lock(&kernel->lock);
    bool is_known = kernel->plan && !kernel->plan->entry->why_unchecked && !kernel->exec_infos;
    for (cl_uint i = 0; is_known && i < kernel->argument_count; i++) {
        const struct argument *argument = &kernel->arguments[i];
        if (!argument->host_bytes.end)
            continue;
        const struct storage *storage =
            argument->setter ? NULL : storage_find((cl_mem)argument->handle);
        if ((is_known = storage))
            contacts[count++] = (struct contact){storage,
                                                 mode_of(kernel, i, storage),
                                                 {storage->offset, storage->offset + storage->size},
                                                 kernel_parameter(kernel, i)->name};
    }
    pthread_mutex_unlock(&kernel->lock);
    return is_known ? count : 0;
}

void loans_enter(struct command *command)
{
    const bool is_transfer = command->action == ACTION_COPY || command->action == ACTION_FILL ||
                             command->action == ACTION_MAP;
    if (!loan_count || (command->kernel && !command->host_writes.end))
        return;
    struct contact contacts[command->kernel ? command->kernel->argument_count + 1 : 1];
    const size_t count = command->kernel ? find_contacts(command->kernel, contacts) : 0;
    hazards_lock();
    for (size_t i = 0; i < count; i++)
        look_at(command, &contacts[i]);
    for (size_t i = 0; i < count; i++)
        note_use(command, &contacts[i]);
    if (!count)
        (is_transfer ? enter_transfer : enter_other)(command);
    entered_count += command->may_change_loans;
    hazards_unlock();
}

static void await(struct loan *loan, struct stamp command)
{
    for (struct stamp *writer = loan->writers; writer < loan->writers + MOST_WRITERS; writer++)
        if (!writer->time || (writer->lane == command.lane && !stamp_is_lost(*writer)) ||
            stamp_has_surely_ended(*writer)) {
            *writer = command;
            return;
        }
    give_up(loan);
}

void loans_await(struct stamp command)
{
    struct loan *loan, *following;
    DL_FOREACH_SAFE (loans, loan, following)
        if (loan->is_entered)
            await(loan, command);
}

void loans_leave(void)
{
    struct loan *loan;
    hazards_lock();
    DL_FOREACH (--entered_count ? NULL : loans, loan)
        loan->is_entered = false;
    loans_sample();
    hazards_unlock();
}
