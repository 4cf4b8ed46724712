#include "runtime/process.h"

#include "base/lock.h"
#include "report/chosen.h"
#include "report/nest.h"
#include "report/output.h"
#include "report/overwrite.h"
#include "report/patterns.h"
#include "report/recordings.h"
#include "report/report.h"
#include "runtime/driver.h"
#include "sources/sources.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

struct options options;
struct tally *tally;
_Thread_local int must_not_block;
atomic_bool threads_must_stop;
atomic_int unfinished_jobs;

static struct tally own_tally;
static pid_t owner;

static void forget_jobs(void)
{
    unfinished_jobs = 0;
}
AFTER_FORK(forget_jobs);

void process_checks_on(cl_device_id device)
{
    enum { REMEMBERED = 16 };
    static _Atomic(cl_device_id) named[REMEMBERED];
    static atomic_uint count;
    for (size_t i = 0; i < REMEMBERED; i++)
        if (named[i] == device)
            return;
    char *name = options.checks ? device_text(device, CL_DEVICE_NAME) : NULL;
    if (name && *name)
        report_device(name);
    free(name);
    named[count++ % REMEMBERED] = device;
}

void process_finish(int status, void *unused)
{
    (void)unused;
    bool is_alone = getpid() == owner;
    if (is_alone) {
        chosen_report_unmet(&options, NULL);
        patterns_report_unmatched(&options, NULL);
    }
    if (is_alone)
        recordings_report_rest(&options, 0, !status);
    /* Other processes may need the rules that this one did not. */
    if (is_alone && options.verbose)
        patterns_report_unmatched_rules(options.suppressions, NULL, options.checks);
    if (is_alone && (tally_has_failed(tally, false) || options.verbose))
        report_summary(0);
    bool has_failed = is_alone ? tally_has_failed(tally, options.strict)
                               : options.fail_process && report_any_fault();
    int code = options.error_exitcode < 0 ? options.fail_process : options.error_exitcode;
    if (has_failed && !status && code) {
        fflush(NULL);
        _exit(code);
    }
}

/* The search for leaks comes later still, and finishes the process itself. */
static void finish(int status, void *unused)
{
    if (!(options.checks & kind_bit(KIND_LEAK)))
        process_finish(status, unused);
}

/* Returns whether the option is ignored. */
static bool needs_launcher(const char *option, const char *path)
{
    const bool is_ignored = path && !nest_has_file(0, path);
    if (is_ignored)
        report_remark("%s is ignored: give it to classert run or classert test", option);
    return is_ignored;
}

/* A library cannot refuse to start, as the launcher does, so it goes on without the file. */
static void spare_users_file(const char *option, char **pattern)
{
    char path[PATH_MAX];
    /* The launcher has judged its own files, and the program may have added to them since. */
    if (!*pattern || !options_expand_path(*pattern, path) || nest_has_file(0, path) ||
        overwrite_is_harmless(path))
        return;
    free(*pattern);
    *pattern = NULL;
    report_remark("%s is ignored: it " OVERWRITE_REFUSAL, option, path);
}

static void start(void)
{
    const char *shared = secure_getenv(TALLY_VARIABLE), *text = secure_getenv("CLASSERT_OPTIONS");
    tally = shared ? tally_map(shared, false) : NULL;
    if (!tally) {
        tally = &own_tally;
        owner = getpid();
        if (!getcwd(tally->folder, sizeof tally->folder))
            *tally->folder = '.';
    }
    on_exit(finish, NULL);
    options_start(&options, tally->folder);
    report_start(&options, tally);
    char *error = options_parse_text(&options, text ? text : "");
    if (error) {
        options_free(&options);
        options_start(&options, tally->folder);
        report_remark("CLASSERT_OPTIONS is ignored: %s", error);
        free(error);
    }
    /* The log comes first, since remarks go there. */
    spare_users_file("--log", &options.log);
    spare_users_file("--json", &options.json);
    report_checks();
    needs_launcher("--sarif", options.sarif);
    needs_launcher("--html", options.page);
    needs_launcher("--gen-suppressions", options.new_rules);
    if (needs_launcher("--record", options.record)) {
        free(options.record);
        options.record = NULL;
    }
    for (const struct set *folder = options.source_folders; folder; folder = folder->hh.next)
        sources_add_folder(folder->key);
    /* A process that has outlived the launcher still must not empty the run's files. */
    if ((error = output_start(&options, !shared)))
        report_remark("%s", error);
    free(error);
}

void process_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
}
