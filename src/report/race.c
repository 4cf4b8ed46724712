#include "report/race.h"

#include "OpenCL/race/layout.h"
#include "report/values.h"
#include "sites/layout.h"

#include <string.h>

static const char *verb_of(const struct site *site)
{
    if (site->is_atomic)
        return site->access == READS ? "read atomically" : "changed atomically";
    return site->access == READS ? "read" : site->access == WRITES ? "written" : "read and written";
}

static void split_id(uint64_t linear, uint64_t width, uint64_t height, uint64_t *ids)
{
    width += !width;
    height += !height;
    ids[0] = linear % width;
    ids[1] = linear / width % height;
    ids[2] = linear / width / height;
}

/* The device knows only the other work-item's linear ids. Its global id is as far from ours as its
 * group and its local id are. */
static struct work_item other_item(const struct work_item *own, const uint64_t *values)
{
    struct work_item other = {.dimensions = own->dimensions, .has_group = true};
    uint64_t sizes = values[CLASSERT_LOCAL_SIZES], counts = values[CLASSERT_GROUP_COUNTS];
    const uint64_t local_size[] = {(uint16_t)sizes, (uint16_t)(sizes >> 16), sizes >> 32};
    split_id(values[CLASSERT_OTHER_ITEM] >> 32, (uint32_t)counts, counts >> 32, other.group);
    split_id((uint32_t)values[CLASSERT_OTHER_ITEM], local_size[0], local_size[1], other.local);
    for (int axis = 0; axis < 3; axis++)
        other.global[axis] = own->global[axis] + other.local[axis] - own->local[axis] +
                             (other.group[axis] - own->group[axis]) * local_size[axis];
    return other;
}

static void explain_object(struct fault *fault, const struct record *record, const char *memory)
{
    const uint64_t *values = record->values;
    uint32_t number = (values[CLASSERT_OBJECT_ID] & CLASSERT_NUMBER_MASK) - CLASSERT_FIRST_OBJECT;
    if (number >= record->table->objects.count) {
        fault_say(fault, "data race on %s, in %s memory", record->site->message, memory);
        return;
    }
    const struct object_entry *object = &record->table->objects.at[number];
    long long offset = (long long)values[CLASSERT_OFFSET], size = object->element_size;
    size += !size;
    fault->object.name = fault_text(fault, "%s", object->name);
    fault->object.bytes = values[CLASSERT_OBJECT_SIZE];
    fault->object.has_index = fault->object.has_offset = true;
    fault->object.index = offset / size;
    fault->object.offset = offset;
    bool is_lone = !strcmp(object->role, "a local variable");
    fault_say(fault, "data race on %s%s%s, in %s memory", object->name,
              is_lone ? "" : subscripts_text(object, offset / size).text,
              offset % size ? fault_text(fault, " at byte %lld", offset % size) : "", memory);
}

static void explain_other(struct fault *fault, const struct record *record, uint32_t why,
                          bool is_global)
{
    const char *fence = is_global ? "CLK_GLOBAL_MEM_FENCE" : "CLK_LOCAL_MEM_FENCE";
    struct work_item other = other_item(&fault->item, record->values);
    unsigned dimensions = other.dimensions;
    const char *who;
    if ((uint32_t)record->values[CLASSERT_OTHER_ITEM] == CLASSERT_COPIER) {
        who =
            fault_text(fault, "an async copy of group %s", ids_text(other.group, dimensions).text);
    } else {
        fault->other.item = other;
        who = fault_text(
            fault, "work-item %s = group %s, local %s", ids_text(other.global, dimensions).text,
            ids_text(other.group, dimensions).text, ids_text(other.local, dimensions).text);
    }
    if (record->site->is_atomic && record->other->is_atomic) {
        fault->other.message = fault_text(
            fault, "%s by %s, in another %s, which the memory scope of one of the two leaves out",
            verb_of(record->other), who, why == CLASSERT_OTHER_GROUP ? "work-group" : "sub-group");
        return;
    }
    const char *gap = why == CLASSERT_OTHER_GROUP ? "and no barrier can order two work-groups"
                      : why == CLASSERT_COPY_PENDING
                          ? "which has not been waited for"
                          : fault_text(fault, "with no barrier(%s) between", fence);
    fault->other.message = fault_text(fault, "%s by %s, %s", verb_of(record->other), who, gap);
    if (why != CLASSERT_OTHER_GROUP && why != CLASSERT_COPY_PENDING)
        fault->other.missing_fence = is_global ? GLOBAL_FENCE : LOCAL_FENCE;
    if (why == CLASSERT_NO_FENCE)
        fault_note(fault, "the last barrier before this lacks %s", fence);
    if (why == CLASSERT_OTHER_SUB_GROUP)
        fault_note(fault,
                   "the two are in different sub-groups, which sub_group_barrier does not order");
}

void explain_race(struct fault *fault, const struct record *record)
{
    uint32_t why = (uint32_t)record->values[CLASSERT_RACE_WHY];
    bool is_global = record->values[CLASSERT_OBJECT_ID] & CLASSERT_IN_GLOBAL;
    if (why == CLASSERT_NEVER_WAITED) {
        fault_say(fault, "an async copy is never waited for, and so races with the kernel's end");
        return;
    }
    if (why == CLASSERT_NO_SUCH_EVENT) {
        fault_say(fault, "wait_group_events is given an event that no async copy has returned, or "
                         "that has been waited for already");
        return;
    }
    explain_object(fault, record, is_global ? "global" : "local");
    fault_note(fault, "%s here, as %s", verb_of(record->site), record->site->message);
    if (record->other && record->other->kind == KIND_RACE)
        explain_other(fault, record, why, is_global);
    else
        fault->other.message = NULL;
}
