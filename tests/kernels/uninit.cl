// An unwritten value is reported at its read, once it decides a branch or an address, or is stored.
// llvmpipe takes minutes to build this many uses. uninit-buffers.test has a few that it runs.
//@ except: llvmpipe
//@ options: -w
//@ checks: default,uninit
typedef struct {
    char tag;
    int count;
    float3 at;
} item;

static int twice(int x)
{
    return 2 * x;
}

static void set_if(int *p, int wanted)
{
    if (wanted)
        *p = 1;
}

static float sum(const float *p, int n)
{
    float total = 0;
    while (n--)
        total += p[n]; //@ here: uninit row[3] "a private array"
    return total;
}

//@ test variables: variables 1 out=zero[16] no=0
kernel void variables(global int *out, int no)
{
    int stored, branch, address, passed, pointed, total;
    out[0] = stored; //@ here: uninit "value: stored$" "a private variable" "stored in a buffer"
    if (branch > 0) //@ here: uninit "value: branch$" "decides a branch"
        out[1] = 1;
    out[address & 1] = 1; //@ here: uninit "value: address$" "decides an address"
    int copy = passed; //@ here: uninit "value: passed$" other=+1 "it is stored"
    out[2] = twice(copy);
    set_if(&pointed, no);
    out[3] = pointed; //@ here: uninit "value: pointed$"
    for (int i = 0; i < 2; i++) {
        int each;
        if (i == no)
            each = 1;
        out[4] = each; //@ here: uninit "value: each$"
        total += i; //@ here: uninit "value: total$" other=+2 "it is stored"
    }
    out[5] = total;
    float row[4];
    row[0] = row[1] = row[2] = 1;
    out[6] = sum(row, 4 - no);
    int4 v;
    v.xz = (int2)(1, 2);
    int4 turned = v.wzyx; //@ here: uninit "value: v.wzyx$" other=+2 "it is stored"
    out[7] = turned.y + turned.odd.y;
    out[8] = turned.lo.x;
}

static item miss(void)
{
    item none;
    none.tag = 0;
    return none;
}

// A struct that is partly unwritten is copied. Its other members stay unwritten in the buffer.
//@ test structs: structs 1 full=zero[48] out=zero[4]
kernel void structs(global int *full, global int *out)
{
    global item *items = (global item *)full;
    local item shared;
    item nothing, summed;
    int unset;
    items[0] = miss();
    shared.count = 1;
    items[1] = shared;
    items[2] = (item){1, unset, (float3)(0)};
    out[0] = items[0].tag + items[1].count + items[2].tag;
    out[1] = items[0].count + 1; //@ here: uninit full[1]$
    out[2] = items[2].count + 1; //@ here: uninit full[17]$
    items[3] = nothing; //@ here: uninit "value: nothing$"
    summed.tag = 1;
    summed.count += 1; //@ here: uninit "value: summed.count$" other=+1 "it is stored"
    items[4] = summed;
    item passed = shared; //@ here: uninit "value: shared$" other=+1 "it is stored"
    out[3] = passed.tag;
}

//@ test not_faults: not_faults 1 out=zero[32] no=0
//@ expect: out={1, 3, 7, 0, 5, 67305985, 2, 6, ...}
kernel void not_faults(global int *out, int no)
{
    int junk, set, row[4];
    set_if(&set, !no);
    out[0] = set;
    int dropped = twice(junk) > 3 ? junk : -junk;
    out[1] = no ? dropped : 3;
    int2 half_set;
    half_set.x = 7;
    out[2] = select((int2)(0), half_set, (int2)(-1, no)).x + ((int2)(-1, no) ? half_set : 0).y;
    out[3] = junk * no + (junk & no) + (no && junk);
    junk = 5;
    out[4] = junk;
    uint word;
    for (int i = 0; i < 4; i++)
        word = (word & ~(0xffu << 8 * i)) | (i + 1) << 8 * i;
    out[5] = word;
    // Neither write can be followed, so the array and the variable count as written.
    struct {
        int *p;
    } kept = {row};
    kept.p[no] = 2;
    out[6] = row[0];
    float whole;
    fract(6.5f, &whole);
    out[7] = whole;
    item padded;
    padded.tag = padded.count = 1;
    padded.at.xy = padded.at.z = 1;
    *(global item *)(out + 8) = padded;
    for (int i = 0; i < (int)sizeof padded; i++)
        ((global char *)(out + 16))[i] = ((char *)&padded)[i];
}

