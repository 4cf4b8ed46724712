/* Scenes for the hazard check; scenes.py says what the comments mean. graphs.py covers the ways to
 * order transfers, so these are about which bytes a command touches, and about the host's memory.
 */
#include "scenes.h"

#include <pthread.h>
#include <semaphore.h>
#include <sys/mman.h>

static const char source[] =
    "#define I get_global_id(0)\n"
    "#define K(name) kernel void name(global int *in, global int *out, int n)\n"
    "typedef struct { int head, row[3]; } cell;\n"
    "global int *at(global int *p, size_t i) { return p + i; }\n"
    "K(copy) { *at(out, I) = *at(in, I); }\n"
    "K(first_n) { if (I < n) out[I] = 1; }\n"
    "K(scatter) { out[in[I]] = 1; }\n"
    "K(walk) { while (n--) *out++ = *in++; }\n"
    "K(rows) { ((global cell *)out)[I].row[n] = 1; }\n"
    "K(wide) { vstore4(vload4(I, in), I, out); }\n"
    "K(swapped) { while (n--) { global int *p = in; in = out; out = p; } *out = 1; }\n"
    "K(count) { atomic_inc(out + n); }\n"
    "K(reuse) { global int *p = in; int sum = *p; p = out; *p = sum; }\n"
    "void set(global int *p) { *p = 1; }\n"
    "K(in_step) { for (int f = 1; n > 0; n /= 2, set(out)) f *= 2; }\n"
    "void tree(int *t, int n) { for (int f = 1; n > 0; n /= 2, f *= 2) t[f * n] += t[f + n]; }\n"
    "#define TWICE(code) code code\n"
    "K(trees) { int t[9] = {0}; TWICE(TWICE(TWICE(TWICE(tree(t, n++);)))) out[I] = t[0]; }\n"
    "#ifdef __IMAGE_SUPPORT__\n"
    "void put(write_only image2d_t to) { write_imageui(to, (int2)(I, 0), 1); }\n"
    "kernel void paint(read_only image2d_t in, write_only image2d_t out, int n) {\n"
    "    if (get_image_width(in)) put(out);\n"
    "}\n"
    "#endif\n";

static cl_command_queue one, two;
static cl_mem a, b;
static int words[WORDS];

static void settle(void)
{
    CHECK(clFinish(one));
    CHECK(clFinish(two));
}

static void begin(void)
{
    one = QUEUE(0);
    two = QUEUE(0);
    a = BUFFER();
    b = BUFFER();
}

static void end(void)
{
    settle();
    CHECK(clReleaseMemObject(a));
    CHECK(clReleaseMemObject(b));
    CHECK(clReleaseCommandQueue(one));
    CHECK(clReleaseCommandQueue(two));
}

/* It lasts until the next is asked for. */
static cl_kernel kernel(const char *name, cl_mem in, cl_mem out, int n)
{
    static cl_program program;
    static cl_kernel last;
    program = program ? program : host_build(&host, source, NULL);
    if (last)
        CHECK(clReleaseKernel(last));
    last = MAKE(clCreateKernel, program, name);
    CHECK(SET(last, 0, in));
    CHECK(SET(last, 1, out));
    CHECK(SET(last, 2, n));
    return last;
}

#define LAUNCH(queue, name, n, first, count) CHECK(RUN(queue, kernel(name, a, b, n), first, count))
#define READ(queue, buffer, first, count)                                    \
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, (first) * sizeof(int), \
                              (count) * sizeof(int), words, 0, NULL, NULL))
#define WRITE(queue, buffer, from, size) \
    CHECK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, size, from, 0, NULL, NULL))
#define FETCH(queue, buffer, to) \
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, BYTES, to, 0, NULL, NULL))
#define MAP(buffer, flags, size) \
    MAKE(clEnqueueMapBuffer, one, buffer, CL_TRUE, flags, 0, size, 0, NULL, NULL)
#define UNMAP(buffer, view) CHECK(clEnqueueUnmapMemObject(one, buffer, view, 0, NULL, NULL))

static void halves_of_a_buffer(void)
{
    begin();
    LAUNCH(one, "copy", 0, 0, 128); // other
    LAUNCH(two, "copy", 0, 128, 128);
    READ(two, a, 0, WORDS);
    LAUNCH(two, "copy", 0, 127, 128); // hazard: kernel copy writes out | 508 to 511 | different
    end();
}

