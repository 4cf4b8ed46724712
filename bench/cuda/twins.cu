/* Seven of the OpenCL kernels, line for line in CUDA, with the same data and ranges. Like the
 * OpenCL host, it answers each line "kernel NAME" of standard input with one JSON object. */
#include "../common.h"

#include <cassert>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <functional>
#include <string>
#include <vector>

#define TILE 16
#define GROUP 256
#define BINS 256

__global__ void stream(const float *x, const float *y, float *out, float a, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        assert(x[i] >= 0.0f);
        out[i] = a * x[i] + y[i];
    }
}

__global__ void matmul(const float *a, const float *b, float *c, int n)
{
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int col = blockIdx.x * blockDim.x + x, row = blockIdx.y * blockDim.y + y;
    assert(n % TILE == 0);

    float sum = 0.0f;
    for (int t = 0; t < n; t += TILE) {
        a_tile[y][x] = a[row * n + t + x];
        b_tile[y][x] = b[(t + y) * n + col];
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        __syncthreads();
    }
    assert(isfinite(sum));
    c[row * n + col] = sum;
}

__global__ void stencil(const float *in, float *out, int width, int height, float rate)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;

    int i = y * width + x;
    float heat = in[i];
    if (x > 0 && x < width - 1 && y > 0 && y < height - 1)
        heat += rate * (in[i - 1] + in[i + 1] + in[i - width] + in[i + width] - 4.0f * heat);
    assert(heat >= 0.0f);
    out[i] = heat;
}

__global__ void allpairs(const float4 *bodies, float4 *accelerations, int n, float softening)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 self = bodies[i];
    float ax = 0.0f, ay = 0.0f, az = 0.0f;
    for (int j = 0; j < n; j++) {
        float4 other = bodies[j];
        float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
        float squared = dx * dx + dy * dy + dz * dz + softening;
        assert(squared > 0.0f);
        float inverse = rsqrtf(squared);
        float pull = other.w * inverse * inverse * inverse;
        ax += pull * dx;
        ay += pull * dy;
        az += pull * dz;
    }
    accelerations[i] = make_float4(ax, ay, az, 0.0f);
}

__global__ void reduce(const float *in, float *sums, unsigned n)
{
    __shared__ float scratch[GROUP];
    unsigned id = threadIdx.x, size = blockDim.x;
    assert((size & (size - 1)) == 0);

    float sum = 0.0f;
    for (unsigned i = blockIdx.x * size + id; i < n; i += gridDim.x * size)
        sum += in[i];
    scratch[id] = sum;
    for (unsigned stride = size / 2; stride > 0; stride >>= 1) {
        __syncthreads();
        if (id < stride)
            scratch[id] += scratch[id + stride];
    }
    if (id == 0) {
        assert(isfinite(scratch[0]));
        sums[blockIdx.x] = scratch[0];
    }
}

__global__ void scan(const unsigned *in, unsigned *out)
{
    __shared__ unsigned tree[2 * GROUP];
    int id = threadIdx.x, n = 2 * blockDim.x;
    int i = 2 * (blockIdx.x * blockDim.x + id);
    tree[2 * id] = in[i];
    tree[2 * id + 1] = in[i + 1];

    int offset = 1;
    for (int active = n >> 1; active > 0; active >>= 1) {
        __syncthreads();
        if (id < active)
            tree[offset * (2 * id + 2) - 1] += tree[offset * (2 * id + 1) - 1];
        offset *= 2;
    }
    if (id == 0)
        tree[n - 1] = 0;
    for (int active = 1; active < n; active *= 2) {
        offset >>= 1;
        __syncthreads();
        if (id < active) {
            int left = offset * (2 * id + 1) - 1, right = left + offset;
            unsigned before = tree[left];
            tree[left] = tree[right];
            tree[right] += before;
        }
    }
    __syncthreads();

    assert(tree[2 * id] <= tree[2 * id + 1]);
    out[i] = tree[2 * id];
    out[i + 1] = tree[2 * id + 1];
}

__global__ void histogram(const unsigned *values, unsigned *bins, unsigned n, unsigned bin_width)
{
    __shared__ unsigned counts[BINS];
    for (int b = threadIdx.x; b < BINS; b += blockDim.x)
        counts[b] = 0;
    __syncthreads();

    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        unsigned bin = values[i] / bin_width;
        assert(bin < BINS);
        atomicAdd(&counts[bin], 1);
    }
    __syncthreads();

    for (int b = threadIdx.x; b < BINS; b += blockDim.x)
        atomicAdd(&bins[b], counts[b]);
}

