#include "tester/checkout.h"

#include "base/files.h"
#include "base/text.h"
#include "data/format.h"
#include "tester/memory.h"

#include <ctype.h>
#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <unistd.h>

/* The author's folders may not exist here, so "." and ".." are taken out by their text alone. */
static const char *whole_path(struct script *script, const char *path)
{
    char *rest =
        pooled_format(&script->pool, "%s/%s", *path == '/' ? "" : script->host_folder, path);
    char *whole = pooled_format(&script->pool, "%s", rest), *end = whole;
    for (const char *name; (name = strsep(&rest, "/"));) {
        if (!strcmp(name, ".."))
            while (end > whole && *--end != '/')
                continue;
        else if (*name && strcmp(name, ".") != 0)
            end = stpcpy(stpcpy(end, "/"), name);
    }
    *end = 0;
    return whole;
}

static void add_file(struct script *script, text_array *files, const char *name)
{
    if (*name == '<' || !strcmp(basename(name), "assert.cl"))
        return;
    const char *path = whole_path(script, name);
    EACH_IN (file, *files)
        if (!strcmp(*file, path))
            return;
    *PUSH(&script->pool, *files) = path;
}

static void add_files_named_in(struct script *script, text_array *files, const char *text)
{
    for (const char *line = text; line && *line; line = strchr(line, '\n'), line += line != NULL) {
        unsigned long number;
        char *name = NULL;
        if (!strncmp(line, LIVE_FILE, strlen(LIVE_FILE)))
            name = strndup(line + strlen(LIVE_FILE), strcspn(line + strlen(LIVE_FILE), "\r\n"));
        else
            text_line_directive(line, &number, &name);
        if (name)
            add_file(script, files, name);
        free(name);
    }
}

/* Each source in a capture says with a #line where it came from. */
static text_array authors_files(struct script *script)
{
    text_array files = {0};
    DIR *folder = opendir(script->folder);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        if (entry->d_type == DT_FIFO || entry->d_type == DT_LNK ||
            !fnmatch("*.npy", entry->d_name, 0))
            continue;
        char *text =
            file_read(pooled_format(&script->pool, "%s/%s", script->folder, entry->d_name), NULL);
        add_files_named_in(script, &files, text);
        free(text);
    }
    if (folder)
        closedir(folder);
    return files;
}

static bool is_below(const char *path, const char *folder)
{
    return !strncmp(path, folder, strlen(folder)) && path[strlen(folder)] == '/';
}

struct search {
    struct checkout best;
    size_t most_found;
    text_array files;
};

static void try_pair(struct search *search, const char *theirs, const char *ours)
{
    size_t found = 0;
    EACH_IN (file, search->files) {
        char *path =
            is_below(*file, theirs) ? text_format("%s%s", ours, *file + strlen(theirs)) : NULL;
        found += path && !access(path, R_OK);
        free(path);
    }
    if (found <= search->most_found)
        return;
    search->most_found = found;
    search->best.theirs = theirs;
    search->best.ours = ours;
}

/* On a shared machine, a folder above both projects leads to the author's own files. So a folder
 * stands for itself only if it is known to belong to the user's project. */
static void try_folder(struct search *search, const char *ours, bool is_in_project)
{
    struct pool *pool = &search->best.script->pool;
    EACH_IN (file, search->files)
        for (const char *end = *file; *end && (end = strchr(end + 1, '/'));) {
            const char *theirs = pooled_part(pool, *file, (size_t)(end - *file));
            const bool is_tried = file > search->files.at && is_below(file[-1], theirs);
            if (!is_tried && (is_in_project || strcmp(theirs, ours) != 0))
                try_pair(search, theirs, ours);
        }
}

static bool is_top_of_checkout(struct pool *pool, const char *folder)
{
    return !access(pooled_format(pool, "%s/.git", folder), F_OK) ||
           !access(pooled_format(pool, "%s/.hg", folder), F_OK);
}

/* Among equals the first wins. That is the top of a checkout, or with none the nearest folder. */
struct checkout checkout_find(struct script *script, const char *start)
{
    struct pool *pool = &script->pool;
    struct search search = {.best = {.script = script}, .files = authors_files(script)};
    text_array folders = {0};
    bool has_top = false;
    for (const char *end = strchr(start, 0); end > start + 1 && !has_top;
         end = memrchr(start, '/', (size_t)(end - start))) {
        const char *folder = pooled_part(pool, start, (size_t)(end - start));
        *PUSH(pool, folders) = folder;
        has_top = is_top_of_checkout(pool, folder);
    }
    for (size_t i = 0; i < folders.count; i++)
        try_folder(&search, folders.at[has_top ? folders.count - 1 - i : i], has_top || !i);
    struct checkout found = search.best;
    found.folder = checkout_text(&found, script->host_folder);
    found.lacks_folder = found.ours && strcmp(found.ours, found.theirs) != 0 &&
                         (!strcmp(found.folder, script->host_folder) || access(found.folder, X_OK));
    if (found.lacks_folder)
        found.folder = found.ours;
    return found;
}

const char *checkout_text(const struct checkout *checkout, const char *text)
{
    struct pool *pool = &checkout->script->pool;
    const char *done = "", *rest = text;
    for (const char *at = text; checkout->theirs && (at = strstr(at, checkout->theirs));) {
        const char *end = at + strlen(checkout->theirs);
        const bool starts = at == text || !isalnum((unsigned char)at[-1]) ||
                            (at == text + strlen("-I") && *text == '-');
        if (starts && strchr("/\"'>", *end)) {
            done = pooled_format(pool, "%s%.*s%s", done, (int)(at - rest), rest, checkout->ours);
            rest = end;
        }
        at = end;
    }
    return pooled_format(pool, "%s%s", done, rest);
}

const char *checkout_path(const struct checkout *checkout, const char *path)
{
    return checkout_text(checkout,
                         checkout->lacks_folder ? whole_path(checkout->script, path) : path);
}
