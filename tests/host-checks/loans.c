/* Scenes for memory that an object has borrowed, and for migrations; scenes.py says what the
 * comments mean. */
#include "scenes.h"

#include <sys/mman.h>

static const char source[] =
    "#define I get_global_id(0)\n"
    "kernel void copy(global const int *in, global int *out) { out[I] = in[I]; }\n"
    "kernel void count(global int *in, global int *out) { out[I] = ++in[I]; }\n"
    "kernel void cast(global const int *in, global int *out) { ((global int *)in)[I] += 1; }\n";

static cl_kernel kernel(const char *name, cl_mem in, cl_mem out)
{
    static cl_program program;
    program = program ? program : host_build(&host, source, NULL);
    cl_kernel made = MAKE(clCreateKernel, program, name);
    CHECK(SET(made, 0, in));
    CHECK(SET(made, 1, out));
    return made;
}

static int *new_words(size_t count)
{
    return memset(aligned_alloc(4096, (count * sizeof(int) + 4095) & -4096), 0,
                  count * sizeof(int));
}

static int copied[WORDS];

#define BORROW(memory, size) MAKE(clCreateBuffer, host.context, CL_MEM_USE_HOST_PTR, size, memory)
#define LAUNCH(name, in, out) CHECK(RUN(host.queue, kernel(name, in, out), 0, 16))
#define FINISH() CHECK(clFinish(host.queue))
#define READ(buffer, to) \
    CHECK(clEnqueueReadBuffer(host.queue, buffer, CL_TRUE, 0, 64, to, 0, NULL, NULL))
#define MAP(buffer, flags) \
    MAKE(clEnqueueMapBuffer, host.queue, buffer, CL_TRUE, flags, 0, 64, 0, NULL, NULL)
#define UNMAP(buffer, view) CHECK(clEnqueueUnmapMemObject(host.queue, buffer, view, 0, NULL, NULL))
#define MIGRATE(queue, buffer, flags) \
    CHECK(clEnqueueMigrateMemObjects(queue, 1, &(buffer), flags, 0, NULL, NULL))

static void filled_too_late(void)
{
    int *words = new_words(WORDS);
    cl_mem lent = BORROW(words, BYTES), out = BUFFER(); // other
    words[3] = 1;
    LAUNCH("copy", lent, out); // hazard: kernel copy uses in | no map for writing | byte 12 has
    LAUNCH("copy", lent, out);
    words[4] = 1;
    READ(lent, copied); // hazard: clEnqueueReadBuffer uses a buffer | byte 16 has
}

static void changed_after_a_kernel_wrote_it(void)
{
    int *words = new_words(WORDS);
    cl_mem lent = BORROW(words, BYTES), out = BUFFER(); // other
    LAUNCH("count", lent, out);
    LAUNCH("cast", lent, out);
    UNMAP(out, MAP(out, CL_MAP_READ));
    words[100] = 1;
    LAUNCH("count", lent, out); // hazard: byte 400 has
    FINISH();
}

static void changed_while_mapped_for_reading(void)
{
    cl_mem lent = BORROW(new_words(WORDS), BYTES), out = BUFFER(); // other
    int *view = MAP(lent, CL_MAP_READ);
    *view = 1;
    UNMAP(lent, view);
    LAUNCH("copy", lent, out); // hazard: byte 0 has
    FINISH();
}

static void only_a_sub_buffer_is_used(void)
{
    int *words = new_words(2048);
    cl_mem lent = BORROW(words, 8192), out = BUFFER(); // other
    words[1500] = 1;
    LAUNCH("copy", PART(lent, 0, 4096), out);
    LAUNCH("copy", PART(lent, 4096, 4096), out); // hazard: byte 6000 has
    FINISH();
}

