#include "runtime/capture/capture.h"

#include "base/lock.h"
#include "base/set.h"
#include "base/text.h"
#include "base/words.h"
#include "classert.h"
#include "report/chosen.h"
#include "report/report.h"
#include "runtime/capture/test_file.h"
#include "runtime/commands/waits.h"
#include "runtime/process.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <utlist.h>

struct capture {
    uint64_t launch;
    const char *why_not; /* NULL if the snapshot is whole */
    struct snapshot snapshot;
    struct occasion *occasions;
    struct pool pool; /* of the occasions */
    struct capture *prev, *next;
};

/* The lock guards the list, and the occasions of each capture that is in it. */
PROCESS_LOCK(lock);
static struct capture *running;

static bool is_saved(const char *name)
{
    char *path = text_format("%s/%s", options.capture, name);
    bool saved = path && !access(path, F_OK);
    free(path);
    return saved;
}

static void say_not_captured(const char *name, uint64_t launch, const char *kernel, const char *why)
{
    static struct set *told;
    pthread_mutex_lock(&lock);
    bool is_news = !set_find(told, name);
    if (is_news)
        set_add(&told, name);
    pthread_mutex_unlock(&lock);
    if (is_news)
        report_remark("launch %" PRIu64 " of %s is not captured: %s", launch, kernel, why);
}

/* Every process gives a site the same name, so that only one of them saves it. Sources that have no
 * name are told apart by the line's text. */
static void name_site(const struct fault *fault, char name[NAME_MAX])
{
    const char *file = *fault->at.file == '<' ? fault->kernel : fault->at.file;
    unsigned of_file, of_line;
    HASH_VALUE(file, strlen(file), of_file);
    HASH_VALUE(fault->at.source, strlen(fault->at.source), of_line);
    snprintf(name, NAME_MAX, "%.100s-%u-%s-%06x", basename(file), fault->at.line,
             kinds[fault->kind].name, (of_file + 31 * of_line) & 0xffffff);
    folder_plain_name(name);
}

static void add_occasion(struct capture *capture, struct occasion wanted)
{
    struct occasion *occasion;
    LL_FOREACH (capture->occasions, occasion)
        if (!strcmp(occasion->name, wanted.name))
            return;
    if (!(occasion = pool_new(&capture->pool, sizeof *occasion)))
        return;
    *occasion = wanted;
    occasion->name = pool_copy(&capture->pool, wanted.name);
    if (!capture->pool.failed)
        LL_APPEND(capture->occasions, occasion);
}

/* The --assert-at that has failed, with the name that its line has in a replay; or NULL. */
static char *option_behind(const struct fault *fault)
{
    const struct insertion_request *request = options.insertions;
    while (request &&
           (request->kind != fault->kind || strcmp(request->expression, fault->message) != 0))
        request = request->next;
    char *text = NULL, *value = request ? text_format("%s:%u:%s", fault->at.file, fault->at.line,
                                                      request->expression)
                                        : NULL;
    size_t size;
    FILE *out = value ? open_memstream(&text, &size) : NULL;
    if (out) {
        fputs("--assert-at", out);
        words_put(out, value);
    }
    free(value);
    return out ? text_close(out, &text, true) : NULL;
}

/* A test has one launch, so it cannot show what is wrong among the host's calls. */
static void watch(const struct fault *fault, bool is_first, void *unused)
{
    (void)is_first;
    (void)unused;
    const unsigned of_host =
        kind_bit(KIND_API) | kind_bit(KIND_HAZARD) | kind_bit(KIND_LEAK) | kind_bit(KIND_UNCHECKED);
    char name[NAME_MAX];
    name_site(fault, name);
    if (!fault->launch || kind_bit(fault->kind) & of_host || is_saved(name))
        return;
    struct capture *capture;
    pthread_mutex_lock(&lock);
    DL_SEARCH_SCALAR(running, capture, launch, fault->launch);
    if (capture) {
        char *option = option_behind(fault);
        char *title = text_format("%s at line %u%s", kinds[fault->kind].name, fault->at.line,
                                  option ? ", which needs --assert-at" : "");
        char *report = text_format("%s:%u: %s%s", fault->at.file, fault->at.line,
                                   kinds[fault->kind].heading, fault->message);
        struct location failure = {.file = pool_copy(&capture->pool, fault->at.file),
                                   .line = fault->at.line};
        failure.in_program.file = pool_copy(&capture->pool, fault->at.in_program.file);
        failure.in_program.line = capture->pool.failed ? 0 : fault->at.in_program.line;
        add_occasion(capture,
                     (struct occasion){.name = name,
                                       .title = pool_adopt(&capture->pool, title),
                                       .report = pool_adopt(&capture->pool, report),
                                       .option = option ? pool_adopt(&capture->pool, option) : NULL,
                                       .failure = failure,
                                       .opinion = second_opinion_of(fault, &capture->pool)});
    }
    pthread_mutex_unlock(&lock);
    if (!capture)
        say_not_captured(name, fault->launch, fault->kernel, CANNOT_WAIT);
}