static void a_condition_narrows(void)
{
    begin();
    LAUNCH(one, "first_n", 0, 0, WORDS);
    READ(two, b, 0, WORDS);
    LAUNCH(one, "first_n", 10, 0, WORDS); // other
    FILL(two, a);
    READ(two, b, 10, 100);
    READ(two, b, 9, 100); // hazard: clEnqueueReadBuffer reads | 36 to 39
    end();
}

/* The prover follows these loops turn by turn, which takes many terms. */
static void loops_over_trees(void)
{
    begin();
    LAUNCH(one, "trees", -16, 0, 128);
    LAUNCH(two, "trees", -16, 128, 128);
    settle();
    LAUNCH(one, "in_step", 4, 0, 1); // other
    READ(two, b, 0, 1);              // hazard: kernel in_step writes out
    end();
}

static void unproved_is_everything(void)
{
    begin();
    LAUNCH(one, "scatter", 0, 0, 1); // other
    READ(two, b, 1, WORDS - 1);
    READ(two, b, 0, WORDS); // hazard: kernel scatter writes out
    settle();
    LAUNCH(one, "walk", 4, 0, 1); // other
    READ(two, a, 0, WORDS);
    READ(two, b, 0, 1); // hazard: kernel walk writes out
    FILL(two, a);       // hazard: kernel walk reads in
    end();
}

/* options.test counts these. */
static void nothing_is_certain(void)
{
    begin();
    for (int step = 0; step < 2; step++) {
        LAUNCH(one, "scatter", 0, 0, 1);
        READ(two, b, 255, 1);
    }
    settle();
    LAUNCH(one, "count", 3, 0, 4);
    LAUNCH(two, "count", 3, 0, 4);
    settle();
    LAUNCH(one, "swapped", 1, 0, 1);
    READ(two, b, 0, WORDS);
    cl_event gate = MAKE(clCreateUserEvent, host.context);
    CHECK(clEnqueueFillBuffer(two, a, "", 1, 64, 64, 1, &gate, NULL));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    end();
    CHECK(clReleaseEvent(gate));
}

static void forms_of_access(void)
{
    begin();
    LAUNCH(one, "rows", 2, 4, 2); // other
    READ(two, b, 0, 19);
    READ(two, b, 24, 8);
    READ(two, b, 0, WORDS); // hazard: bytes 76 to 79
    settle();
    LAUNCH(one, "wide", 0, 1, 2); // other
    READ(two, b, 0, WORDS);       // hazard: bytes 16 to 47
    settle();
    LAUNCH(one, "count", 3, 0, 4); // other
    LAUNCH(two, "count", 4, 0, 4);
    READ(two, b, 3, 1); // hazard: bytes 12 to 15
    settle();
    LAUNCH(one, "reuse", 0, 0, 1);
    READ(two, a, 0, WORDS);
    end();
}

static void sub_buffers(void)
{
    begin();
    cl_mem low = PART(b, 0, 512), high = PART(b, 512, 512);
    CHECK(RUN(one, kernel("scatter", a, high, 0), 0, 1)); // other
    CHECK(RUN(two, kernel("scatter", a, low, 0), 0, 1));
    CHECK(clReleaseMemObject(high));
    READ(two, b, 0, WORDS); // hazard: bytes 512 to 1023 of a buffer of 1024 bytes
    CHECK(clReleaseMemObject(low));
    end();
}

static void a_queue_made_later(void)
{
    begin();
    FILL(one, a); // other
    CHECK(clReleaseCommandQueue(one));
    one = QUEUE(0);
    READ(one, a, 0, 1); // hazard: different queues
    end();
}

