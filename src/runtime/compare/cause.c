#include "runtime/compare/cause.h"

static void move_to(struct fault *fault, const struct launch_reply *reply)
{
    const struct location at = fault_location(fault, fault->program, &reply->place, "");
    if (!is_same_line(&at, &fault->at)) {
        fault->other.at = fault->at;
        fault->other.expression = fault->expression;
        fault->other.message = fault->expression ? "this stores the element" : "this is the kernel";
        fault->expression = NULL;
        fault->callers = NULL;
        fault->at = at;
    }
    fault_note(fault, "the likely cause is what --checks=+%s finds at this line: %s%s",
               kinds[reply->kind].name, kinds[reply->kind].heading, reply->words);
    if (reply->other_place.file && reply->other_place.source) {
        const struct location other =
            fault_location(fault, fault->program, &reply->other_place, "");
        fault_note(fault, "its other access is at %s", fault_place(fault, &other));
    }
}

/* A worker runs it, since the host's process has not been set up for these checks. */
void cause_find(struct fault *fault, const struct comparison *comparison)
{
    struct remote checked = {.replay = comparison->replay, .options = "--checks=+race,+overflow"};
    struct copies results = {0};
    const struct launch_reply *reply = &checked.reply;
    if (!remote_run(&checked, (struct way){.is_checked = true}, patience_for_twin(comparison), NULL,
                    &results) &&
        reply->place.file && reply->place.source && reply->words)
        move_to(fault, reply);
    copies_free(&results);
    remote_close(&checked);
}
