#include "cli/commands.h"
#include "cli/refuse.h"
#include "settings/options.h"
#include "tester/protocol.h"
#include "tester/worker.h"

#include <string.h>

static const struct {
    const char *name;
    int (*run)(char **words);
} commands[] = {
    {"run", command_run},
    {"test", command_test},
    {"devices", command_devices},
    {"error", command_error},
    {"instrument", command_instrument},
    {WORKER_COMMAND, worker_main},
};

static const char usage[] =
    "Finds faults in OpenCL kernels: failed assertions, overruns and more.\n"
    "\n"
    "  classert run [OPTION...] -- PROGRAM [ARG...]   run a program and check its kernels\n"
    "  classert test [OPTION...] FILE-OR-FOLDER...    run kernel tests, with no host code\n"
    "  classert devices                               list the devices, as P:D\n"
    "  classert error CODE|NAME                       explain an OpenCL error\n"
    "  classert instrument [OPTION...] FILE           show what the driver would get\n"
    "  classert --help | --version\n";

int main(int count, char **words)
{
    if (count < 2) {
        fputs(usage, stderr);
        return EXIT_USAGE;
    }
    if (!strcmp(words[1], "--version"))
        return puts(PACKAGE_STRING) < 0;
    if (!strcmp(words[1], "--help") || !strcmp(words[1], "-h")) {
        printf("%s\nOptions of run:\n", usage);
        options_explain(stdout);
        return 0;
    }
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        if (!strcmp(words[1], commands[i].name))
            return commands[i].run(words + 2);
    refuse(EXIT_USAGE, "unknown command or option \"%s\"; try classert --help", words[1]);
}