static void out_of_order(void)
{
    if (lacks_out_of_order())
        return;
    begin();
    CHECK(clReleaseCommandQueue(one));
    one = QUEUE(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    FILL(one, a);                 // other
    LAUNCH(one, "copy", 0, 0, 8); // hazard: out of order | barrier
    CHECK(clEnqueueBarrierWithWaitList(one, 0, NULL, NULL));
    READ(one, b, 0, 8);
    /* More commands than there are lanes to tell them apart by. */
    for (size_t i = 0; i < BYTES; i++)
        CHECK(clEnqueueFillBuffer(one, a, "", 1, i, 1, 0, NULL, NULL)); // other
    READ(one, a, 255, 1);                                               // hazard: 1023 to 1023
    end();
}

static void a_source_is_used_again(void)
{
    begin();
    for (int step = 0; step < 4; step++) {
        words[0] = step == 3;
        WRITE(one, a, words, BYTES); // hazard: was changed
    }
    settle();
    for (int step = 0; step < 4; step++)
        WRITE(one, a, words, BYTES); // hazard: byte 4
    words[1] ^= 1;
    end();
}

#define BOX(x, y, width, height)    \
    (size_t[]){x, y, 0}, (size_t[]) \
    {                               \
        width, height, 1            \
    }
#define PAINT(queue, image, ...) \
    CHECK(clEnqueueFillImage(queue, image, (int[4]){0}, BOX(__VA_ARGS__), 0, NULL, NULL))
#define LOOK(queue, image, ...) \
    CHECK(clEnqueueReadImage(queue, image, CL_TRUE, BOX(__VA_ARGS__), 0, 0, words, 0, NULL, NULL))

static void images(void)
{
    if (lacks_images())
        return;
    begin();
    cl_mem in = new_image(), out = new_image();
    PAINT(one, out, 0, 0, 8, 8); // other
    LOOK(two, out, 8, 0, 8, 16);
    LOOK(two, out, 0, 8, 16, 8);
    LOOK(two, out, 7, 7, 2, 2); // hazard: bytes 476 to 479 of an image
    settle();
    CHECK(RUN(one, kernel("paint", in, out, 0), 0, 4)); // other
    PAINT(two, in, 0, 0, 16, 16);
    LOOK(two, out, 0, 0, 1, 1); // hazard: kernel paint writes out
    end();
    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(out));
}

static void maps(void)
{
    begin();
    void *view = MAP(a, CL_MAP_READ, 64); // other
    LAUNCH(one, "copy", 0, 0, WORDS);
    FILL(one, a); // hazard: still mapped for reading
    UNMAP(a, view);
    view = MAP(a, CL_MAP_WRITE, 64); // other
    LAUNCH(one, "copy", 0, 16, 16);
    LAUNCH(one, "copy", 0, 15, 16); // hazard: still mapped for writing | 60 to 63
    CHECK(clFinish(one));
    UNMAP(a, view);     // other
    READ(two, a, 0, 1); // hazard: unmaps
    READ(one, a, 0, 1);
    end();
}

#define SVM_FILL(queue, at) CHECK(clEnqueueSVMMemFill(queue, at, "", 1, 64, 0, NULL, NULL))
#define SVM_READ(queue, at) CHECK(clEnqueueSVMMemcpy(queue, CL_TRUE, words, at, 4, 0, NULL, NULL))
#define SVM_MAP(at) CHECK(clEnqueueSVMMap(one, CL_TRUE, CL_MAP_WRITE, at, 64, 0, NULL, NULL))
#define SVM_FREE(queue, at) \
    CHECK(clEnqueueSVMFree(queue, 1, (void *[]){at}, NULL, NULL, 0, NULL, NULL))

static cl_kernel svm_kernel(const char *name, int *out)
{
    cl_kernel made = kernel(name, a, b, 0);
    CHECK(clSetKernelArgSVMPointer(made, 1, out));
    return made;
}

static void svm(void)
{
    if (lacks_svm(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER))
        return;
    begin();
    int *shared = clSVMAlloc(host.context, CL_MEM_READ_WRITE, BYTES, 0);
    CHECK(RUN(one, svm_kernel("copy", shared + 64), 0, 16)); // other
    SVM_FILL(two, shared + 48);
    SVM_READ(two, shared + 79); // hazard: bytes 316 to 319 of an SVM allocation
    settle();
    CHECK(RUN(one, svm_kernel("scatter", shared), 0, 1));
    CHECK(RUN(two, svm_kernel("scatter", shared + 128), 0, 1));
    CHECK(RUN(two, svm_kernel("scatter", shared), 0, 1));
    settle();
    CHECK(RUN(one, svm_kernel("count", shared), 0, 4)); // other
    CHECK(RUN(two, svm_kernel("count", shared), 0, 4));
    CHECK(RUN(two, svm_kernel("copy", shared), 0, 1)); // hazard: bytes 0 to 3 of an SVM
    settle();
    SVM_MAP(shared);       // other
    SVM_FILL(one, shared); // hazard: still mapped
    CHECK(clEnqueueSVMUnmap(one, shared, 0, NULL, NULL));
    cl_event done;
    CHECK(clEnqueueSVMMemFill(one, shared, "", 1, 64, 0, NULL, &done)); // other
    /* The fill has to have ended, but the host must not know it. */
    CHECK(clFlush(one));
    usleep(300000);
    SVM_FREE(two, shared); // hazard: frees
    end();
    CHECK(clReleaseEvent(done));
}

