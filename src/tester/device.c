#include "tester/device.h"

#include "classert.h"
#include "tester/memory.h"

#include <dlfcn.h>
#include <regex.h>

static const char *ask_text(cl_device_id id, cl_device_info name, struct pool *pool)
{
    size_t size = 0;
    clGetDeviceInfo(id, name, 0, NULL, &size);
    char *text = must(pool_new(pool, size + 1));
    clGetDeviceInfo(id, name, size, text, NULL);
    return text;
}

const char *device_open(struct device *device, const char *choice, struct pool *pool)
{
    if (!(device->library = dlsym(RTLD_DEFAULT, INSIGHT_SYMBOL)))
        return "libclassert could not be preloaded";
    if (classert_choose_device(choice, &device->id)) {
        if (!classert_list_devices(stderr))
            return "found no OpenCL device; install a driver, such as pocl-opencl-icd";
        return choice ? pooled_format(pool, "there is no device \"%s\"", choice)
                      : "CLASSERT_DEVICE names no device";
    }
    cl_int status;
    device->context = clCreateContext(NULL, 1, &device->id, NULL, NULL, &status);
    if (status)
        return pooled_format(pool, "cannot use the device: %s", classert_error_name(status));
    device->name = ask_text(device->id, CL_DEVICE_NAME, pool);
    device->extensions =
        pooled_format(pool, " %s ", ask_text(device->id, CL_DEVICE_EXTENSIONS, pool));
    return NULL;
}

static const struct feature {
    const char *name;
    cl_device_info query;
    size_t size;
} features[] = {
    {"images", CL_DEVICE_IMAGE_SUPPORT, sizeof(cl_bool)},
    {"svm", CL_DEVICE_SVM_CAPABILITIES, sizeof(cl_bitfield)},
    {"generic", CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, sizeof(cl_bool)},
    {"work-group-functions", CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, sizeof(cl_bool)},
    {0},
};

static const struct feature *feature_named(const char *name)
{
    const struct feature *feature = features;
    while (feature->name && strcmp(feature->name, name) != 0)
        feature++;
    return feature->name ? feature : NULL;
}

bool feature_is_known(const char *feature)
{
    return feature_named(feature) || (!strncmp(feature, "cl", 2) && strchr(feature, '_'));
}

bool device_offers(const struct device *device, const char *name)
{
    const struct feature *feature = feature_named(name);
    if (!feature) {
        for (const char *at = device->extensions; *name && (at = strstr(at + 1, name));)
            if (at[-1] == ' ' && at[strlen(name)] == ' ')
                return true;
        return false;
    }
    /* All but images came with OpenCL 2.0. The last two got their queries when 3.0 made them
     * optional. */
    char version[256] = "";
    clGetDeviceInfo(device->id, CL_DEVICE_VERSION, sizeof version - 1, version, NULL);
    char major = version[strlen("OpenCL ")];
    if (feature->query != CL_DEVICE_IMAGE_SUPPORT && major < '2')
        return false;
    if (feature->query > CL_DEVICE_SVM_CAPABILITIES && major == '2')
        return true;
    cl_bitfield answer = 0;
    clGetDeviceInfo(device->id, feature->query, feature->size, &answer, NULL);
    return answer;
}

const struct need *device_unmet_need(const struct device *device, const struct script *script,
                                     unsigned line)
{
    EACH_IN (need, script->needs)
        if ((need->test ? need->test == line : need->line < line) &&
            (need->is_exception ? strstr(device->name, need->word) != NULL
                                : !device_offers(device, need->word)))
            return need;
    return NULL;
}

/* The pattern's second group is the extension's name. */
static const char *first_lacking(const struct device *device, const char *text, const char *pattern,
                                 struct pool *pool)
{
    regex_t regex;
    regmatch_t match[3];
    const char *lacking = NULL;
    if (regcomp(&regex, pattern, REG_EXTENDED | REG_NEWLINE))
        must(NULL);
    for (; !lacking && !regexec(&regex, text, 3, match, 0); text += match[0].rm_eo) {
        const char *name =
            pooled_part(pool, text + match[2].rm_so, (size_t)(match[2].rm_eo - match[2].rm_so));
        lacking = device_offers(device, name) ? NULL : name;
    }
    regfree(&regex);
    return lacking;
}

const char *device_lacks_enabled(const struct device *device, const char *text, struct pool *pool)
{
    return first_lacking(
        device, text, "(^#pragma OPENCL EXTENSION) +(cl[_[:alnum:]]+) *: *(enable|require)", pool);
}

const char *device_lacks_logged(const struct device *device, const char *log, struct pool *pool)
{
    return first_lacking(device, log, "(requires |OpenCL extension ')(cl_[_[:alnum:]]+)", pool);
}
