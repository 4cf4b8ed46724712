// Runs some of ViennaCL's kernels on the first device, and prints the results.
//
// The inputs are small integers, so a product is exact in any order of summation. Sizes are not
// multiples of a work-group, so that the kernels' own guards are needed.
#define VIENNACL_WITH_OPENCL
#define CL_TARGET_OPENCL_VERSION 120

#include "results.hpp"

#include <numeric>
#include <viennacl/compressed_matrix.hpp>
#include <viennacl/coordinate_matrix.hpp>
#include <viennacl/ell_matrix.hpp>
#include <viennacl/hyb_matrix.hpp>
#include <viennacl/linalg/cg.hpp>
#include <viennacl/linalg/inner_prod.hpp>
#include <viennacl/linalg/norm_inf.hpp>
#include <viennacl/linalg/prod.hpp>
#include <viennacl/linalg/vector_operations.hpp>
#include <viennacl/sliced_ell_matrix.hpp>

namespace vcl = viennacl;
using Floats = std::vector<float>;
using Rows = std::vector<std::map<unsigned, float>>;

static const unsigned SIZE = 301;

// Symmetric and positive definite. Row 0 is long, which the formats each handle in their own way.
static Rows sample_matrix()
{
    Rows rows(SIZE);
    for (unsigned i = 0; i < SIZE; i++) {
        unsigned far = i * 7 % SIZE;
        rows[i][far] = rows[far][i] = -1;
        if (i % 5 == 0)
            rows[i][0] = rows[0][i] = 1;
    }
    for (unsigned i = 0; i < SIZE; i++)
        rows[i][i] = float(2 * rows[i].size() + 2);
    return rows;
}

static Floats sample_vector()
{
    Floats x(SIZE);
    for (unsigned i = 0; i < SIZE; i++)
        x[i] = float(i % 11) - 4;
    return x;
}

static Floats times(const Rows &rows, const Floats &x)
{
    Floats y(rows.size());
    for (size_t i = 0; i < rows.size(); i++)
        for (const auto &cell : rows[i])
            y[i] += cell.second * x[cell.first];
    return y;
}

static vcl::vector<float> to_device(const Floats &values)
{
    vcl::vector<float> copy(values.size());
    vcl::copy(values, copy);
    return copy;
}

static Floats to_host(const vcl::vector<float> &values)
{
    Floats copy(values.size());
    vcl::copy(values, copy);
    return copy;
}

template <class Matrix> static void times_vector()
{
    Matrix a;
    vcl::copy(sample_matrix(), a);
    show("matrix times vector", to_host(vcl::linalg::prod(a, to_device(sample_vector()))),
         times(sample_matrix(), sample_vector()));
}

static void times_sparse()
{
    vcl::compressed_matrix<float> a;
    vcl::copy(sample_matrix(), a);
    vcl::compressed_matrix<float> square = vcl::linalg::prod(a, a);
    Rows result(SIZE);
    vcl::copy(square, result);
    show("matrix times matrix", times(result, sample_vector()),
         times(sample_matrix(), times(sample_matrix(), sample_vector())));
}

static void solve()
{
    vcl::compressed_matrix<float> a;
    vcl::copy(sample_matrix(), a);
    vcl::vector<float> b = to_device(times(sample_matrix(), sample_vector()));
    show("conjugate gradients", to_host(vcl::linalg::solve(a, b, vcl::linalg::cg_tag(1e-6, 60))),
         sample_vector(), 1e-2);
}

static void vectors()
{
    Floats x = sample_vector(), sums(SIZE);
    vcl::vector<float> on_device = to_device(x), scanned(SIZE);
    show<float>("inner product", {vcl::linalg::inner_prod(on_device, on_device)},
                {std::inner_product(x.begin(), x.end(), x.begin(), 0.0F)});
    show<float>("largest size", {vcl::linalg::norm_inf(on_device)}, {6});
    vcl::linalg::inclusive_scan(on_device, scanned);
    std::partial_sum(x.begin(), x.end(), sums.begin());
    show("scan", to_host(scanned), sums);
}

int main(int argc, char **argv)
{
    return do_named_work(argc, argv,
                         {{"csr", times_vector<vcl::compressed_matrix<float>>},
                          {"coo", times_vector<vcl::coordinate_matrix<float>>},
                          {"ell", times_vector<vcl::ell_matrix<float>>},
                          {"sliced-ell", times_vector<vcl::sliced_ell_matrix<float>>},
                          {"hybrid", times_vector<vcl::hyb_matrix<float>>},
                          {"sparse-product", times_sparse},
                          {"solver", solve},
                          {"vectors", vectors}});
}
