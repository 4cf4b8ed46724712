/* Every form of race, and every form that only looks like one. catalogue.py runs this.
 *
 * Lines that end with the same "race NAME" are the two sides of one race, and a name that stands
 * once races with itself. The words after a name must be in the report. No other report may come. */

typedef struct { char tag; int value; } padded;
typedef struct { int words[40]; } large;

#define EVERYTHING (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

void put(local int *row, int at, int value)
{
    row[at] = value; // race helper: tile[1][ | in local memory
}

// launch: forms 16/8 i32[64] i32[64] u8[64] i32[160] f32[64] local[64]
kernel void forms(global int *a, global int *b, global uchar *bytes, global large *big,
                  global float *f, local int *given)
{
    local int tile[2][8], lone, count;
    local padded shared[8];
    local float4 lanes[8];
    int me = get_local_id(0), id = get_global_id(0), sum = 0;
    float whole;

    put(tile[1], me, me);
    sum += tile[1][7 - me]; // race helper
    given[me / 2] = me; // race argument: given[ | no barrier(CLK_LOCAL_MEM_FENCE)
    lone = me; // race scalar: data race on lone, in local
    if (me == 7)
        count = 0; // race reset
    if (me == 0)
        atomic_inc(&count); // race reset: changed atomically
    padded own = {1, me};
    if (me == 1)
        shared[3] = own; // race member
    if (me == 6)
        sum += shared[3].value; // race member: shared[3] at byte 4
    if (me == 2)
        lanes[0].yz = 1.0f; // race lanes
    if (me == 5)
        lanes[0].hi.x = 2.0f; // race lanes: lanes[0] at byte 8
    barrier(EVERYTHING);

    if (id == 3)
        vstore4((int4)(1, 2, 3, 4), 0, a + 1); // race vector
    if (id == 12)
        sum += vload2(2, a).x; // race vector: a[4] | work-item (12) | work-item (3) | two work-groups
    if (id == 0)
        sum += b[0]; // race atomic
    if (id == 15)
        atomic_add(b, 1); // race atomic: b[0]
    if (id == 4)
        *(global int *)(bytes + 8) = 0; // race width
    if (id == 5)
        bytes[11] = 1; // race width: bytes[11]
    large copy = {{0}};
    copy.words[39] = id;
    if (me == 0)
        *big = copy; // race struct: at byte 156
    if (id == 2)
        fract(1.5f, f + 9); // race result
    if (id == 9)
        whole = f[9]; // race result: f[9]
    a[32 + id] = sum + (id == 9 && whole > 0);
}

// launch: orders 16/8 i32[64] i32=3
kernel void orders(global int *a, int rounds)
{
    local int tile[8], other[8], third[8];
    int me = get_local_id(0), id = get_global_id(0), sum = 0;

    tile[me] = me; // race local-fence: lacks CLK_LOCAL_MEM_FENCE
    barrier(CLK_GLOBAL_MEM_FENCE);
    sum += tile[me ^ 1]; // race local-fence
    a[id] = 1; // race global-fence: lacks CLK_GLOBAL_MEM_FENCE
    barrier(CLK_LOCAL_MEM_FENCE);
    sum += a[id ^ 1]; // race global-fence
    barrier(EVERYTHING);

    /* The writer is also one of the readers: the first, and then the last. */
    other[me] = third[me] = 0;
    barrier(EVERYTHING);
    sum += other[0]; // race first-reader
    if (me == 0)
        other[0] = 1; // race first-reader
    sum += third[0]; // race last-reader
    if (me == 7)
        third[0] = 1; // race last-reader

    /* Within its group the write is in order with the read, so only the other group races. */
    if (id == 1)
        a[20] = 5; // race other-group
    barrier(EVERYTHING);
    if (id == 2)
        sum += a[20];
    barrier(EVERYTHING);
    if (id == 11)
        sum += a[20]; // race other-group: work-item (1) | work-item (11)

    /* Both groups read, and then the second writes. */
    if (me == 3)
        sum += a[21]; // race two-groups
    barrier(EVERYTHING);
    if (id == 12)
        a[21] = 1; // race two-groups: work-item (3)

    for (int round = 0; round < rounds; round++) {
        tile[me] = round; // race next-round
        barrier(EVERYTHING);
        sum += tile[7 - me]; // race next-round
    }
    a[32 + id] = sum;
}

