#include "tester/tap.h"

#include "base/text.h"
#include "tester/memory.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

void tap_clear_progress(struct tap *tap)
{
    if (tap->shows_progress)
        fputs("\r\033[K", stderr);
    tap->shows_progress = false;
}

void tap_progress(struct tap *tap, const char *text)
{
    struct winsize window;
    const char *terminal = getenv("TERM");
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) || (terminal && !strcmp(terminal, "dumb")))
        return;
    tap_clear_progress(tap);
    /* A line that wrapped could not be taken back. */
    char *line = must(strndup(text, window.ws_col > 8 ? window.ws_col - 8U : 72));
    text_put(stderr, line);
    free(line);
    tap->shows_progress = true;
}

/* A # in a name would start a directive. */
static void put_name(const char *name)
{
    char *copy = must(strdup(name)), *rest = copy;
    while (rest) {
        text_put(stdout, strsep(&rest, "#"));
        fputs(rest ? "\\#" : "", stdout);
    }
    free(copy);
}

void tap_result(struct tap *tap, bool passed, const char *name, const char *skipped)
{
    tap_clear_progress(tap);
    tap->failed += !passed;
    tap->skipped += skipped != NULL;
    printf("%s %u - ", passed ? "ok" : "not ok", ++tap->count);
    put_name(name);
    if (skipped) {
        fputs(" # SKIP ", stdout);
        text_put(stdout, skipped);
    }
    putchar('\n');
    fflush(stdout);
}

static bool streams_are_one(void)
{
    struct stat out, errors;
    return !fstat(STDOUT_FILENO, &out) && !fstat(STDERR_FILENO, &errors) &&
           out.st_dev == errors.st_dev && out.st_ino == errors.st_ino;
}

static bool looks_like_tap(const char *line)
{
    static const char *const starts[] = {"ok", "not ok", "1..", "Bail out!"};
    line += strspn(line, " \t");
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
        if (!strncmp(line, starts[i], strlen(starts[i])))
            return true;
    return false;
}

static void put_line(FILE *out, const char *prefix, const char *line)
{
    fputs(prefix, out);
    text_put(out, line);
    fputc('\n', out);
}

/* The TAP has each line as a comment, so that it is complete by itself. Standard error has it bare,
 * so that editors can jump to it. Where the two streams are one, the bare line is enough. */
void tap_explain(struct tap *tap, const char *text)
{
    bool merged = streams_are_one();
    char *copy = must(strdup(text)), *rest = copy;
    tap_clear_progress(tap);
    while (rest && *rest) {
        const char *line = strsep(&rest, "\n");
        bool bare = !tap->has_log && !(merged && looks_like_tap(line));
        if (!bare || !merged)
            put_line(stdout, "# ", line);
        if (bare)
            put_line(merged ? stdout : stderr, "", line);
    }
    fflush(stdout);
    free(copy);
}

void tap_finish(struct tap *tap)
{
    tap_clear_progress(tap);
    printf("1..%u\n", tap->count);
    if (tap->count)
        printf("# %u passed, %u failed, %u skipped\n", tap->count - tap->failed - tap->skipped,
               tap->failed, tap->skipped);
    fflush(stdout);
}
