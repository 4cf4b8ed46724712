/* The folder in which the run started, from which reports give paths. */
#ifndef CLASSERT_REPORT_HOST_FOLDER_H
#define CLASSERT_REPORT_HOST_FOLDER_H

/* Paths below this folder are shown relative to it. It must outlive every other call. */
void host_set_folder(const char *folder);

/* The end of an absolute path that is worth showing. */
const char *host_short_path(const char *path);

#endif