static void fine_grained_svm(void)
{
    if (lacks_svm(CL_DEVICE_SVM_ATOMICS))
        return;
    begin();
    int *fine = clSVMAlloc(host.context, CL_MEM_SVM_FINE_GRAIN_BUFFER, BYTES, 0);
    int *atomic =
        clSVMAlloc(host.context, CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, BYTES, 0);
    SVM_MAP(fine);
    SVM_FILL(one, fine);
    CHECK(RUN(one, svm_kernel("count", atomic), 0, 4));
    CHECK(RUN(two, svm_kernel("count", atomic), 0, 4));
    CHECK(RUN(two, svm_kernel("copy", atomic), 0, 4));
    settle();
    CHECK(RUN(one, svm_kernel("copy", fine), 0, 1)); // other
    CHECK(RUN(two, svm_kernel("copy", fine), 1, 1));
    CHECK(RUN(two, svm_kernel("copy", fine), 0, 1)); // hazard: bytes 0 to 3 of an SVM
    settle();
    /* The host may learn from an atomic in the other allocation that this one is written. */
    cl_kernel signalling = svm_kernel("copy", fine);
    CHECK(clSetKernelArgSVMPointer(signalling, 0, atomic));
    CHECK(RUN(one, signalling, 0, 1));
    SVM_READ(two, fine);
    end();
    clSVMFree(host.context, fine);
    clSVMFree(host.context, atomic);
}

/* A kernel may reach all of the allocation through any of its parts. */
static void buffers_on_svm(void)
{
    if (lacks_svm(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER))
        return;
    begin();
    void *shared = clSVMAlloc(host.context, CL_MEM_READ_WRITE, BYTES, 0);
    cl_mem whole = MAKE(clCreateBuffer, host.context, CL_MEM_USE_HOST_PTR, BYTES, shared);
    cl_mem low = PART(whole, 0, 512), high = PART(whole, 512, 512);
    CHECK(clEnqueueFillBuffer(one, whole, "", 1, 0, BYTES, 0, NULL, NULL));
    CHECK(RUN(one, kernel("count", high, low, WORDS - 1), 0, 3));
    CHECK(RUN(one, kernel("count", low, high, -1), 0, 2));
    READ(one, whole, 0, WORDS);
    host_check(words[WORDS - 1] != 3 || words[127] != 2, "a write to the other half");
    CHECK(RUN(one, kernel("count", low, high, 1), 0, 1)); // other
    READ(two, whole, 0, 129);
    READ(two, whole, 129, 1); // hazard: bytes 516 to 519
    end();
    cl_mem all[] = {low, high, whole};
    for (int i = 0; i < 3; i++)
        CHECK(clReleaseMemObject(all[i]));
    clSVMFree(host.context, shared);
}

static void a_source_is_changed(void)
{
    begin();
    int own[WORDS] = {0};
    WRITE(one, a, own, BYTES); // hazard: was changed | byte 400 | clFinish
    own[100] = 1;
    CHECK(clFinish(one));
    own[100] = 2;
    WRITE(one, a, own, BYTES - 4); // hazard: was changed | byte 0 | clEnqueueWriteBuffer
    own[0] = 1;
    CHECK(clEnqueueWriteBuffer(one, b, CL_TRUE, 0, BYTES, own, 0, NULL, NULL));
    WRITE(one, a, own, BYTES - 4);
    own[WORDS - 1] = 1;
    end();
}

static void a_large_source_is_changed(void)
{
    enum { SIZE = 1 << 20 };
    begin();
    char *own = host_allocate(SIZE, 1);
    cl_mem large = MAKE(clCreateBuffer, host.context, 0, SIZE, NULL);
    WRITE(one, large, own, SIZE); // hazard: byte 1048575
    own[SIZE - 1] = 1;
    end();
    CHECK(clReleaseMemObject(large));
    free(own);
}

