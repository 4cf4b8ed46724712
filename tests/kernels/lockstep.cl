// These kernels count on a warp's lockstep. That is a race, but they must work as they do alone.
//@ needs: cl_nv_compiler_options
//@ checks: all

// Each lane adds 1 to every element of its warp's row, one in each turn.
//@ test round: round_robin 262144/64 out=zero[262144] turns=320
//@ expect: out=fill[262144, 320]
//@ expect: fault race
kernel void round_robin(global int *out, int turns)
{
    local int row[64];
    uint id = get_local_id(0), first = id & ~31u;
    row[id] = 0;
    mem_fence(CLK_LOCAL_MEM_FENCE);
    for (int turn = 0; turn < turns; turn++) {
        row[first + (id + turn) % 32] += 1;
        mem_fence(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = row[id];
}

// The same, but only some lanes do so in each turn, and the others wait for them.
//@ test branches: branches 262144/64 out=zero[262144] some=fill[32, 11] turns=320
//@ expect: out=fill[262144, 110]
//@ expect: fault race
kernel void branches(global int *out, global const uint *some, int turns)
{
    local volatile int row[64];
    uint id = get_local_id(0), first = id & ~31u;
    row[id] = 0;
    for (int turn = 0; turn < turns; turn++)
        if ((id + 2 * turn) % 32 < some[turn % 32])
            row[first + (id + turn) % 32] += 1;
    out[get_global_id(0)] = row[id];
}

// The other ways in which lanes part. Each gives an element 11 in 32 turns.
//@ test forms: forms 262144/64 out=zero[262144] some=fill[32, 11] turns=320
//@ expect: out=fill[262144, 550]
//@ expect: fault race
kernel void forms(global int *out, global const uint *some, int turns)
{
    local volatile int row[64];
    uint id = get_local_id(0), first = id & ~31u;
    row[id] = 0;
    for (int turn = 0; turn < turns; turn++) {
        uint at = first + (id + turn) % 32, place = (id + 2 * turn) % 32, limit = some[turn % 32];
        int before = place < limit ? row[at] + 1 : 0;
        if (before)
            row[at] = before;
        place < limit && row[at]++;
        switch (place / limit) {
        case 0:
            row[at]++;
            break;
        }
        if (place >= limit)
            continue;
        row[at] += 2;
    }
    out[get_global_id(0)] = row[id];
}

// Lanes could leave these branches by a jump, although none does.
//@ test jumps: jumps 262144/64 out=zero[262144] some=fill[32, 11] turns=320
//@ expect: out=fill[262144, 330]
//@ expect: fault race
kernel void jumps(global int *out, global const uint *some, int turns)
{
    local volatile int row[64];
    uint id = get_local_id(0), first = id & ~31u;
    row[id] = 0;
    for (int turn = 0; turn < turns; turn++) {
        uint at = first + (id + turn) % 32, place = (id + 2 * turn) % 32, limit = some[turn % 32];
        if (place < limit) {
            if (some[place] == 0)
                break;
            row[at]++;
        }
        if (place + limit >= 32) {
            if (some[place] == 1)
                return;
            row[at]++;
        }
        if (place < limit) {
            if (some[place] == 2)
                continue;
            row[at]++;
        }
    }
    out[get_global_id(0)] = row[id];
}

int first_above(global const uint *values, uint floor)
{
    for (uint i = 0; i < 32; i++)
        if (values[i] + i > floor)
            return 1;
    return 0;
}

// Each lane returns from a search in another turn of its loop.
//@ test returns: returns 262144/64 out=zero[262144] some=fill[32, 11] turns=64
//@ expect: out=fill[262144, 64]
//@ expect: fault race
kernel void returns(global int *out, global const uint *some, int turns)
{
    local volatile int row[64];
    uint id = get_local_id(0), first = id & ~31u;
    row[id] = 0;
    for (int turn = 0; turn < turns; turn++) {
        int found = first_above(some + some[0] - 11, (id + 2 * turn) % 32);
        row[first + (id + turn) % 32] += found;
    }
    out[get_global_id(0)] = row[id];
}

// A loop that only counts waits for no other lane, although its accesses are volatile.
//@ test counted: counted 262144/64 out=zero[262144] some=fill[32, 11] turns=320 times=2
//@ expect: out=fill[262144, 220]
//@ expect: fault race
kernel void counted(global int *out, global const uint *some, int turns, int times)
{
    local volatile int row[64];
    uint id = get_local_id(0), first = id & ~31u;
    row[id] = 0;
    for (int turn = 0; turn < turns; turn++)
        if ((id + 2 * turn) % 32 < some[turn % 32])
            for (int time = 0; time < times; time++)
                row[first + (id + turn) % 32] += 1;
    out[get_global_id(0)] = row[id];
}

// A goto that only leads forward parts no more than a break does.
//@ test labels: labels 262144/64 out=zero[262144] some=fill[32, 11] turns=320
//@ expect: out=fill[262144, 110]
//@ expect: fault race
kernel void labels(global int *out, global const uint *some, int turns)
{
    local volatile int row[64];
    uint id = get_local_id(0), first = id & ~31u;
    row[id] = 0;
    for (int turn = 0; turn < turns; turn++)
        if ((id + 2 * turn) % 32 < some[turn % 32]) {
            if (some[id % 32] == 0)
                goto done;
            row[first + (id + turn) % 32] += 1;
        }
done:
    out[get_global_id(0)] = row[id];
}

// Lanes that wait for each other must still be free to part.
//@ test a lock: lock 64/64 state=zero[2] at=zero[1]
//@ expect: state={0, 64}
kernel void lock(global volatile int *state, global const int *at)
{
    if (!*at) {
        while (atomic_cmpxchg(state + *at, 0, 1))
            ;
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        state[*at + 1]++;
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        atomic_xchg(state + *at, 0);
    }
}
