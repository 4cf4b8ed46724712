#include "trace/pairs/moments.h"

#include "data/differences.h"
#include "sites/layout.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

static const char *object_name(const struct trace *trace, struct trace_address address)
{
    const uint32_t index = address.object - CLASSERT_FIRST_OBJECT;
    return index < trace->table->objects.count ? trace->table->objects.at[index].name : NULL;
}

static struct element element_of(struct moment moment)
{
    const struct site_table *table = moment.trace->table;
    return (struct element){table, table->layouts.at[moment.value->entry->layout]};
}

static bool is_recorded(struct moment moment, const struct leaf *leaf)
{
    return leaf->offset + leaf->type.size <= trace_value_size(moment.trace, moment.value->entry);
}

/* A typedef may give a number another type on each side. */
static void add_number(struct contrast *contrast, double *apart, const struct leaf *in_a,
                       const unsigned char *a, const struct leaf *in_b, const unsigned char *b,
                       double tolerance)
{
    const long double x = number_load(in_a->type, a + in_a->offset),
                      y = number_load(in_b->type, b + in_b->offset);
    const bool is_a_coarser =
        in_a->type.kind == 'f' && (in_b->type.kind != 'f' || in_a->type.size < in_b->type.size);
    const struct number_type type = is_a_coarser ? in_a->type : in_b->type;
    if (type.kind != 'f') {
        contrast->is_discrete |= x != y;
        return;
    }
    const double distance = reals_apart((double)x, (double)y),
                 size = fmax(fabs((double)x), fabs((double)y));
    *apart = fmax(*apart, distance);
    contrast->size = isfinite(size) ? fmax(contrast->size, size) : contrast->size;
    contrast->step = fmax(contrast->step, type.size == 2   ? 0x1p-10
                                          : type.size == 4 ? 0x1p-23
                                                           : 0x1p-52);
    contrast->tolerance = fmax(contrast->tolerance, tolerance_for(type, tolerance));
}

/* An address whose object is not known means nothing on the other side. */
static bool pointers_differ(struct moment a, const struct trace_address *to_a, struct moment b,
                            const struct trace_address *to_b)
{
    const char *in_a = object_name(a.trace, *to_a), *in_b = object_name(b.trace, *to_b);
    return in_a && in_b && (strcmp(in_a, in_b) != 0 || to_a->offset != to_b->offset);
}

static struct contrast contrast_bytes(struct moment a, const unsigned char *of_a, struct moment b,
                                      const unsigned char *of_b, double tolerance)
{
    struct contrast contrast = {0};
    const struct value_entry *entry = a.value->entry, *other = b.value->entry;
    if (!of_a || !of_b || entry->is_pointer != other->is_pointer ||
        entry->is_truth != other->is_truth)
        return contrast;
    if (entry->is_truth || entry->is_pointer) {
        contrast.is_discrete = entry->is_truth
                                   ? !*of_a != !*of_b
                                   : pointers_differ(a, (const void *)of_a, b, (const void *)of_b);
        return contrast;
    }
    struct pool pool = {0};
    double apart = 0;
    const leaf_array in_a = element_leaves(element_of(a), &pool),
                     in_b = element_leaves(element_of(b), &pool);
    for (size_t i = 0; in_a.count == in_b.count && i < in_a.count; i++)
        if (is_recorded(a, &in_a.at[i]) && is_recorded(b, &in_b.at[i]))
            add_number(&contrast, &apart, &in_a.at[i], of_a, &in_b.at[i], of_b, tolerance);
    pool_free(&pool);
    contrast.error = isinf(apart) || !apart ? apart : apart / contrast.size;
    return contrast;
}

struct contrast contrast_of(struct moment a, struct moment b, double tolerance)
{
    return a.value && b.value ? contrast_bytes(a, a.value->bytes, b, b.value->bytes, tolerance)
                              : (struct contrast){0};
}

struct contrast contrast_found(struct moment a, struct moment b, double tolerance)
{
    return a.value && b.value ? contrast_bytes(a, a.value->earlier, b, b.value->earlier, tolerance)
                              : (struct contrast){0};
}

/* A macro may give an access another text on each side. */
static bool is_alike(struct moment a, struct moment b)
{
    const struct value_entry *first = a.value->entry, *second = b.value->entry;
    if (first->role != second->role || first->mode != second->mode)
        return false;
    const char *object = moment_object(a), *other = moment_object(b);
    return !strcmp(first->text, second->text) ||
           (object && other && first->pattern && second->pattern && !strcmp(object, other) &&
            !strcmp(first->pattern, second->pattern));
}

