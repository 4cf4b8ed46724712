/* Ways in which two queues share a buffer; scenes.py says what the comments mean. Each scene has
 * the correct form first, which must be silent, and then a faulty one. A fault that depends on what
 * memory holds is reported only against a command that covers all of the buffer. */
#include "scenes.h"

#define SOURCE(...) #__VA_ARGS__ "\n"

/* clang-format off */
static const char source[] =
    "#define I get_global_id(0)\n"
    "#define X get_global_id(0)\n"
    "#define Y get_global_id(1)\n"
    "#define K(name) kernel void name(global int *a, global int *b, int m, int n)\n"
    SOURCE(
    typedef struct { float scale; int first, limits[2]; } job;
    typedef struct { int left, right; } pair;

    K(shifted) { a[m + I] = n; }
    K(guarded) { int i = m + I; if (i < n) a[i] = 1; }
    K(returning) { int i = m + I; if (i >= n) return; a[i] = 1; }
    K(flagged) { int i = m + I; bool is_in = i >= 0 && !(i >= n); if (is_in) a[i] = 1; }
    K(grouped) { a[m + get_group_id(0) * get_local_size(0) + get_local_id(0)]++; }
    K(per_group) { if (get_local_id(0) == 0) a[m + get_group_id(0)] = 1; }
    K(tile) { if (X < n) a[Y * 1024 + m + X] = 1; }
    K(transposed) { a[(m + X) * 1024 + Y] = 1; }
    K(block) { a[(get_global_id(2) * 64 + Y) * 64 + m + X] = 1; }
    K(interleaved) { a[n * I + m] = 1; }
    K(coloured) { if ((X + Y) % 2 == m) a[Y * 1024 + X] = 1; }
    K(reversed) { a[n - 1 - I] = 1; }
    K(strided) { for (int i = m + I; i < n; i += get_global_size(0)) a[i] = 1; }
    K(along_row) { for (int x = m; x < n; x++) a[I * 1024 + x] = 1; }
    K(backwards) { int i = n; while (i > m) { i--; a[i] = 1; } }
    K(stopping) { for (int i = m;; i++) { a[i] = 1; if (i >= n) break; } }
    K(member) { global pair *p = (global pair *)a + I; if (m) p->right = 1; else p->left = 1; }
    K(lane) { global int2 *p = (global int2 *)a; if (m) p[I].y = 1; else p[I].s0 = 1; }
    K(wide) { vstore4((int4)(1), I, a + m); }
    K(switched) { switch (m) { case 0: case 1: a[I] = 1; break; default: b[I] = 1; } }
    K(picking) { global int *to = m & 1 ? a : b; to[I] = n; }
    K(stepping) { global int *from = m ? b : a, *to = m ? a : b; to[n + I] = from[n + I]; }
    K(stencil) { int i = m + I; if (i > 0) b[i] = a[i - 1] + a[i + 1]; }
    K(sparse) { for (int j = b[m + I]; j < b[m + I + 1]; j++) a[j] += 1; }
    K(scatter) { a[m + b[I]] = 1; }
    K(masked) { if (b[I] == m) a[I] = 1; }
    K(binned) { atomic_inc(a + b[I] % n); }
    K(summed) { atomic_add(a + m, n); }
    K(summed_by_swap) {
        int old;
        do old = a[m]; while (atomic_cmpxchg(a + m, old, old + n) != old);
    }
    K(locked) {
        while (atomic_cmpxchg(b, 0, 1)) {}
        a[m] += n;
        atomic_xchg(b, 0);
    }
    K(copied) {
        local int ones[8];
        ones[get_local_id(0)] = 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        event_t done = async_work_group_strided_copy(a + m, ones, 8, n, 0);
        wait_group_events(1, &done);
    }
    int place(int2 corner, int x, int y) { return (corner.y + y) * 1024 + corner.x + x; }
    kernel void cornered(global int *a, global int *b, int2 corner) { a[place(corner, X, Y)] = 1; }
    kernel void described(global int *a, global int *b, job job) {
        if (job.first + I < job.limits[1]) a[job.first + I] = 1;
    })
    "#ifdef __IMAGE_SUPPORT__\n"
    SOURCE(
    kernel void paint(write_only image2d_t to, global int *b, int m, int n) {
        int2 at = (int2)(X, Y) + (int2)(m, 0);
        if (at.x < get_image_width(to)) write_imageui(to, at, 1);
    }
    kernel void sample(read_only image2d_t from, global int *b, int m, int n) {
        const sampler_t nearest =
            CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
        b[Y * 16 + X] = read_imageui(from, nearest, (float2)(m + X, Y)).x;
    })
    "#endif\n";
