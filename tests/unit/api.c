/* classert.h, without the runtime: error names, CLASSERT_CHECK, devices and programs from files. */
#include "api/errors.h"
#include "classert.h"
#include "tap.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static cl_device_id device;
static cl_context context;

static void test_error_names(void)
{
#define NAMED(code) is_text(classert_error_name(code), #code, "%s has its name", #code)
    NAMED(CL_SUCCESS);
    NAMED(CL_OUT_OF_RESOURCES);
    NAMED(CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
    NAMED(CL_INVALID_VALUE);
    NAMED(CL_INVALID_ARG_SIZE);
    NAMED(CL_MAX_SIZE_RESTRICTION_EXCEEDED);
    is_text(classert_error_name(-1001), "CL_PLATFORM_NOT_FOUND_KHR",
            "an extension's code has its name");
    has(classert_error_explanation(-9999), "NVIDIA", "NVIDIA's own code is explained");
    has(classert_error_explanation(CL_BUILD_PROGRAM_FAILURE), "CL_PROGRAM_BUILD_LOG",
        "a failed build points to the log");

    static const cl_int unknown[] = {1, -20, -29, -73, INT_MIN, INT_MAX};
    for (size_t i = 0; i < sizeof unknown / sizeof *unknown; i++) {
        is_text(classert_error_name(unknown[i]), "unknown", "%d has no name", unknown[i]);
        is_text(classert_error_explanation(unknown[i]), "unknown", "%d has no explanation",
                unknown[i]);
    }
}

/* Imagination has given two numbers to each of four errors. */
static cl_int published_code(cl_int code)
{
    return code <= -1122 && code >= -1125 ? code - 5 : code;
}

static void test_vendor_names(void)
{
    static const struct {
        cl_int code;
        const char *name;
    } named[] = {
        {-1106, "CL_PIPE_FULL_INTEL"},     {-1107, "CL_PIPE_EMPTY_INTEL"},
        {-1122, "CL_PAGE_FAULT_IMG"},      {-1123, "CL_SAFETY_FAULT_IMG"},
        {-1124, "CL_GENERAL_FAULT_IMG"},   {-1125, "CL_ECC_UNRECOVERED_IMG"},
        {-1126, "CL_CANCELLED_IMG"},       {-1127, "CL_PAGE_FAULT_IMG"},
        {-1128, "CL_SAFETY_FAULT_IMG"},    {-1129, "CL_GENERAL_FAULT_IMG"},
        {-1130, "CL_ECC_UNRECOVERED_IMG"},
    };
    for (size_t i = 0; i < sizeof named / sizeof *named; i++)
        is_text(classert_error_name(named[i].code), named[i].name, "%d has its name",
                named[i].code);
}

static void test_whole_table(void)
{
    int core = 0, broken = 0;

    for (cl_int code = 0, found; code >= -10000; code--) {
        const char *name = classert_error_name(code);
        const char *explanation = classert_error_explanation(code);
        if (strcmp(name, "unknown") == 0)
            continue;
        core += code > -1000;
        broken += !error_from_name(name, &found) || found != published_code(code) ||
                  !*explanation || strchr(explanation, '\n');
    }
    is_int(core, 63, "every core code is known: 0 to -19 and -30 to -72");
    is_int(broken, 0, "every name leads back to its code, and has a one-line explanation");
}

/* 1 is no error code. */
static cl_int code_of(const char *name)
{
    cl_int code = 1;
    bool found = error_from_name(name, &code);

    return found == (code != 1) ? code : INT_MAX;
}

static void test_error_from_name(void)
{
    is_int(code_of("cl_invalid_kernel"), CL_INVALID_KERNEL, "a name may be in lower case");
    is_int(code_of("Invalid_Kernel_Args"), CL_INVALID_KERNEL_ARGS, "a name may lack CL_");
    is_int(code_of("CL_INVALID"), 1, "the start of a name is no name");
    is_int(code_of("CL_SUCCESSFUL"), 1, "a name with more after it is no name");
    is_int(code_of("CL_"), 1, "the prefix alone is no name");
    is_int(code_of(""), 1, "empty text is no name");
    is_int(code_of("unknown"), 1, "\"unknown\" is no name");
}

static cl_int counted(int *calls, cl_int status)
{
    ++*calls;
    return status;
}

static void test_check(void)
{
    FILE *capture = tmpfile();
    int saved = dup(STDERR_FILENO), calls = 0;
    if (!capture || saved < 0 || dup2(fileno(capture), STDERR_FILENO) < 0)
        bail_out("cannot capture standard error: %s", strerror(errno));

    cl_int success = CLASSERT_CHECK(counted(&calls, CL_SUCCESS));
    int line = __LINE__ + 1;
    cl_int failure = CLASSERT_CHECK(counted(&calls, -105 % 100));
    dup2(saved, STDERR_FILENO);
    close(saved);

    char text[1024] = "", expected[1024];
    rewind(capture);
    text[fread(text, 1, sizeof text - 1, capture)] = '\0';
    fclose(capture);
    snprintf(expected, sizeof expected,
             "%s:%d: CL_OUT_OF_RESOURCES (-5) from counted(&calls, -105 %% 100)\n  %s\n", __FILE__,
             line, classert_error_explanation(-5));
    is_int(success, CL_SUCCESS, "CLASSERT_CHECK yields success");
    is_int(failure, CL_OUT_OF_RESOURCES, "CLASSERT_CHECK yields the error");
    is_int(calls, 2, "CLASSERT_CHECK makes each call once");
    is_text(text, expected, "only the failure is printed, with its place, call and name");
}

static void test_bad_choices(void)
{
    static const char *const malformed[] = {"",   ":",  "0:",   ":0",  "0:0:0", "-1",  "+0",
                                            " 0", "0 ", "0:-0", "0,0", "0.0",   "0x0", "gpu"};
    static const char *const absent[] = {"99", "0:99", "4294967296", "0:4294967296",
                                         "18446744073709551616:0"};
    cl_device_id chosen = device;

    for (size_t i = 0; i < sizeof malformed / sizeof *malformed; i++)
        is_int(classert_choose_device(malformed[i], &chosen), CL_INVALID_VALUE, "'%s' is malformed",
               malformed[i]);
    for (size_t i = 0; i < sizeof absent / sizeof *absent; i++)
        is_int(classert_choose_device(absent[i], &chosen), CL_DEVICE_NOT_FOUND, "'%s' is absent",
               absent[i]);
    ok(!chosen, "a failed choice leaves no device");
    is_int(classert_choose_device("0", NULL), CL_INVALID_VALUE,
           "there must be room for the device");
}

static void test_listed_choices(void)
{
    char *list, choice[32] = "", name[1024] = "";
    size_t size;
    FILE *out = open_memstream(&list, &size);
    unsigned count = classert_list_devices(out), lines = 0;
    fclose(out);
    for (const char *c = list; *c; c++)
        lines += *c == '\n';
    ok(count > 0 && count == lines, "the list has one line for each device");

    cl_device_id first = NULL, chosen = NULL;
    sscanf(list, "%31s", choice);
    is_int(classert_choose_device(choice, &first), CL_SUCCESS, "the list's P:D can be chosen");
    clGetDeviceInfo(first, CL_DEVICE_NAME, sizeof name, name, NULL);
    ok(strstr(list, name) == list + strlen(choice) + 2, "and is the device that it names");
    free(list);

    choice[strcspn(choice, ":")] = '\0';
    classert_choose_device(choice, &chosen);
    ok(chosen == first, "P alone is the platform's first device");

    setenv("CLASSERT_DEVICE", "0:99", 1);
    is_int(classert_choose_device(NULL, &chosen), CL_DEVICE_NOT_FOUND,
           "NULL means CLASSERT_DEVICE");
    is_int(classert_choose_device(choice, &chosen), CL_SUCCESS,
           "a choice overrides CLASSERT_DEVICE");
    setenv("CLASSERT_DEVICE", "", 1);
    classert_choose_device(NULL, &chosen);
    ok(chosen == first, "an empty CLASSERT_DEVICE means the first device");
    unsetenv("CLASSERT_DEVICE");
    classert_choose_device(NULL, &chosen);
    ok(chosen == first, "and so does none");
}

static cl_program program_from(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    if (!file || fputs(text, file) < 0 || fclose(file) != 0)
        bail_out("cannot write a kernel file: %s", strerror(errno));

    cl_program program = classert_create_program_from_file(context, path, NULL);
    unlink(path);
    return program;
}

static void source_is(const char *path, const char *text, const char *expected,
                      const char *description)
{
    static char source[32768];
    cl_program program = program_from(path, text);

    memset(source, 0, sizeof source);
    clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof source, source, NULL);
    is_text(source, expected, "%s", description);
    clReleaseProgram(program);
}

