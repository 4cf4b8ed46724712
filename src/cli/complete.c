/* `classert complete WORD...` is what the shells' scripts in completion/ ask, so that they list no
 * option themselves. The last word is the one being typed. The answer's first line is one of:
 *
 *   words       each further line is a candidate, and maybe a tab and what it means. After
 *               "--option=", it is only the value.
 *   files
 *   folders
 *   command N   the last N words are another program's command line */
#include "classert.h"
#include "cli/commands.h"
#include "settings/options.h"
#include "sites/kinds.h"

#include <stdio.h>
#include <string.h>

static bool starts_with(const char *text, const char *start)
{
    return !strncmp(text, start, strlen(start));
}

/* `kept` bytes of what was typed stay in front of the candidate. */
static void offer(const char *typed, size_t kept, const char *word, const char *meaning)
{
    if (starts_with(word, typed + kept))
        printf("%.*s%s%s%s\n", (int)kept, typed, word, meaning ? "\t" : "", meaning ? meaning : "");
}

static void offer_checks(const char *typed)
{
    const char *comma = strrchr(typed, ',');
    size_t kept = comma ? (size_t)(comma + 1 - typed) : 0;
    kept += typed[kept] == '+' || typed[kept] == '-';
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        if (kinds[kind].status != NO_FAULT && kinds[kind].status != BY_OWN_OPTION)
            offer(typed, kept, kinds[kind].name, kinds[kind].title);
    offer(typed, kept, "all", NULL);
    offer(typed, kept, "default", NULL);
    offer(typed, kept, "none", NULL);
}

static void offer_errors(const char *typed)
{
    enum { LOWEST_CODE = -9999 };
    for (cl_int code = 0; code >= LOWEST_CODE; code--)
        if (starts_with(classert_error_name(code), "CL_"))
            offer(typed, 0, classert_error_name(code), NULL);
}

static void answer_value(const struct argp_option *option, const char *typed)
{
    const char *name = option->name ? option->name : "";
    bool is_folder = !strcmp(option->arg, "DIR") || !strcmp(option->arg, "FOLDER");
    /* What starts like a path is meant as a recording. */
    is_folder |= !strcmp(name, "compare") && (*typed == '.' || strchr(typed, '/'));
    puts(is_folder ? "folders" : !strcmp(option->arg, "FILE") ? "files" : "words");
    if (!strcmp(name, "checks"))
        offer_checks(typed);
    if (!strcmp(name, "trace")) {
        offer(typed, 0, "fault", "each work-item that fails first");
        offer(typed, 0, "first:0", "work-item 0 in the first launch");
        offer(typed, 0, "last:0", "work-item 0 in the last launch");
    }
    if (!strcmp(name, "compare")) {
        offer(typed, 0, "other", "the first device of another platform");
        offer(typed, 0, "no-opt", "this device, with no optimiser and no fast math");
        offer(typed, 0, "rounding", "this device, with other rounding");
    }
    for (enum prove prove = PROVE_AUTO; !strcmp(name, "prove") && prove <= PROVE_NEVER; prove++)
        offer(typed, 0, prove_names[prove], NULL);
}

struct spelling {
    char text[40];
};

static struct spelling spelling_of(const struct argp_option *option)
{
    struct spelling spelling;
    if (option->name)
        snprintf(spelling.text, sizeof spelling.text, "--%s", option->name);
    else
        snprintf(spelling.text, sizeof spelling.text, "-%c", option->key);
    return spelling;
}

#define EACH_OPTION(option, command)                                                   \
    for (const struct argp_option *const *table = (command)->options; *table; table++) \
        for (const struct argp_option *option = *table; option->key; option++)

/* The option that a word such as --json or --json=FILE names, if it takes a value. */
static const struct argp_option *option_with_value(const struct subcommand *command,
                                                   const char *word)
{
    size_t length = strcspn(word, "=");
    EACH_OPTION (option, command) {
        struct spelling spelling = spelling_of(option);
        if (option->arg && strlen(spelling.text) == length && starts_with(word, spelling.text))
            return option;
    }
    return NULL;
}

static void answer_operand(const struct subcommand *command, const char *typed)
{
    puts(command->operands == OPERANDS_PROGRAM ? "command 1"
         : command->operands == OPERANDS_FILES ? "files"
                                               : "words");
    if (command->operands == OPERANDS_ERRORS)
        offer_errors(typed);
}

/* bash makes a word of its own of each "=" and ":". */
static bool is_joint(const char *word)
{
    return !strcmp(word, "=") || !strcmp(word, ":");
}

static void answer_for(const struct subcommand *command, char **words, char **last)
{
    const struct argp_option *waiting = NULL;
    bool past_options = false;
    for (; words < last; words++) {
        if (is_joint(*words)) {
            words += !waiting && words + 1 < last;
        } else if (waiting) {
            waiting = NULL;
        } else if (!past_options && **words == '-') {
            past_options = !strcmp(*words, "--");
            waiting = strchr(*words, '=') ? NULL : option_with_value(command, *words);
        } else if (command->operands == OPERANDS_PROGRAM) {
            printf("command %td\n", last - words + 1);
            return;
        }
    }
    const char *typed = *last, *equals = strchr(typed, '=');
    if (waiting) {
        answer_value(waiting, is_joint(typed) ? "" : typed);
    } else if (past_options || *typed != '-') {
        answer_operand(command, typed);
    } else if (equals && (waiting = option_with_value(command, typed))) {
        answer_value(waiting, equals + 1);
    } else {
        puts("words");
        EACH_OPTION (option, command)
            if (!(option->flags & OPTION_HIDDEN))
                offer(typed, 0, spelling_of(option).text, option->doc);
    }
}

int command_complete(char **words)
{
    char **last = words;
    if (!*words)
        return 0;
    while (last[1])
        last++;
    if (last == words)
        puts("words");
    for (const struct subcommand *command = subcommands; command->name; command++)
        if (last == words && command->summary)
            offer(*last, 0, command->name, command->summary);
        else if (last > words && !strcmp(*words, command->name))
            answer_for(command, words + 1, last);
    if (last == words && **last == '-') {
        offer(*last, 0, "--help", NULL);
        offer(*last, 0, "--version", NULL);
    }
    return 0;
}