static void a_large_loan_is_freed(void)
{
    enum { SIZE = 1 << 20 };
    char *bytes = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    cl_mem lent = BORROW(bytes, SIZE); // other
    memset(bytes + SIZE / 2, 1, SIZE / 8);
    LAUNCH("copy", lent, BUFFER()); // hazard: no map for writing
    FINISH();
    EXPECT(!mprotect(bytes + SIZE / 2, SIZE / 2, PROT_NONE));
    READ(lent, copied); // hazard: the host has freed
    EXPECT(!mprotect(bytes, SIZE, PROT_READ | PROT_WRITE));
}

static void only_the_rows_of_an_image(void)
{
    if (lacks_images())
        return;
    const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                                 .image_width = 4,
                                 .image_height = 4,
                                 .image_row_pitch = 256};
    const size_t corner[3] = {0}, box[3] = {4, 4, 1};
    int *words = new_words(WORDS);
#define READ_IMAGE() \
    CHECK(clEnqueueReadImage(host.queue, lent, CL_TRUE, corner, box, 0, 0, copied, 0, NULL, NULL))
    cl_mem lent =
        MAKE(clCreateImage, host.context, CL_MEM_USE_HOST_PTR, &format, &shape, words); // other
    words[10] = 1;
    READ_IMAGE();
    words[65] = 1;
    READ_IMAGE(); // hazard: uses an image | byte 260 has
}

static void every_right_way(void)
{
    int *words = new_words(WORDS), *view;
    cl_mem lent = BORROW(words, BYTES), out = BUFFER();
    for (int turn = 1; turn < 40; turn++) {
        *(view = MAP(lent, CL_MAP_READ | CL_MAP_WRITE)) += turn;
        FINISH();
        view[1] = turn;
        UNMAP(lent, view);
        LAUNCH("count", lent, out);
        READ(lent, words);
        words[2] = -turn;
        CHECK(clEnqueueWriteBuffer(host.queue, lent, turn % 2, 0, BYTES, words, 0, NULL, NULL));
        LAUNCH("copy", lent, out);
        LAUNCH("copy", out, lent);
        FINISH();
        FILL(host.queue, lent);
        LAUNCH("cast", lent, out);
        MIGRATE(host.queue, lent, CL_MIGRATE_MEM_OBJECT_HOST);
    }
    FINISH();
}

static void two_objects_borrow_the_same(void)
{
    int *words = new_words(WORDS), *view;
    cl_mem first = BORROW(words, BYTES), second = BORROW(words, BYTES);
    *(view = MAP(second, CL_MAP_WRITE)) = 1;
    UNMAP(second, view);
    READ(first, copied);
}

static void borrowed_again_after_a_release(void)
{
    int *words = new_words(WORDS);
    for (int turn = 0; turn < 3; turn++) {
        cl_mem lent = BORROW(words, BYTES);
        READ(lent, copied);
        CHECK(clReleaseMemObject(lent));
        words[0]++;
    }
}

static void migrations(void)
{
    cl_command_queue other = QUEUE(0);
    cl_mem buffer = BUFFER(), out = BUFFER();
    FILL(host.queue, buffer);  // other
    MIGRATE(other, buffer, 0); // hazard: clEnqueueMigrateMemObjects migrates a buffer
    FINISH();
    CHECK(clFinish(other));
    LAUNCH("copy", buffer, out); // other
    MIGRATE(other, buffer, 0);
    MIGRATE(other, buffer, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED); // hazard: discards a buffer
    FINISH();
    CHECK(clFinish(other));
    MIGRATE(other, out, 0); // other
    FILL(host.queue, out);  // hazard: nothing orders it after clEnqueueMigrateMemObjects
    FINISH();
    CHECK(clFinish(other));
}

const struct scene scenes[] = {
    SCENE(filled_too_late),
    SCENE(changed_after_a_kernel_wrote_it),
    SCENE(changed_while_mapped_for_reading),
    SCENE(only_a_sub_buffer_is_used),
    SCENE(a_large_loan_is_freed),
    SCENE(only_the_rows_of_an_image),
    SCENE(every_right_way),
    SCENE(two_objects_borrow_the_same),
    SCENE(borrowed_again_after_a_release),
    SCENE(migrations),
    {0},
};
