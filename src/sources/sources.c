#include "sources/sources.h"

#include "base/files.h"
#include "base/lock.h"
#include "base/text.h"
#include "base/words.h"
#include "sources/copies.h"
#include "sources/folders.h"
#include "stacks/frames.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* A fault can outlive its program, so texts are kept until newer ones need the room. */
enum { MOST_BYTES = 64 << 20 };

struct source {
    char name[32];
    const struct stack *made;
    source_saver *save;
    bool was_searched, was_saved;
    struct matches matches;
    char *saved;
    struct set *located; /* each with its struct origin, since PRINT asks for every line */
    UT_hash_handle hh;
    char text[];
};

PROCESS_LOCK(lock);
static struct source *sources; /* by name, the oldest first */
static size_t bytes;
static struct set *folders;

void sources_add_folder(const char *path)
{
    char *whole = canonicalize_file_name(path);
    pthread_mutex_lock(&lock);
    if (whole)
        set_add(&folders, whole);
    pthread_mutex_unlock(&lock);
    free(whole);
}

void sources_add_includes(const char *build_options)
{
    char **words = build_options && strstr(build_options, "-I") ? words_split(build_options) : NULL;
    for (char **word = words; word && *word; word++)
        if (!strncmp(*word, "-I", 2) && ((*word)[2] || word[1]))
            sources_add_folder((*word)[2] ? *word + 2 : word[1]);
    free(words);
}

static void forget_oldest(void)
{
    struct source *oldest = sources;
    HASH_DEL(sources, oldest);
    bytes -= strlen(oldest->text);
    matches_free(&oldest->matches);
    set_free(&oldest->located);
    free(oldest->saved);
    free(oldest);
}

void sources_add(const char *name, const char *text, const struct stack *made, source_saver *save)
{
    const size_t size = strlen(text);
    struct source *source;
    pthread_mutex_lock(&lock);
    HASH_FIND_STR(sources, name, source);
    if (!source && (source = calloc(1, sizeof *source + size + 1))) {
        while (sources && bytes + size > MOST_BYTES)
            forget_oldest();
        snprintf(source->name, sizeof source->name, "%s", name);
        source->made = made;
        source->save = save;
        memcpy(source->text, text, size + 1);
        HASH_ADD_STR(sources, name, source);
        if (HASH_ADDED(source))
            bytes += size;
        else
            free(source);
    }
    pthread_mutex_unlock(&lock);
}

static void see_near_file(const char *path, const char *text, unsigned doubt, void *matches)
{
    matches_add_file(matches, (struct searched_file){path, doubt, true}, text);
}

static void see_file(const char *path, const char *text, unsigned doubt, void *matches)
{
    matches_add_file(matches, (struct searched_file){path, doubt, false}, text);
}

/* The user may have the package's own sources too, and those come first. */
static void see_installed_file(const char *path, const char *text, unsigned doubt, void *matches)
{
    see_file(path, text, doubt + DOUBT_IN_BUILD, matches);
}

/* The folder of the Python package that has this file, or where the program PREFIX/bin/NAME keeps
 * its data. */
static void add_package(struct walk *walk, const struct frame *frame)
{
    const char *packages = strstr(frame->file, "-packages/");
    const char *end = packages ? strchr(packages + strlen("-packages/"), '/') : NULL;
    const char *name = strrchr(frame->module, '/');
    char *folder = NULL;
    if (end)
        folder = strndup(frame->file, (size_t)(end - frame->file));
    else if (!fnmatch("*/bin/+([!/])", frame->module, FNM_EXTMATCH))
        folder = text_format("%.*s/../share%s", (int)(name - frame->module), frame->module, name);
    if (folder)
        walk_add_folder(walk, folder);
    free(folder);
}

static void search_packages(struct source *source, const struct frames *frames)
{
    struct walk walk = {.visit = see_installed_file, .data = &source->matches};
    if (frames->packages)
        add_package(&walk, frames->packages);
    for (size_t i = 0; i < frames->count; i++)
        if (*frames->at[i].module)
            add_package(&walk, &frames->at[i]);
    walk_finish(&walk);
}

static void search(struct source *source)
{
    source->was_searched = true;
    source->matches.program = piece_of(source->text);
    struct walk walk = {.visit = see_near_file, .data = &source->matches};
    const struct frames *frames = stack_frames(source->made);
    for (size_t i = 0; frames && i < frames->count; i++)
        walk_file(&walk, frames->at[i].file, 0);
    walk.visit = see_file;
    for (const struct set *folder = folders; folder; folder = folder->hh.next)
        walk_add_folder(&walk, folder->key);
    walk_add_folder(&walk, ".");
    walk_finish(&walk);
    if (frames)
        search_packages(source, frames);
}