static void check(cudaError_t status)
{
    if (status != cudaSuccess) {
        fprintf(stderr, "%s\n", cudaGetErrorString(status));
        exit(2);
    }
}

/* Every twin has at most two inputs and one output, all of one size. */
struct Job {
    std::string name;
    std::vector<float> host;
    float *buffers[3] = {};
    std::function<void()> before, launch;
};

/* The data is whole numbers under `limit`, or reals if that is 0. */
static void allocate(Job &job, size_t words, uint32_t limit = 0)
{
    job.host.resize(words);
    for (size_t b = 0; b < 3; b++) {
        for (size_t i = 0; i < words; i++) {
            uint32_t whole = random_word(i) & (limit - 1);
            job.host[i] = random_real(b * words + i);
            if (limit)
                memcpy(&job.host[i], &whole, sizeof whole);
        }
        check(cudaFree(job.buffers[b]));
        check(cudaMalloc(&job.buffers[b], words * sizeof(float)));
        check(cudaMemcpy(job.buffers[b], job.host.data(), words * sizeof(float),
                         cudaMemcpyHostToDevice));
    }
}

static void prepare(Job &job, const std::string &name)
{
    float *&a = job.buffers[0], *&b = job.buffers[1], *&out = job.buffers[2];
    job.name = name;
    job.before = [] {};
    if (name == "stream") {
        allocate(job, GPU_STREAM);
        job.launch = [=] { stream<<<GPU_STREAM / 256, 256>>>(a, b, out, 1.5f, GPU_STREAM); };
    } else if (name == "matmul") {
        const int n = GPU_MATMUL;
        allocate(job, n * n);
        job.launch = [=] { matmul<<<dim3(n / TILE, n / TILE), dim3(TILE, TILE)>>>(a, b, out, n); };
    } else if (name == "stencil") {
        const int n = GPU_STENCIL;
        allocate(job, n * n);
        job.launch = [=] { stencil<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(a, out, n, n, 0.2f); };
    } else if (name == "allpairs") {
        const int n = GPU_ALLPAIRS;
        allocate(job, 4 * n);
        job.launch = [=] { allpairs<<<n / 128, 128>>>((float4 *)a, (float4 *)out, n, 0.01f); };
    } else if (name == "reduce") {
        allocate(job, GPU_REDUCE);
        job.launch = [=] { reduce<<<GPU_REDUCE / 16 / GROUP, GROUP>>>(a, out, GPU_REDUCE); };
    } else if (name == "scan") {
        allocate(job, GPU_SCAN, 1024);
        job.launch = [=] { scan<<<GPU_SCAN / 2 / GROUP, GROUP>>>((unsigned *)a, (unsigned *)out); };
    } else if (name == "histogram") {
        const unsigned n = GPU_HISTOGRAM, width = 16;
        allocate(job, n, BINS * width);
        job.before = [=] { check(cudaMemset(out, 0, BINS * sizeof(unsigned))); };
        job.launch = [=] {
            histogram<<<n / 64 / GROUP, GROUP>>>((unsigned *)a, (unsigned *)out, n, width);
        };
    } else {
        fprintf(stderr, "there is no kernel %s\n", name.c_str());
        exit(2);
    }
}

static double time_launch(void *job)
{
    cudaEvent_t start, end;
    float milliseconds;
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&end));
    static_cast<Job *>(job)->before();
    check(cudaEventRecord(start));
    static_cast<Job *>(job)->launch();
    check(cudaGetLastError());
    check(cudaEventRecord(end));
    check(cudaEventSynchronize(end));
    check(cudaEventElapsedTime(&milliseconds, start, end));
    check(cudaEventDestroy(start));
    check(cudaEventDestroy(end));
    return milliseconds * 1e-3;
}

int main()
{
    Job job;
    char name[32];
    while (scanf(" kernel %31s", name) == 1) {
        if (job.name != name)
            prepare(job, name);
        double seconds = typical_seconds(time_launch, &job);
        check(cudaMemcpy(job.host.data(), job.buffers[2], job.host.size() * sizeof(float),
                         cudaMemcpyDeviceToHost));
        printf("{\"seconds\":%.9g,\"checksum\":%" PRIu64 "}\n", seconds,
               checksum(job.host.data(), job.host.size()));
        fflush(stdout);
    }
    return 0;
}
