#include "settings/options.h"

#include "base/text.h"
#include "base/words.h"
#include "data/differences.h"
#include "sites/kinds.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utlist.h>

enum { USUAL_PRINT_BUFFER = 2 << 20, LEAST_PRINT_BUFFER = 64, MOST_PRINT_BUFFER = 1 << 30 };
enum { USUAL_CAPTURE_LIMIT = 1 << 30 };
enum { USUAL_TRACE_BUFFER = 16 << 20, LEAST_TRACE_BUFFER = 16 << 10, MOST_TRACE_BUFFER = 1 << 30 };

enum key {
    CHECKS = 256,
    JSON,
    LOG,
    SARIF,
    HTML,
    ERROR_EXITCODE,
    FAIL_PROCESS,
    STRICT,
    SYNC,
    HALT,
    BREAK,
    KERNEL,
    SKIP_KERNEL,
    SUPPRESSIONS,
    GEN_SUPPRESSIONS,
    SOURCE_FOLDER,
    RELATIVE_TO,
    PRINT_BUFFER,
    PRINT_ITEMS,
    PRINT_LAUNCHES,
    PROVE,
    VERIFY,
    COMPARE,
    COMPARE_ALL,
    RECORD,
    TOLERANCE,
    TIMEOUT,
    CAPTURE,
    CAPTURE_LAUNCH,
    CAPTURE_LIMIT,
    TRACE,
    TRACE_BUFFER,
    PRINT_AT,
    ASSERT_AT,
    VERBOSE,
    HELP,
};

const struct argp_option options_table[] = {
    {"checks", CHECKS, "LIST", 0,
     "exactly these kinds, or all, or none; +KIND and -KIND change the default", 0},
    {"json", JSON, "FILE", 0, "also write JSON Lines; %p is the process id", 0},
    {"log", LOG, "FILE", 0, "write text here, not to standard error", 0},
    {"sarif", SARIF, "FILE", 0, "also write SARIF 2.1.0, from which CI services annotate lines", 0},
    {"html", HTML, "FILE", 0, "also write the faults, traces and differences as one page", 0},
    {"error-exitcode", ERROR_EXITCODE, "N", 0,
     "the status after a fault, if the program exits 0 (default 1)", 0},
    {"fail-process", FAIL_PROCESS, NULL, 0,
     "also give that status to each process that had a fault, so that its test fails", 0},
    {"strict", STRICT, NULL, 0,
     "treat as a fault: a gap in any check, a --kernel that matches nothing, and no OpenCL program "
     "at all",
     0},
    {"sync", SYNC, NULL, 0, "wait for each launch and report it at once", 0},
    {"halt", HALT, NULL, 0, "--sync, and abort at the first fault, for a debugger", 0},
    {"break", BREAK, NULL, 0, "--sync, and stop in the debugger at each fault", 0},
    {"kernel", KERNEL, "REGEX", 0, "check only the kernels that match", 0},
    {"skip-kernel", SKIP_KERNEL, "REGEX", 0, "do not check the kernels that match", 0},
    {"suppressions", SUPPRESSIONS, "FILE", 0, "known faults to keep quiet about", 0},
    {"gen-suppressions", GEN_SUPPRESSIONS, "FILE", 0,
     "add a rule for each fault to this file, for --suppressions", 0},
    {"source-dir", SOURCE_FOLDER, "DIR", 0, "also look here for the files that programs came from",
     0},
    /* An inner launcher puts this around the options that it has inherited. */
    {"relative-to", RELATIVE_TO, "DIR", OPTION_HIDDEN, "where the paths that follow start", 0},
    {"print-items", PRINT_ITEMS, "LIST", 0,
     "PRINT only in these work-items, such as 3,10-12 or 0-7x2", 0},
    {"print-launches", PRINT_LAUNCHES, "LIST", 0, "PRINT only in these launches, such as 3,10-12",
     0},
    {"print-buffer", PRINT_BUFFER, "SIZE", 0,
     "room for PRINT between two synchronisations, such as 64K (default 2M)", 0},
    {"prove", PROVE, "WHEN", 0,
     "auto drops the checks that a launch proves needless, and inlines the rest where that pays; "
     "always inlines them at once; never drops none",
     0},
    {"verify", VERIFY, NULL, 0,
     "also run each checked launch unchecked, on copies, and compare the results", 0},
    {"compare", COMPARE, "REFERENCE", 0,
     "say where launches part from the same launches on a device (P:D or other), with no optimiser "
     "(no-opt), with other rounding (rounding), or in a folder that --record has made",
     0},
    {"compare-all", COMPARE_ALL, NULL, 0,
     "compare every launch, and not only each kernel's first and then ever fewer", 0},
    {"record", RECORD, "FOLDER", 0, "save each launch's results there, for --compare", 0},
    {"tolerance", TOLERANCE, "ERROR", 0,
     "the largest error that --compare allows, as a share of a buffer's values, such as 1e-3", 0},
    {"timeout", TIMEOUT, "SECONDS", 0,
     "report a launch that has run this long as a hang, and cut its loops; 0 is no limit", 0},
    {"capture", CAPTURE, "FOLDER", 0,
     "save the first launch that fails at each site there, for classert test", 0},
    {"capture-launch", CAPTURE_LAUNCH, "LIST", 0,
     "save these launches with their results, in that folder or else in ./captures", 0},
    {"capture-limit", CAPTURE_LIMIT, "SIZE", 0,
     "the most data that a run captures or records (default 1G); 0 for none", 0},
    {"trace", TRACE, "WHAT", 0,
     "show each step of a work-item: LAUNCH:ITEM, such as 12:37x5 or last:0; LAUNCH:out[17], for "
     "the one that writes that element; or fault, for each one that fails",
     0},
    {"trace-buffer", TRACE_BUFFER, "SIZE", 0, "room for the traces of one launch (default 16M)", 0},
    {"print-at", PRINT_AT, "WHAT", 0,
     "FILE:LINE:EXPRESSION: act as a PRINT of the expression before that line's statement", 0},
    {"assert-at", ASSERT_AT, "WHAT", 0, "FILE:LINE:CONDITION: the same for an assert", 0},
    {"verbose", VERBOSE, NULL, 0,
     "also name each checked program, each failing host call, and the time of each build", 0},
    {"help", HELP, NULL, 0, "show this help", 0},
    {0},
};