/* A #line with no file name changes the numbers. Returns which line of the text has this number and
 * starts with `quote`, or 0 unless there is exactly one. */
static unsigned line_in_text(const char *text, unsigned wanted, const char *quote)
{
    unsigned found = 0;
    unsigned long number = 1;
    bool is_named = false;
    text = text_after_mark(text);
    for (unsigned line = 1; *text; line++) {
        char *name;
        unsigned long next;
        if (text_line_directive(text, &next, &name)) {
            number = next;
            is_named |= name != NULL;
            free(name);
        } else if (number++ == wanted && !is_named && !strncmp(text, quote, strlen(quote))) {
            if (found)
                return 0;
            found = line;
        }
        text += strcspn(text, "\r\n");
        text += *text == '\r';
        text += *text == '\n';
    }
    return found;
}

static struct origin locate(struct source *source, unsigned line, const char *quote,
                            const char *words)
{
    if (!(line = line_in_text(source->text, line, quote)))
        return (struct origin){0};
    if (!source->was_searched)
        search(source);
    struct candidates found = matches_locate(&source->matches, line, words);
    if (found.certain)
        return (struct origin){found.certain->path, found.certain->line, false, found.all};
    if (!source->was_saved)
        source->saved = source->save(source->text);
    source->was_saved = true;
    return (struct origin){source->saved, line, true, found.all};
}

static struct origin recall(struct source *source, unsigned line, const char *quote,
                            const char *words)
{
    char *key = text_format("%u\n%s\n%s", line, quote, words ? words : "");
    struct set *known = key ? set_add(&source->located, key) : NULL;
    free(key);
    if (known && known->pointer)
        return *(struct origin *)known->pointer;
    struct origin origin = locate(source, line, quote, words);
    if (known && (known->pointer = pool_new(&source->matches.pool, sizeof origin)))
        *(struct origin *)known->pointer = origin;
    return origin;
}

static const struct candidate *copied(const struct candidate *list, struct pool *pool)
{
    const struct candidate *copies = NULL;
    for (; list; list = list->next) {
        struct candidate *copy = pool_new(pool, sizeof *copy);
        const char *path = pool_copy(pool, list->path);
        if (!copy || !path)
            break;
        *copy = (struct candidate){path, list->line, copies};
        copies = copy;
    }
    return copies;
}

struct origin sources_locate(const char *name, unsigned line, const char *quote, const char *words,
                             struct pool *pool)
{
    struct origin origin = {0};
    struct source *source;
    pthread_mutex_lock(&lock);
    HASH_FIND_STR(sources, name, source);
    if (source)
        origin = recall(source, line, quote, words);
    origin.path = pool_copy(pool, origin.path);
    origin.candidates = copied(origin.candidates, pool);
    pthread_mutex_unlock(&lock);
    return origin;
}

struct translating {
    const char *text;
    span_visitor *visit;
    void *data;
};

/* The offset in the text of a character of its piece. */
static size_t offset_in_text(const char *text, size_t index)
{
    const char *at = text_after_mark(text);
    while (*at && (isspace((unsigned char)*at) || index--))
        at++;
    return (size_t)(at - text);
}

static void translate_span(size_t start, size_t end, void *data)
{
    const struct translating *to = data;
    const size_t first = offset_in_text(to->text, start);
    to->visit(first, start < end ? offset_in_text(to->text, end - 1) + 1 : first, to->data);
}

void sources_find_line(const char *name, const char *text, struct file_line wanted,
                       span_visitor *visit, void *data)
{
    struct translating translating = {text, visit, data};
    char *named = file_read(wanted.path, NULL);
    if (named) {
        struct matches matches = {.program = piece_of(text)};
        matches_add_file(&matches, (struct searched_file){.path = wanted.path}, named);
        matches_find_line(&matches, wanted.path, wanted.line, translate_span, &translating);
        matches_free(&matches);
        free(named);
        return;
    }
    struct source *source;
    pthread_mutex_lock(&lock);
    HASH_FIND_STR(sources, name, source);
    if (source && !strcmp(source->text, text)) {
        if (!source->was_searched)
            search(source);
        matches_find_line(&source->matches, wanted.file, wanted.line, translate_span, &translating);
    }
    pthread_mutex_unlock(&lock);
}