static void a_source_is_freed(void)
{
    begin();
    void *own = mmap(NULL, BYTES, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    WRITE(one, a, own, BYTES); // hazard: was freed
    CHECK(clFlush(one));
    usleep(300000);
    mprotect(own, BYTES, PROT_NONE);
    end();
    munmap(own, BYTES);
}

static void only_the_rows_are_the_source(void)
{
    static const size_t start[3], box[3] = {8, 4, 1};
    begin();
    char own[64] = "";
    CHECK(clEnqueueWriteBufferRect(one, a, CL_FALSE, start, start, box, 0, 0, 16, 0, own, 0, NULL,
                                   NULL));
    own[8] = own[47] = 1;
    end();
}

static void commands_may_write_a_source(void)
{
    begin();
    int own[WORDS] = {1};
    WRITE(one, a, own, BYTES);
    FETCH(one, b, own);
    settle();
    FETCH(one, a, own);
    WRITE(one, b, own, BYTES);
    settle();
    cl_mem over = MAKE(clCreateBuffer, host.context, CL_MEM_USE_HOST_PTR, BYTES, own);
    WRITE(one, b, own, BYTES);
    CHECK(RUN(one, kernel("count", a, over, 0), 0, 4));
    WRITE(one, b, own, BYTES);
    CHECK(RUN(one, kernel("count", a, over, 0), 0, 4));
    settle();
    CHECK(clReleaseMemObject(over));
    void *staging = MAP(a, CL_MAP_WRITE, BYTES);
    WRITE(one, b, staging, BYTES);
    UNMAP(a, staging);
    LAUNCH(one, "count", 0, 0, 4);
    CHECK(clEnqueueFillBuffer(one, a, "x", 1, 0, BYTES, 0, NULL, NULL));
    end();
}

static void the_hosts_memory(void)
{
    begin();
    int own[WORDS];
    FETCH(one, a, own);        // other
    WRITE(two, b, own, BYTES); // hazard: 1024 bytes of the host's memory
    end();
}

static sem_t called;

static void CL_CALLBACK go_on(cl_event event, cl_int state, void *own)
{
    (void)event, (void)state;
    *(int *)own = 1;
    FILL(two, a);
    sem_post(&called);
}

static void a_callback_knows(void)
{
    begin();
    cl_event done;
    int own = 0;
    sem_init(&called, 0, 0);
    CHECK(clEnqueueWriteBuffer(one, a, CL_FALSE, 0, sizeof own, &own, 0, NULL, &done));
    CHECK(clSetEventCallback(done, CL_COMPLETE, go_on, &own));
    CHECK(clReleaseEvent(done));
    CHECK(clFlush(one));
    sem_wait(&called);
    end();
}

static void CL_CALLBACK on_destroyed(cl_mem memory, void *data)
{
    (void)memory, (void)data;
    sem_post(&called);
}

static void destroy(cl_mem memory)
{
    sem_init(&called, 0, 0);
    CHECK(clSetMemObjectDestructorCallback(memory, on_destroyed, NULL));
    CHECK(clFlush(one));
    CHECK(clReleaseMemObject(memory));
    sem_wait(&called);
}

static void a_destructor_knows_its_own_users(void)
{
    if (lacks(is_oclgrind(), "threads"))
        return;
    begin();
    cl_mem passing = BUFFER();
    FILL(one, a);
    FILL(one, passing);
    FILL(one, b); // other
    destroy(passing);
    READ(two, a, 0, 1);
    READ(two, b, 0, 1); // hazard: missing wait
    settle();
    FILL(one, a); // other
    destroy(BUFFER());
    READ(two, a, 0, 1); // hazard: missing wait
    /* The kernel is given it, but never touches it. */
    passing = BUFFER();
    CHECK(RUN(one, kernel("first_n", passing, b, 1), 0, 1));
    kernel("copy", a, b, 0);
    destroy(passing);
    READ(two, b, 0, 1);
    end();
}

static void CL_CALLBACK on_context_destroyed(cl_context context, void *data)
{
    (void)context, (void)data;
    sem_post(&called);
}

static void another_contexts_destructor_knows_nothing(void)
{
    char version[256] = "";
    clGetDeviceInfo(host.device, CL_DEVICE_VERSION, sizeof version, version, NULL);
    if (lacks(strncmp(version, "OpenCL 3", 8) < 0, "OpenCL 3.0"))
        return;
    begin();
    cl_context context = MAKE(clCreateContext, NULL, 1, &host.device, NULL, NULL);
    sem_init(&called, 0, 0);
    CHECK(clSetContextDestructorCallback(context, on_context_destroyed, NULL));
    FILL(one, a); // other
    CHECK(clReleaseContext(context));
    sem_wait(&called);
    READ(two, a, 0, 1); // hazard: missing wait
    end();
}

static void CL_CALLBACK on_native(void *block)
{
    (void)block;
    sem_post(&called);
}

static void a_native_kernel_knows_its_own_queue(void)
{
    cl_device_exec_capabilities can = 0;
    clGetDeviceInfo(host.device, CL_DEVICE_EXECUTION_CAPABILITIES, sizeof can, &can, NULL);
    if (lacks(!(can & CL_EXEC_NATIVE_KERNEL), "native kernels"))
        return;
    begin();
    sem_init(&called, 0, 0);
    FILL(one, a);
    FILL(two, b); // other
    CHECK(clEnqueueNativeKernel(one, on_native, NULL, 0, 0, NULL, NULL, 0, NULL, NULL));
    CHECK(clFlush(one));
    sem_wait(&called);
    FILL(two, a);
    READ(one, b, 0, 1); // hazard: missing wait
    end();
}

static void profiling_tells(void)
{
    begin();
    cl_command_queue timed = QUEUE(CL_QUEUE_PROFILING_ENABLE);
    cl_event done;
    cl_ulong time;
    CHECK(FILL_AFTER(timed, a, NULL, &done));
    CHECK(clFlush(timed));
    while (clGetEventProfilingInfo(done, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL))
        usleep(1000);
    FILL(two, a);
    end();
    CHECK(clReleaseEvent(done));
    CHECK(clReleaseCommandQueue(timed));
}

static void *take_turns(void *queue)
{
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    cl_mem mine = BUFFER();
    for (int i = 0; i < 200; i++) {
        int own[WORDS] = {i};
        pthread_mutex_lock(&turn);
        FILL(queue, a);
        CHECK(clFinish(queue));
        pthread_mutex_unlock(&turn);
        FETCH(queue, mine, own);
        WRITE(queue, mine, own, BYTES);
        CHECK(clFinish(queue));
    }
    CHECK(clReleaseMemObject(mine));
    return NULL;
}

static void threads_take_turns(void)
{
    if (lacks(is_oclgrind(), "threads"))
        return;
    begin();
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, take_turns, i % 2 ? one : two);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    end();
}

