/* Scenes for launches that the driver refuses, and for their images; scenes.py says what the
 * comments mean. A refusal goes by the kernel's name, so each scene has its own. */
#include "scenes.h"

/* Faults are given the line of the caller. */
static cl_kernel new_kernel(int line, const char *attribute, const char *name)
{
    char source[512];
    snprintf(source, sizeof source,
             "#line %d \"%s\"\n"
             "%s kernel void %s(global int *a) { a[get_global_id(0) & get_global_id(1) & 1] = 1; }",
             line, __FILE__, attribute, name);
    cl_kernel kernel = MAKE(clCreateKernel, host_build(&host, source, NULL), name);
    cl_mem buffer = BUFFER();
    CHECK(SET(kernel, 0, buffer));
    return kernel;
}

#define KERNEL(attribute) new_kernel(__LINE__, attribute, __func__)

static cl_int launch(cl_kernel kernel, size_t width, size_t height, size_t group_width,
                     size_t group_height)
{
    cl_int status = clEnqueueNDRangeKernel(host.queue, kernel, 2, NULL, (size_t[]){width, height},
                                           (size_t[]){group_width, group_height}, 0, NULL, NULL);
    CHECK(clFinish(host.queue));
    return status;
}

static size_t largest_group(void)
{
    size_t items;
    CHECK(clGetDeviceInfo(host.device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof items, &items, NULL));
    return items;
}

static void uneven_groups(void)
{
    cl_kernel kernel = KERNEL(""); // api: range 20 on axis 1 | groups of 4 x 5 | of 8 x 24
    EXPECT(launch(kernel, 8, 20, 4, 6));
}

static void large_groups(void)
{
    cl_kernel kernel = KERNEL(""); // api: CL_DEVICE_MAX_WORK_GROUP_SIZE | x 2 would fit
    EXPECT(launch(kernel, largest_group(), 2, largest_group(), 2));
}

#define SQUARE "__attribute__((reqd_work_group_size(4, 4, 1)))"

static void required_groups(void)
{
    cl_kernel kernel = KERNEL(SQUARE); // api: requires groups of 4 x 4 x 1 | groups of 4 x 4 would
    EXPECT(launch(kernel, 8, 8, 2, 2));
}

static void a_later_range_is_uneven(void)
{
    cl_kernel kernel = KERNEL(""); // api: the range 10 | "count": 2
    for (size_t width = 8; width <= 11; width += width == 8 ? 2 : 1)
        EXPECT(!launch(kernel, width, 1, 4, 1) == (width == 8));
}

static void a_tuner_goes_down(void)
{
    size_t width = 4 * largest_group();
    while (launch(KERNEL(""), width, 1, width, 1))
        width /= 4;
}

static void a_tuner_goes_up(void)
{
    cl_kernel kernel = KERNEL("");
    for (size_t width = 2; !launch(kernel, 12, 1, width, 1);)
        width += 3;
}

static void another_error(void)
{
    cl_kernel kernel = KERNEL("");
    EXPECT(clEnqueueNDRangeKernel(host.queue, kernel, 0, NULL, &(size_t){4}, NULL, 0, NULL, NULL));
}

/* options.test plays this. */
static void a_crash_follows(void)
{
    if (!getenv("CRASH"))
        return;
    launch(KERNEL(""), 10, 1, 4, 1);
    abort();
}

static cl_kernel new_blend(int line)
{
    char source[512];
    snprintf(
        source, sizeof source,
        "#line %d \"%s\"\n"
        "kernel void blend(image2d_t first, read_only image2d_t second, write_only image2d_t out) {"
        "  int2 at = get_global_id(0);"
        "  write_imageui(out, at, read_imageui(first, at) + read_imageui(second, at)); }",
        line, __FILE__);
    return MAKE(clCreateKernel, host_build(&host, source, NULL), "blend");
}

static void blend(cl_kernel kernel, cl_mem first, cl_mem second, cl_mem out)
{
    CHECK(SET(kernel, 0, first));
    CHECK(SET(kernel, 1, second));
    CHECK(SET(kernel, 2, out));
    CHECK(RUN(host.queue, kernel, 0, 4));
    CHECK(clFinish(host.queue));
}

static void one_image_twice(void)
{
    if (lacks_images())
        return;
    cl_mem one = new_image(), two = new_image();
    cl_kernel kernel = new_blend(__LINE__); // api: read_only argument first | argument out
    blend(kernel, one, one, two);
    blend(kernel, two, one, two);
    blend(kernel, two, two, one);
}

const struct scene scenes[] = {
    SCENE(uneven_groups),     SCENE(large_groups),
    SCENE(required_groups),   SCENE(a_later_range_is_uneven),
    SCENE(a_tuner_goes_down), SCENE(a_tuner_goes_up),
    SCENE(another_error),     SCENE(a_crash_follows),
    SCENE(one_image_twice),   {0},
};