static struct report_watcher watcher = {.see = watch};

static void add_chosen_launch(struct capture *capture, const char *kernel)
{
    char name[NAME_MAX];
    snprintf(name, sizeof name, "launch-%" PRIu64 "-%.100s-%d", capture->launch, kernel, getpid());
    folder_plain_name(name);
    char *title = text_format("launch %" PRIu64, capture->launch);
    add_occasion(capture,
                 (struct occasion){.name = name, .title = pool_adopt(&capture->pool, title)});
    for (const struct selection *item = options.capture_launches;
         (item = launches_find(item, capture->launch)); item = item->next)
        chosen_see(CAPTURE_LAUNCH_OPTION, item);
}

static void tidy(void)
{
    folder_remove_partial(options.capture);
}

static void *begin(struct launch *launch)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (options.capture)
        pthread_once(&once, tidy);
    const struct kernel *kernel = launch->command.kernel;
    bool is_chosen = launches_find(options.capture_launches, launch->number);
    if (options.capture_launches)
        chosen_see_launch(launch->number);
    if (!kernel->selected || (!is_chosen && !options.captures_faults))
        return NULL;
    if (options.captures_faults)
        report_watch(&watcher);
    struct capture *capture = replay_can_wait() || is_chosen ? calloc(1, sizeof *capture) : NULL;
    if (!capture)
        return NULL;
    capture->launch = launch->number;
    capture->why_not = snapshot_take(&capture->snapshot, launch);
    if (is_chosen)
        add_chosen_launch(capture, kernel->name);
    pthread_mutex_lock(&lock);
    DL_APPEND(running, capture);
    pthread_mutex_unlock(&lock);
    return capture;
}

static void save(struct capture *capture, const struct launch *launch,
                 const struct occasion *occasion)
{
    const char *why_not = capture->why_not, *kernel = launch->command.kernel->name;
    struct folder folder = {0};
    if (!why_not && folder_open(&folder, options.capture))
        test_file_write(&folder, &capture->snapshot, launch, occasion);
    if (!why_not && folder_close(&folder, occasion->name))
        report_remark("launch %" PRIu64 " of %s is captured in %s/%s%s%s", launch->number, kernel,
                      options.capture, occasion->name, occasion->option ? "; replay it with " : "",
                      occasion->option ? occasion->option : "");
    else if (why_not || (why_not = folder.error))
        say_not_captured(occasion->name, launch->number, kernel, why_not);
    pool_free(&folder.pool);
}

static void end(void *state, struct launch *launch, const struct outcome *outcome)
{
    struct capture *capture = state;
    if (!capture)
        return;
    cl_int status =
        outcome && replay_can_wait() ? finish_unasked(launch->command.queue) : CL_SUCCESS;
    pthread_mutex_lock(&lock);
    DL_DELETE(running, capture);
    pthread_mutex_unlock(&lock);
    if (!capture->why_not && (status || !outcome || !replay_can_wait()))
        capture->why_not = !outcome ? "the driver refused it"
                           : status ? classert_error_name(status)
                                    : CANNOT_WAIT;
    const struct occasion *occasion;
    LL_FOREACH (capture->occasions, occasion)
        save(capture, launch, occasion);
    if (capture->pool.failed)
        say_not_captured("", launch->number, launch->command.kernel->name, NO_MEMORY);
    snapshot_free(&capture->snapshot);
    pool_free(&capture->pool);
    free(capture);
}

const struct tool capture_tool = {begin, end};
