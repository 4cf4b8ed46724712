/* Objects that the host still holds when its process ends, counted by the line that made them. */
#include "report/host.h"
#include "report/report.h"
#include "runtime/driver.h"
#include "runtime/objects/lives.h"
#include "runtime/process.h"
#include "stacks/frames.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A frame with no line is told from others by its offset. */
static int by_line(const void *a, const void *b)
{
    static const struct frame unknown = {.file = "", .module = ""};
    const struct frame *left = stack_line(((const struct life_facts *)a)->made);
    const struct frame *right = stack_line(((const struct life_facts *)b)->made);
    left = left ? left : &unknown;
    right = right ? right : &unknown;
    int order = strcmp(left->file, right->file);
    if (order || left->line || right->line)
        return order ? order : (left->line > right->line) - (left->line < right->line);
    order = strcmp(left->module, right->module);
    return order ? order : (left->offset > right->offset) - (left->offset < right->offset);
}

static int by_line_and_maker(const void *a, const void *b)
{
    int order = by_line(a, b);
    return order ? order
                 : strcmp(((const struct life_facts *)a)->made_by,
                          ((const struct life_facts *)b)->made_by);
}

/* Such as "2 buffers of 512 bytes in all, from clCreateBuffer". */
static const char *describe(struct fault *fault, const struct life_facts *first, size_t count,
                            uint64_t bytes)
{
    const char *size =
        bytes ? fault_text(fault, " of %" PRIu64 " bytes%s", bytes, count > 1 ? " in all" : "")
              : "";
    return fault_text(fault, "%zu %s%s%s, from %s", count, first->noun, count > 1 ? "s" : "", size,
                      first->made_by);
}

/* One line can make objects of several types, as a call into an installed library does. */
static void report_line(const struct life_facts *first, const struct life_facts *end)
{
    struct fault fault = fault_new(KIND_LEAK, "", NULL, "");
    const char *list = "";
    fault.host = first->made;
    fault.at = fault_host_location(&fault, first->made);
    fault.object.name = first->noun;
    fault.count = (uint64_t)(end - first);
    for (const struct life_facts *life = first; first < end; first = life) {
        uint64_t bytes = 0;
        for (; life < end && !strcmp(life->made_by, first->made_by); life++)
            bytes += life->bytes;
        list = fault_text(&fault, "%s%s%s", list, *list ? "; " : "",
                          describe(&fault, first, (size_t)(life - first), bytes));
        fault.object.bytes += bytes;
    }
    fault_say(&fault, "never released: %s", list);
    report(&fault);
}

static void report_leaks(void)
{
    size_t count;
    struct life_facts *held = lives_held(&count);
    if (!held) {
        struct fault fault = fault_new(KIND_UNCHECKED, "", NULL, "");
        fault.gap_in = kind_bit(KIND_LEAK);
        fault_say(&fault, "leaks were not looked for: " NO_MEMORY);
        report(&fault);
        return;
    }
    qsort(held, count, sizeof *held, by_line_and_maker);
    for (const struct life_facts *first = held, *end = held; first < held + count; first = end) {
        while (end < held + count && !by_line(first, end))
            end++;
        report_line(first, end);
    }
    free(held);
}

static void at_very_end(int status, void *unused)
{
    report_leaks();
    process_finish(status, unused);
}

/* A host may release objects in its exit handlers and its libraries' destructors, some of which run
 * after ours. glibc runs a handler that is added during those after them all. */
__attribute__((destructor)) static void wait_for_very_end(void)
{
    if (options.checks & kind_bit(KIND_LEAK))
        on_exit(at_very_end, NULL);
}