/* clang-format on */

enum { ROW = 1024, ROWS = 256, ALL = ROW * ROWS, HALF = ALL / 2 };

static cl_command_queue one, two;
static cl_mem a, b;
static int words[ALL];

static void settle(void)
{
    CHECK(clFinish(one));
    CHECK(clFinish(two));
}

/* `b` holds 0, 1, 2 and so on. */
static void begin(void)
{
    for (int i = 0; i < ALL; i++)
        words[i] = i;
    one = QUEUE(0);
    two = QUEUE(0);
    a = MAKE(clCreateBuffer, host.context, CL_MEM_COPY_HOST_PTR, sizeof words, words);
    b = MAKE(clCreateBuffer, host.context, CL_MEM_COPY_HOST_PTR, sizeof words, words);
}

static void end(void)
{
    settle();
    CHECK(clReleaseMemObject(a));
    CHECK(clReleaseMemObject(b));
    CHECK(clReleaseCommandQueue(one));
    CHECK(clReleaseCommandQueue(two));
}

/* It lasts until the next is asked for, and so is gone by the time that its launch is compared. */
static cl_kernel kernel_with(const char *name, size_t size, const void *third)
{
    static cl_program program;
    static cl_kernel last;
    program = program ? program : host_build(&host, source, NULL);
    if (last)
        CHECK(clReleaseKernel(last));
    last = MAKE(clCreateKernel, program, name);
    CHECK(SET(last, 0, a));
    CHECK(SET(last, 1, b));
    CHECK(clSetKernelArg(last, 2, size, third));
    return last;
}

static cl_kernel kernel(const char *name, int m, int n)
{
    cl_kernel made = kernel_with(name, sizeof m, &m);
    CHECK(SET(made, 3, n));
    return made;
}

#define SIZES(...) ((size_t[]){__VA_ARGS__})
#define START(queue, kernel, local, ...)                                                          \
    CHECK(clEnqueueNDRangeKernel(queue, kernel, sizeof SIZES(__VA_ARGS__) / sizeof(size_t), NULL, \
                                 SIZES(__VA_ARGS__), local, 0, NULL, NULL))
#define LAUNCH(queue, name, m, n, ...) START(queue, kernel(name, m, n), NULL, __VA_ARGS__)
#define READ(queue, buffer, first, count)                                    \
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, (first) * sizeof(int), \
                              (count) * sizeof(int), words, 0, NULL, NULL))

static void halves(void)
{
    begin();
    LAUNCH(one, "shifted", 0, 0, HALF); // other
    LAUNCH(two, "shifted", HALF, 0, HALF);
    LAUNCH(two, "shifted", HALF - 1, 0, HALF); // hazard: both use bytes 524284 to 524287
    LAUNCH(two, "shifted", 0, 0, ALL);         // hazard: both use bytes 0 to 524287
    end();
}

static void halves_of_padded_launches(void)
{
    begin();
    LAUNCH(one, "guarded", 0, 1000, 1024); // other
    LAUNCH(two, "returning", 1000, 2000, 1024);
    LAUNCH(two, "flagged", 1000, 2000, 1024);
    LAUNCH(two, "returning", 999, 2000, 1024); // hazard: bytes 3996 to 3999
    LAUNCH(two, "flagged", -24, 10, 1024);     // hazard: bytes 0 to 39
    end();
}

static void halves_by_group_ids(void)
{
    begin();
    LAUNCH(one, "grouped", 0, 0, 2048); // other
    LAUNCH(two, "grouped", 2048, 0, 2048);
    START(two, kernel("grouped", 2048, 0), SIZES(64), 2048);
    LAUNCH(two, "grouped", 2047, 0, 2048);                // hazard: bytes 8188 to 8191
    START(two, kernel("grouped", 0, 0), SIZES(64), 4096); // hazard: bytes 0 to 8191
    end();
}

/* How many groups there are is the driver's choice, so only the first is certain. */
static void one_result_for_each_group(void)
{
    begin();
    START(one, kernel("per_group", 0, 0), SIZES(64), 256); // other
    START(two, kernel("per_group", 4, 0), SIZES(64), 256);
    START(two, kernel("per_group", 3, 0), SIZES(64), 256); // hazard: bytes 12 to 15
    settle();
    LAUNCH(one, "per_group", 0, 0, 256); // other
    READ(two, a, 128, 128);
    LAUNCH(two, "per_group", 0, 0, 256); // hazard: bytes 0 to 3
    end();
}

