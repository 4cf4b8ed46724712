/* A kernel can scribble on its log. Whatever the log then holds, the decoder stays inside it and
 * makes records that are valid JSON and harmless text. */
#include "../unit/tap.h"
#include "random.h"
#include "report/decode.h"
#include "report/json.h"
#include "report/render.h"
#include "sites/layout.h"

#include <jansson.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ROUNDS = 2000, SITES = 7, LOOP_SITE = 6, SLOTS = 2 * SITES, LINES = 4, STRIDE = 16 };
enum {
    LOG_WORDS = CLASSERT_COUNTS + CLASSERT_COUNT_WORDS * SLOTS,
    LINE_SIZE = CLASSERT_LINE_VALUES + 3
};

#define LIST(type, ...)                                                     \
    {                                                                       \
        (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}) / sizeof(type) \
    }
#define SITE(kind_, line, message_, words_) \
    .kind = kind_, .place = {"", line, ""}, .message = message_, .words = words_

/* clang-format off */
static const struct site_table table = {
    .kernels = LIST(struct kernel_entry, {.name = "k"}, {.name = "l"}),
    .objects = LIST(struct object_entry, {"a", "argument 0", "int", "int", .element_size = 4},
                    {"e", "argument 1", "empty", "empty", .element_size = 0}),
    .functions = LIST(struct function_entry, {.name = "k"},
                      {"f", LIST(struct call_entry, {0, 0, {"", 1, ""}}, {0, 1, {"", 2, ""}})}),
    .sites = LIST(struct site,
        {SITE(KIND_BOUNDS, 3, "a[i]", 3), .access = WRITES, .function = 1},
        {SITE(KIND_ACCESS, 4, "*p", 3), .access = READS},
        {SITE(KIND_ASSERT, 5, "x < y", 4),
         .values = LIST(struct recorded_value, {"", VALUE_UNSIGNED, 1, -1},
                        {"x", VALUE_DOUBLE, 2, 0}, {"y", VALUE_POINTER, 1, 1})},
        {SITE(KIND_DIVISION, 6, "1 / n", 1),
         .values = LIST(struct recorded_value, {"n", VALUE_SIGNED, 1, -1})},
        {SITE(KIND_NAN, 7, "log(x)", 1),
         .values = LIST(struct recorded_value, {"x", VALUE_FLOAT, 1, -1})},
        {SITE(KIND_PRINT, 8, "", 3),
         .values = LIST(struct recorded_value, {"", VALUE_SIGNED, 1, -1}, {"", VALUE_DOUBLE, 2, -1}),
         .pieces = LIST(struct message_piece, {NULL, "%c", 0, 32}, {.text = " "}, {NULL, "%f", 1, 0})},
        {SITE(KIND_NONE, 9, "the loop", 0)}),
};
/* clang-format on */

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
        words[CLASSERT_COUNTS + CLASSERT_COUNT_WORDS * slot] = 1;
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
                                    words + CLASSERT_COUNTS + below(CLASSERT_COUNT_WORDS * SLOTS)};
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

/* What the faults of one log came to. */
struct outcome {
    size_t faults, unsound;
    char first_text[1024], first_json[1024];
};

static void look_at(const struct fault *fault, void *data)
{
    struct outcome *outcome = data;
    char *json, *text;
    size_t size;
    FILE *out = open_memstream(&json, &size);
    const bool is_put = fault_put_json(out, fault);
    fclose(out);
    json_t *parsed = is_put ? json_loads(json, 0, NULL) : NULL;
    out = open_memstream(&text, &size);
    render(out, fault, false);
    fclose(out);
    bool sound = fault->kind < KIND_COUNT && parsed &&
                 json_integer_value(json_object_get(parsed, "count")) >= 0 &&
                 !strpbrk(text, "\033\r\b") && !strncmp(text, "p.cl", 4) && text[size - 1] == '\n';
    outcome->unsound += !sound;
    if (!outcome->faults++ && sound) {
        snprintf(outcome->first_text, sizeof outcome->first_text, "%s", text);
        snprintf(outcome->first_json, sizeof outcome->first_json, "%s", json);
    }
    json_decref(parsed);
    free(json);
    free(text);
}

static struct outcome decode(size_t line_words)
{
    struct batch batch = {0};
    struct outcome outcome = {0};
    size_t skipped = LINES * LINE_SIZE - line_words;
    memmove(lines + skipped, lines, line_words * sizeof *lines);
    decode_log(&(struct log_copy){words, lines + skipped, line_words, regions, 2, NULL}, &batch);
    batch_drain(&batch, look_at, &outcome);
    return outcome;
}

int main(void)
{
    seed();
    for (uint32_t i = 0; i < 2; i++)
        regions[i] = (struct region){.table = &table,
                                     .kernel = &table.kernels.at[i],
                                     .program = "p.cl",
                                     .first_slot = i * SITES};
    words = fenced(LOG_WORDS * sizeof *words);
    lines = fenced(LINES * LINE_SIZE * sizeof *lines);

    write_sound_log();
    struct outcome outcome = decode(LINES * LINE_SIZE);
    is_int(outcome.faults, 5 + LINES, "a sound log gives all of its records");
    has(outcome.first_text, "p.cl:3: out-of-bounds write: a[8]\n", "with their values");
    has(outcome.first_text, "p.cl:9 did not end", "and its cut loop");

    write_sound_log();
    record_at(0)[CLASSERT_PATH] = (uint64_t)(LOOP_SITE + 1) << 32;
    outcome = decode(0);
    has(outcome.first_text, "\np.cl:9: note: the loop\n", "a second site starts a line of its own");
    has(outcome.first_json, "\"other\":{\"function\":\"k\",\"file\":\"p.cl\",\"line\":9,",
        "and is in the JSON");

    size_t seen = 0, unsound = 0;
    for (int round = 0; round < ROUNDS; round++) {
        write_sound_log();
        scribble();
        outcome = decode(below(LINES * LINE_SIZE + 1));
        seen += outcome.faults;
        unsound += outcome.unsound;
    }
    ok(seen > ROUNDS, "scribbled logs still give records (%zu)", seen);
    is_int(unsound, 0, "and each is valid JSON and harmless text");
    return done_testing();
}
