#include "cli/commands.h"
#include "cli/ending.h"
#include "cli/environment.h"
#include "cli/recordings.h"
#include "cli/refuse.h"
#include "report/chosen.h"
#include "report/nest.h"
#include "report/recordings.h"
#include "report/report.h"
#include "tester/memory.h"
#include "tester/runner.h"
#include "tester/search.h"

#include <signal.h>
#include <stdlib.h>

enum { DEVICE = 256, FILTER, LIST, LIVE };

const struct argp_option test_options[] = {
    {NULL, 'I', "FOLDER", 0, "where the compiler looks for headers", 0},
    {NULL, 'D', "NAME[=VALUE]", 0, "a macro for the compiler", 0},
    {"device", DEVICE, "P[:D]", 0, "where to run; with several, results are also compared", 0},
    {"filter", FILTER, "REGEX", 0, "run only the tests whose names match", 0},
    {"list", LIST, NULL, 0, "print the tests' names, and run nothing", 0},
    {"live", LIVE, NULL, 0, "build a capture from the files of the current checkout", 0},
    {0},
};

static void explain(void)
{
    char name[] = "classert";
    puts("Usage: classert test [OPTION...] FILE-OR-FOLDER...\n"
         "Runs the test_* kernels and the //@ test lines of OpenCL C files, and prints TAP.\n");
    argp_help(&(struct argp){.options = test_options}, stdout, ARGP_HELP_LONG, name);
    puts("\nIt takes the options of run too, and defaults to --checks=all --timeout=" USUAL_TIMEOUT
         ":");
    options_explain(stdout);
}

static struct pool pool;
static struct options options;
static struct runner runner;
static text_array files;
static ARRAY(char *) run_options;

/* The value of --NAME=VALUE, --NAME VALUE, -XVALUE or -X VALUE, or NULL for another option. */
static const char *take_value(char ***words, const char *name)
{
    size_t length = strlen(name);
    bool is_long = name[1] == '-';
    const char *rest = **words + length;
    if (strncmp(**words, name, length) != 0 || (is_long && *rest && *rest != '='))
        return NULL;
    const char *value = *rest ? rest + is_long : *++*words;
    if (!value || !*value)
        refuse(EXIT_USAGE, "%s needs a value", name);
    return value;
}

static void add_filter(const char *pattern)
{
    regex_t *regex = PUSH(&pool, runner.filters);
    int problem = regcomp(regex, pattern, REG_EXTENDED | REG_NOSUB);
    char cause[128];
    regerror(problem, regex, cause, sizeof cause);
    if (problem)
        refuse(EXIT_USAGE, "--filter: bad pattern \"%s\": %s", pattern, cause);
}

/* An option of run is one word, or two if it does not parse as one. */
static void take_run_option(char ***words)
{
    char *own[3] = {**words};
    int used;
    char *error = options_parse(&options, own, &used);
    if (error && !strchr(own[0], '=') && (own[1] = (*words)[1])) {
        free(error);
        error = options_parse(&options, own, &used);
        ++*words;
    }
    if (error)
        refuse(EXIT_USAGE, "%s", (char *)must(pool_adopt(&pool, error)));
    for (char **word = own; *word; word++)
        *PUSH(&pool, run_options) = *word;
}

static void take_option(char ***words)
{
    const char *value;
    if ((value = take_value(words, "-I")))
        *PUSH(&pool, runner.flags) = pooled_format(&pool, "-I%s", value);
    else if ((value = take_value(words, "-D")))
        *PUSH(&pool, runner.flags) = pooled_format(&pool, "-D%s", value);
    else if ((value = take_value(words, "--device")))
        *PUSH(&pool, runner.devices) = value;
    else if ((value = take_value(words, "--filter")))
        add_filter(value);
    else if (!strcmp(**words, "--list"))
        runner.lists = true;
    else if (!strcmp(**words, "--live"))
        runner.live = true;
    else
        take_run_option(words);
}

/* Returns how many files and folders were named. */
static unsigned read_words(char **words)
{
    unsigned named = 0;
    for (bool past_options = false; *words; words++) {
        const char *error;
        if (!past_options && !strcmp(*words, "--")) {
            past_options = true;
        } else if (!past_options && **words == '-') {
            take_option(&words);
        } else {
            size_t before = files.count;
            if ((error = search_tests(*words, &files, &pool)))
                refuse(EXIT_USAGE, "%s", error);
            runner.names_files |= named++ || (files.count > before && files.at[before] != *words);
        }
    }
    return named;
}

static void stop_on(int number)
{
    environment_clean_up(); /* NOLINT(bugprone-signal-handler): it only removes files. */
    raise(number);
}

static void prepare(void)
{
    static const int signals[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    struct tally *tally = environment_prepare(run_options.at, (int)run_options.count);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        if (signal(signals[i], SIG_IGN) != SIG_IGN)
            sigaction(signals[i],
                      &(struct sigaction){.sa_handler = stop_on, .sa_flags = SA_RESETHAND}, NULL);
    signal(SIGCHLD, SIG_DFL);
    report_start(&options, tally);
    ending_prepare(&options, tally);
    environment_start_files(&options, tally);
    if (!runner.lists)
        recordings_prepare(&options, tally);
    runner.options = pooled_format(&pool, "%s", getenv("CLASSERT_OPTIONS"));
    runner.tap.has_log = options.log;
    if (!runner.devices.count)
        *PUSH(&pool, runner.devices) = NULL;
}

/* Each file may choose its own checks, so none counts as off. */
static bool finish(const struct suppression *inherited, const char *trouble)
{
    const struct tap *tap = &runner.tap;
    struct sarif_run run = {
        .subject = files.count ? files.at[0] : ".",
        .summary = pooled_format(&pool, "%u of %u tests failed", tap->failed, tap->count),
        .trouble = trouble};
    return ending_finish(&options, nest_tally(0), inherited, ~0U, run);
}

int command_test(char **words)
{
    environment_read_options(&options);
    const struct options inherited = options;
    unsigned named = read_words(words);
    if (options.help) {
        explain();
        return 0;
    }
    if (!named)
        refuse(EXIT_USAGE,
               "test needs a file or a folder: classert test [OPTION...] FILE-OR-FOLDER...");
    prepare();
    EACH_IN (file, files) {
        char *refusal = runner_run(&runner, *file);
        if (refusal) {
            refusal = must(pool_adopt(&pool, refusal));
            finish(options.suppressions, refusal);
            refuse(EXIT_USAGE, "%s", refusal);
        }
    }
    tap_clear_progress(&runner.tap);
    bool has_run = runner.tap.count && !runner.lists;
    if (has_run)
        chosen_report_unmet(&options, nest_tally(1) ? &inherited : NULL);
    if (has_run && !nest_tally(1))
        recordings_report_rest(&options, 0, false);
    bool written = has_run ? finish(nest_tally(1) ? inherited.suppressions : NULL, NULL)
                           : finish(options.suppressions, "no test was run");
    if (!runner.lists)
        tap_finish(&runner.tap);
    if (runner.tap.failed || nest_tally(0)->unmet_insertions)
        return options.error_exitcode < 0 ? EXIT_FAILURE : options.error_exitcode;
    if (!runner.tap.count && !runner.listed)
        refuse(EXIT_FAILURE, "found no tests%s", runner.filters.count ? " that match" : "");
    return !written ? EXIT_USAGE : ferror(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
}
