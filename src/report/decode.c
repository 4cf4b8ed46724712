#include "report/decode.h"

#include "base/text.h"
#include "report/explain.h"
#include "report/picture.h"
#include "sites/layout.h"

#include <stdlib.h>
#include <string.h>

/* A site, as one kernel in a log has it. */
struct slot {
    const struct region *region;
    const struct site *site; /* NULL if there is no such slot */
};

static struct slot slot_in(const struct region *region, uint32_t site)
{
    const struct site_table *table = region->table;
    return (struct slot){region, site < table->sites.count ? &table->sites.at[site] : NULL};
}

static struct slot slot_at(const struct log_copy *log, uint32_t number)
{
    size_t i = log->region_count - 1;
    while (i && number < log->regions[i].first_slot)
        i--;
    return slot_in(&log->regions[i], number - log->regions[i].first_slot);
}

static const struct function_entry *function_at(struct slot slot, unsigned number)
{
    return &slot.region->table->functions.at[number];
}

static struct location locate(struct fault *fault, struct slot slot)
{
    return fault_location_of(fault, slot.region->program, &slot.site->place,
                             function_at(slot, slot.site->function)->name, slot.site->message);
}

static struct fault start_fault(struct slot slot)
{
    struct fault fault = fault_new(slot.site->kind, "", NULL, slot.region->kernel->name);
    fault.at = locate(&fault, slot);
    fault.program = fault_text(&fault, "%s", slot.region->program);
    fault.declaration = fault_text(&fault, "%s", slot.region->kernel->place.source);
    fault.access = slot.site->access;
    fault.gap_in = slot.site->gap_in;
    if (fault.kind != KIND_PRINT)
        fault.expression = fault_text(&fault, "%s", slot.site->message);
    return fault;
}

static void read_work_item(struct fault *fault, const uint64_t *words, uint64_t dimensions)
{
    fault->launch = words[CLASSERT_LAUNCH] & INT64_MAX;
    fault->item.dimensions = dimensions >= 1 && dimensions <= 3 ? (unsigned)dimensions : 3;
    memcpy(fault->item.global, words + CLASSERT_GLOBAL_ID, sizeof fault->item.global);
}

static struct fault read_record(struct slot slot, const uint64_t *words)
{
    struct fault fault = start_fault(slot);
    /* A work-item adds its ids as it ends, which one that still runs has not done. */
    fault.item.has_group = words[CLASSERT_LAUNCH];
    if (fault.item.has_group)
        read_work_item(&fault, words, words[CLASSERT_DIMENSIONS]);
    memcpy(fault.item.group, words + CLASSERT_GROUP_ID, sizeof fault.item.group);
    memcpy(fault.item.local, words + CLASSERT_LOCAL_ID, sizeof fault.item.local);
    fault_add_callers(&fault, slot.region->program, slot.region->table, slot.site->function,
                      (uint32_t)words[CLASSERT_PATH]);
    struct slot other = slot_in(slot.region, (uint32_t)(words[CLASSERT_PATH] >> 32) - 1);
    if (other.site) {
        fault.other.at = locate(&fault, other);
        fault.other.message = fault_text(&fault, "%s", other.site->message);
        fault.other.expression = fault.other.message;
        fault.other.access = other.site->access;
    }
    explain(&fault,
            &(struct record){slot.region->table, slot.site, other.site, words + CLASSERT_VALUES});
    return fault;
}

struct fault decode_example(const struct region *region, uint32_t site, uint32_t object)
{
    const struct slot slot = {region, &region->table->sites.at[site]};
    uint64_t words[CLASSERT_VALUES + CLASSERT_MEMORY_VALUES + slot.site->words];
    memset(words, 0, sizeof words);
    if (slot.site->kind == KIND_BOUNDS)
        words[CLASSERT_VALUES + CLASSERT_OBJECT_ID] = object;
    return read_record(slot, words);
}

