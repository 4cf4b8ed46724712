#include "cli/recordings.h"

#include "cli/refuse.h"
#include "recording/folder.h"
#include "recording/reader.h"
#include "report/nest.h"
#include "tester/memory.h"

#include <sys/stat.h>

static struct pool pool;

static void refuse_if(const char *option, char *error)
{
    if (error)
        refuse(EXIT_USAGE, "%s: %s", option, (char *)must(pool_adopt(&pool, error)));
}

static bool is_same_folder(const char *path, const char *other)
{
    struct stat a, b;
    return !stat(path, &a) && !stat(other, &b) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

void recordings_prepare(const struct options *options, struct tally *tally)
{
    for (const struct set *folder = options->recordings; folder; folder = folder->hh.next) {
        struct recording recording = {0};
        char *error = recording_read(&recording, folder->key);
        recording_free(&recording);
        refuse_if("--compare", error);
        if (options->record && is_same_folder(options->record, folder->key))
            refuse(EXIT_USAGE, "--record would replace %s, the recording of --compare",
                   folder->key);
    }
    if (!options->record || nest_has_file(1, options->record))
        return;
    refuse_if("--record", recording_folder_start(options->record));
    snprintf(tally->record, sizeof tally->record, "%s", options->record);
}
