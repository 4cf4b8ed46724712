/*    5 | int n = start[i], turns = 0;       n = 6, turns = 0 (start[6] = 6)
 *    6 | while (n > 1) {                    true
 *      | ... 6 more turns
 *
 * Steps that follow each other on one line share a row. A loop shows its first and its last turns,
 * and any in which something failed. */
#include "trace/listing.h"

#include "base/text.h"
#include "trace/words.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    SOURCE_WIDTH = 56,
    LONGEST_SOURCE = 160, /* a longer line gives way to its statements */
    STEPS_IN_ROW = 4,
    FIRST_TURNS = 2,
    LAST_TURNS = 2, /* the very last is often only the test that ends the loop */
};

struct listing {
    FILE *out;
    struct trace *trace;
    const struct step *last; /* the step that was shown last, or NULL */
};

static bool share_a_line(const struct statement_entry *a, const struct statement_entry *b)
{
    return a->place.line == b->place.line && a->function == b->function &&
           !strcmp(a->place.file, b->place.file);
}

static bool is_long(const struct statement_entry *statement)
{
    return strlen(statement->place.source) > LONGEST_SOURCE;
}

/* A kernel's own buffers would only repeat their names. Returns the last that is shown, or NULL. */
static const struct detail *put_assigned(FILE *out, const struct detail *list, const char *opening)
{
    const struct detail *last = NULL;
    for (const struct detail *detail = list; detail; detail = detail->next)
        if (detail->sort == SHOWS_ASSIGNED && strcmp(detail->name, detail->value) != 0) {
            fprintf(out, "%s%s = %s", last ? ", " : opening, detail->name, detail->value);
            last = detail;
        }
    return last;
}

static bool is_input(const struct detail *detail)
{
    return detail->sort == SHOWS_READ || detail->sort == SHOWS_RESULT;
}

static bool is_assigned(const struct detail *list, const char *name)
{
    while (list && (list->sort != SHOWS_ASSIGNED || strcmp(list->name, name) != 0))
        list = list->next;
    return list;
}

/* A lone input that is only passed on, as `copied`, does not repeat its value. Returns whether
 * there was anything to show. */
static bool put_inputs(FILE *out, const struct detail *list, const char *copied,
                       const char *opening)
{
    size_t count = 0, shown = 0;
    for (const struct detail *detail = list; detail; detail = detail->next)
        count += is_input(detail);
    for (const struct detail *detail = list; detail; detail = detail->next) {
        const bool is_copied =
            count == 1 && copied && detail->value && !strcmp(copied, detail->value);
        if (!is_input(detail) || (is_copied && detail->sort == SHOWS_RESULT))
            continue;
        fputs(shown++ ? ", " : opening, out);
        fprintf(out,
                !detail->value                    ? "touches %s"
                : is_assigned(list, detail->name) ? "%s was %s"
                : is_copied                       ? "from %s"
                                                  : "%s = %s",
                detail->name, detail->value);
    }
    fputs(shown ? ")" : "", out);
    return shown;
}

static void put_outcome(FILE *out, const struct step *step, const char *outcome, bool is_alone)
{
    const struct statement_entry *statement = step->statement;
    if (statement->sort == STATEMENT_RETURN)
        fprintf(out, "returns %s", outcome);
    else if (statement->sort == STATEMENT_CONDITION && (is_alone || !*statement->text))
        fputs(outcome, out);
    else
        fprintf(out, "%s is %s", statement->text, outcome);
}

/* `joint` stands before what the step has to say. Returns whether that is anything. */
static bool put_step(FILE *out, const struct step *step, const struct step_words *words,
                     const char *joint, bool is_alone)
{
    const struct detail *assigned = put_assigned(out, words->details, joint);
    if (words->outcome) {
        fputs(assigned ? ", " : joint, out);
        put_outcome(out, step, words->outcome, is_alone);
    }
    const bool any = assigned || words->outcome;
    return put_inputs(out, words->details, assigned ? assigned->value : words->outcome,
                      any      ? " ("
                      : *joint ? "; ("
                               : "(") ||
           any;
}

static void put_function(struct listing *listing, const struct step *step)
{
    const struct step *last = listing->last;
    const struct location *at = trace_location(listing->trace, step->statement);
    const char *file = last ? trace_location(listing->trace, last->statement)->file
                            : listing->trace->heading.at.file;
    const bool is_new_file = strcmp(file, at->file) != 0;
    const bool is_entry = step->statement->sort == STATEMENT_ENTRY;
    if (!is_new_file && (last ? !is_entry && last->depth == step->depth : !step->depth))
        return;
    fputs(last && last->depth > step->depth && !is_entry ? "      | back in " : "      | in ",
          listing->out);
    text_put(listing->out, at->function);
    fputs(is_new_file ? "(), in " : "()", listing->out);
    text_put(listing->out, is_new_file ? at->file : "");
    fputs(":\n", listing->out);
}

static int columns_of(const char *text)
{
    enum { TAB = 8 };
    int columns = 0;
    for (; *text; text++)
        columns += *text == '\t' ? TAB - columns % TAB : (*text & 0xc0) != 0x80;
    return columns;
}