static void read_lines(const struct log_copy *log, struct batch *batch)
{
    for (size_t at = log->progress ? log->progress->line_words : 0, size; at < log->line_words;
         at += size) {
        const uint64_t *words = log->lines + at;
        struct slot slot = slot_at(log, (uint32_t)words[CLASSERT_SLOT] - 1);
        if (!slot.site || slot.site->kind != KIND_PRINT)
            return;
        size = CLASSERT_LINE_VALUES + (size_t)slot.site->words;
        if (size > log->line_words - at)
            return;
        struct fault line = start_fault(slot);
        read_work_item(&line, words, words[CLASSERT_SLOT] >> 32);
        explain(&line, &(struct record){slot.region->table, slot.site, NULL,
                                        words + CLASSERT_LINE_VALUES});
        history_explain(&slot.region->history, slot.region->kernel, &line);
        batch_add(batch, line);
        if (log->progress)
            log->progress->line_words = at + size;
    }
}

/* What a log holds of one slot. */
struct finding {
    uint64_t count;
    uint32_t launches, latest_launch; /* as in layout.h */
    const uint64_t *record;           /* NULL if there was no room for it */
    const uint64_t *mirror;           /* the record of a slot that was merged into this, or NULL */
};

static uint64_t count_at(const uint32_t *words)
{
    return (uint64_t)words[1] << 32 | words[0];
}

static void find_counts(const struct log_copy *log, struct finding *findings, size_t slots)
{
    bool any_repeats = false;
    for (size_t slot = log->regions->first_slot; slot < slots; slot++) {
        const uint32_t *words = log->words + CLASSERT_COUNTS + CLASSERT_COUNT_WORDS * slot;
        findings[slot].count = count_at(words + CLASSERT_FAILURES);
        findings[slot].launches = words[CLASSERT_LAUNCHES];
        findings[slot].latest_launch = words[CLASSERT_LATEST_LAUNCH];
        any_repeats |= findings[slot].count > 1;
    }
    /* Only a slot that has failed often takes spare counters. */
    for (size_t i = 0; any_repeats && i < CLASSERT_FLOOD_COUNT; i++) {
        const uint32_t *flood = log->words + CLASSERT_FLOODS + i * CLASSERT_FLOOD_WORDS;
        if (flood[0] - 1 < slots)
            findings[flood[0] - 1].count += count_at(flood + 1);
    }
}

static void find_records(const struct log_copy *log, struct finding *findings, size_t slots)
{
    const uint64_t *area = (const uint64_t *)(log->words + CLASSERT_RECORDS);
    size_t used = log->words[CLASSERT_RECORDS_USED];
    used = used < CLASSERT_RECORD_ROOM ? used : CLASSERT_RECORD_ROOM;
    for (size_t at = 0, size; at < used; at += size) {
        uint32_t number = (uint32_t)area[at + CLASSERT_SLOT] - 1;
        const struct site *site = slot_at(log, number).site;
        if (!site || number >= slots)
            return;
        size = CLASSERT_VALUES + (size_t)site->words;
        size = (size + CLASSERT_RECORD_UNIT - 1) / CLASSERT_RECORD_UNIT * CLASSERT_RECORD_UNIT;
        if (size > used - at)
            return;
        findings[number].record = area + at;
    }
}

static void drop_reported(struct log_progress *progress, struct finding *findings, size_t slots)
{
    for (size_t slot = 0; progress && slot < slots; slot++) {
        uint64_t before = progress->counts[slot];
        progress->counts[slot] = findings[slot].count;
        findings[slot].count -= before < findings[slot].count ? before : findings[slot].count;
    }
}

/* A guess is reported only if its kernel has no certain record of that kind. */
static void drop_guesses(const struct region *region, struct finding *findings)
{
    unsigned certain = 0;
    for (int pass = 0; pass < 2; pass++)
        for (size_t site = 0; site < region->table->sites.count; site++) {
            struct finding *finding = &findings[region->first_slot + site];
            enum kind kind = region->table->sites.at[site].kind;
            if (!finding->record || kind == KIND_NONE)
                continue;
            if (!explain_is_guess(kind, finding->record + CLASSERT_VALUES))
                certain |= kind_bit(kind);
            else if (certain & kind_bit(kind))
                finding->count = 0;
        }
}