static void tiles_of_columns(void)
{
    begin();
    LAUNCH(one, "tile", 0, 500, 512, ROWS); // other
    LAUNCH(two, "tile", 500, 524, 576, ROWS);
    LAUNCH(two, "tile", 499, 524, 576, ROWS); // hazard: bytes 1996 to 1999
    READ(two, a, 200 * ROW + 500, 524);
    READ(two, a, 200 * ROW + 500, 525); // hazard: bytes 823296 to 823299
    end();
}

static void a_tile_and_a_rectangle(void)
{
    static const size_t start[3], box[3] = {64, ROWS, 1};
    begin();
    LAUNCH(one, "tile", 16, 100, 100, ROWS); // other
#define READ_BOX(x)                                                                                \
    CHECK(clEnqueueReadBufferRect(two, a, CL_TRUE, SIZES(x, 0, 0), start, box, 4 * (size_t)ROW, 0, \
                                  0, 0, words, 0, NULL, NULL))
    READ_BOX(0);
    READ_BOX(4); // hazard: bytes 64 to 67
    end();
}

static void a_transposed_tile(void)
{
    begin();
    LAUNCH(one, "transposed", 0, 0, ROWS, 100); // other
    LAUNCH(two, "tile", 100, 100, 100, ROWS);
    LAUNCH(two, "tile", 99, 100, 100, ROWS); // hazard: bytes 396 to 399
    end();
}

static void blocks_in_three_dimensions(void)
{
    begin();
    LAUNCH(one, "block", 0, 0, 32, 64, 64); // other
    LAUNCH(two, "block", 32, 0, 32, 64, 64);
    LAUNCH(two, "block", 31, 0, 32, 64, 64); // hazard: bytes 124 to 127
    end();
}

static void even_and_odd(void)
{
    begin();
    LAUNCH(one, "interleaved", 0, 2, HALF); // other
    LAUNCH(two, "interleaved", 1, 2, HALF);
    LAUNCH(two, "interleaved", 1, 3, 1000); // hazard: bytes 16 to 19
    end();
}

static void red_and_black(void)
{
    begin();
    LAUNCH(one, "coloured", 1, 0, ROW, ROWS); // other
    LAUNCH(two, "coloured", 0, 0, ROW, ROWS);
    LAUNCH(two, "coloured", 1, 0, ROW, ROWS); // hazard: bytes 4 to 7
    end();
}

static void from_both_ends(void)
{
    begin();
    LAUNCH(one, "reversed", 0, ALL, HALF); // other
    LAUNCH(two, "shifted", 0, 0, HALF);
    LAUNCH(two, "shifted", 0, 0, HALF + 2); // hazard: bytes 524288 to 524295
    end();
}

static void loops_that_stride_by_the_grid(void)
{
    begin();
    LAUNCH(one, "strided", 0, 100001, 64); // other
    LAUNCH(two, "strided", 100001, ALL, 64);
    LAUNCH(two, "strided", 100000, ALL, 64); // hazard: bytes 400000 to 400003
    end();
}

static void loops_along_rows(void)
{
    begin();
    LAUNCH(one, "along_row", 0, 300, ROWS); // other
    LAUNCH(two, "along_row", 300, ROW, ROWS);
    LAUNCH(two, "along_row", 299, ROW, ROWS); // hazard: bytes 1196 to 1199
    end();
}

static void loops_that_count_down(void)
{
    begin();
    LAUNCH(one, "backwards", 50, 100, 1); // other
    LAUNCH(two, "backwards", 0, 50, 1);
    LAUNCH(two, "backwards", 0, 51, 1); // hazard: bytes 200 to 203
    end();
}

static void loops_that_break(void)
{
    begin();
    LAUNCH(one, "stopping", 0, 49, 1); // other
    LAUNCH(two, "stopping", 50, 99, 1);
    LAUNCH(two, "stopping", 0, 9, 1); // hazard: bytes 0 to 3
    end();
}

static void members_of_structs(void)
{
    begin();
    LAUNCH(one, "member", 1, 0, 1024); // other
    LAUNCH(two, "member", 0, 0, 1024);
    LAUNCH(two, "member", 1, 0, 1024); // hazard: bytes 4 to 7
    end();
}

static void lanes_of_vectors(void)
{
    begin();
    LAUNCH(one, "lane", 1, 0, 1024); // other
    LAUNCH(two, "lane", 0, 0, 1024);
    LAUNCH(two, "lane", 1, 0, 1024); // hazard: bytes 4 to 7
    end();
}

static void stores_of_vectors(void)
{
    begin();
    LAUNCH(one, "wide", 0, 0, 16); // other
    LAUNCH(two, "wide", 64, 0, 16);
    LAUNCH(two, "wide", 62, 0, 16); // hazard: bytes 248 to 255
    end();
}

