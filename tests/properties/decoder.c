/* A kernel can scribble on its log. Whatever the log then holds, the decoder stays inside it and
 * makes records that are valid JSON and harmless text. */
#include "../unit/tap.h"
#include "random.h"
#include "report/decode.h"
#include "report/render.h"
#include "sites/kinds.h"
#include "sites/layout.h"
#include "sites/table.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ROUNDS = 2000, SITES = 7, LOOP_SITE = 6, SLOTS = 2 * SITES, LINES = 4, STRIDE = 16 };
enum { LOG_WORDS = CLASSERT_COUNTS + 2 * SLOTS, LINE_SIZE = CLASSERT_LINE_VALUES + 3 };

static const char table_source[] =
    "{'program': 'p.cl', 'kernels': [{'name': 'k'}, {'name': 'l'}],"
    " 'objects': [{'name': 'a', 'role': 'argument 0', 'element': 'int', 'element_size': 4},"
    "             {'name': 'e', 'role': 'argument 1', 'element': 'empty', 'element_size': 0}],"
    " 'functions': [{'name': 'k'}, {'name': 'f', 'calls': [{'caller': 0, 'first_path': 0},"
    "                                                      {'caller': 0, 'first_path': 1}]}],"
    " 'sites': ["
    "  {'kind': 'bounds', 'verb': 'write', 'message': 'a[i]', 'function': 1, 'words': 3},"
    "  {'kind': 'access', 'verb': 'read', 'message': '*p', 'words': 3},"
    "  {'kind': 'assert', 'message': 'x < y', 'words': 4, 'values': ["
    "    {'name': '', 'type': 'u', 'lanes': 1, 'seen': -1},"
    "    {'name': 'x', 'type': 'd', 'lanes': 2, 'seen': 0},"
    "    {'name': 'y', 'type': 'p', 'lanes': 1, 'seen': 1}]},"
    "  {'kind': 'division', 'message': '1 / n', 'words': 1,"
    "   'values': [{'name': 'n', 'type': 'i', 'lanes': 1, 'seen': -1}]},"
    "  {'kind': 'nan', 'message': 'log(x)', 'words': 1,"
    "   'values': [{'name': 'x', 'type': 'f', 'lanes': 1, 'seen': -1}]},"
    "  {'kind': 'print', 'words': 3, 'values': [{'type': 'i', 'lanes': 1}, {'type': 'd', 'lanes': "
    "2}],"
    "   'pieces': [{'format': '%c', 'value': 0, 'bits': 32}, ' ', {'format': '%f', 'value': 1}]},"
    "  {'kind': 'loop', 'place': {'line': 9}}]}";

static struct region regions[2];
static uint32_t *words;
static uint64_t *lines;

/* Memory that ends at a page which may not be touched, so that no sanitizer is needed. */
static void *fenced(size_t size)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE), room = (size + page - 1) / page * page;
    char *start =
        mmap(NULL, room + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED || mprotect(start + room, page, PROT_NONE))
        bail_out("no memory");
    return start + room - size;
}

static json_t *make_table(void)
{
    char text[sizeof table_source];
    for (size_t i = 0; i < sizeof text; i++)
        text[i] = (char)(table_source[i] == '\'' ? '"' : table_source[i]);
    json_error_t error;
    json_t *table = json_loads(text, 0, &error);
    if (!table)
        bail_out("%s", error.text);
    return table;
}

static uint64_t *record_at(size_t index)
{
    return (uint64_t *)(words + CLASSERT_RECORDS) + index * STRIDE;
}

/* One failure at each of the first five sites, a cut loop, and some lines. */
static void write_sound_log(void)
{
    memset(words, 0, LOG_WORDS * sizeof *words);
    memset(lines, 0, LINES * LINE_SIZE * sizeof *lines);
    uint64_t *record = record_at(0);
    for (uint32_t slot = 0; slot < 5; slot++) {
        record[CLASSERT_SLOT] = slot + 1;
        record[CLASSERT_LAUNCH] = 1;
        record[CLASSERT_VALUES + CLASSERT_OFFSET] = 32;
        record[CLASSERT_VALUES + CLASSERT_OBJECT_SIZE] = 32;
        record[CLASSERT_VALUES + CLASSERT_OBJECT_ID] = 4ULL << 32 | CLASSERT_FIRST_OBJECT;
        words[CLASSERT_COUNTS + 2 * slot] = 1;
        record += slot == 2 ? STRIDE + CLASSERT_RECORD_UNIT : STRIDE;
    }
    words[CLASSERT_RECORDS_USED] = (uint32_t)(record - record_at(0));
    words[CLASSERT_CUT_LOOP] = LOOP_SITE + 1;
    for (size_t i = 0; i < LINES; i++) {
        lines[i * LINE_SIZE + CLASSERT_SLOT] = 6;
        lines[i * LINE_SIZE + CLASSERT_LAUNCH] = 2;
    }
}

