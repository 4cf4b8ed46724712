/* The checks' side in the runtime. Each is a file or a folder here with a `struct host_check`, and
 * a row in checks.c. Some judge the host's own calls, and some give a twin's code what it needs. */
#ifndef CLASSERT_RUNTIME_CHECKS_CHECKS_H
#define CLASSERT_RUNTIME_CHECKS_CHECKS_H

#include "runtime/launch.h"

/* One call of clSetKernelArg, or of a function that sets a pointer argument. */
struct argument_call {
    struct kernel *kernel;
    cl_uint index;
    size_t size;
    const void *value;
};

/* Where a check sets its hidden arguments of a twin. */
struct passing {
    const struct check_entry *entry;
    unsigned setting; /* the variant's */
    cl_kernel kernel;
    cl_uint index; /* of the check's first hidden argument */

    cl_mem stand_in; /* for an unread buffer (quirks.h: NULL BUFFER); NULL if all is proved */
    /* The check's own, which no other running launch has; NULL if all is proved. */
    struct scratch *scratch;

    /* On an out-of-order queue, a command that prepares the scratch must wait for *prepared unless
     * that is NULL, and must replace it with its own event. On any other, this is NULL. */
    cl_event *prepared;
};

/* A member is NULL if the check does not care. */
struct host_check {
    enum kind kind; /* the hooks are called only if this kind is on, or is no fault */

    /* These are called with no lock held, the first two before the driver. If the first returns an
     * error, the host gets that and nothing else is called; it is not asked about launches.
     * `status` is what the driver returned. */
    cl_int (*refuse_command)(const struct command *command);
    void (*expect_command)(struct command *command);
    void (*see_command)(const struct command *command, cl_int status);
    bool (*see_argument)(const struct argument_call *call, cl_int status); /* true: reported */
    /* A new object lies in the host's `memory`, which is empty if its layout is not known. */
    void (*see_borrowing)(struct storage *root, const struct area *memory);
    void (*expect_unseen_writes)(const char *call); /* an extension may write any buffer or SVM */
    void (*see_queue_end)(void);                    /* the host has released one of its queues */

    /* These are called in this order, with the kernel's lock. The first and the last are for every
     * launch. `followed` says whether the launch ran with this check, or was proved not to need the
     * check. */
    void (*begin_launch)(struct launch *launch);
    uint32_t (*argument_flags)(const struct launch *launch, const struct check_entry *entry,
                               cl_uint index); /* for proofs */
    /* Whether a clean trial proves the check's data-free guards for this launch; by default, yes.
     */
    bool (*trusts_trial)(const struct launch *launch, const struct check_entry *entry);
    /* Gives CLASSERT_SETTING_<kind>, and takes the local memory that it needs from *spare. */
    unsigned (*choose_setting)(const struct launch *launch, const struct check_entry *entry,
                               cl_ulong *spare);
    cl_int (*pass_arguments)(struct launch *launch, const struct passing *passing);
    void (*end_launch)(struct launch *launch, bool enqueued, bool followed);

    /* Acts as each launch's clock runs (collect/watch.h). Only one check can have this. */
    const struct timer *timer;

    /* A setting that serves the launches of both settings. Without this hook, each launch needs its
     * own. */
    unsigned (*common_setting)(unsigned a, unsigned b);

    /* For a launch that is saved: see checks_follow_copy and checks_read_written. */
    void (*follow_copy)(const struct area *from, const struct area *to, cl_command_queue queue);
    cl_int (*read_written)(const struct area *area, cl_command_queue queue, unsigned char **mask);
};

extern const struct host_check launch_check, refusal_check, format_check, freed_check,
    transfer_check, argument_check, dead_queue_check, hazard_check, barrier_check, race_check,
    uninit_check, hang_check, trace_check, rounding_check;

cl_int checks_refuse_command(const struct command *command);
void checks_expect_command(struct command *command);
void checks_see_command(const struct command *command, cl_int status);
void checks_see_borrowing(struct storage *root, const struct area *memory);
void checks_expect_unseen_writes(const char *call);
void checks_see_queue_end(void);

/* Returns whether a check has reported the call. */
bool checks_see_argument(const struct argument_call *call, cl_int status);

/* NULL if no check that is on has one. */
const struct timer *checks_timer(void);

void checks_begin_launch(struct launch *launch);
uint32_t checks_argument_flags(const struct launch *launch, cl_uint index);
unsigned checks_trusted_kinds(const struct launch *launch);
void checks_choose_settings(const struct launch *launch, uint8_t settings[KIND_COUNT]);
unsigned checks_common_setting(enum kind kind, unsigned built, unsigned wanted);
cl_int checks_pass_arguments(struct launch *launch, const struct passing *passing);

/* `followed` has the kinds that the launch ran with. */
void checks_end_launch(struct launch *launch, bool enqueued, unsigned followed);

/* We have copied some bytes for a replay, so what is known of them has to be copied too. */
void checks_follow_copy(const struct area *from, const struct area *to, cl_command_queue queue);

/* Sets *mask to a byte for each of the area's, to free, which is 0 if nothing has written that one.
 * It stays NULL if no check knows of such bytes. This waits for the queue, so hold no lock. */
cl_int checks_read_written(const struct area *area, cl_command_queue queue, unsigned char **mask);

#endif