const char *const prove_names[] = {"auto", "always", "never"};

struct parsing {
    struct options *options;
    char *error;
    int next; /* the word after the last that was understood */
};

char *options_set_checks(struct options *options, const char *list)
{
    const unsigned all = kinds_with(ON_BY_DEFAULT) | kinds_with(IN_ALL);
    unsigned checks = *list == '+' || *list == '-' ? options->checks : 0;
    do {
        bool removes = *list == '-';
        list += removes || *list == '+';
        int length = (int)strcspn(list, ",");
        char name[16];
        snprintf(name, sizeof name, "%.*s", length, list);
        unsigned mask = !strcmp(name, "all")       ? all
                        : !strcmp(name, "default") ? kinds_with(ON_BY_DEFAULT)
                                                   : kind_bit(kind_named(name)) & kinds_to_choose();
        if (!mask && strcmp(name, "none") != 0)
            return text_format("--checks: unknown kind \"%.*s\"; the kinds are %s", length, list,
                               kinds_text(kinds_to_choose()).text);
        checks = removes ? checks & ~mask : checks | mask;
        list += length;
    } while (*list++);
    options->checks = checks | (options->checks & ~kinds_to_choose());
    return NULL;
}

static char *absolute(const struct options *options, const char *path)
{
    return *path == '/' ? strdup(path) : text_format("%s/%s", options->folder, path);
}

static char *set_path(const struct options *options, char **path, const char *text)
{
    free(*path);
    *path = *text ? absolute(options, text) : NULL;
    return *text ? NULL
                 : strdup("--json, --log, --sarif, --html and --gen-suppressions need a file name");
}

static char *add_pattern(struct options *options, const char *text, bool skips)
{
    struct pattern *pattern = calloc(1, sizeof *pattern);
    if (!pattern || !(pattern->text = strdup(text))) {
        free(pattern);
        return strdup(strerror(ENOMEM));
    }
    int problem = regcomp(&pattern->regex, text, REG_EXTENDED | REG_NOSUB);
    if (problem) {
        char cause[128];
        regerror(problem, &pattern->regex, cause, sizeof cause);
        free(pattern->text);
        free(pattern);
        return text_format("--%skernel: bad pattern \"%s\": %s", skips ? "skip-" : "", text, cause);
    }
    pattern->skips = skips;
    LL_PREPEND(options->patterns, pattern);
    return NULL;
}

