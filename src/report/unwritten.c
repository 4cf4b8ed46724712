#include "report/unwritten.h"
#include "OpenCL/uninit/layout.h"

void explain_unwritten(struct fault *fault, const struct record *record)
{
    const struct site_table *table = record->table;
    const char *expression = record->site->message;
    uint64_t number = record->values[CLASSERT_UNINIT_OBJECT] - 1;
    uint64_t cell = record->values[CLASSERT_UNINIT_CELL];
    const struct object_entry *object =
        number < table->objects.count ? &table->objects.at[number] : NULL;
    fault->access = READS;
    /* The device knows the chain of calls at the use, which is the read's only in one function. */
    if (!record->other || record->other->function != record->site->function)
        fault->callers = NULL;
    fault_say(fault, "use of an unwritten value: %s", expression);
    if (!object)
        return;
    fault->object.name = fault_text(fault, "%s", object->name);
    fault_note(fault, "%s is %s, and nothing had written %s", object->name, object->role,
               object->cell_size ? "this part of it" : "this value");
    if (!object->cell_size || !cell || cell > UINT32_MAX || object->element_size <= 0)
        return;
    fault->object.has_index = fault->object.has_offset = true;
    fault->object.offset = (long long)(cell - 1) * object->cell_size;
    fault->object.index = fault->object.offset / object->element_size;
    fault_say(fault, "use of an unwritten value: %s[%lld]", object->name, fault->object.index);
    if (object->element_size > object->cell_size)
        fault_note(fault, "%s reads it at byte %lld of that %s", expression,
                   fault->object.offset % object->element_size, object->element);
}
