// An axis of a launch on which the kernel never asks for an id.

kernel void row(global int *a) { a[get_global_id(0)] = get_global_size(1); }

//@ test a second axis: row 4x3 a=zero[4]
//@ expect: fault api "on axis 1" "with 3 work-items"
//@ test a third axis: row 4x1x2 a=zero[4]
//@ expect: fault api "on axis 2"
//@ test two axes have one report: row 4x3x2 a=zero[4]
//@ expect: fault api "on axis 1" "for axis 2, with 2"
//@ test axes of one work-item: row 4x1x1 a=zero[4]

//@ test a serial kernel: serial 4 a=zero[4]
//@ expect: fault api "on axis 0"
kernel void serial(global int *a)
{
    for (int i = 0; i < 4; i++)
        a[i] = i;
    barrier(CLK_GLOBAL_MEM_FENCE);
}

size_t column(void) { return get_local_id(1); }

//@ test ids of any sort, in any function: pieces 2x2x2/1x2x1 a=zero[8]
kernel void pieces(global int *a) { a[get_group_id(0) * 4 + column() * 2 + get_global_id(1 + 1)] = 1; }

//@ test an axis that is an argument: chosen 1x4 a=zero[4] axis=1
kernel void chosen(global int *a, int axis) { a[get_global_id(axis)] = 1; }

//@ test work that atomics share out: drawn 2x2 a=zero[4] next=zero[1]
kernel void drawn(global int *a, global int *next) { a[atomic_inc(next)] = 1; }

//@ test a copy by the whole group: copied 4/4 a=zero[4] b=iota[4]
kernel void copied(global int *a, global int *b)
{
    local int room[4];
    event_t done = async_work_group_copy(room, b, 4, 0);
    wait_group_events(1, &done);
    done = async_work_group_copy(a, room, 4, 0);
    wait_group_events(1, &done);
}

//@ test a kernel with no result: idle 8x8 a=zero[1]
kernel void idle(global int *a)
{
    int own[2] = {0};
    own[*a] = 1;
}