static char *add_suppressions(struct options *options, const char *text)
{
    char *path = absolute(options, text);
    char *error = suppressions_load(&options->suppressions, path ? path : text);
    if (path)
        set_add(&options->rule_files, path);
    free(path);
    return error;
}

static char *add_source_folder(struct options *options, const char *text)
{
    struct stat about;
    char *path = absolute(options, text);
    int cause = !path || stat(path, &about)               ? errno
                : !S_ISDIR(about.st_mode)                 ? ENOTDIR
                : set_add(&options->source_folders, path) ? 0
                                                          : ENOMEM;
    free(path);
    return cause ? text_format("--source-dir: cannot use \"%s\": %s", text, strerror(cause)) : NULL;
}

static char *set_folder(struct options *options, const char *text)
{
    char *folder = strdup(text);
    if (!folder)
        return strdup(strerror(errno));
    free(options->own_folder);
    options->folder = options->own_folder = folder;
    return NULL;
}

static char *set_exitcode(struct options *options, const char *text)
{
    char *end;
    unsigned long code = strtoul(text, &end, 10);
    if (end == text || *end || code > 255)
        return text_format("--error-exitcode: \"%s\" is not a number from 0 to 255", text);
    options->error_exitcode = (int)code;
    return NULL;
}

/* Such as 64K. Returns 0 for what is no size, or is more than `most`. */
static unsigned long long read_size(const char *text, unsigned long long most)
{
    static const char units[] = "kKmMgG";
    char *end;
    unsigned long long size = strtoull(text, &end, 10);
    const char *unit = *end ? strchr(units, *end) : NULL;
    int shift = unit ? 10 * (1 + (int)(unit - units) / 2) : 0;
    end += unit != NULL;
    bool ends_well = !*end || !strcasecmp(end, "B") || !strcasecmp(end, "iB");
    return ends_well && size <= most >> shift ? size << shift : 0;
}

static char *set_print_buffer(struct options *options, const char *text)
{
    size_t size = read_size(text, MOST_PRINT_BUFFER);
    if (size < LEAST_PRINT_BUFFER)
        return text_format("--print-buffer: \"%s\" is not a size from %d to 1G", text,
                           LEAST_PRINT_BUFFER);
    options->print_buffer = size;
    return NULL;
}

static char *set_capture(struct options *options, const char *folder)
{
    free(options->capture);
    options->capture = *folder ? absolute(options, folder) : NULL;
    return options->capture ? NULL : strdup("--capture needs a folder");
}

static char *set_capture_launch(struct options *options, const char *text)
{
    char *error = launches_read(&options->capture_launches, "--capture-launch", text);
    return error || options->capture ? error : set_capture(options, "captures");
}

static char *set_capture_limit(struct options *options, const char *text)
{
    options->capture_limit = read_size(text, LLONG_MAX);
    return options->capture_limit || !strcmp(text, "0")
               ? NULL
               : text_format("--capture-limit: \"%s\" is not a size, such as 500M", text);
}

static char *add_trace(struct options *options, const char *text)
{
    bool is_fault = !strcmp(text, "fault");
    options->traces_faults |= is_fault;
    return is_fault ? NULL : trace_requests_add(&options->traces, text);
}

static char *set_trace_buffer(struct options *options, const char *text)
{
    options->trace_buffer = read_size(text, MOST_TRACE_BUFFER);
    return options->trace_buffer >= LEAST_TRACE_BUFFER
               ? NULL
               : text_format("--trace-buffer: \"%s\" is not a size from 16K to 1G", text);
}

static char *set_record(struct options *options, const char *folder)
{
    free(options->record);
    options->record = *folder ? absolute(options, folder) : NULL;
    return options->record ? NULL : strdup("--record needs a folder");
}

/* A folder with the name of another reference is written as ./other. */
static char *add_reference(struct options *options, const char *text)
{
    struct stat about;
    char *error = references_add(&options->references, text);
    char *path = error && *text ? absolute(options, text) : NULL;
    if (path && !stat(path, &about) && S_ISDIR(about.st_mode) &&
        set_add(&options->recordings, path)) {
        free(error);
        error = NULL;
    }
    free(path);
    return error;
}

