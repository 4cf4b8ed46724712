// Runs some of Boost.Compute's algorithms on the first device, and prints the results.
//
// On a CPU the public functions choose kernels with no barriers. So those that a GPU would get are
// also called by name.
#define CL_TARGET_OPENCL_VERSION 120

#include "results.hpp"

#include <algorithm>
#include <boost/compute/algorithm.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/lambda.hpp>
#include <numeric>

namespace compute = boost::compute;
using compute::lambda::_1;
using Ints = std::vector<int>;

// The size is no multiple of a work-group, so that the kernels' own guards are needed.
struct Sample {
    compute::device device = compute::system::platforms().at(0).devices().at(0);
    compute::context context{device};
    compute::command_queue queue{context, device};
    Ints numbers = Ints(1009);

    Sample()
    {
        for (size_t i = 0; i < numbers.size(); i++)
            numbers[i] = int(i * 7919 % 503) - 200;
    }

    compute::vector<int> on_device()
    {
        return {numbers.begin(), numbers.end(), queue};
    }

    Ints to_host(const compute::vector<int> &values)
    {
        Ints copy(values.size());
        compute::copy(values.begin(), values.end(), copy.begin(), queue);
        return copy;
    }
};

static void elementwise()
{
    Sample sample;
    auto x = sample.on_device();
    Ints expected;
    for (int number : sample.numbers)
        expected.push_back(1000 / (number * number + 1));
    compute::transform(x.begin(), x.end(), x.begin(), 1000 / (_1 * _1 + 1), sample.queue);
    show("transform", sample.to_host(x), expected);

    expected.erase(std::remove(expected.begin(), expected.end(), 0), expected.end());
    x.resize(compute::remove(x.begin(), x.end(), 0, sample.queue) - x.begin(), sample.queue);
    show("remove", sample.to_host(x), expected);
}

static void reduce()
{
    Sample sample;
    auto x = sample.on_device();
    const Ints &numbers = sample.numbers;
    Ints expected = {std::accumulate(numbers.begin(), numbers.end(), 0)};
    show("accumulate", {compute::accumulate(x.begin(), x.end(), 0, sample.queue)}, expected);

    compute::vector<int> sum(1, sample.context);
    compute::detail::reduce_on_gpu(x.begin(), x.end(), sum.begin(), compute::plus<int>(),
                                   sample.queue);
    show("reduce as on a GPU", sample.to_host(sum), expected);

    auto least = compute::detail::find_extrema_with_reduce(x.begin(), x.end(), compute::less<int>(),
                                                           true, sample.queue);
    show<int>("least as on a GPU", {least.read(sample.queue)},
              {*std::min_element(numbers.begin(), numbers.end())});
}

static void scan()
{
    Sample sample;
    auto x = sample.on_device(), sums = sample.on_device();
    Ints expected = sample.numbers;
    std::partial_sum(expected.begin(), expected.end(), expected.begin());
    compute::inclusive_scan(x.begin(), x.end(), sums.begin(), sample.queue);
    show("scan", sample.to_host(sums), expected);
    compute::detail::scan_on_gpu(x.begin(), x.end(), x.begin(), false, 0, compute::plus<int>(),
                                 sample.queue);
    show("scan as on a GPU", sample.to_host(x), expected);
}

static void sort()
{
    Sample sample;
    auto x = sample.on_device(), y = sample.on_device(), z = sample.on_device();
    Ints expected = sample.numbers;
    std::sort(expected.begin(), expected.end());
    compute::sort(x.begin(), x.end(), sample.queue);
    show("sort", sample.to_host(x), expected);
    compute::detail::radix_sort(y.begin(), y.end(), sample.queue);
    show("radix sort", sample.to_host(y), expected);
    compute::detail::merge_sort_on_gpu(z.begin(), z.end(), compute::less<int>(), sample.queue);
    show("merge sort as on a GPU", sample.to_host(z), expected);
}

int main(int argc, char **argv)
{
    return do_named_work(
        argc, argv,
        {{"elementwise", elementwise}, {"reduce", reduce}, {"scan", scan}, {"sort", sort}});
}
