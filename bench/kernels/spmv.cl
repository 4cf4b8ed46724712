/* Sparse matrix (compressed rows) times vector: loop limits and indices come from the data. */
#include "assert.cl"

kernel void spmv(global const int *row_start, global const int *columns, global const float *values,
                 global const float *x, global float *y, int rows)
{
    int row = get_global_id(0);
    if (row >= rows)
        return;

    int begin = row_start[row], end = row_start[row + 1];
    assert(begin <= end);
    float sum = 0.0f;
    for (int j = begin; j < end; j++)
        sum += values[j] * x[columns[j]];
    y[row] = sum;
}
