// Two atomics race unless the scope of each holds both work-items.
//@ except: llvmpipe Oclgrind NVIDIA
//@ options: -cl-std=CL3.0
//@ checks: default,race

#define ADD(counter, scope) atomic_fetch_add_explicit(counter, 1, memory_order_relaxed, scope)

//@ test a counter for each group: count 16/4 counts=zero[4] mask=3
//@ expect: counts=fill[4, 4]
//@ test one for all: count 16/4 counts=zero[4] mask=0
//@ expect: fault race counts[0] "in another work-group" "memory scope"
kernel void count(global atomic_int *counts, int mask)
{
    local atomic_int own;
    if (!get_local_id(0))
        atomic_init(&own, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    ADD(&own, memory_scope_work_group);
    ADD(counts + (get_group_id(0) & mask), memory_scope_work_group);
}

// Wide atomics of its own group come after the narrow one, and must not hide it.
//@ test all are wide: mixed 8/4 count={0} narrow=8
//@ expect: count={8}
//@ test the first is narrow: mixed 8/4 count={0} narrow=0
//@ expect: fault race "memory scope"
//@ test the last is narrow: mixed 8/4 count={0} narrow=7
//@ expect: fault race "memory scope"
kernel void mixed(global atomic_int *count, int narrow)
{
    ADD(count, get_global_id(0) == narrow ? memory_scope_work_group : memory_scope_device);
}

//@ test narrow loads alone: load 8/4 flag={3} out=zero[8] writer=8
//@ expect: out=fill[8, 3]
//@ test a narrow load of another group's store: load 8/4 flag={3} out=zero[8] writer=5
//@ expect: fault race flag[0] "memory scope"
kernel void load(global atomic_int *flag, global int *out, int writer)
{
    if (get_global_id(0) == writer)
        atomic_store_explicit(flag, 3, memory_order_relaxed, memory_scope_device);
    out[get_global_id(0)] = atomic_load_explicit(flag, memory_order_relaxed, memory_scope_work_group);
}
