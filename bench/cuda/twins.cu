/* Four of the OpenCL kernels, line for line in CUDA, with the same data and ranges. Like the OpenCL
 * host, it answers each line "kernel NAME" of standard input with one JSON object. */
#include "../common.h"

#include <cassert>
#include <cinttypes>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

#define TILE 16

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
    std::function<void()> launch;
};

static void allocate(Job &job, size_t words)
{
    job.host.resize(words);
    for (size_t b = 0; b < 3; b++) {
        for (size_t i = 0; i < words; i++)
            job.host[i] = random_real(b * words + i);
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
