/* A run as one file of HTML, which needs no other. It holds the run as JSON, in the form that
 * data.d.ts gives, and the scripts in this folder make the page from that. */
#ifndef CLASSERT_PAGE_PAGE_H
#define CLASSERT_PAGE_PAGE_H

#include "report/journal.h"

struct page {
    const char *subject;     /* the program or the first test file, or NULL */
    const char *summary;     /* or NULL */
    const char *trouble;     /* why the results may not be all, or NULL */
    journal_entries entries; /* in the order in which they were reported */
};

/* Fails with the cause in errno. */
bool page_write(const char *path, const struct page *page);

#endif
