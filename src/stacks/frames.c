#include "stacks/frames.h"

#include "base/lock.h"
#include "stacks/debug_info.h"
#include "stacks/python.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FRAMES = 128 };

/* Code that the user did not write, by the path of its source or of its module. */
static const char *const installed[] = {
    "/usr/include/*",
    "/usr/local/include/*",
    "/lib/*",
    "/lib64/*",
    "/usr/lib*",
    "/usr/local/lib*",
    "*/classert/_*.py",
    "*/include/c++/*",
    "*/include/boost/*",
    "*/CL/*.hpp",
    "*/site-packages/*",
    "*/dist-packages/*",
    "*/lib/python3*/*",
    "*/bin/python*",
    "*/libpython3*",
    "*/.cargo/registry/*",
    "/rustc/*",
    "<*>",
};

PROCESS_LOCK(lock); /* for libdw */
static const char *_Atomic excuse;

static bool is_installed(const char *path)
{
    for (size_t i = 0; i < sizeof installed / sizeof *installed; i++)
        if (!fnmatch(installed[i], path, 0))
            return true;
    return false;
}

/* How good a frame is as the one that the text names. A package's command is a script in a folder
 * `bin`, which only calls the package. */
enum merit { INSTALLED, COMMANDS_LINE, PACKAGES_LINE, USERS_MODULE, USERS_LINE };

static bool is_in(const char *pattern, const struct frame *frame)
{
    return !fnmatch(pattern, frame->file, FNM_EXTMATCH);
}

static enum merit merit_of(const struct frame *frame)
{
    /* These packages only pass calls on, or run tests. */
    if (is_in("*/@(site|dist)-packages/*", frame) &&
        !is_in("*-packages/@(pyopencl|pytools|classert|?(_)pytest|pluggy|xdist|execnet)/*", frame))
        return PACKAGES_LINE;
    if (!*frame->module && is_in("*/bin/+([!/.])", frame) && !is_installed(frame->file))
        return COMMANDS_LINE;
    if (is_installed(frame->file) || is_installed(frame->module))
        return INSTALLED;
    return frame->line ? USERS_LINE : USERS_MODULE;
}

struct listing {
    struct frame at[MOST_FRAMES];
    size_t count;
    bool has_python;
    bool is_over; /* no more native frames are of interest */
};

static const char *lasting(const char *text)
{
    const char *kept = chain_text(text ? text : "");
    return kept ? kept : "";
}

/* Paths with `..` or links in them would not match those of the user's other tools. */
static const char *lasting_path(const char *path)
{
    char whole[PATH_MAX];
    return lasting(path && (strstr(path, "/.") || *path != '/') && realpath(path, whole) ? whole
                                                                                         : path);
}

static void add(const struct frame *frame, void *data)
{
    struct listing *listing = data;
    struct frame kept = {lasting(frame->function), lasting_path(frame->file), frame->line,
                         lasting(frame->module), frame->offset};
    /* Beside Python's frames, only those of the user's own extension say anything. */
    bool is_noise = listing->has_python && frame->module && merit_of(&kept) != USERS_LINE;
    if (listing->count < MOST_FRAMES && !is_noise)
        listing->at[listing->count++] = kept;
    listing->is_over |= !strcmp(kept.function, "main");
}

static void list(const struct link *link, struct listing *listing)
{
    if (!link)
        return;
    listing->has_python |= link->type == LINK_PYTHON;
    list(link->before, listing);
    if (link->type == LINK_PYTHON) {
        const struct python_frame *frame = link->data;
        add(&(struct frame){frame->function, frame->file, frame->line, NULL, 0}, listing);
        return;
    }
    const struct module *module = link->what;
    listing->is_over |= listing->has_python && (module->is_python || module->is_binding);
    if (!listing->is_over)
        debug_info_describe(module, link->where, add, listing);
}

const char *frames_take_excuse(void)
{
    return atomic_exchange(&excuse, NULL);
}

static struct frames *describe(const struct link *outermost)
{
    struct listing *listing = calloc(1, sizeof *listing);
    if (!listing)
        return NULL;
    pthread_mutex_lock(&lock);
    list(outermost, listing);
    pthread_mutex_unlock(&lock);
    struct frames *frames = calloc(1, sizeof *frames + listing->count * sizeof *frames->at);
    for (size_t i = 0; frames && i < listing->count; i++) {
        frames->at[frames->count++] = listing->at[i];
        if (!frames->users || merit_of(&frames->at[i]) > merit_of(frames->users))
            frames->users = &frames->at[i];
        if (!frames->packages && merit_of(frames->users) == PACKAGES_LINE)
            frames->packages = frames->users;
    }
    static atomic_bool is_excused;
    if (frames && frames->users && !frames->users->line && debug_info_trouble() &&
        !atomic_exchange(&is_excused, true))
        excuse = debug_info_trouble();
    free(listing);
    return frames;
}

const struct frames *stack_frames(const struct stack *stack)
{
    struct link *last = (struct link *)stack;
    return !last ? NULL : last->data ? last->data : chain_settle(last, describe(last->before));
}

const struct frame *stack_line(const struct stack *stack)
{
    const struct frames *frames = stack_frames(stack);
    return frames ? frames->users : NULL;
}
