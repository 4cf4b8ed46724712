// An assertion reports from any function, however it is declared and reached.
//@ options: -Werror
#include "assert.cl"

int declared_first(int);
int no_parameters(void);

static inline int inner(int x)
{
    assert(x < 3); //@ here: assert value="x = 3" function=inner via=outer,chain id=3,0,0 count=1 //@ here: assert kernel=callee //@ here: assert kernel=caller via=callee,caller
    return x;
}

int outer(int x)
{
    return inner(0) + inner(x);
}

__attribute__((overloadable)) int pick(int x)
{
    assert(x < 0); //@ here: assert value="x = 1" count=4
    return 1;
}

__attribute__((overloadable)) int pick(float x)
{
    return x > 0 ? 2 : 0;
}

__attribute__((overloadable)) int pick(global int *x)
{
    assert(*x == 99); //@ here: assert "*x ="
    return 4;
}

int never_called(int x)
{
    assert(x);
    return x;
}

//@ test chain: chain 4 out=iota[4, 1]
//@ expect: out={17, 18, 19, 20}
kernel void chain(global int *out)
{
    int i = get_global_id(0);
    out[i] = outer(i) + pick(1) + pick(1.0f) + pick(out + i) + declared_first(5) + no_parameters();
}

int declared_first(int x)
{
    assert(x != 5); //@ here: assert function=declared_first
    return x;
}

int no_parameters(void)
{
    assert(get_global_id(0) != 2); //@ here: assert id=2,0,0
    return 5;
}

//@ test callee: callee 1 out=iota[1, 1] x=7
kernel void callee(global int *out, int x)
{
    out[0] = inner(x);
}

//@ test caller: caller 1 out=iota[1, 1]
//@ expect: out={10}
kernel void caller(global int *out)
{
    callee(out, 9);
    out[0]++;
}

#define FILL(type)                                                                               \
    __kernel __attribute__((reqd_work_group_size(2, 1, 1))) void fill_##type(__global type *out) \
    {                                                                                            \
        assert(out[get_global_id(0)] < 2);                                                       \
    }
//@ test fill_int: fill_int 2/2 out=iota[2, 1]
FILL(int) //@ here: assert kernel=fill_int id=1,0,0
//@ test fill_float: fill_float 2/2 out=iota[2, 1]
FILL(float) //@ here: assert kernel=fill_float

//@ test no_arguments: no_arguments 4x3x2/2x1x1+10x20x30
kernel void no_arguments()
{
    if (get_global_id(0) != 13 || get_global_id(1) != 21)
        return;
    assert(get_global_id(2) != 31); //@ here: assert id=13,21,31 count=1
}

static void wait_for_group(int x)
{
    assert(x != 1); //@ here: assert count=2
    barrier(CLK_LOCAL_MEM_FENCE);
}

//@ test barriers: barriers 8/4 out=iota[8, 1]
//@ expect: out={3, 2, 1, 0, 3, 2, 1, 0}
kernel void barriers(global int *out)
{
    local int tile[4];
    int i = get_local_id(0);
    tile[i] = i;
    wait_for_group(i);
    out[get_global_id(0)] = tile[3 - i];
}

static void with_buffers(int x ASSERT_PARAMS)
{
    assert_sint64(x > 0, x); //@ here: assert value="x = -1" //@ here: assert value="x = -2"
}

//@ test protocol 1: protocol 1 x=-1 classert_words=zero[2] classert_real=zero[1]
//@ expect: classert_words={113, 18446744073709551615}
//@ test protocol 2: protocol 1 x=-2
kernel void protocol(int x ASSERT_PARAMS)
{
    with_buffers(x ASSERT_ARGS);
}

//@ test flood: flood 1048576/64
kernel void flood(void)
{
    assert(get_global_id(0) > 1 << 20); //@ here: assert count=1048576
    assert(get_global_id(0) != 1000000); //@ here: assert count=1 id=1000000,0,0
}
