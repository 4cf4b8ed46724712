/* scenes [QUIRK] SCENE [WORD]: runs one scene, and ends its output with "end". */
#include "rig.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void scene_once(struct rig *rig, const char *word)
{
    (void)word;
    launch(rig, rig->host.queue, BAD, NULL, NULL);
    expect("the result is right", read_out(rig->host.queue, rig->out), BAD);
}

/* Runs the kernel "mark" of the file that the word names. */
static void scene_file(struct rig *rig, const char *word)
{
    cl_program program = host_build(&rig->host, host_read_file(word), "-I first -I second");
    printf("\nstored %d\n", run_program(rig, program, "mark", GOOD));
    CHECK(clReleaseProgram(program));
}

static const struct {
    const char *name;
    scene *play;
} scenes[] = {
    {"once", scene_once},
    {"file", scene_file},
    {"waits", scene_waits},
    {"queues", scene_queues},
    {"gates", scene_gates},
    {"sync", scene_sync},
    {"devices", scene_devices},
    {"builds", scene_builds},
    {"links", scene_links},
    {"kernels", scene_kernels},
    {"queries", scene_queries},
    {"save", scene_save},
    {"load", scene_load},
    {"failures", scene_failures},
    {"death", scene_death},
    {"early-write", scene_early_write},
    {"threads", scene_threads},
    {"fork", scene_fork},
    {"exit", scene_exit},
    {"scarcity", scene_scarcity},
    {"contexts", scene_contexts},
    {"callbacks", scene_callbacks},
    {"local-sizes", scene_local_sizes},
    {"spinning", scene_spinning},
    {"other-drivers", scene_other_drivers},
    {"own-layer", scene_own_layer},
    {"verify", scene_verify},
    {"one-probe", scene_one_probe},
    {"few-variants", scene_few_variants},
    {"rebuilds", scene_rebuilds},
    {"temporaries", scene_temporaries},
    {"large-group", scene_large_group},
    {"repeats", scene_repeats},
    {"like-nvidia", scene_like_nvidia},
    {"crash", scene_crash},
    {"timeouts", scene_timeouts},
    {"distant-timeouts", scene_distant_timeouts},
    {"interrupt", scene_interrupt},
    {"chained-handler", scene_chained_handler},
};

int main(int count, char **words)
{
    const char *quirk = count > 1 && *words[1] == '-' ? *++words : "";
    if (!strcmp(quirk, "--ignore-children"))
        signal(SIGCHLD, SIG_IGN);
    for (int stream = 0; !strcmp(quirk, "--close-streams") && stream <= STDERR_FILENO; stream++)
        close(stream);
    for (size_t i = 0; words[1] && i < sizeof scenes / sizeof *scenes; i++) {
        if (strcmp(words[1], scenes[i].name) != 0)
            continue;
        struct rig rig = {.host = host_open()};
        bool bare = !strcmp(quirk, "--no-program");
        if (bare)
            rig.out = new_out(rig.host.context);
        else
            rig = rig_open(rig.host);
        scenes[i].play(&rig, words[2]);
        if (!bare)
            rig_close(&rig);
        puts("end");
        return 0;
    }
    host_die("usage: scenes [--ignore-children|--close-streams|--no-program] SCENE [WORD]");
}
