/* The device that a worker runs its tests on, and what it has. */
#ifndef CLASSERT_TESTER_DEVICE_H
#define CLASSERT_TESTER_DEVICE_H

#include "runtime/intercept/insight.h"
#include "tester/script.h"

struct device {
    cl_device_id id;
    cl_context context;
    const struct insight *library;
    const char *name, *extensions;
};

/* `choice` is as for classert_choose_device. Returns NULL, or why it cannot be used. */
const char *device_open(struct device *device, const char *choice, struct pool *pool);

/* An extension's name, or images, svm, generic or work-group-functions. */
bool device_offers(const struct device *device, const char *feature);
bool feature_is_known(const char *feature);

/* The first `needs:` or `except:` that keeps the test at this line from running, or NULL. */
const struct need *device_unmet_need(const struct device *device, const struct script *script,
                                     unsigned line);

/* An extension that the device lacks, and that a preprocessed source enables or a failed build's
 * log asks for; or NULL. */
const char *device_lacks_enabled(const struct device *device, const char *text, struct pool *pool);
const char *device_lacks_logged(const struct device *device, const char *log, struct pool *pool);

#endif