// launch: aliased 4x4x2/2x2x2 i32[64] same=0
// launch: aliased 4x4x2/2x2x2 i32[64] i32[64]
kernel void aliased(global const int *from, global int *to)
{
    int id = (get_global_id(2) * 4 + get_global_id(1)) * 4 + get_global_id(0);
    int seen = id == 1 ? from[30] : 0; // race alias: work-item (1, 0, 0) | work-item (2, 3, 1)
    to[id] = seen; // race alias: launch 3
}

// launch: own_elements 8x2/4x1 i32[8]
// launch: own_elements 8 i32[8]
kernel void own_elements(global int *a)
{
    size_t id = get_global_id(0);
    a[id] += 1; // race rows: launch 5
}

// launch: harmless 16/8 i32[64] u8[64] i32[16] f32[16] i32[4]:zero
kernel void harmless(global int *a, global uchar *bytes, global padded *records, global float *f,
                     global int *counts)
{
    local int tile[8], flag;
    local float4 lanes[2];
    int me = get_local_id(0), id = get_global_id(0);

    a[0] = 7;
    flag = 1;
    bytes[id] = id;
    if (me == 0)
        vstore4((int4)(1, 2, 3, 4), 0, a + 4);
    if (me == 1)
        vstore4((int4)(3, 4, 5, 6), 0, a + 6);
    if (me == 2)
        a[7] = 4;
    padded same;
    ((private uchar *)&same)[1] = id;
    same.tag = 1;
    same.value = 2;
    records[0] = same;
    if (id == 0)
        records[1].tag = 1;
    if (id == 9)
        records[1].value = 1;
    if (me < 2)
        lanes[me].xz = (float)me;
    if (me >= 6)
        lanes[me - 6].odd = (float)me;
    vstore_half(0.5f, 1, (global half *)(f + 8));
    atomic_inc(counts);
    atomic_max(counts, me);

    /* A swap that starts from a plain guess. */
    int guess;
    do
        guess = counts[1];
    while (atomic_cmpxchg(counts + 1, guess, guess + 2) != guess);

    tile[me] = me;
    tile[me] += tile[me];
    barrier(EVERYTHING);
    a[16 + id] = tile[7 - me] + flag;
    barrier(CLK_GLOBAL_MEM_FENCE);
    a[32 + id] = a[16 + (id ^ 1)];
}

// launch: handed_over 32/8 i32[4]:zero i32[2]:zero i32[8]:zero
kernel void handed_over(global int *parts, global int *tickets, global int *out)
{
    local int is_last;
    int me = get_local_id(0);
    if (me == 0) {
        parts[get_group_id(0)] = 1 + get_group_id(0);
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        is_last = atomic_inc(tickets) == get_num_groups(0) - 1;
    }
    barrier(EVERYTHING);
    if (is_last && me < 4)
        out[me] = ((volatile global int *)parts)[me];
}

// launch: locked 4/1 i32[2]:zero
kernel void locked(volatile global int *a)
{
    for (int done = 0; !done;)
        if (atomic_cmpxchg(a, 0, 1) == 0) {
            a[1]++;
            done = 1;
            atomic_xchg(a, 0);
        }
}

// launch: copies 16/8 i32[64] i32[64]
kernel void copies(global int *in, global int *out)
{
    local int early[8], dirty[8], first[8], second[8];
    int me = get_local_id(0), base = get_group_id(0) * 8, sum = 0;
    event_t one, two[2];

    one = async_work_group_copy(early, in, 8, 0); // race early
    sum += early[me]; // race early: not been waited for
    wait_group_events(1, &one);
    sum += early[7 - me];

    dirty[me] = me; // race source
    one = async_work_group_copy(out + base, dirty, 8, 0); // race source: dirty[
    wait_group_events(1, &one);

    two[0] = async_work_group_copy(first, in + 8, 8, 0);
    two[1] = async_work_group_strided_copy(second, in, 8, 2, 0); // race wrong-event
    wait_group_events(1, &two[0]);
    sum += first[me];
    sum += second[me]; // race wrong-event
    wait_group_events(1, two + 1);
    sum += second[7 - me];

    barrier(EVERYTHING);
    one = async_work_group_copy(out + 16, first, 8, 0); // race both-groups: an async copy of group
    wait_group_events(1, &one);
    out[32 + base + me] = sum;
}

typedef struct { float2 place; int age, tag; } particle;

float height(particle one)
{
    return one.place.y;
}

