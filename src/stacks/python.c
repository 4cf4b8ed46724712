#include "stacks/python.h"

#include "base/thread.h"
#include "stacks/label.h"
#include "stacks/python_place.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { DEEPEST = 24 };

/* How long to wait for the global lock, and how often to do that in vain for one stack. */
enum { PATIENCE_MS = 200, MOST_FAILURES = 3 };

/* Each `void *` is a Python object, or a thread's state. */
static struct {
    int (*Py_IsInitialized)(void);
    void *(*PyGILState_GetThisThreadState)(void);
    int (*PyGILState_Ensure)(void);
    void (*PyGILState_Release)(int);
    void *(*PyThreadState_GetFrame)(void *);
    void *(*PyFrame_GetBack)(void *);
    void *(*PyFrame_GetCode)(void *);
    int (*PyFrame_GetLineNumber)(void *);
    void *(*PyObject_GetAttrString)(void *, const char *);
    void *(*PyUnicode_EncodeFSDefault)(void *);
    char *(*PyBytes_AsString)(void *);
    void (*PyErr_Fetch)(void **, void **, void **);
    void (*PyErr_Restore)(void *, void *, void *);
    void (*Py_DecRef)(void *);
    void *(*PyThreadState_GetUnchecked)(void);
    void *(*PyThreadState_GetInterpreter)(void *);
    void *(*PyInterpreterState_Main)(void);
    const char *(*Py_GetVersion)(void);

    /* From 3.11 on. */
    int (*PyFrame_GetLasti)(void *);

    /* Only in 3.11, where asking for a frame allocates, and allocating may collect garbage. A later
     * one may have no global lock, and there the switch would be flipped under other threads. */
    int (*PyGC_Disable)(void);
    int (*PyGC_Enable)(void);
} py;
static bool has_python;
static const struct python_layout *layout;

#define FIND_AS(member, name) (*(void **)&py.member = dlsym(RTLD_DEFAULT, name))
#define FIND(name) FIND_AS(name, #name)

static void find_python(void)
{
    has_python = FIND(Py_IsInitialized) && FIND(PyGILState_GetThisThreadState) &&
                 FIND(PyGILState_Ensure) && FIND(PyGILState_Release) &&
                 FIND(PyThreadState_GetFrame) && FIND(PyFrame_GetBack) && FIND(PyFrame_GetCode) &&
                 FIND(PyFrame_GetLineNumber) && FIND(PyObject_GetAttrString) &&
                 FIND(PyUnicode_EncodeFSDefault) && FIND(PyBytes_AsString) && FIND(PyErr_Fetch) &&
                 FIND(PyErr_Restore) && FIND(Py_DecRef) && FIND(PyThreadState_GetInterpreter) &&
                 FIND(PyInterpreterState_Main) && FIND(Py_GetVersion) &&
                 (FIND(PyThreadState_GetUnchecked) ||
                  FIND_AS(PyThreadState_GetUnchecked, "_PyThreadState_UncheckedGet"));
    const unsigned long *version = has_python ? dlsym(RTLD_DEFAULT, "Py_Version") : NULL;
    /* 3.11.0 shows a frame to destructors while it is being torn down, and then crashes. */
    if (version)
        has_python = *version >> 8 != 0x030b00 && FIND(PyFrame_GetLasti) &&
                     (*version >> 16 != 0x030b || (FIND(PyGC_Disable) && FIND(PyGC_Enable)));
    layout = has_python ? python_layout_of(py.Py_GetVersion()) : NULL;
    dlerror();
}

static const char *attribute_of(void *code, const char *name)
{
    void *text = py.PyObject_GetAttrString(code, name);
    void *bytes = text ? py.PyUnicode_EncodeFSDefault(text) : NULL;
    const char *kept = bytes ? chain_text(py.PyBytes_AsString(bytes)) : NULL;
    py.Py_DecRef(bytes);
    py.Py_DecRef(text);
    return kept;
}

static struct python_frame *describe(void *frame, void *code)
{
    /* A destructor may be calling OpenCL while an exception is on its way up. */
    void *type, *value, *traceback;
    py.PyErr_Fetch(&type, &value, &traceback);
    const char *file = attribute_of(code, "co_filename");
    const char *function = file ? attribute_of(code, "co_name") : NULL;
    int line = py.PyFrame_GetLineNumber(frame);
    py.PyErr_Restore(type, value, traceback);
    struct python_frame *described = function ? malloc(sizeof *described) : NULL;
    if (described)
        *described = (struct python_frame){file, function, line > 0 ? (unsigned)line : 0};
    return described;
}