static void test_source_text(void)
{
    source_is("a b.cl", "int x;", "#line 1 \"a b.cl\"\nint x;", "the path comes first");
    source_is("a.cl", "", "#line 1 \"a.cl\"\n", "a file may be empty");
    source_is("a.cl", "\xEF\xBB\xBFint x;", "#line 1 \"a.cl\"\nint x;",
              "a byte-order mark is dropped");
    source_is("\"\\%s\n7\xE9.cl", "", "#line 1 \"\\042\\\\%s\\0127\\351.cl\"\n",
              "the path is escaped");

    static char expected[20000] = "#line 1 \"a.cl\"\n";
    char *text = expected + strlen(expected);
    memset(text, ' ', 19000);
    source_is("a.cl", text, expected, "a long file is read whole");
}

/* The compiler is the judge: the array's size is negative if the line is wrong or the path was cut
 * short. Intel's compiler keeps the escapes in the path, so it may be longer. */
static void builds(const char *path, const char *start, const char *description)
{
    char text[512];

    snprintf(text, sizeof text,
             "%stypedef char t[(__LINE__ == 2) * (sizeof __FILE__ >= %zu) * 2 - 1];\nkernel void "
             "k(global int *x) { *x = sizeof(t); }\n",
             start, strlen(path) + 1);
    cl_program program = program_from(path, text);
    is_int(clBuildProgram(program, 1, &device, "-Werror", NULL, NULL), CL_SUCCESS, "%s",
           description);
    clReleaseProgram(program);
}

