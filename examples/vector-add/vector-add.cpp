// Adds 1,024 floats with the Khronos C++ bindings, on the device that CLASSERT_DEVICE names.
//
// With --fault the number of groups is "rounded up" by adding one, although it divides evenly. The
// sums are still right, so only classert notices the group that runs off the end.
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <classert.h>
#include <iostream>
#include <string>
#include <vector>

static void must(cl_int status, const char *what)
{
    if (status != CL_SUCCESS)
        throw cl::Error(status, what);
}

static bool add_vectors(bool fault)
{
    const size_t count = 1024, group = 64;

    cl_device_id id;
    must(classert_choose_device(nullptr, &id), "choosing a device");
    cl::Device device(id);
    std::cout << "device: " << device.getInfo<CL_DEVICE_NAME>() << std::endl;
    cl::Context context(device);
    cl::CommandQueue queue(context, device);

    cl_int status;
    cl::Program program(classert_create_program_from_file(context(), KERNEL_FILE, &status));
    must(status, KERNEL_FILE);
    program.build();
    cl::KernelFunctor<cl::Buffer, cl::Buffer, cl::Buffer> vector_add(program, "vector_add");

    std::vector<float> a(count), b(count), sum(count);
    for (size_t i = 0; i < count; i++) {
        a[i] = static_cast<float>(i);
        b[i] = 0.5f * static_cast<float>(count - i);
    }
    cl::Buffer a_buffer(queue, a.begin(), a.end(), true);
    cl::Buffer b_buffer(queue, b.begin(), b.end(), true);
    cl::Buffer sum_buffer(context, CL_MEM_WRITE_ONLY, count * sizeof(float));

    const size_t groups = fault ? count / group + 1 : (count + group - 1) / group;
    vector_add(cl::EnqueueArgs(queue, groups * group, group), a_buffer, b_buffer, sum_buffer);
    cl::copy(queue, sum_buffer, sum.begin(), sum.end());
    queue.finish();

    for (size_t i = 0; i < count; i++)
        if (sum[i] != a[i] + b[i])
            return false;
    return true;
}

int main(int argc, char **argv)
{
    const bool fault = argc == 2 && std::string(argv[1]) == "--fault";
    if (argc > 1 && !fault) {
        std::cerr << "usage: vector-add [--fault]\n";
        return 2;
    }

    try {
        const bool correct = add_vectors(fault);
        std::cout << (correct ? "the result is correct\n" : "the result is WRONG\n");
        return correct ? 0 : 1;
    } catch (const cl::BuildError &error) {
        for (const auto &log : error.getBuildLog())
            std::cerr << log.second << '\n';
    } catch (const cl::Error &error) {
        std::cerr << error.what() << ": " << classert_error_name(error.err()) << '\n';
    }
    return 1;
}
