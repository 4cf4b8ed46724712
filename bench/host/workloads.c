/* The arguments and range of each kernel. The sizes are in the table at the end. */
#include "workloads.h"

#include "../common.h"

#include <string.h>

enum { GROUP = 256 };

static float *random_reals(size_t count, unsigned seed)
{
    float *reals = allocate(count * sizeof *reals);
    for (size_t i = 0; i < count; i++)
        reals[i] = random_real(seed * count + i);
    return reals;
}

/* The limit is a power of two. */
static cl_uint *random_words(size_t count, uint64_t limit)
{
    cl_uint *words = allocate(count * sizeof *words);
    for (size_t i = 0; i < count; i++)
        words[i] = random_word(i) & (limit - 1);
    return words;
}

/* Starts at 0 and goes up by 8 to 23, or 15.5 on average. */
static cl_uint *ascending_words(size_t count)
{
    cl_uint *words = allocate(count * sizeof *words);
    for (size_t i = 1; i < count; i++)
        words[i] = words[i - 1] + 8 + random_word(i) % 16;
    return words;
}

static void stream(Job *job, size_t n)
{
    job_input(job, random_reals(n, 0), n);
    job_input(job, random_reals(n, 1), n);
    job_output(job, n);
    job_real(job, 1.5f);
    job_integer(job, n);
    job_line(job, n, GROUP);
}

static void matmul(Job *job, size_t n)
{
    job_input(job, random_reals(n * n, 0), n * n);
    job_input(job, random_reals(n * n, 1), n * n);
    job_output(job, n * n);
    job_integer(job, n);
    job_square(job, n);
}

static void stencil(Job *job, size_t n)
{
    job_input(job, random_reals(n * n, 0), n * n);
    job_output(job, n * n);
    job_integer(job, n);
    job_integer(job, n);
    job_real(job, 0.2f);
    job_square(job, n);
}

static void blur(Job *job, size_t n)
{
    job_input(job, random_words(n * n, 1ull << 32), n * n);
    job_output(job, n * n);
    job_integer(job, n);
    job_integer(job, n);
    job_integer(job, 4 * n);
    job_integer(job, 2);
    job_square(job, n);
}

static void reduce(Job *job, size_t n)
{
    size_t items = n / 16;
    job_input(job, random_reals(n, 0), n);
    job_output(job, items / GROUP);
    job_local(job, GROUP);
    job_integer(job, n);
    job_line(job, items, GROUP);
}

static void scan(Job *job, size_t n)
{
    job_input(job, random_words(n, 1024), n);
    job_output(job, n);
    job_local(job, 2 * GROUP);
    job_line(job, n / 2, GROUP);
}

static void votes(Job *job, size_t n)
{
    job_input(job, random_words(n, 1 << 20), n);
    job_output(job, n);
    job_local(job, GROUP);
    job_line(job, n, GROUP);
}

static void histogram(Job *job, size_t n)
{
    enum { BINS = 256, BIN_WIDTH = 16 };
    job_input(job, random_words(n, BINS * BIN_WIDTH), n);
    job_output(job, BINS);
    job->accumulates = true;
    job_integer(job, n);
    job_integer(job, BIN_WIDTH);
    job_line(job, n / 64, GROUP);
}

static void spmv(Job *job, size_t rows)
{
    cl_uint *row_start = ascending_words(rows + 1);
    size_t entries = row_start[rows];
    /* Columns lie near the diagonal, as a mesh's do. Scattered ones would hide any check behind
     * cache misses. */
    cl_uint *columns = random_words(entries, 1024);
    for (size_t row = 0; row < rows; row++)
        for (size_t j = row_start[row]; j < row_start[row + 1]; j++)
            columns[j] = (row + columns[j]) & (rows - 1);
    job_input(job, row_start, rows + 1);
    job_input(job, columns, entries);
    job_input(job, random_reals(entries, 0), entries);
    job_input(job, random_reals(rows, 1), rows);
    job_output(job, rows);
    job_integer(job, rows);
    job_line(job, rows, GROUP);
}

static void chase(Job *job, size_t n)
{
    /* A full-period generator makes one cycle, so walks never merge into a few cached nodes. */
    cl_uint *nodes = random_words(2 * n, 1024);
    for (size_t i = 0; i < n; i++)
        nodes[2 * i] = (i * 1664525 + 1013904223) & (n - 1);
    job_input(job, nodes, 2 * n);
    job_output(job, n / 8);
    job_integer(job, n);
    job_integer(job, 64);
    job_line(job, n / 8, GROUP);
}

