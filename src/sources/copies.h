/* Builds and caches hold copies of the user's sources, which a report must not name in their place.
 * A file's doubt is the sum of those of the folders on its path, and the least doubtful file is
 * named. */
#ifndef CLASSERT_SOURCES_COPIES_H
#define CLASSERT_SOURCES_COPIES_H

/* A build may have generated a source, so its file is named if there is no other. A cache's never
 * is. */
enum { DOUBT_IN_BUILD = 1, DOUBT_IN_CACHE = 1 << 12 };

/* For an absolute path: the doubt of its last folder alone, and that of all of them. */
unsigned copies_doubt_in(const char *folder);
unsigned copies_doubt_on_way_to(const char *folder);

#endif
