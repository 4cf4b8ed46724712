/* Some options choose a launch or a line, which may never come. The run then says so at its end. */
#ifndef CLASSERT_REPORT_CHOSEN_H
#define CLASSERT_REPORT_CHOSEN_H

#include "settings/options.h"

/* Notes that this process has had a launch of this number. */
void chosen_see_launch(uint64_t number);

/* Notes that an item of --capture-launch has had its launch. */
void chosen_see_capture(const struct selection *item);

/* `inherited` are the options of an outer launcher, which answers for them; or NULL. */
void chosen_report_unmet(const struct options *options, const struct options *inherited);

#endif