static void search(Job *job, size_t n)
{
    job_input(job, ascending_words(n), n);
    job_input(job, random_words(n, 16 * n), n);
    job_output(job, n);
    job_integer(job, n);
    job_line(job, n, GROUP);
}

static void allpairs(Job *job, size_t n)
{
    job_input(job, random_reals(4 * n, 0), 4 * n);
    job_output(job, 4 * n);
    job_integer(job, n);
    job_real(job, 0.01f);
    job_line(job, n, GROUP / 2);
}

static void hash(Job *job, size_t n)
{
    enum { WORDS = 32 };
    job_input(job, random_words(n * WORDS, 1ull << 32), n * WORDS);
    job_output(job, 5 * n);
    job_integer(job, WORDS);
    job_line(job, n, GROUP);
}

static void tiny(Job *job, size_t n)
{
    job_input(job, random_words(n, n), n);
    job_output(job, n);
    job_integer(job, 0);
    job_line(job, n, n);
}

static void tiny_by_hand(Job *job, size_t n)
{
    tiny(job, n);
    job_integer(job, n);
    job_counter(job);
}

static void spmv_by_hand(Job *job, size_t rows)
{
    enum { COLUMNS = 1 };
    size_t bytes;
    spmv(job, rows);
    CHECK(clGetMemObjectInfo(job->arguments[COLUMNS].value.buffer, CL_MEM_SIZE, sizeof bytes,
                             &bytes, NULL));
    job_integer(job, bytes / sizeof(cl_uint));
    job_counter(job);
}

static void chase_by_hand(Job *job, size_t n)
{
    chase(job, n);
    job_counter(job);
}

static void search_by_hand(Job *job, size_t n)
{
    search(job, n);
    job_integer(job, n);
    job_counter(job);
}

static void flood(Job *job, size_t n)
{
    /* Zeros, so that a suppressed read gives the same result as a good one. */
    job_input(job, NULL, n);
    job_output(job, n);
    job_integer(job, 0);
    job_integer(job, 1);
    job_line(job, n, GROUP);
}

/* For the kernels that bench/driver/builds.py writes. */
static void reads(Job *job, size_t n)
{
    job_input(job, random_words(n, 256), n);
    job_input(job, random_words(n + 1024, n), n + 1024);
    job_output(job, n);
    job_line(job, n, 64);
}

static const struct {
    const char *name;
    void (*prepare)(Job *job, size_t size);
    size_t small, cpu, gpu;
} workloads[] = {
    {"stream", stream, 1 << 17, 1 << 23, GPU_STREAM},
    {"matmul", matmul, 64, 256, GPU_MATMUL},
    {"stencil", stencil, 192, 2048, GPU_STENCIL},
    {"blur", blur, 48, 512, 4096},
    {"reduce", reduce, 1 << 16, 1 << 22, GPU_REDUCE},
    {"scan", scan, 1 << 14, 1 << 20, GPU_SCAN},
    {"histogram", histogram, 1 << 17, 1 << 21, GPU_HISTOGRAM},
    {"spmv", spmv, 1 << 13, 1 << 18, 1 << 20},
    {"spmv_by_hand", spmv_by_hand, 1 << 13, 1 << 18, 1 << 20},
    {"chase", chase, 1 << 14, 1 << 18, 1 << 22},
    {"chase_by_hand", chase_by_hand, 1 << 14, 1 << 18, 1 << 22},
    {"search", search, 1 << 13, 1 << 17, 1 << 22},
    {"search_by_hand", search_by_hand, 1 << 13, 1 << 17, 1 << 22},
    {"allpairs", allpairs, 256, 2048, GPU_ALLPAIRS},
    {"hash", hash, 1 << 9, 1 << 16, 1 << 20},
    {"tiny_proved", tiny, 64, 64, 64},
    {"tiny_checked", tiny, 64, 64, 64},
    {"tiny_by_hand", tiny_by_hand, 64, 64, 64},
    {"reads32", reads, 64, 64, 64},
    {"reads320", reads, 64, 64, 64},
    {"reads1000", reads, 64, 64, 64},
    {"reads_among", reads, 64, 64, 64},
    {"votes", votes, 1 << 12, 1 << 18, 1 << 24},
    {"flood", flood, 1 << 12, 4000000, 100000000},
};

void workload_prepare(Job *job, const char *name, bool small)
{
    for (size_t i = 0; i < COUNT(workloads); i++) {
        if (strcmp(workloads[i].name, name) == 0) {
            size_t full = job->device->is_cpu ? workloads[i].cpu : workloads[i].gpu;
            workloads[i].prepare(job, small ? workloads[i].small : full);
            return;
        }
    }
    die("there is no kernel %s", name);
}