/* Alone, because it has a context of its own. hazards.test asks PoCL for a second device. */
static void two_devices(void)
{
    cl_device_id devices[2];
    cl_uint count = 0;
    clGetDeviceIDs(host.platform, CL_DEVICE_TYPE_ALL, 2, devices, &count);
    if (lacks(count < 2, "a second one"))
        return;
    host_close(&host);
    host.context = MAKE(clCreateContext, NULL, 2, devices, NULL, NULL);
    host.device = devices[1];
    host.queue = QUEUE(0);
    begin();
    CHECK(clReleaseCommandQueue(two));
    two = MAKE(clCreateCommandQueue, host.context, devices[0], 0);
    cl_program program =
        MAKE(clCreateProgramWithSource, host.context, 1, (const char *[]){source}, NULL);
    CHECK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel add = MAKE(clCreateKernel, program, "count");
    CHECK(SET(add, 0, a));
    CHECK(SET(add, 1, b));
    CHECK(SET(add, 2, (int){0}));
    CHECK(RUN(one, add, 0, 4)); // other
    CHECK(RUN(two, add, 0, 4)); // hazard: two devices may each have a copy of a buffer
    end();
    CHECK(clReleaseKernel(add));
    CHECK(clReleaseProgram(program));
}

const struct scene scenes[] = {
    SCENE(halves_of_a_buffer),
    SCENE(a_condition_narrows),
    SCENE(loops_over_trees),
    SCENE(unproved_is_everything),
    SCENE(nothing_is_certain),
    SCENE(forms_of_access),
    SCENE(sub_buffers),
    SCENE(a_queue_made_later),
    SCENE(out_of_order),
    SCENE(a_source_is_used_again),
    SCENE(images),
    SCENE(maps),
    SCENE(svm),
    SCENE(fine_grained_svm),
    SCENE(buffers_on_svm),
    SCENE(a_source_is_changed),
    SCENE(a_large_source_is_changed),
    SCENE(a_source_is_freed),
    SCENE(only_the_rows_are_the_source),
    SCENE(commands_may_write_a_source),
    SCENE(the_hosts_memory),
    SCENE(a_callback_knows),
    SCENE(a_destructor_knows_its_own_users),
    SCENE(another_contexts_destructor_knows_nothing),
    SCENE(a_native_kernel_knows_its_own_queue),
    SCENE(profiling_tells),
    SCENE(threads_take_turns),
    SCENE(two_devices),
    {0},
};
