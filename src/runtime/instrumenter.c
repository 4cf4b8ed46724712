#include "runtime/instrumenter.h"

#include "base/files.h"
#include "base/install.h"
#include "base/text.h"
#include "classert.h"
#include "runtime/cache.h"
#include "runtime/flags.h"
#include "runtime/probe.h"
#include "sites/table.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 120, MOST_PROBES = 32 };

__attribute__((format(printf, 2, 3))) static void fail(struct job *job, const char *format, ...)
{
    char reason[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    json_decref(job->answer);
    job->answer = json_pack("{so}", "error", text_json(reason));
}

static void spawn(struct job *job)
{
    char *command[] = {(char *)install_path(INSTALLED_INSTRUMENTER), NULL};
    char *request = json_dumps(job->request, JSON_COMPACT);
    job->running = request && child_start(&job->child, command, request, strlen(request));
    if (!job->running)
        fail(job, "cannot run the instrumenter %s: %s", command[0], strerror(errno));
    free(request);
}

static void await(struct job *job, int seconds)
{
    char *output, *errors;
    int status = child_finish(&job->child, seconds, &output, &errors);
    job->running = false;
    job->answer = output ? json_loads(output, JSON_ALLOW_NUL, NULL) : NULL;
    bool whole = json_object_get(job->answer, "need") || json_object_get(job->answer, "error") ||
                 (json_object_get(job->answer, "table") && json_object_get(job->answer, "twin"));
    const char *said = errors ? errors : "";
    if (!whole && WIFSIGNALED(status))
        fail(job, "the instrumenter died: %s", strsignal(WTERMSIG(status)));
    else if (!whole)
        fail(job, "the instrumenter gave no answer%s%.*s", *said ? ": " : "",
             (int)strcspn(said, "\n"), said);
    free(output);
    free(errors);
}

static bool file_is_same(const json_t *file)
{
    char *path = text_unpack(json_object_get(file, "name"), NULL);
    char *then = text_unpack(json_object_get(file, "text"), NULL);
    char *now = path ? file_read(path, NULL) : NULL;
    bool same = then && now && !strcmp(then, now);
    free(path);
    free(then);
    free(now);
    return same;
}

static bool is_fresh(const json_t *answer)
{
    size_t i;
    json_t *file;
    const char *packed;
    json_array_foreach (json_object_get(json_object_get(answer, "unit"), "files"), i, file)
        if (table_flag(file, "on_disk") && !file_is_same(file))
            return false;
    bool fresh = true;
    json_object_foreach (json_object_get(answer, "absent"), packed, file) {
        json_t *name = json_string(packed);
        char *path = text_unpack(name, NULL);
        fresh &= path && access(path, F_OK);
        free(path);
        json_decref(name);
    }
    return fresh;
}

static void begin(struct job *job)
{
    struct stat program = {0};
    stat(install_path(INSTALLED_INSTRUMENTER), &program);
    char *request = json_dumps(job->request, JSON_COMPACT);
    job->key = request ? text_format("%s\n%lld %lld.%ld\n%s", job->identity ? job->identity : "",
                                     (long long)program.st_size, (long long)program.st_ctim.tv_sec,
                                     program.st_ctim.tv_nsec, request)
                       : NULL;
    free(request);
    job->answer = job->key ? cache_get("twin", job->key, strlen(job->key)) : NULL;
    if (job->answer && is_fresh(job->answer))
        return;
    json_decref(job->answer);
    job->answer = NULL;
    if (job->identity && json_object_set_new(job->request, "macros", probe_known(job->identity)))
        fail(job, NO_MEMORY);
    else
        spawn(job);
}

static json_t *new_request(const struct job *job)
{
    size_t room = 1024;
    next.clGetDeviceInfo(job->device, CL_DEVICE_MAX_PARAMETER_SIZE, sizeof room, &room, NULL);
    return json_pack("{sI sb sI}", "checks", (json_int_t)job->checks, "separate", job->separate,
                     "argument_room", (json_int_t)room);
}

static json_t *extensions_of(cl_device_id device)
{
    json_t *extensions = json_array();
    char *text = device_text(device, CL_DEVICE_EXTENSIONS), *rest = text;
    bool whole = text;
    for (const char *name; (name = strsep(&rest, " "));)
        whole &= !*name || !json_array_append_new(extensions, text_json(name));
    free(text);
    if (!whole)
        json_decref(extensions);
    return whole ? extensions : NULL;
}

void job_start(struct job *job, json_t *source, const char *options, json_t *headers)
{
    const char *header = install_path(INSTALLED_HEADER);
    cl_uint address_bits = 64;
    next.clGetDeviceInfo(job->device, CL_DEVICE_ADDRESS_BITS, sizeof address_bits, &address_bits,
                         NULL);
    job->request = new_request(job);
    bool whole = !json_object_update_new(
        job->request, json_pack("{sO sO* so so si}", "source", source, "headers", headers, "header",
                                text_pack(header, strlen(header)), "extensions",
                                extensions_of(job->device), "address_bits", (int)address_bits));
    const char *obstacle = whole ? flags_read(options, job->request) : NO_MEMORY;
    job->probe_options = text_unpack(json_object_get(job->request, "probe_options"), NULL);
    job->identity = job->probe_options ? probe_identity(job->device, job->probe_options) : NULL;
    if (obstacle || !job->identity)
        fail(job, "%s", obstacle ? obstacle : NO_MEMORY);
    else
        begin(job);
}

void job_restart(struct job *job, const json_t *earlier)
{
    if (!json_object_get(earlier, "unit")) {
        fail(job, "%s", table_text(earlier, "error"));
        return;
    }
    job->request = new_request(job);
    if (json_object_set(job->request, "unit", json_object_get(earlier, "unit")) ||
        json_object_set(job->request, "twin_options", json_object_get(earlier, "twin_options")))
        fail(job, NO_MEMORY);
    else
        begin(job);
}

static void probe_and_respawn(struct job *job)
{
    cl_int status =
        probe_macros(job->context, job->device, job->probe_options, job->identity,
                     json_object_get(job->answer, "need"), json_object_get(job->request, "macros"));
    json_decref(job->answer);
    job->answer = NULL;
    if (status)
        fail(job, "cannot learn the device's predefined macros: %s", classert_error_name(status));
    else
        spawn(job);
}

static void clean_up(struct job *job)
{
    json_decref(job->request);
    free(job->probe_options);
    free(job->identity);
    free(job->key);
}

json_t *job_finish(struct job *job)
{
    for (int probes = 0; job->running; probes++) {
        await(job, PATIENCE_SECONDS);
        if (json_object_get(job->answer, "need") && job->identity && probes < MOST_PROBES)
            probe_and_respawn(job);
        else if (json_object_get(job->answer, "need"))
            fail(job, "the source keeps asking for more of the device's macros");
        else if (job->key && json_object_get(job->answer, "table") &&
                 !table_flag(job->answer, "changeable"))
            cache_put("twin", job->key, strlen(job->key), job->answer);
    }
    if (!json_object_get(job->answer, "unit"))
        json_object_set(job->answer, "unit", json_object_get(job->request, "unit"));
    if (json_object_get(job->answer, "unit") &&
        (json_object_set(job->answer, "twin_options",
                         json_object_get(job->request, "twin_options")) ||
         json_object_set_new(job->answer, "separate", json_boolean(job->separate))))
        fail(job, NO_MEMORY);
    clean_up(job);
    return job->answer;
}

void job_abandon(struct job *job)
{
    if (job->running)
        await(job, 0);
    json_decref(job->answer);
    clean_up(job);
}
