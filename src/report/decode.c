#include "report/decode.h"

#include "base/text.h"
#include "report/explain.h"
#include "report/record.h"
#include "sites/layout.h"
#include "sites/table.h"

#include <stdlib.h>
#include <string.h>

struct slot {
    const struct region *region;
    const json_t *site; /* NULL if there is no such slot */
    enum kind kind;
};

static struct slot slot_at(const struct log_copy *log, uint32_t number)
{
    for (size_t i = log->region_count; i--;) {
        const struct region *region = &log->regions[i];
        if (number < region->first_slot)
            continue;
        const json_t *site = table_row(region->table, "sites", number - region->first_slot);
        return (struct slot){region, site, kind_named(table_text(site, "kind"))};
    }
    return (struct slot){.kind = KIND_COUNT};
}

static const char *program_of(struct slot slot)
{
    return table_text(slot.region->table, "program");
}

static const json_t *function_of(struct slot slot, const json_t *holder, const char *field)
{
    return table_row(slot.region->table, "functions", (size_t)table_number(holder, field));
}

static json_t *start_record(struct slot slot)
{
    json_t *record = record_new(slot.kind, program_of(slot), json_object_get(slot.site, "place"),
                                table_text(slot.region->kernel, "name"));
    json_object_set(record, "function",
                    json_object_get(function_of(slot, slot.site, "function"), "name"));
    if (slot.kind != KIND_PRINT)
        json_object_set(record, "expression", json_object_get(slot.site, "message"));
    if (json_object_get(slot.site, "verb"))
        json_object_set(record, "access", json_object_get(slot.site, "verb"));
    return record;
}

static void set_ids(json_t *record, const char *field, const uint64_t *ids)
{
    json_object_set_new(
        record, field,
        json_pack("[III]", (json_int_t)ids[0], (json_int_t)ids[1], (json_int_t)ids[2]));
}

static void sign(json_t *record, const uint64_t *words, uint64_t dimensions)
{
    record_set_number(record, "launch", words[CLASSERT_LAUNCH]);
    set_ids(record, "global_id", words + CLASSERT_GLOBAL_ID);
    record_set_number(record, "dimensions", dimensions >= 1 && dimensions <= 3 ? dimensions : 3);
}

/* Undoes the numbering of instrument/calls.h: the innermost call comes first. */
static json_t *chain_of(struct slot slot, uint32_t path)
{
    json_t *chain = json_array();
    for (const json_t *function = function_of(slot, slot.site, "function");;) {
        const json_t *call = NULL;
        for (size_t i = 0; i < table_count(function, "calls"); i++)
            if (table_number(table_row(function, "calls", i), "first_path") <= path)
                call = table_row(function, "calls", i);
        if (!call)
            return chain;
        const json_t *place = json_object_get(call, "place");
        path -= (uint32_t)table_number(call, "first_path");
        function = function_of(slot, call, "caller");
        json_array_append_new(chain,
                              json_pack("{ss ss sI}", "function", table_text(function, "name"),
                                        "file", place_file(program_of(slot), place), "line",
                                        table_number(place, "line")));
    }
}

static json_t *read_record(struct slot slot, const uint64_t *words)
{
    json_t *record = start_record(slot);
    sign(record, words, words[CLASSERT_DIMENSIONS]);
    set_ids(record, "group_id", words + CLASSERT_GROUP_ID);
    set_ids(record, "local_id", words + CLASSERT_LOCAL_ID);
    json_object_set_new(record, "calls", chain_of(slot, (uint32_t)words[CLASSERT_PATH]));
    explain(record, slot.region->table, slot.site, words + CLASSERT_VALUES);
    return record;
}

static void read_lines(struct batch *batch, const struct log_copy *log)
{
    for (size_t at = 0, size; at < log->line_words; at += size) {
        const uint64_t *words = log->lines + at;
        struct slot slot = slot_at(log, (uint32_t)words[CLASSERT_SLOT] - 1);
        size = CLASSERT_LINE_VALUES + (size_t)table_number(slot.site, "words");
        if (slot.kind != KIND_PRINT || size > log->line_words - at)
            return;
        json_t *record = start_record(slot);
        sign(record, words, words[CLASSERT_SLOT] >> 32);
        explain(record, slot.region->table, slot.site, words + CLASSERT_LINE_VALUES);
        batch->lost |= json_array_append_new(batch->records, record) != 0;
    }
}

/* What a log holds of one slot. */
struct finding {
    uint64_t count;
    const uint64_t *details;
};

static uint64_t count_at(const uint32_t *words)
{
    return (uint64_t)words[1] << 32 | words[0];
}

static void find(const struct log_copy *log, struct finding *findings, size_t slots)
{
    for (size_t slot = 0; slot < slots; slot++)
        findings[slot].count = count_at(log->words + CLASSERT_COUNTS + 2 * slot);
    for (size_t i = 0; i < CLASSERT_FLOOD_COUNT; i++) {
        const uint32_t *flood = log->words + CLASSERT_FLOODS + i * CLASSERT_FLOOD_WORDS;
        if (flood[0] - 1 < slots)
            findings[flood[0] - 1].count += count_at(flood + 1);
    }
    const uint64_t *area = (const uint64_t *)(log->words + CLASSERT_RECORDS);
    size_t used = log->words[CLASSERT_RECORDS_USED];
    used = used < CLASSERT_RECORD_ROOM ? used : CLASSERT_RECORD_ROOM;
    for (size_t at = 0, size; at < used; at += size) {
        uint32_t number = (uint32_t)area[at + CLASSERT_SLOT] - 1;
        size = CLASSERT_VALUES + (size_t)table_number(slot_at(log, number).site, "words");
        size = (size + CLASSERT_RECORD_UNIT - 1) / CLASSERT_RECORD_UNIT * CLASSERT_RECORD_UNIT;
        if (number >= slots || size > used - at)
            return;
        findings[number].details = area + at;
    }
}