struct moment moment_match(struct moment own, struct moment other)
{
    if (own.value == own.step->outcome) {
        other.value =
            own.step->statement->sort == other.step->statement->sort ? other.step->outcome : NULL;
        return other;
    }
    size_t earlier = 0;
    for (const struct trace_value *value = own.step->values; value != own.value;
         value = value->next)
        earlier += is_alike((struct moment){own.trace, own.step, value}, own);
    for (other.value = other.step->values; other.value; other.value = other.value->next)
        if (is_alike(other, own) && !earlier--)
            break;
    return other;
}

struct moment moment_variable(struct moment reader, const char *name)
{
    const struct trace_value *wanted = NULL;
    for (size_t i = 0; reader.step->variables && i < reader.step->statement->reads.count; i++)
        if (reader.step->variables[i] && !strcmp(reader.step->variables[i]->entry->text, name))
            wanted = reader.step->variables[i];
    if (!wanted)
        return (struct moment){reader.trace, NULL, NULL};
    /* It is the latest assignment, so it is the latest run of its statement. */
    const struct statement_entry *statement =
        &reader.trace->table->trace->statements.at[wanted->entry->statement];
    const struct step *step = reader.step;
    while (step > reader.trace->steps.at && (--step)->statement != statement)
        continue;
    return (struct moment){reader.trace, step, wanted};
}

const char *moment_object(struct moment access)
{
    const char *name =
        access.value->has_element ? object_name(access.trace, access.value->element) : NULL;
    return name ? name : access.value->entry->holder;
}

static bool covers(const struct trace_value *access, int64_t offset)
{
    const struct value_entry *entry = access->entry;
    return offset >= access->element.offset &&
           offset - access->element.offset <
               entry->root_size * (entry->touched > 1 ? entry->touched : 1);
}

/* `named` is such as tile[3], and `pointed` has gone through a pointer into the same array. */
static bool is_pointed_at(struct moment named, struct moment pointed)
{
    const struct value_entry *entry = named.value->entry;
    const char *rest = entry->pattern ? entry->pattern + strlen(entry->holder) : NULL;
    if (rest && !*rest)
        return true;
    return rest && !strcmp(rest, (char[]){'[', PATTERN_INDEX, ']', 0}) && named.value->indices &&
           covers(pointed.value,
                  (int64_t)(*named.value->indices * element_size(element_of(named))));
}

bool is_same_element(struct moment a, struct moment b)
{
    const char *object = moment_object(a), *other = moment_object(b);
    if (!object || !other || strcmp(object, other) != 0)
        return false;
    if (!a.value->entry->holder && !b.value->entry->holder)
        return covers(a.value, b.value->element.offset) || covers(b.value, a.value->element.offset);
    if (!a.value->entry->holder || !b.value->entry->holder)
        return a.value->entry->holder ? is_pointed_at(a, b) : is_pointed_at(b, a);
    const char *pattern = a.value->entry->pattern;
    if (!pattern || !b.value->entry->pattern || strcmp(pattern, b.value->entry->pattern) != 0)
        return false;
    size_t count = 0;
    for (; *pattern; pattern++)
        count += *pattern == PATTERN_INDEX;
    return !count || (a.value->indices && b.value->indices &&
                      !memcmp(a.value->indices, b.value->indices, count * sizeof(uint64_t)));
}

/* With an `access` that has a value, `object` and `offset` do not count. */
static struct moment last_write(const struct trace *trace, const struct step *end,
                                struct moment access, const char *object, int64_t offset)
{
    struct moment write = {trace, end ? end : trace->steps.at + trace->steps.count, NULL};
    while (write.step > trace->steps.at)
        for (write.value = (--write.step)->values; write.value; write.value = write.value->next) {
            const char *own = write.value->entry->mode & WRITES ? moment_object(write) : NULL;
            if (own && (access.value ? is_same_element(write, access)
                                     : !strcmp(own, object) && (write.value->entry->holder ||
                                                                covers(write.value, offset))))
                return write;
        }
    return (struct moment){trace, NULL, NULL};
}

struct moment last_write_like(const struct trace *trace, const struct step *end,
                              struct moment access)
{
    return last_write(trace, end, access, "", 0);
}

struct moment last_write_at(const struct trace *trace, const char *object, int64_t offset)
{
    return last_write(trace, NULL, (struct moment){0}, object, offset);
}

const struct step *step_caller(const struct trace *trace, const struct step *step)
{
    for (const struct step *later = step; later < trace->steps.at + trace->steps.count; later++)
        if (later->depth < step->depth)
            return later;
    return NULL;
}

bool is_result_of(const struct trace_value *value, const char *pattern)
{
    char name[64];
    const char *text = value->entry->text;
    const int length = (int)strcspn(text, " (");
    snprintf(name, sizeof name, "%.*s", length, text);
    return text[length + strspn(text + length, " ")] == '(' &&
           !fnmatch(pattern, name, FNM_EXTMATCH);
}