static void strided_copies_by_a_group(void)
{
    begin();
    START(one, kernel("copied", 0, 2), SIZES(8), 8); // other
    START(two, kernel("copied", 1, 2), SIZES(8), 8);
    START(two, kernel("copied", 0, 3), SIZES(8), 8); // hazard: bytes 0 to 3
    end();
}

#define CORNER(x, y) kernel_with("cornered", sizeof(cl_int2), &(cl_int2){{x, y}})

static void a_corner_in_a_vector(void)
{
    begin();
    START(one, CORNER(0, 0), NULL, 64, 64); // other
    START(two, CORNER(64, 0), NULL, 64, 64);
    START(two, CORNER(0, 64), NULL, 64, 64);
    START(two, CORNER(63, 63), NULL, 64, 64); // hazard: bytes 258300 to 258303
    end();
}

#define JOB(first, end) kernel_with("described", 16, (int[]){0, first, 0, end})

static void limits_in_a_struct(void)
{
    begin();
    START(one, JOB(0, 100), NULL, 128); // other
    START(two, JOB(100, 200), NULL, 128);
    READ(two, a, 100, ALL - 100);
    START(two, JOB(98, 200), NULL, 128); // hazard: bytes 392 to 399
    settle();
    START(one, JOB(0, 0), NULL, 128);
    READ(two, a, 0, ALL);
    end();
}

static void a_switch_picks_the_buffer(void)
{
    begin();
    LAUNCH(one, "switched", 1, 0, 64); // other
    LAUNCH(two, "switched", 2, 0, 64);
    READ(two, b, 0, ALL);
    LAUNCH(two, "switched", 0, 0, 64); // hazard: bytes 0 to 255
    end();
}

static void a_pointer_is_picked(void)
{
    begin();
    LAUNCH(one, "picking", 1, 0, 64); // other
    LAUNCH(two, "picking", 2, 0, 64);
    READ(two, b, 0, ALL);
    LAUNCH(two, "picking", 3, 0, 64); // hazard: kernel picking writes a | bytes 0 to 255
    end();
}

static void ping_pong(void)
{
    begin();
    LAUNCH(one, "stepping", 0, 0, 64); // other
    LAUNCH(two, "stepping", 1, 64, 64);
    LAUNCH(two, "stepping", 1, 0, 64); // hazard: bytes 0 to 255
    end();
}

static void a_stencil_reads_its_neighbours(void)
{
    begin();
    LAUNCH(one, "stencil", 0, 0, 128); // other
    LAUNCH(two, "stencil", 128, 0, 128);
    LAUNCH(two, "shifted", 129, 0, 128);
    LAUNCH(two, "shifted", 128, 0, 128); // hazard: kernel stencil reads a | bytes 512 to 515
    end();
}

static void sparse_rows(void)
{
    begin();
    LAUNCH(one, "sparse", 0, 0, 128); // other
    LAUNCH(two, "sparse", 128, 0, 128);
    READ(two, a, 128, ALL - 128);
    READ(two, a, 0, ALL); // hazard: both use some of bytes 0 to 1048575
    end();
}

static void indices_from_memory(void)
{
    begin();
    LAUNCH(one, "scatter", 0, 0, 128); // other
    LAUNCH(two, "scatter", 128, 0, 128);
    LAUNCH(two, "shifted", 128, 0, ALL - 128);
    LAUNCH(two, "guarded", 0, ALL, ALL + 64); // hazard: both use some of bytes 0 to 1048575
    LAUNCH(two, "tile", 0, ROW, ROW, ROWS);   // hazard: both use some of bytes 0 to 1048575
    LAUNCH(two, "grouped", 0, 0, ALL);        // hazard: both use some of bytes 0 to 1048575
    end();
}

static void a_mask_in_memory(void)
{
    begin();
    LAUNCH(one, "masked", 5, 0, 128); // other
    LAUNCH(two, "masked", 6, 0, 128);
    READ(two, a, 6, ALL - 6);
    READ(two, a, 0, ALL); // hazard: both use some of bytes 0 to 511
    end();
}

static void bins_by_atomics(void)
{
    begin();
    LAUNCH(one, "binned", 0, 64, 1024); // other
    LAUNCH(two, "binned", 0, 64, 1024);
    LAUNCH(two, "shifted", 0, 0, 64); // hazard: kernel binned writes a | some of bytes 0 to 255
    end();
}

