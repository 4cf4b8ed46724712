#include "runtime/capture/live.h"

#include "base/files.h"
#include "base/install.h"
#include "base/text.h"
#include "data/format.h"
#include "sources/sources.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A shorter file could be in the source by chance. */
enum { SHORTEST_FILE = 16 };

struct search {
    struct folder *folder;
    const char *text; /* the source, with the files that have been found taken out */
    bool found;
};

/* A host may have read the file as text, which changes its line ends and drops its mark. */
static const char *normalised(struct folder *folder, const char *in)
{
    char *text = pool_copy(&folder->pool, text_after_mark(in)), *out = text;
    for (in = text; in && *in; in++)
        if (in[0] != '\r' || in[1] != '\n')
            *out++ = *in;
    if (out)
        *out = 0;
    return text ? text : "";
}

static void try_file(struct search *search, const char *path)
{
    struct stat about;
    size_t size;
    if (strpbrk(path, "\r\n") || stat(path, &about) || !S_ISREG(about.st_mode) ||
        (size_t)about.st_size > 2 * strlen(search->text))
        return;
    char *bytes = file_read(path, &size);
    const char *own = bytes && strlen(bytes) == size ? normalised(search->folder, bytes) : "";
    free(bytes);
    const char *at = strlen(own) >= SHORTEST_FILE ? strstr(search->text, own) : NULL;
    if (!at || (at > search->text && at[-1] != '\n'))
        return;
    search->text = folder_format(search->folder, "%.*s" LIVE_FILE "%s\n%s",
                                 (int)(at - search->text), search->text, path, at + strlen(own));
    search->found = true;
}

/* A path below the working folder is kept relative, so that the project can move. */
static void try_origin(struct search *search, const char *path)
{
    char *working = get_current_dir_name();
    size_t length = working ? strlen(working) : 0;
    bool is_below = length && !strncmp(path, working, length) && path[length] == '/';
    try_file(search, is_below ? path + length + 1 : path);
    free(working);
}

static void try_all(struct search *search, const char *program, const char *source)
{
    const char *last = "";
    unsigned long number = 1;
    for (const char *line = text_after_mark(source); *line; line += *line == '\n') {
        char *name;
        if (text_line_directive(line, &number, &name)) {
            if (name)
                try_file(search, name);
            free(name);
        } else {
            const char *text =
                folder_format(search->folder, "%.*s", (int)strcspn(line, "\r\n"), line);
            struct origin origin =
                sources_locate(program, (unsigned)number++, text, "", &search->folder->pool);
            if (origin.path && !origin.is_saved && strcmp(origin.path, last) != 0)
                try_origin(search, last = origin.path);
        }
        line += strcspn(line, "\n");
    }
}

static void put_file(struct folder *folder, const char *name, const char *title, const char *text)
{
    FILE *out = folder_start(folder, name);
    if (out && title)
        text_put_line_directive(out, 1, title);
    if (out)
        fputs(text, out);
    folder_end(folder, out);
}

bool live_save(struct folder *folder, const char *name, const struct instrumented *unit)
{
    const struct preprocessed *source = unit->recipe.unit;
    struct search search = {folder, normalised(folder, source->files.at[0].text), false};
    try_all(&search, unit->name, source->files.at[0].text);
    put_file(folder, name, unit->name, search.text);
    EACH_IN (file, source->files) {
        search.found |= file->on_disk && strcmp(file->name, install_path(INSTALLED_HEADER)) != 0;
        if (!file->on_disk && *file->name && !strstr(file->name, ".."))
            put_file(folder, folder_format(folder, LIVE_HEADERS "/%s", file->name), NULL,
                     file->text);
    }
    return search.found;
}
