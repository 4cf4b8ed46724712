#include "stacks/python.h"

#include "stacks/label.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

enum { DEEPEST = 24 };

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

    /* From 3.11 on. */
    int (*PyFrame_GetLasti)(void *);
    int (*PyGC_Disable)(void);
    int (*PyGC_Enable)(void);
} py;
static bool has_python;

#define FIND_AS(member, name) (*(void **)&py.member = dlsym(RTLD_DEFAULT, name))
#define FIND(name) FIND_AS(name, #name)

static void find_python(void)
{
    has_python = FIND(Py_IsInitialized) && FIND(PyGILState_GetThisThreadState) &&
                 FIND(PyGILState_Ensure) && FIND(PyGILState_Release) &&
                 FIND(PyThreadState_GetFrame) && FIND(PyFrame_GetBack) && FIND(PyFrame_GetCode) &&
                 FIND(PyFrame_GetLineNumber) && FIND(PyObject_GetAttrString) &&
                 FIND(PyUnicode_EncodeFSDefault) && FIND(PyBytes_AsString) && FIND(PyErr_Fetch) &&
                 FIND(PyErr_Restore) && FIND(Py_DecRef) &&
                 (FIND(PyThreadState_GetUnchecked) ||
                  FIND_AS(PyThreadState_GetUnchecked, "_PyThreadState_UncheckedGet"));
    const unsigned long *version = has_python ? dlsym(RTLD_DEFAULT, "Py_Version") : NULL;
    /* 3.11.0 shows a frame to destructors while it is being torn down, and then crashes. */
    if (version)
        has_python = *version >> 8 != 0x030b00 && FIND(PyFrame_GetLasti) && FIND(PyGC_Disable) &&
                     FIND(PyGC_Enable);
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
    /* Asking for a frame allocates. That must not run the host's destructors inside its call. */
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
        return native.frames;
    int state = py.PyGILState_Ensure();
    struct link *last = add_frames(native.frames, thread);
    py.PyGILState_Release(state);
    return last;
}
