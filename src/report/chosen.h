/* Some options choose a launch, a work-item or a line, which may never come. The run then says so
 * at its end, and says what there was. */
#ifndef CLASSERT_REPORT_CHOSEN_H
#define CLASSERT_REPORT_CHOSEN_H

#include "settings/options.h"

#define CAPTURE_LAUNCH_OPTION "--capture-launch"
#define PRINT_LAUNCHES_OPTION "--print-launches"
#define PRINT_ITEMS_OPTION "--print-items"

/* Notes that this process has had a launch of this number. */
void chosen_see_launch(uint64_t number);

/* Notes the highest id on each of the three axes, for a launch that may print. */
void chosen_see_printing_ids(const uint64_t *last);

/* Notes that an item in the list of one of the options above has had its launch. */
void chosen_see(const char *option, const struct selection *item);

/* `inherited` are the options of an outer launcher, which answers for them; or NULL. */
void chosen_report_unmet(const struct options *options, const struct options *inherited);

#endif