static uint64_t wild_word(void)
{
    static const uint64_t edges[] = {UINT64_MAX, INT64_MAX, 1ULL << 63, UINT32_MAX, 1ULL << 32, 27};
    uint64_t any = (uint64_t)mrand48() << 32 ^ (uint64_t)mrand48();
    const uint64_t choices[] = {any, ONE_OF(edges), below(SLOTS + 2),
                                (any & ~(uint64_t)CLASSERT_NUMBER_MASK) | below(6)};
    return ONE_OF(choices);
}

static void scribble(void)
{
    for (size_t left = 1 + below(30); left; left--) {
        uint32_t *const narrow[] = {words + below(CLASSERT_HEADER_WORDS),
                                    words + CLASSERT_FLOODS + below(32),
                                    words + CLASSERT_COUNTS + below(2 * SLOTS)};
        uint64_t *const wide[] = {record_at(0) + below(6 * STRIDE),
                                  record_at(below(2)) + CLASSERT_VALUES + below(3),
                                  lines + below(LINES * LINE_SIZE)};
        if (below(4))
            *ONE_OF(wide) = wild_word();
        else
            *ONE_OF(narrow) = (uint32_t)wild_word();
    }
    /* A fill with a slot's number makes a list of records that never ends. */
    if (!below(50)) {
        uint64_t fill = 1 + below(SLOTS);
        words[CLASSERT_RECORDS_USED] = UINT32_MAX;
        for (size_t i = 0; i < CLASSERT_RECORD_ROOM; i++)
            record_at(0)[i] = fill;
    }
}

static json_t *decode(size_t line_words)
{
    struct batch batch = {0};
    size_t skipped = LINES * LINE_SIZE - line_words;
    memmove(lines + skipped, lines, line_words * sizeof *lines);
    batch_add_log(&batch, &(struct log_copy){words, lines + skipped, line_words, regions, 2});
    return batch_finish(&batch);
}

static bool is_sound(const json_t *record)
{
    if (kind_named(table_text(record, "kind")) == KIND_COUNT || table_number(record, "count") < 0)
        return false;
    char *json = json_dumps(record, 0), *text;
    json_t *again = json ? json_loads(json, 0, NULL) : NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    render(out, record, false);
    fclose(out);
    bool sound = json_equal(record, again) && !strpbrk(text, "\033\r\b") &&
                 !strncmp(text, "p.cl", 4) && text[size - 1] == '\n';
    json_decref(again);
    free(json);
    free(text);
    return sound;
}

int main(void)
{
    seed();
    json_t *table = make_table(), *record;
    for (uint32_t i = 0; i < 2; i++)
        regions[i] = (struct region){table, table_row(table, "kernels", i), i * SITES};
    words = fenced(LOG_WORDS * sizeof *words);
    lines = fenced(LINES * LINE_SIZE * sizeof *lines);

    write_sound_log();
    json_t *records = decode(LINES * LINE_SIZE);
    is_int(json_array_size(records), 5 + LINES, "a sound log gives all of its records");
    record = json_array_get(records, 0);
    is_text(table_text(record, "message"), "out-of-bounds write: a[8]", "with their values");
    has(json_string_value(table_row(record, "notes", 1)), "p.cl:9 did not end", "and its cut loop");
    json_decref(records);

    size_t seen = 0, unsound = 0, i;
    for (int round = 0; round < ROUNDS; round++) {
        write_sound_log();
        scribble();
        records = decode(below(LINES * LINE_SIZE + 1));
        json_array_foreach (records, i, record) {
            seen++;
            unsound += !is_sound(record);
        }
        json_decref(records);
    }
    ok(seen > ROUNDS, "scribbled logs still give records (%zu)", seen);
    is_int(unsound, 0, "and each is valid JSON and harmless text");
    json_decref(table);
    return done_testing();
}