static char *set_prove(struct options *options, const char *text)
{
    for (enum prove prove = PROVE_AUTO; prove <= PROVE_NEVER; prove++)
        if (!strcmp(text, prove_names[prove])) {
            options->prove = prove;
            return NULL;
        }
    return text_format("--prove: \"%s\" is none of auto, always and never", text);
}

static char *set_timeout(struct options *options, const char *text)
{
    enum { LONGEST = 1000000 };
    char *end;
    double seconds = strtod_l(text, &end, text_locale());
    if (end == text || *end || !(seconds >= 0 && seconds <= LONGEST))
        return text_format("--timeout: \"%s\" is not a number of seconds from 0 to %d", text,
                           LONGEST);
    options->timeout = seconds;
    options->checks &= ~kinds_that(SET_BY_TIMEOUT);
    options->checks |= seconds ? kinds_that(SET_BY_TIMEOUT) : 0;
    return NULL;
}

static char *set_tolerance(struct options *options, const char *text)
{
    char *end;
    const double error = strtod_l(text, &end, text_locale());
    if (end == text || *end || !(error >= 0 && error <= 1))
        return text_format("--tolerance: \"%s\" is not a number from 0 to 1, such as 1e-3", text);
    options->tolerance = error;
    return NULL;
}

static char *apply(struct options *options, int key, const char *text)
{
    switch (key) {
    case CHECKS:
        return options_set_checks(options, text);
    case JSON:
    case LOG:
        return set_path(options, key == JSON ? &options->json : &options->log, text);
    case SARIF:
        return set_path(options, &options->sarif, text);
    case HTML:
        return set_path(options, &options->page, text);
    case GEN_SUPPRESSIONS:
        return set_path(options, &options->new_rules, text);
    case ERROR_EXITCODE:
        return set_exitcode(options, text);
    case KERNEL:
    case SKIP_KERNEL:
        return add_pattern(options, text, key == SKIP_KERNEL);
    case SUPPRESSIONS:
        return add_suppressions(options, text);
    case SOURCE_FOLDER:
        return add_source_folder(options, text);
    case RELATIVE_TO:
        return set_folder(options, text);
    case PRINT_ITEMS:
        return print_filter_add(&options->print_items, "--print-items", "xyz", text);
    case PRINT_LAUNCHES:
        return print_filter_add(&options->print_launches, "--print-launches", "n", text);
    case PRINT_BUFFER:
        return set_print_buffer(options, text);
    case CAPTURE:
        options->captures_faults = true;
        return set_capture(options, text);
    case CAPTURE_LAUNCH:
        return set_capture_launch(options, text);
    case CAPTURE_LIMIT:
        return set_capture_limit(options, text);
    case TRACE:
        return add_trace(options, text);
    case TRACE_BUFFER:
        return set_trace_buffer(options, text);
    case PRINT_AT:
    case ASSERT_AT:
        return insertion_requests_add(&options->insertions,
                                      key == PRINT_AT ? KIND_PRINT : KIND_ASSERT, text,
                                      options->folder);
    case VERIFY:
        return references_add(&options->references, "verify");
    case COMPARE:
        return add_reference(options, text);
    case RECORD:
        return set_record(options, text);
    case TOLERANCE:
        return set_tolerance(options, text);
    case PROVE:
        return set_prove(options, text);
    case TIMEOUT:
        return set_timeout(options, text);
    default:
        options->strict |= key == STRICT;
        options->halt |= key == HALT;
        options->breaks |= key == BREAK;
        options->fail_process |= key == FAIL_PROCESS;
        options->sync |= key == SYNC || key == HALT || key == BREAK;
        options->compares_all |= key == COMPARE_ALL;
        options->verbose |= key == VERBOSE;
        options->help |= key == HELP;
        return NULL;
    }
}

static error_t parse_one(int key, char *text, struct argp_state *state)
{
    struct parsing *parsing = state->input;
    if (key < CHECKS || key > HELP)
        return ARGP_ERR_UNKNOWN;
    /* argp would take the "--" of `--json -- PROGRAM`, or the next option, for the value. */
    if (text && text == state->argv[state->next - 1] && !strncmp(text, "--", 2))
        parsing->error = text_format("%s needs a value", state->argv[state->next - 2]);
    else
        parsing->error = apply(parsing->options, key, text ? text : "");
    parsing->next = state->next;
    return parsing->error ? EINVAL : 0;
}