static void test_source_builds(void)
{
    builds("a.cl", "\xEF\xBB\xBF// caf\xE9\r\n",
           "a byte-order mark, Latin-1 and CRLF move no line");
    builds("a \"b\" \\n ?\?- caf\xC3\xA9.cl", "\n", "an odd path builds with no warning");
}

static void is_unreadable(const char *path, int expected, const char *what)
{
    cl_int status = CL_SUCCESS;
    cl_program program = classert_create_program_from_file(context, path, &status);
    int cause = errno;

    ok(!program && status == CL_INVALID_VALUE, "%s gives no program", what);
    is_int(cause, expected, "%s leaves its cause in errno", what);
}

static void test_unreadable_files(void)
{
    is_unreadable("absent.cl", ENOENT, "a missing file");
    is_unreadable(".", EISDIR, "a folder");
    is_unreadable("/dev/zero", EFBIG, "an endless file");
    is_unreadable(NULL, EINVAL, "no path");
    ok(!classert_create_program_from_file(context, "absent.cl", NULL), "the status may be NULL");

    cl_int status;
    classert_create_program_from_file(NULL, "/dev/null", &status);
    is_int(status, CL_INVALID_CONTEXT, "OpenCL's own error is passed on");
}

int main(void)
{
    test_error_names();
    test_vendor_names();
    test_whole_table();
    test_error_from_name();
    test_check();

    if (classert_choose_device(NULL, &device) != CL_SUCCESS ||
        !(context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL)))
        bail_out("no OpenCL device");
    test_bad_choices();
    test_listed_choices();

    char scratch[] = "/tmp/classert-api-XXXXXX";
    if (!mkdtemp(scratch) || chdir(scratch) != 0)
        bail_out("no scratch folder: %s", strerror(errno));
    test_source_text();
    test_source_builds();
    test_unreadable_files();
    rmdir(scratch);

    clReleaseContext(context);
    return done_testing();
}