/* A fault whose places can swap may have been recorded at both of its sites. */
static void merge_mirrored(const struct log_copy *log, struct finding *findings, size_t slots)
{
    for (uint32_t number = log->regions->first_slot; number < slots; number++) {
        const uint64_t *record = findings[number].record;
        struct slot slot = record ? slot_at(log, number) : (struct slot){0};
        if (!slot.site || !(kinds_that(PLACES_SWAP) & kind_bit(slot.site->kind)))
            continue;
        uint64_t other = slot.region->first_slot + (record[CLASSERT_PATH] >> 32) - 1;
        const uint64_t *mirror = other > number && other < slots ? findings[other].record : NULL;
        if (mirror && slot.region->first_slot + (mirror[CLASSERT_PATH] >> 32) - 1 == number &&
            mirror[CLASSERT_LAUNCH] == record[CLASSERT_LAUNCH]) {
            findings[number].count += findings[other].count;
            findings[number].mirror = mirror;
            findings[other] = (struct finding){0};
        }
    }
}

static void note_cut_loop(struct fault *fault, const struct log_copy *log, struct slot slot)
{
    struct slot loop = slot_at(log, log->words[CLASSERT_CUT_LOOP] - 1);
    if (!loop.site || loop.region != slot.region || !(kinds[fault->kind].traits & CHANGES_COURSE))
        return;
    struct location at = locate(fault, loop);
    fault_note(fault, "the loop at %s:%u did not end after this, and was cut short", at.file,
               at.line);
}

/* The log has only the low bits of the last launch's number. */
static uint64_t last_launch(uint64_t first, struct finding finding)
{
    uint32_t later = finding.latest_launch - ((uint32_t)first << CLASSERT_LAUNCH_SHIFT);
    return first ? (first + (later >> CLASSERT_LAUNCH_SHIFT)) & INT64_MAX : 0;
}

static void read_picture(struct fault *fault, const struct log_copy *log, const uint64_t *record)
{
    if (record && log->regions->first_slot >= CLASSERT_PICTURE_SLOTS)
        picture_read(fault, log->words, (uint32_t)record[CLASSERT_SLOT] - 1);
}

static struct fault make_fault(const struct log_copy *log, struct slot slot, struct finding finding)
{
    bool is_print = slot.site->kind == KIND_PRINT;
    struct fault fault =
        finding.record && !is_print ? read_record(slot, finding.record) : start_fault(slot);
    fault.count = finding.count;
    /* A PRINT is counted only when its line finds no room. */
    fault.lost_lines = is_print;
    if (finding.record) {
        note_cut_loop(&fault, log, slot);
        read_picture(&fault, log, finding.record);
        read_picture(&fault, log, finding.mirror);
    } else if (!is_print) {
        fault_say(&fault, "%s", slot.site->message);
        fault_note(&fault, "this %s check failed, but too many others did to keep its details",
                   kinds[fault.kind].name);
    }
    fault.launches = finding.launches;
    fault.last_launch = finding.launches > 1 ? last_launch(fault.launch, finding) : fault.launch;
    history_explain(&slot.region->history, slot.region->kernel, &fault);
    return fault;
}

void decode_log(const struct log_copy *log, struct batch *batch)
{
    const struct region *last = &log->regions[log->region_count - 1];
    size_t slots = last->first_slot + last->table->sites.count;
    struct finding *findings = calloc(slots + 1, sizeof *findings);
    batch->lost |= !findings;
    if (!findings)
        return;
    locale_t before = uselocale(text_locale());
    read_lines(log, batch);
    find_counts(log, findings, slots);
    find_records(log, findings, slots);
    drop_reported(log->progress, findings, slots);
    for (const struct region *region = log->regions; region <= last; region++)
        drop_guesses(region, findings);
    merge_mirrored(log, findings, slots);
    for (uint32_t number = log->regions->first_slot; number < slots; number++) {
        struct slot slot = findings[number].count ? slot_at(log, number) : (struct slot){0};
        if (slot.site && slot.site->kind != KIND_NONE)
            batch_merge(batch, make_fault(log, slot, findings[number]), slot.site,
                        slot.region->kernel);
    }
    uselocale(before);
    free(findings);
}