// launch: idle_reads 16/8 f32[8] i32[4] i32[4]:zero f32[64]
kernel void idle_reads(global float4 *lanes, global particle *all, global int *most, global float *out)
{
    int id = get_global_id(0);
    float4 first = lanes[0], second = lanes[1]; // race used-lane
    particle one = *all;
    out[id] = first.x + first.z + second.w + height(one) + one.tag;
    if (id == 9) {
        lanes[0].yw = 1.0f;
        lanes[1].w = 1.0f; // race used-lane
        all->place.x = all->age = 2;
    }
    if (id > most[0])
        atomic_max(most, id);
    int seen = most[1];
    if (!seen && !atomic_cmpxchg(&most[1], 0, 1))
        out[16] = id;
    if (id > most[2]) // race more-than-atomic
        out[20 + id] = atomic_max(most + 2, id); // race more-than-atomic
    for (int i = id; i < 24; i += get_global_size(0))
        out[40 + i] = i;
}

float4 between(float4 from, float4 to)
{
    return to - from;
}

// launch: followed_lanes 16/8 f32[64] f32[32] i32[8] f32[16]
kernel void followed_lanes(global float4 *places, global float4 *lanes, global particle *all, global float *out)
{
    local float4 tile[8];
    int id = get_global_id(0), me = get_local_id(0);
    tile[me] = places[15 - id];
    barrier(CLK_LOCAL_MEM_FENCE);
    float4 near = between(places[id ^ 1], fabs(tile[7 - me]) * 2), far = places[id ^ 2];
    far.w = 0;
    places[id].w = length(near.xyz) + length(far);

    float4 summed = lanes[0] + 1; // race mixed-lanes
    float4 pointed = lanes[1]; // race pointed-lane
    float4 swapped = lanes[2].wzyx * 2; // race moved-lane
    float4 maybe = lanes[3]; // race maybe-overwritten
    if (id % 2)
        maybe.w = 0;
    float4 late = lanes[4], earlier = 0; // race lane-of-next-turn
    int4 bits = as_int4(lanes[5]); // race lane-as-bits
    particle one = all[0], copy = one; // race copied-member
    float sum = dot(summed, (float4)1) + ((float *)&pointed)[3] + swapped.x + maybe.w + bits.w + copy.age;
    for (int i = 0; i < 2; i++) {
        sum += earlier.w;
        earlier = late;
    }
    out[id] = sum;
    if (id == 9) {
        lanes[0].w = 1.0f; // race mixed-lanes
        lanes[1].w = 1.0f; // race pointed-lane
        lanes[2].xy = 1.0f;
        lanes[2].w = 1.0f; // race moved-lane
        lanes[3].w = 1.0f; // race maybe-overwritten
        lanes[4].w = 1.0f; // race lane-of-next-turn
        lanes[5].w = 1.0f; // race lane-as-bits
        all->tag = 1;
        all->age = 1; // race copied-member
    }
}

void raise_to(global int *most, int value)
{
    atomic_max(most, value);
}

// launch: pretests 16/8 i32[8]:zero i32[64]
kernel void pretests(global int *most, global int *out)
{
    int id = get_global_id(0);
    if (max(most[0], 2) < id) {
        int twice = 2 * id;
        raise_to(&most[0], twice);
    }
    if (id > most[1]) // race pretest-of-another
        atomic_max(most + 2, id);
    atomic_max(most + 1, id); // race pretest-of-another
    int mark = 0;
    if (id > most[3]) { // race pretest-with-a-mark
        atomic_max(most + 3, id); // race pretest-with-a-mark
        mark = 1;
    }
    out[id] = mark;
    if (id < 8) {
        if (most[4] > id) // race pretest-that-skips-more
            return;
        atomic_max(most + 4, id); // race pretest-that-skips-more
        out[16 + id] = 1;
        return;
    }
    if (most[5])
        return;
    if (!atomic_xchg(&most[5], 1))
        out[32] = id;
}

// launch: claims 16/8 i32[4]:zero i32[4]:zero i32[17]:zero
kernel void claims(global int *owners, global int *uses, global int *list)
{
    int id = get_global_id(0);
    list[1 + atomic_inc(list)] = id;
    barrier(EVERYTHING);
    if (atomic_cmpxchg(&owners[id % 2], 0, 7) <= 7)
        uses[id % 2] += id; // race after-atomics: uses[
}

// launch: events 8/8 i32[8] i32=0
// misuses the device
kernel void events(global int *in, int wanted)
{
    local int tile[8], other[8];
    event_t none = 0, lost;
    if (wanted)
        none = async_work_group_copy(other, in, 8, 0);
    wait_group_events(1, &none); // race no-event: no async copy has returned
    lost = async_work_group_copy(tile, in, 8, 0); // race no-wait: never waited for
}
