/* Makes a stand-in loader find the drivers that the program's own would, in the same order, so that
 * the program stays on its device. */
#ifndef CLASSERT_CLI_VENDORS_H
#define CLASSERT_CLI_VENDORS_H

/* May create `folder`, which vendors_clean_up removes. */
void vendors_keep(const char *loader, const char *folder);
void vendors_clean_up(const char *folder);

#endif