//@ test in_local: in_local 4/4 out=iota[4, 1] given=local[4] fresh=unset[4] n=3
kernel void in_local(global int *out, local int *given, global int *fresh, int n)
{
    local int tile[4], counts[1], through[4], copied[4];
    int me = get_local_id(0);
    if (me < n)
        tile[me] = given[me] = me;
    atomic_inc(counts);
    through[me] = fresh[me] + 1; //@ here: uninit fresh[ "argument 2" other=+7 "it is stored"
    event_t copy = async_work_group_copy(copied, out, n, 0);
    wait_group_events(1, &copy);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    out[me] = tile[3 - me]; //@ here: uninit tile[3]$ "a local array" count=1 id=0,0,0
    out[me] = given[me]; //@ here: uninit given[3]$ "argument 1" count=1 id=3,0,0
    out[me] = *counts; //@ here: uninit counts[0]$ count=4
    out[me] = through[3 - me];
    out[me] = copied[me]; //@ here: uninit copied[3]$ count=1
}

// A plain copy is no fault, and carries the state with it, even into a buffer that was all written.
//@ test buffers: buffers 1 fresh=unset[8] full=iota[8, 1] out=zero[8] one=1
kernel void buffers(global int *fresh, global int *full, global int *out, int one)
{
    fresh[0] = 1;
    vstore2((int2)(1), 0, fresh + 2);
    full[0] = fresh[0];
    int in_between = fresh[one];
    full[1] = in_between;
    out[0] = full[0] + 1;
    out[1] = full[one] + 1; //@ here: uninit full[1]$
    int2 pair = vload2(0, fresh + 3); //@ here: uninit fresh[4]$ other=+2 "it is stored"
    out[2] = pair.x + 1;
    out[3] = pair.y + 1;
    atomic_add(fresh + 5, 1);
    out[4] = -fresh[5]; //@ here: uninit fresh[5]$
    atomic_xchg(fresh + 6, 1);
    out[5] = -fresh[6];
    fresh[7]++; //@ here: uninit fresh[7]$
}

static __attribute__((noinline)) void store(global int *out, int x)
{
    *out = x;
}

// Clang takes it that no unwritten value is passed to a function, and would drop each first arm.
//@ test passed_on: passed_on 1 out=zero[2] yes=1 also=1
//@ except: Oclgrind // It cannot run what its optimiser makes of the original.
kernel void passed_on(global int *out, int yes, int also)
{
    int row[3];
    item one;
    row[0] = one.tag = 1;
    store(out, yes ? row[2] : max(out[0], 1)); //@ here: uninit row[2]$
    store(out + 1, also ? one.count : max(out[1], 1)); //@ here: uninit "value: one.count$"
}

//@ test a loop's own variable: header 1 out=zero[4]
kernel void header(global int *out)
{
    for (int set = 0, unset; set < 1; set++)
        out[0] = unset; //@ here: uninit "value: unset$"
    for (uint counter; counter < 2; counter++) //@ here: uninit "value: counter$" "a branch"
        out[counter] = 1;
}

// A kernel whose only read is a part of an update, or of an atomic, still gets the code for reads.
//@ test an update is a read: update 1 fresh=unset[1]
kernel void update(global int *fresh)
{
    *fresh += 1; //@ here: uninit fresh[0]$
}

//@ test so is an atomic: take 1 fresh=unset[1] out=zero[1]
kernel void take(global int *fresh, global int *out)
{
    if (atomic_inc(fresh)) //@ here: uninit fresh[0]$ "a branch"
        *out = 1;
}