static void put_source(struct listing *listing, const struct step *step, const char *said)
{
    const struct statement_entry *statement = step->statement;
    const bool goes_on =
        listing->last && !is_long(statement) && share_a_line(listing->last->statement, statement) &&
        listing->last->number + 1 == step->number && listing->last->statement->at < statement->at;
    const char *source = goes_on ? ""
                         : is_long(statement) || !*statement->place.source
                             ? statement->text
                             : statement->place.source;
    if (goes_on && !*said)
        return;
    fprintf(listing->out, "%5u | ", trace_location(listing->trace, statement)->line);
    text_put(listing->out, source);
    if (*said)
        fprintf(listing->out, "%*s  ",
                columns_of(source) < SOURCE_WIDTH ? SOURCE_WIDTH - columns_of(source) : 0, "");
    text_put(listing->out, said);
    fputc('\n', listing->out);
}

static bool shares_row(const struct step *first, const struct step *step)
{
    for (const struct step *earlier = first; earlier < step; earlier++)
        if (earlier->statement == step->statement || earlier->failed)
            return false;
    return step - first < STEPS_IN_ROW && !step->lost_before && step->path == first->path &&
           share_a_line(first->statement, step->statement) && !is_long(step->statement);
}

/* Returns the step after the row. */
static const struct step *put_row(struct listing *listing, const struct step *first,
                                  const struct step *end)
{
    const struct step *after = first + 1;
    while (after < end && shares_row(first, after))
        after++;
    char *said;
    size_t size;
    FILE *out = open_memstream(&said, &size);
    struct step_words words = {0};
    bool any = false;
    for (const struct step *step = first; out && step < after; step++) {
        pool_free(&words.pool);
        words = step_words(listing->trace, step);
        any |= put_step(out, step, &words, any ? "; " : "", after == first + 1);
    }
    said = out ? text_close(out, &said, true) : NULL;
    if (first->lost_before)
        fprintf(listing->out, "      | ... %" PRIu64 " steps found no room: see --trace-buffer\n",
                first->lost_before);
    put_function(listing, first);
    put_source(listing, first, said ? said : "");
    if (words.failure) {
        fputs("      | ^ ", listing->out);
        text_put(listing->out, words.failure);
        fputc('\n', listing->out);
    }
    pool_free(&words.pool);
    free(said);
    listing->last = after - 1;
    return after;
}

/* The end of the turn that starts with `turn`. Sets *goes_on if another turn starts there. */
static const struct step *end_of_turn(const struct step *turn, const struct step *end,
                                      bool *goes_on)
{
    const struct statement_entry *loop = turn->statement;
    const struct step *step = turn + 1;
    while (step < end && !step->lost_before && step->statement != loop &&
           (step->depth > turn->depth ||
            (step->depth == turn->depth && step->statement->at >= loop->loop_start &&
             step->statement->at < loop->loop_end)))
        step++;
    *goes_on = step < end && !step->lost_before && step->statement == loop;
    return step;
}

static bool has_failure(const struct step *step, const struct step *end)
{
    while (step < end && !step->failed)
        step++;
    return step < end;
}

static void put_steps(struct listing *listing, const struct step *step, const struct step *end,
                      const struct statement_entry *loop);

/* Returns the step after the loop. */
static const struct step *put_loop(struct listing *listing, const struct step *first,
                                   const struct step *end)
{
    size_t count = 0, hidden = 0;
    bool goes_on = true;
    for (const struct step *turn = first; goes_on; count++)
        turn = end_of_turn(turn, end, &goes_on);
    const struct step *turn = first;
    for (size_t i = 0; i < count; i++) {
        const struct step *after = end_of_turn(turn, end, &goes_on);
        if (count > FIRST_TURNS + LAST_TURNS + 1 && i >= FIRST_TURNS && i < count - LAST_TURNS &&
            !has_failure(turn, after)) {
            hidden++;
        } else {
            if (hidden)
                fprintf(listing->out, "      | ... %zu more turn%s\n", hidden,
                        hidden > 1 ? "s" : "");
            hidden = 0;
            put_steps(listing, turn, after, first->statement);
        }
        turn = after;
    }
    return turn;
}

/* The steps are one turn of `loop`, unless that is NULL. */
static void put_steps(struct listing *listing, const struct step *step, const struct step *end,
                      const struct statement_entry *loop)
{
    const struct step *next_loop = step;
    while (step < end) {
        while (next_loop < end && (next_loop < step || !next_loop->statement->loop_end ||
                                   next_loop->statement == loop))
            next_loop++;
        step = step < next_loop ? put_row(listing, step, next_loop) : put_loop(listing, step, end);
    }
}

bool trace_put_listing(FILE *out, struct trace *trace)
{
    const struct fault *heading = &trace->heading;
    text_put(out, heading->at.file);
    fprintf(out, ":%u: ", heading->at.line);
    text_put(out, heading->message);
    fputc('\n', out);
    put_steps(&(struct listing){out, trace, NULL}, trace->steps.at,
              trace->steps.at + trace->steps.count, NULL);
    for (const struct note *note = heading->notes; note; note = note->next) {
        fputs("  ", out);
        text_put(out, note->text);
        fputc('\n', out);
    }
    return !ferror(out);
}
