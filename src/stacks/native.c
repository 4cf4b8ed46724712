/* The system's unwinder takes longer than a whole launch on a GPU. So a stack is unwound once, and
 * later only recognised, by the words that the unwinder's answer depended on.
 *
 * libunwind's cache is no substitute. A launch may cost a tenth more than its 2 us, and libunwind
 * alone would take half or all of that (docs/reports.md has the figures). It also exports the
 * _Unwind functions, which in a preloaded library can take over the host's exceptions.
 *
 * The words are the return addresses. The code at one says how large its frame is, and so where
 * the next one lies. The exception is a frame that has a frame pointer, and so may vary in size:
 * there the saved frame pointer is one more such word. They form a tree of steps. Each step says
 * which word to read next, and that word's value leads to the following step, or to none if the
 * stack is a new one. The stacks that were last seen at the same depth are tried first, which is
 * faster. */
#include "stacks/native.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unwind.h>

enum { DEEPEST = 48, RECENT = 7, DEPTH_BITS = 9 };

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
    bool lasts;       /* no frame is in a module that can be unloaded */
};

struct read {
    enum { RETURN_ADDRESS, FRAME_POINTER, NOTHING_MORE } what;
    unsigned word;   /* counted from the base */
    uintptr_t value; /* that it had, in a list of reads */
};

/* The data of a LINK_STEP. The last step has the rest: the answer, and all that led to it. */
struct step {
    struct read next;
    struct native_stack stack;
    uintptr_t unloaded;
    bool lasts;
    size_t count;
    struct read reads[];
};

/* The latest stacks, by their base. A host makes few calls from one depth of one thread. */
static struct recent {
    const struct step *_Atomic last_steps[RECENT];
    atomic_uint turn;
} recents[1 << DEPTH_BITS];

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
static bool intern(struct unwinding *unwinding, struct native_stack *stack)
{
    for (int i = 0; i < unwinding->count; i++) {
        uintptr_t offset;
        /* The call itself is just before the place that it returns to. */
        const char *code = (const char *)unwinding->calls[i].returns_to - 1;
        const struct module *module = module_of(code, &offset);
        unwinding->lasts &= module && module->lasts;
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
READS_OTHER_FRAMES static uintptr_t value_for(const struct read *read, const uintptr_t *base)
{
    return base[read->word] - (read->what == FRAME_POINTER ? (uintptr_t)base : 0);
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

/* Lists the words that the unwinder's answer depended on. Returns how many, or 0 if it cannot. */
READS_OTHER_FRAMES static size_t list_reads(const struct unwinding *unwinding, struct read *reads)
{
    const struct call *calls = unwinding->calls;
    const uintptr_t *base = unwinding->base;
    size_t count = 0;
    for (int i = 0; i < unwinding->count; i++) {
        const uintptr_t *word = calls[i].stack_pointer - 1;
        if (word < base || word - base > UINT_MAX || *word != (uintptr_t)calls[i].returns_to)
            return 0;
        if (i && calls[i - 1].frame_pointer == (uintptr_t)(word - 1)) {
            const uintptr_t *saved = saved_frame_pointer(unwinding, i - 1);
            if (!saved || saved < base)
                return 0;
            reads[count++] = (struct read){FRAME_POINTER, (unsigned)(saved - base), 0};
        }
        reads[count++] = (struct read){RETURN_ADDRESS, (unsigned)(word - base), 0};
    }
    for (size_t i = 0; i < count; i++)
        reads[i].value = value_for(&reads[i], base);
    return count;
}

/* Says what is to be done at `link`. False if it says otherwise already, or for lack of memory. */
static bool settle(struct link *link, const struct step *step, const struct read *reads)
{
    const struct step *kept = link->data;
    struct step *copy = kept ? NULL : malloc(sizeof *copy + step->count * sizeof *reads);
    if (copy) {
        *copy = *step;
        memcpy(copy->reads, reads, step->count * sizeof *reads);
        kept = chain_settle(link, copy);
    }
    return kept && kept->next.what == step->next.what && kept->next.word == step->next.word;
}

static void learn(const struct unwinding *unwinding, uintptr_t unloaded, struct native_stack stack)
{
    struct read reads[2 * DEEPEST];
    size_t count = list_reads(unwinding, reads);
    struct link *link = count ? chain_add(NULL, LINK_STEP, NULL, unloaded) : NULL;
    for (size_t i = 0; link && i < count; i++)
        link = settle(link, &(struct step){.next = reads[i]}, reads)
                   ? chain_add(link, LINK_STEP, NULL, reads[i].value)
                   : NULL;
    if (link)
        settle(link,
               &(struct step){{.what = NOTHING_MORE}, stack, unloaded, unwinding->lasts, count},
               reads);
}

__attribute__((noinline)) static struct native_stack unwind(const uintptr_t *base,
                                                            uintptr_t unloaded)
{
    struct unwinding unwinding = {.base = base, .lasts = true};
    struct native_stack stack = {0};
    _Unwind_Backtrace(note_call, &unwinding);
    if (intern(&unwinding, &stack) && CAN_RECOGNISE && !unwinding.interrupted)
        learn(&unwinding, unloaded, stack);
    return stack;
}

/* The order matters: each word that matches shows that the next one is on the stack. */
static bool leads_to(const struct step *last, const uintptr_t *base)
{
    for (const struct read *read = last->reads; read < last->reads + last->count; read++)
        if (value_for(read, base) != read->value)
            return false;
    return true;
}

/* The last step, or NULL for a new stack. Asking what has been unloaded takes the dynamic linker's
 * lock, so that waits until it matters. Sets *unloaded if the result is NULL. */
static const struct step *recognise(const uintptr_t *base, uintptr_t *unloaded)
{
    struct recent *own =
        &recents[(uintptr_t)base * UINT64_C(0x9e3779b97f4a7c15) >> (64 - DEPTH_BITS)];
    const struct step *step;
    bool has_asked = false;
    for (unsigned at = 0; at < RECENT && (step = own->last_steps[at]); at++) {
        if (!step->lasts && !has_asked) {
            *unloaded = modules_unloaded();
            has_asked = true;
        }
        if ((step->lasts || step->unloaded == *unloaded) && leads_to(step, base))
            return step;
    }
    if (!has_asked)
        *unloaded = modules_unloaded();
    for (const struct link *link = chain_find(NULL, LINK_STEP, NULL, *unloaded);
         link && (step = link->data);
         link = chain_find(link, LINK_STEP, NULL, value_for(&step->next, base)))
        if (step->next.what == NOTHING_MORE) {
            own->last_steps[own->turn++ % RECENT] = step;
            return step;
        }
    return NULL;
}

__attribute__((noinline)) struct native_stack native_stack(void)
{
    const uintptr_t *base = __builtin_frame_address(0);
    uintptr_t unloaded = 0;
    const struct step *last = recognise(base, &unloaded);
    struct native_stack stack = last ? last->stack : unwind(base, unloaded);
    /* A tail call would give up the frame that `base` points into. */
    __asm__ volatile("" ::: "memory");
    return stack;
}
