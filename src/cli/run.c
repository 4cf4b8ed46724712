#include "base/text.h"
#include "cli/commands.h"
#include "cli/ending.h"
#include "cli/environment.h"
#include "cli/program.h"
#include "cli/recordings.h"
#include "cli/refuse.h"
#include "report/chosen.h"
#include "report/nest.h"
#include "report/patterns.h"
#include "report/recordings.h"
#include "report/report.h"
#include "report/summary.h"
#include "tester/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static struct options options;

static void cannot_run(const char *program, int cause)
{
    refuse(cause == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, "cannot run %s: %s", program,
           strerror(cause));
}

/* The program gets the signal mask and the ignored signals that we got. */
static pid_t start_program(char **command, const sigset_t *handled)
{
    sigset_t mask;
    int report[2], cause = 0;
    sigprocmask(SIG_BLOCK, handled, &mask);
    void (*on_child)(int) = signal(SIGCHLD, SIG_DFL);
    pid_t child = pipe2(report, O_CLOEXEC) ? -1 : fork();
    if (child < 0)
        refuse(EXIT_CANNOT_RUN, "cannot start %s: %s", *command, strerror(errno));
    if (!child) {
        /* SIGKILL, with which timeouts end, is the one signal that we cannot pass on. */
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        signal(SIGCHLD, on_child);
        sigprocmask(SIG_SETMASK, &mask, NULL);
        execvp(*command, command);
        cause = errno;
        _exit(write(report[1], &cause, sizeof cause) < 0);
    }
    close(report[1]);
    if (read(report[0], &cause, sizeof cause) > 0)
        cannot_run(*command, cause);
    close(report[0]);
    return child;
}

/* Lets each process with launches in flight say what is running, before it gets the signal. */
static void announce(struct tally *tally, int number, pid_t child)
{
    tally->answers = 0;
    tally->interrupt = number;
    tally->interrupts++;
    siginfo_t exited = {0};
    for (int waited = 0;
         tally->answers < tally->listeners && !exited.si_pid && waited < TALLY_PATIENCE_MS;
         waited++) {
        usleep(1000);
        waitid(P_PID, (id_t)child, &exited, WEXITED | WNOHANG | WNOWAIT);
    }
}

static int run_program(char **command, struct tally *tally)
{
    static const int signals[] = {SIGCHLD, SIGHUP,  SIGINT,  SIGQUIT,
                                  SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
    sigset_t handled;
    sigemptyset(&handled);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaddset(&handled, signals[i]);
    pid_t child = start_program(command, &handled);
    int status = 0;
    while (!waitpid(child, &status, WNOHANG)) {
        siginfo_t about;
        int number = sigwaitinfo(&handled, &about);
        if (number == SIGINT || number == SIGTERM)
            announce(tally, number, child);
        /* What the terminal sends has reached the program already. */
        if (number > 0 && number != SIGCHLD && about.si_code != SI_KERNEL)
            kill(child, number);
    }
    return status;
}

/* So that whoever started us sees what the program died of. */
static int die_of(int number)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    environment_clean_up();
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    return 128 + number;
}

static bool finish(struct tally *tally, const struct suppression *inherited, const char *program,
                   int signal)
{
    char *summary;
    size_t size;
    FILE *out = must(open_memstream(&summary, &size));
    summary_put_verdict(tally, signal, out);
    struct sarif_run run = {.subject = program, .summary = must(text_close(out, &summary, true))};
    if (signal || tally->cut_short)
        run.trouble = "a process was cut short, so there may be more faults";
    else if (options.strict && !tally->programs)
        run.trouble = "nothing was checked";
    bool written = ending_finish(&options, tally, inherited, options.checks, run);
    free(summary);
    return written;
}

int command_run(char **words)
{
    int used;
    environment_read_options(&options);
    const struct options inherited = options;
    const size_t inherited_recordings = HASH_COUNT(options.recordings);
    const char *error = options_parse(&options, words, &used);
    if (error)
        refuse(EXIT_USAGE, "%s", error);
    if (options.help) {
        puts("Usage: classert run [OPTION...] -- PROGRAM [ARG...]\n");
        options_explain(stdout);
        return 0;
    }
    if (!words[used])
        refuse(EXIT_USAGE, "run needs a program: classert run [OPTION...] -- PROGRAM [ARG...]");
    int cause = program_search(words[used]);
    if (cause)
        cannot_run(words[used], cause);
    struct tally *tally = environment_prepare(words, used);
    report_start(&options, tally);
    ending_prepare(&options, tally);
    environment_start_files(&options, tally);
    recordings_prepare(&options, tally);
    int status = run_program(words + used, tally);
    /* This process has to outlive --halt, to pass the signal on. */
    options.halt = options.breaks = false;
    report_flights();
    chosen_report_unmet(&options, nest_tally(1) ? &inherited : NULL);
    patterns_report_unmatched(&options, nest_tally(1) ? inherited.patterns : NULL);
    recordings_report_rest(&options, nest_tally(1) ? inherited_recordings : 0, !status);
    nest_pass_counts();
    int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    bool written =
        finish(tally, nest_tally(1) ? inherited.suppressions : NULL, words[used], signal);
    report_summary(signal);
    if (signal)
        return die_of(signal);
    if (!WEXITSTATUS(status) && !written)
        return EXIT_USAGE;
    if (WEXITSTATUS(status) || !tally_has_failed(tally, options.strict))
        return WEXITSTATUS(status);
    return options.error_exitcode < 0 ? 1 : options.error_exitcode;
}