static char *complete_help(int key, const char *text, void *unused)
{
    (void)unused;
    if (key != CHECKS)
        return (char *)text;
    return text_format("%s. The default is %s. all adds %s. Only by name: %s", text,
                       kinds_text(kinds_with(ON_BY_DEFAULT)).text,
                       kinds_text(kinds_with(IN_ALL)).text, kinds_text(kinds_with(BY_NAME)).text);
}

/* Unlike getopt, argp has no global state, which in the library would be the host's. */
static const struct argp parser = {
    .options = options_table, .parser = parse_one, .help_filter = complete_help};

void options_start(struct options *options, const char *folder)
{
    *options = (struct options){.folder = folder,
                                .checks = kinds_with(ON_BY_DEFAULT),
                                .error_exitcode = -1,
                                .tolerance = USUAL_TOLERANCE,
                                .capture_limit = USUAL_CAPTURE_LIMIT,
                                .trace_buffer = USUAL_TRACE_BUFFER,
                                .print_buffer = USUAL_PRINT_BUFFER};
}

void options_free(struct options *options)
{
    struct pattern *pattern, *next;
    LL_FOREACH_SAFE (options->patterns, pattern, next) {
        regfree(&pattern->regex);
        free(pattern->text);
        free(pattern);
    }
    free(options->json);
    free(options->log);
    free(options->sarif);
    free(options->page);
    free(options->new_rules);
    set_free(&options->rule_files);
    print_filter_free(&options->print_launches);
    print_filter_free(&options->print_items);
    free(options->own_folder);
    set_free(&options->source_folders);
    free(options->capture);
    free(options->record);
    set_free(&options->recordings);
    selection_free(options->capture_launches);
    trace_requests_free(options->traces);
    insertion_requests_free(options->insertions);
    references_free(options->references);
    suppressions_free(options->suppressions);
}

char *options_parse(struct options *options, char **words, int *used)
{
    int count = 0;
    while (words[count])
        count++;
    char **line = calloc((size_t)count + 2, sizeof *line), name[] = "classert";
    if (!line)
        return strdup(strerror(errno));
    line[0] = name;
    memcpy(line + 1, words, (size_t)count * sizeof *line);
    struct parsing parsing = {options, NULL, 1};
    *used = count + 1;
    if (argp_parse(&parser, count + 1, line, ARGP_SILENT | ARGP_IN_ORDER, used, &parsing) &&
        !parsing.error)
        parsing.error = text_format("unknown option, or one with a wrong or missing value: %s",
                                    line[parsing.next] ? line[parsing.next] : "");
    --*used;
    free(line);
    return parsing.error;
}

char *options_parse_text(struct options *options, const char *text)
{
    char **words = words_split(text);
    if (!words)
        return strdup("a quote is not closed");
    int used = 0;
    char *error = options_parse(options, words, &used);
    if (!error && words[used])
        error = text_format("\"%s\" is no option", words[used]);
    free(words);
    return error;
}

void options_explain(FILE *out)
{
    char name[] = "classert";
    argp_help(&parser, out, ARGP_HELP_LONG, name);
}

bool options_select_kernel(const struct options *options, const char *kernel)
{
    bool restricted = false, chosen = false;
    const struct pattern *pattern;
    LL_FOREACH (options->patterns, pattern) {
        bool matches = !regexec(&pattern->regex, kernel, 0, NULL, 0);
        if (matches && pattern->skips)
            return false;
        restricted |= !pattern->skips;
        chosen |= matches;
    }
    return chosen || !restricted;
}

bool options_expand_path(const char *pattern, char path[PATH_MAX])
{
    int length = 0;
    for (const char *mark; length < PATH_MAX && (mark = strstr(pattern, "%p")); pattern = mark + 2)
        length += snprintf(path + length, (size_t)(PATH_MAX - length), "%.*s%d",
                           (int)(mark - pattern), pattern, getpid());
    if (length < PATH_MAX)
        length += snprintf(path + length, (size_t)(PATH_MAX - length), "%s", pattern);
    if (length >= PATH_MAX)
        errno = ENAMETOOLONG;
    return length < PATH_MAX;
}