static json_t *make_record(const struct log_copy *log, struct slot slot, struct finding finding)
{
    if (slot.kind == KIND_PRINT || !finding.details) {
        json_t *record = start_record(slot);
        if (slot.kind == KIND_PRINT) {
            json_object_set_new(record, "lost", json_true());
        } else {
            record_say(record, "%s", table_text(slot.site, "message"));
            record_note(record, "this %s check failed, but too many others did to keep its details",
                        kinds[slot.kind].name);
        }
        return record;
    }
    json_t *record = read_record(slot, finding.details);
    struct slot loop = slot_at(log, log->words[CLASSERT_CUT_LOOP] - 1);
    if (loop.site && loop.region == slot.region &&
        (slot.kind == KIND_BOUNDS || slot.kind == KIND_DIVISION)) {
        const json_t *place = json_object_get(loop.site, "place");
        record_note(record, "the loop at %s:%lld did not end after this, and was cut short",
                    place_file(program_of(loop), place), table_number(place, "line"));
    }
    return record;
}

/* Several logs may have the same site. The earliest launch gives the details. */
static void merge(struct batch *batch, struct slot slot, json_t *record, uint64_t count)
{
    char key[64];
    snprintf(key, sizeof key, "%p %p", (const void *)slot.site, (const void *)slot.region->kernel);
    const json_t *place = json_object_get(batch->by_site, key);
    if (place) {
        size_t at = (size_t)json_integer_value(place);
        const json_t *other = json_array_get(batch->records, at);
        json_int_t launch = table_number(record, "launch"), earlier = table_number(other, "launch");
        count += (uint64_t)table_number(other, "count");
        if (launch && (launch < earlier || !earlier))
            json_array_set_new(batch->records, at, record);
        else
            json_decref(record);
        record = json_array_get(batch->records, at);
    } else if (json_array_append_new(batch->records, record)) {
        batch->lost = true;
        return;
    } else {
        json_object_set_new(batch->by_site, key,
                            json_integer((json_int_t)json_array_size(batch->records) - 1));
    }
    record_set_number(record, "count", count);
    batch->lost |= table_number(record, "count") != (json_int_t)(count & INT64_MAX);
    if (slot.kind == KIND_PRINT)
        record_say(record, "no room for %llu more line%s; --print-buffer gives more",
                   (unsigned long long)count, count == 1 ? "" : "s");
}

void batch_add_log(struct batch *batch, const struct log_copy *log)
{
    if (!batch->records)
        batch->records = json_array();
    if (!batch->by_site)
        batch->by_site = json_object();
    const struct region *last = &log->regions[log->region_count - 1];
    size_t slots = last->first_slot + table_count(last->table, "sites");
    struct finding *findings = calloc(slots + 1, sizeof *findings);
    batch->lost |= !findings;
    if (!findings)
        return;
    locale_t before = uselocale(text_locale());
    read_lines(batch, log);
    find(log, findings, slots);
    for (uint32_t number = 0; number < slots; number++) {
        if (!findings[number].count)
            continue;
        struct slot slot = slot_at(log, number);
        if (slot.kind < KIND_COUNT)
            merge(batch, slot, make_record(log, slot, findings[number]), findings[number].count);
    }
    uselocale(before);
    free(findings);
}

enum { KEYS = 6 };

struct ordered {
    uint64_t keys[KEYS];
    json_t *record;
};

static int by_keys(const void *a, const void *b)
{
    const uint64_t *left = ((const struct ordered *)a)->keys,
                   *right = ((const struct ordered *)b)->keys;
    for (int i = 0; i < KEYS; i++)
        if (left[i] != right[i])
            return left[i] < right[i] ? -1 : 1;
    return 0;
}

json_t *batch_finish(struct batch *batch)
{
    json_decref(batch->by_site);
    size_t count = json_array_size(batch->records);
    struct ordered *order = count > 1 ? calloc(count, sizeof *order) : NULL;
    if (!order)
        return batch->records;
    for (size_t i = 0; i < count; i++) {
        json_t *record = json_incref(json_array_get(batch->records, i));
        bool is_line = kind_named(table_text(record, "kind")) == KIND_PRINT;
        /* Records with no launch come last. */
        order[i] = (struct ordered){
            {(uint64_t)table_number(record, "launch") - 1, !is_line, 0, 0, 0, i}, record};
        for (size_t axis = 0; is_line && axis < 3; axis++)
            order[i].keys[4 - axis] =
                (uint64_t)table_cell(json_object_get(record, "global_id"), axis);
    }
    qsort(order, count, sizeof *order, by_keys);
    for (size_t i = 0; i < count; i++)
        json_array_set_new(batch->records, i, order[i].record);
    free(order);
    return batch->records;
}
