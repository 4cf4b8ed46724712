/* The system's unwinder takes longer than a whole launch on a GPU. So a stack is unwound once, and
 * later only recognised, by the words that the unwinder's answer depended on.
 *
 * Those words are the return addresses. The code at one says how large its frame is, and so where
 * the next one lies. The exception is a frame that has a frame pointer, and so may vary in size:
 * there the saved frame pointer is one more such word. They form a tree of steps. Each step says
 * which word to read next, and that word's value leads to the following step, or to none if the
 * stack is a new one. */
#include "stacks/native.h"

#include <stdlib.h>
#include <unwind.h>

enum { DEEPEST = 48 };

/* A frame, as it was when it made its call. */
struct call {
    const void *returns_to;
    const uintptr_t *stack_pointer;
    uintptr_t frame_pointer;
};

struct unwinding {
    const uintptr_t *base; /* native_stack's own frame pointer */
    struct call calls[DEEPEST];
    int count;
    bool interrupted; /* by a signal, whose frame follows other rules */
};

/* The data of a LINK_STEP. */
struct step {
    enum { READ_RETURN_ADDRESS, READ_FRAME_POINTER, ARRIVED } action;
    size_t word; /* counted from the base */
    struct native_stack stack;
};

#ifdef __x86_64__
enum { CAN_RECOGNISE = true, FRAME_POINTER_REGISTER = 6, SAVED_REGISTERS = 6 };
#else
enum { CAN_RECOGNISE = false, FRAME_POINTER_REGISTER = 0, SAVED_REGISTERS = 0 };
#endif

#define READS_OTHER_FRAMES __attribute__((no_sanitize("address", "thread")))

static _Unwind_Reason_Code note_call(struct _Unwind_Context *context, void *data)
{
    struct unwinding *unwinding = data;
    int interrupted = 0;
    /* NOLINTBEGIN(performance-no-int-to-ptr) */
    struct call call = {(const void *)_Unwind_GetIPInfo(context, &interrupted),
                        (const uintptr_t *)_Unwind_GetCFA(context), 0};
    /* NOLINTEND(performance-no-int-to-ptr) */
    if (!call.returns_to || unwinding->count == DEEPEST)
        return _URC_END_OF_STACK;
    if (CAN_RECOGNISE && call.stack_pointer <= unwinding->base && !unwinding->count)
        return _URC_NO_REASON;
    if (CAN_RECOGNISE)
        call.frame_pointer = _Unwind_GetGR(context, FRAME_POINTER_REGISTER);
    unwinding->interrupted |= interrupted;
    unwinding->calls[unwinding->count++] = call;
    return _URC_NO_REASON;
}

/* Returns false for lack of memory. */
static bool intern(const struct unwinding *unwinding, struct native_stack *stack)
{
    for (int i = 0; i < unwinding->count; i++) {
        uintptr_t offset;
        /* The call itself is just before the place that it returns to. */
        const char *code = (const char *)unwinding->calls[i].returns_to - 1;
        const struct module *module = module_of(code, &offset);
        if (!module)
            return stack->frames;
        if (module->is_opencl)
            continue;
        stack->caller = stack->caller ? stack->caller : module;
        if (!(stack->frames = chain_add(stack->frames, LINK_NATIVE, module, offset)))
            return false;
    }
    return true;
}

/* Frame pointers count from the base, so that the steps hold at any depth and in any thread. */
READS_OTHER_FRAMES static uintptr_t value_for(const struct step *step, const uintptr_t *base)
{
    return base[step->word] - (step->action == READ_FRAME_POINTER ? (uintptr_t)base : 0);
}

/* The word in which the frame pointer of calls[at] has been saved, or NULL. It was saved by the
 * nearest function below that has changed the register, among its first pushes. */
READS_OTHER_FRAMES static const uintptr_t *saved_frame_pointer(const struct unwinding *unwinding,
                                                               int at)
{
    uintptr_t wanted = unwinding->calls[at].frame_pointer;
    while (at && unwinding->calls[at - 1].frame_pointer == wanted)
        at--;
    const uintptr_t *first_push = unwinding->calls[at].stack_pointer - 2;
    for (int push = 0; push < SAVED_REGISTERS; push++)
        if (first_push[-push] == wanted)
            return first_push - push;
    return NULL;
}

/* Says what is to be done at `link`. False if it says otherwise already, or for lack of memory. */
static bool settle(struct link *link, struct step step)
{
    const struct step *kept = link->data;
    struct step *copy = kept ? NULL : malloc(sizeof *copy);
    if (copy) {
        *copy = step;
        kept = chain_settle(link, copy);
    }
    return kept && kept->action == step.action && kept->word == step.word;
}

static struct link *learn_step(struct link *link, int action, const uintptr_t *word,
                               const uintptr_t *base)
{
    if (!link || !word)
        return NULL;
    struct step step = {.action = action, .word = (size_t)(word - base)};
    return settle(link, step) ? chain_add(link, LINK_STEP, NULL, value_for(&step, base)) : NULL;
}

READS_OTHER_FRAMES static void learn(struct link *link, const struct unwinding *unwinding,
                                     struct native_stack stack)
{
    const struct call *calls = unwinding->calls;
    for (int i = 0; link && i < unwinding->count; i++) {
        const uintptr_t *word = calls[i].stack_pointer - 1;
        if (word < unwinding->base || *word != (uintptr_t)calls[i].returns_to)
            return;
        if (i && calls[i - 1].frame_pointer == (uintptr_t)(word - 1))
            link = learn_step(link, READ_FRAME_POINTER, saved_frame_pointer(unwinding, i - 1),
                              unwinding->base);
        link = learn_step(link, READ_RETURN_ADDRESS, word, unwinding->base);
    }
    if (link)
        settle(link, (struct step){.action = ARRIVED, .stack = stack});
}

__attribute__((noinline)) static struct native_stack unwind(struct link *start,
                                                            const uintptr_t *base)
{
    struct unwinding unwinding = {.base = base};
    struct native_stack stack = {0};
    _Unwind_Backtrace(note_call, &unwinding);
    if (intern(&unwinding, &stack) && !unwinding.interrupted)
        learn(start, &unwinding, stack);
    return stack;
}

__attribute__((noinline)) struct native_stack native_stack(void)
{
    const uintptr_t *base = __builtin_frame_address(0);
    struct link *start =
        CAN_RECOGNISE ? chain_add(NULL, LINK_STEP, NULL, modules_unloaded()) : NULL;
    const struct step *step;
    for (const struct link *link = start; link && (step = link->data);
         link = chain_find(link, LINK_STEP, NULL, value_for(step, base)))
        if (step->action == ARRIVED)
            return step->stack;
    struct native_stack stack = unwind(start, base);
    /* A tail call would give up the frame that `base` points into. */
    __asm__ volatile("" ::: "memory");
    return stack;
}
