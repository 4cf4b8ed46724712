// A launch that has run clean proves only what data has no say in. Each test runs a kernel twice on
// harmless data, and then a third time, with the same shape, on data that makes it fail.
//@ checks: all
//@ prove: always

//@ test an index: index 4 a=zero[4] in={0}
//@ then: index 4 a=a in={0}
//@ then: index 4 a=a in={1}
kernel void index(global int *a, global const int *in)
{
    int at = get_global_id(0) ^ 1;
    at += *in;
    a[at] = 1; //@ here: bounds
}

//@ test a condition: condition 4 a=zero[4] in={0}
//@ then: condition 4 a=a in={0}
//@ then: condition 4 a=a in={1}
void mark(global int *a)
{
    a[popcount(get_global_id(0)) + 3] = 1; //@ here: bounds
}

kernel void condition(global int *a, global const int *in)
{
    if (*in)
        mark(a);
}

//@ test an early return: leaves 4 a=zero[4] in={0}
//@ then: leaves 4 a=a in={0}
//@ then: leaves 4 a=a in={1}
kernel void leaves(global int *a, global const int *in)
{
    if (!*in)
        return;
    a[popcount(get_global_id(0)) + 3] = 1; //@ here: bounds
}

//@ test a later break: breaks 1 a=zero[4] in={0}
//@ then: breaks 1 a=a in={0}
//@ then: breaks 1 a=a in={1}
kernel void breaks(global int *a, global const int *in)
{
    for (int i = 1; i < 32; i += i + 1) {
        a[popcount(i)] = 1; //@ here: bounds
        if (!*in)
            break;
    }
}

//@ test a value that a condition chose: chosen 1 a=zero[4] in={0}
//@ then: chosen 1 a=a in={0}
//@ then: chosen 1 a=a in={1}
kernel void chosen(global int *a, global const int *in)
{
    int bits;
    if (*in)
        bits = 31;
    else
        bits = 1;
    a[popcount(bits + (int)get_global_id(0))] = 1; //@ here: bounds
}

//@ test an argument that no formula reads: steered 1 a=zero[4] scale=1
//@ then: steered 1 a=a scale=1
//@ then: steered 1 a=a scale=9
kernel void steered(global int *a, float scale)
{
    a[(int)sqrt(scale) + 1] = 1; //@ here: bounds
}

//@ test stores that happen to agree: agree 4 a=zero[2] in={0}
//@ then: agree 4 a=a in={0}
//@ then: agree 4 a=a in={1}
kernel void agree(global int *a, global const int *in)
{
    a[get_global_id(0) / 2] = *in * get_global_id(0); //@ here: race
}

//@ test a barrier that data leaves out: optional 4/4 a=zero[4] in={0}
//@ then: optional 4/4 a=a in={0}
//@ then: optional 4/4 a=a in={1}
//@ expect: fault race tile
kernel void optional(global int *a, global const int *in)
{
    local int tile[4];
    tile[get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    tile[get_local_id(0)] = 2;
    if (!*in)
        barrier(CLK_LOCAL_MEM_FENCE);
    a[get_global_id(0)] = tile[3 - get_local_id(0)];
}

//@ test an unwritten value that data picks: picks 1 a=zero[1] in={0}
//@ then: picks 1 a=a in={0}
//@ then: picks 1 a=a in={1}
kernel void picks(global int *a, global const int *in)
{
    int row[2];
    row[get_global_id(0)] = 1;
    int first = row[get_global_id(0)], second = row[get_global_id(0) + 1]; //@ here: uninit
    *a = *in ? second : first;
}

//@ test a buffer that is less written than before: fill 2 to=unset[4]
//@ then: double_up 1 from=to sum={0}
//@ then: double_up 1 from=to sum=sum
//@ then: double_up 1 from=unset[4] sum=sum
//@ expect: fault unchecked "read unwritten bytes"
//@ then: double_up 1 from=unset[4] sum=sum
//@ expect: fault uninit from[1]
kernel void fill(global uint *to)
{
    to[get_global_id(0)] = 1;
}

kernel void double_up(global const uint *from, global uint *sum)
{
    *sum = 2 * from[1];
}