static void a_total_by_atomics(void)
{
    begin();
    LAUNCH(one, "summed", 3, 1, 64); // other
    LAUNCH(two, "summed", 3, 1, 64);
    LAUNCH(two, "summed_by_swap", 3, 1, 64);
    LAUNCH(two, "shifted", 3, 0, 1); // hazard: bytes 12 to 15
    READ(two, a, 3, 1);              // hazard: bytes 12 to 15
    end();
}

static void a_total_under_a_lock(void)
{
    begin();
    LAUNCH(one, "locked", 3, 1, 1); // other
    LAUNCH(two, "locked", 3, 1, 1);
    LAUNCH(two, "shifted", 0, 0, ALL); // hazard: some of bytes 12 to 15
    end();
}

static void tiles_of_an_image(void)
{
    if (lacks_images())
        return;
    begin();
    CHECK(clReleaseMemObject(a));
    a = new_image();
    LAUNCH(one, "paint", 8, 0, 16, 16); // other
    LAUNCH(two, "paint", 0, 0, 8, 16);
    LAUNCH(two, "sample", 0, 0, 8, 16);
    LAUNCH(two, "paint", 0, 0, 9, 16); // hazard: bytes 32 to 35 of an image
    settle();
    LAUNCH(one, "paint", 0, 0, 32, 16); // other
    LAUNCH(two, "sample", 0, 0, 8, 16); // hazard: some of bytes 0 to 1023 of an image
    end();
}

/* A later launch whose bytes are not known must not hide one whose bytes are. */
static void a_vague_launch_comes_between(void)
{
    begin();
    LAUNCH(one, "shifted", 0, 0, 64); // other
    LAUNCH(one, "scatter", 0, 0, 64);
    READ(two, a, 64, 64);
    READ(two, a, 63, 64); // hazard: kernel shifted writes a
    end();
}

/* Only a value that no proof reads has changed. */
static void one_kernel_is_launched_again(void)
{
    begin();
    cl_kernel again = JOB(0, 100);
    START(one, again, NULL, 128);
    CHECK(clSetKernelArg(again, 2, 16, (int[]){0, 100, 0, 200}));
    START(one, again, NULL, 128); // other
    READ(two, a, 200, 8);
    READ(two, a, 199, 8); // hazard: bytes 796 to 799
    end();
}

/* The search gives up on two lines that keep overlapping to no end, but not for repeats. */
static void a_fault_after_many_correct_rounds(void)
{
    begin();
    for (int round = 100; round >= 0; round--) {
        LAUNCH(one, "interleaved", 0, 2, 4096);             // other
        LAUNCH(two, "interleaved", round ? 1 : 2, 2, 4096); // hazard: bytes 8 to 11
        settle();
    }
    end();
}

static void an_empty_launch(void)
{
    begin();
    LAUNCH(one, "summed", 0, 1, 1); // other
    /* Before OpenCL 2.1 it is an error. */
    clEnqueueNDRangeKernel(two, kernel("shifted", 0, 0), 2, NULL, SIZES(1, 0), NULL, 0, NULL, NULL);
    LAUNCH(two, "shifted", 0, 0, 1, 1); // hazard: bytes 0 to 3
    end();
}

const struct scene scenes[] = {
    SCENE(halves),
    SCENE(halves_of_padded_launches),
    SCENE(halves_by_group_ids),
    SCENE(one_result_for_each_group),
    SCENE(tiles_of_columns),
    SCENE(a_tile_and_a_rectangle),
    SCENE(a_transposed_tile),
    SCENE(blocks_in_three_dimensions),
    SCENE(even_and_odd),
    SCENE(red_and_black),
    SCENE(from_both_ends),
    SCENE(loops_that_stride_by_the_grid),
    SCENE(loops_along_rows),
    SCENE(loops_that_count_down),
    SCENE(loops_that_break),
    SCENE(members_of_structs),
    SCENE(lanes_of_vectors),
    SCENE(stores_of_vectors),
    SCENE(strided_copies_by_a_group),
    SCENE(a_corner_in_a_vector),
    SCENE(limits_in_a_struct),
    SCENE(a_switch_picks_the_buffer),
    SCENE(a_pointer_is_picked),
    SCENE(ping_pong),
    SCENE(a_stencil_reads_its_neighbours),
    SCENE(sparse_rows),
    SCENE(indices_from_memory),
    SCENE(a_mask_in_memory),
    SCENE(bins_by_atomics),
    SCENE(a_total_by_atomics),
    SCENE(a_total_under_a_lock),
    SCENE(tiles_of_an_image),
    SCENE(a_vague_launch_comes_between),
    SCENE(one_kernel_is_launched_again),
    SCENE(a_fault_after_many_correct_rounds),
    SCENE(an_empty_launch),
    {0},
};
