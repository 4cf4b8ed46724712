#include "runtime/checks/checks.h"

#include "runtime/process.h"

/* Those that need local memory most come first. */
static const struct host_check *const checks[] = {
    &launch_check,   &refusal_check,    &format_check, &freed_check,    &transfer_check,
    &argument_check, &dead_queue_check, &hazard_check, &barrier_check,  &race_check,
    &uninit_check,   &hang_check,       &trace_check,  &rounding_check, NULL};

static bool is_on(enum kind kind)
{
    return options.checks & kind_bit(kind) || kinds[kind].status == NO_FAULT;
}

/* Points `check` at each one that is on and has this member. */
#define EACH_WITH(member)                                                             \
    for (const struct host_check *const *row = checks, *check; (check = *row); row++) \
        if (check->member && is_on(check->kind))

cl_int checks_refuse_command(const struct command *command)
{
    cl_int refusal = CL_SUCCESS;
    EACH_WITH (refuse_command)
        refusal = refusal ? refusal : check->refuse_command(command);
    return refusal;
}

void checks_expect_command(struct command *command)
{
    EACH_WITH (expect_command)
        check->expect_command(command);
}

void checks_see_command(const struct command *command, cl_int status)
{
    EACH_WITH (see_command)
        check->see_command(command, status);
}

bool checks_see_argument(const struct argument_call *call, cl_int status)
{
    bool reported = false;
    EACH_WITH (see_argument)
        reported |= check->see_argument(call, status);
    return reported;
}

void checks_see_borrowing(struct storage *root, const struct area *memory)
{
    EACH_WITH (see_borrowing)
        check->see_borrowing(root, memory);
}

void checks_expect_unseen_writes(const char *call)
{
    EACH_WITH (expect_unseen_writes)
        check->expect_unseen_writes(call);
}

void checks_see_queue_end(void)
{
    EACH_WITH (see_queue_end)
        check->see_queue_end();
}

const struct timer *checks_timer(void)
{
    EACH_WITH (timer)
        return check->timer;
    return NULL;
}

void checks_begin_launch(struct launch *launch)
{
    EACH_WITH (begin_launch)
        check->begin_launch(launch);
}

uint32_t checks_argument_flags(const struct launch *launch, cl_uint index)
{
    uint32_t flags = 0;
    EACH_WITH (argument_flags) {
        const struct check_entry *entry = kernel_check(launch->binding->plan->entry, check->kind);
        flags |= entry ? check->argument_flags(launch, entry, index) : 0;
    }
    return flags;
}

unsigned checks_trusted_kinds(const struct launch *launch)
{
    unsigned trusted = ~0U;
    EACH_WITH (trusts_trial) {
        const struct check_entry *entry = kernel_check(launch->binding->plan->entry, check->kind);
        if (entry && launch->binding->trial.clean && !check->trusts_trial(launch, entry))
            trusted &= ~kind_bit(check->kind);
    }
    return trusted;
}

void checks_choose_settings(const struct launch *launch, uint8_t settings[KIND_COUNT])
{
    struct binding *binding = launch->binding;
    if (!binding->plan->entry->checks.count)
        return;
    cl_ulong all = binding->facts.local_memory,
             used = kernel_local_memory(launch->command.kernel, binding);
    cl_ulong spare = all > used ? all - used : 0;
    EACH_WITH (choose_setting) {
        const struct check_entry *entry = kernel_check(binding->plan->entry, check->kind);
        unsigned setting = entry ? check->choose_setting(launch, entry, &spare) : 0;
        settings[check->kind] =
            (uint8_t)(options.prove == PROVE_NEVER ? checks_common_setting(check->kind, 0, setting)
                                                   : setting);
    }
}

unsigned checks_common_setting(enum kind kind, unsigned built, unsigned wanted)
{
    if (built != wanted)
        EACH_WITH (common_setting)
            if (check->kind == kind)
                return check->common_setting(built, wanted);
    return wanted;
}

cl_int checks_pass_arguments(struct launch *launch, const struct passing *passing)
{
    EACH_WITH (pass_arguments)
        if (check->kind == passing->entry->kind)
            return check->pass_arguments(launch, passing);
    return CL_SUCCESS;
}

void checks_end_launch(struct launch *launch, bool enqueued, unsigned followed)
{
    EACH_WITH (end_launch)
        check->end_launch(launch, enqueued, followed & kind_bit(check->kind));
}

void checks_follow_copy(const struct area *from, const struct area *to, cl_command_queue queue)
{
    EACH_WITH (follow_copy)
        check->follow_copy(from, to, queue);
}

cl_int checks_read_written(const struct area *area, cl_command_queue queue, unsigned char **mask)
{
    EACH_WITH (read_written)
        return check->read_written(area, queue, mask);
    return CL_SUCCESS;
}