/* NULL for lack of memory. */
static struct link *add_frame(struct link *before, void *frame)
{
    void *code = py.PyFrame_GetCode(frame);
    /* The instruction is known at once, whereas its line has to be searched for. */
    int position = (py.PyFrame_GetLasti ? py.PyFrame_GetLasti : py.PyFrame_GetLineNumber)(frame);
    struct link *link = chain_add(before, LINK_PYTHON, code, (uintptr_t)position);
    /* A new link keeps our reference, so that no other code can ever have this address. */
    if (link && !link->data)
        return chain_settle(link, describe(frame, code)) ? link : NULL;
    py.Py_DecRef(code);
    return link;
}

static struct link *add_frames(struct link *last, void *thread)
{
    /* The host's destructors must not run inside its call. */
    bool collects = py.PyGC_Disable && py.PyGC_Disable();
    void *frame = py.PyThreadState_GetFrame(thread);
    for (int depth = 1; frame; depth++) {
        struct link *link = add_frame(last, frame);
        void *outer = link && depth < DEEPEST ? py.PyFrame_GetBack(frame) : NULL;
        py.Py_DecRef(frame);
        frame = outer;
        last = link ? link : last;
    }
    if (collects)
        py.PyGC_Enable();
    label_reread();
    return last;
}

/* A thread of ours takes the global lock and reads the caller's frames, so that the caller can give
 * up waiting. Whoever is the last to need the errand frees it. */
struct errand {
    void *thread;
    struct link *last;
    atomic_bool is_claimed; /* by the reader once it has the lock, or by the caller who gives up */
    sem_t done;
};

static void *run_errand(void *data)
{
    struct errand *errand = data;
    int state = py.PyGILState_Ensure();
    bool is_wanted = !atomic_exchange(&errand->is_claimed, true);
    if (is_wanted)
        errand->last = add_frames(errand->last, errand->thread);
    py.PyGILState_Release(state);
    if (is_wanted)
        sem_post(&errand->done);
    else
        free(errand);
    return NULL;
}

/* NULL if the lock could not be had. */
static struct link *have_frames_added(struct link *before, void *thread)
{
    struct errand *errand = malloc(sizeof *errand);
    struct timespec end;
    if (!errand)
        return NULL;
    *errand = (struct errand){.thread = thread, .last = before};
    sem_init(&errand->done, 0, 0);
    clock_gettime(CLOCK_MONOTONIC, &end);
    end.tv_nsec += PATIENCE_MS * 1000000L;
    end = (struct timespec){end.tv_sec + end.tv_nsec / 1000000000, end.tv_nsec % 1000000000};
    bool has_started = thread_start(NULL, run_errand, errand);
    if (has_started && TEMP_FAILURE_RETRY(sem_clockwait(&errand->done, CLOCK_MONOTONIC, &end))) {
        if (!atomic_exchange(&errand->is_claimed, true))
            return NULL;
        TEMP_FAILURE_RETRY(sem_wait(&errand->done));
    }
    struct link *last = has_started ? errand->last : NULL;
    free(errand);
    return last;
}

/* The data of a stack's last LINK_PYTHON_PLACE. */
struct known_place {
    struct link *_Atomic frames;
    atomic_int failures;
};

/* The caller may hold a lock that the holder of the global lock is waiting for. And if another
 * thread is busy, getting the global lock takes 5 ms. So that is done once for each stack. */
static struct link *add_frames_unlocked(struct link *before, void *thread)
{
    /* The interpreter's own list has frames that its functions pass over. */
    struct link *place = layout ? python_place(layout, thread, before, 2 * DEEPEST) : NULL;
    if (!place || py.PyThreadState_GetInterpreter(thread) != py.PyInterpreterState_Main())
        return before;
    struct known_place *known =
        place->data ? place->data : chain_settle(place, calloc(1, sizeof *known));
    struct link *frames = known ? known->frames : NULL;
    if (known && !frames && known->failures < MOST_FAILURES) {
        if ((frames = have_frames_added(before, thread)))
            known->frames = frames;
        else
            known->failures++;
    }
    return frames ? frames : before;
}

struct link *python_add_frames(struct native_stack native)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_python);
    void *thread = has_python && py.Py_IsInitialized() ? py.PyGILState_GetThisThreadState() : NULL;
    if (!thread)
        return native.frames;
    if (thread == py.PyThreadState_GetUnchecked())
        return add_frames(native.frames, thread);
    /* The caller has let go of the global lock. Taking it back could deadlock with a lock of the
     * caller's own, and only the bindings are known to hold none. */
    if (!native.caller || !native.caller->is_binding)
        return add_frames_unlocked(native.frames, thread);
    int state = py.PyGILState_Ensure();
    struct link *last = add_frames(native.frames, thread);
    py.PyGILState_Release(state);
    return last;
}
