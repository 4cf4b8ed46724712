#include "instrument/model/builtins.h"

#include "instrument/model/names.h"

#include <fnmatch.h>

enum {
    GROUP_VALUE = WAITS | COLLECTIVE | IMPLIES_BARRIER | MOVES,
    SUB_GROUP_VALUE = WAITS | SUB_GROUP | VARIES | MOVES,
    SHUFFLE = SUB_GROUP_VALUE | FOREIGN,
    BLOCK = SUB_GROUP | SUB_GROUP_COLLECTIVE | VARIES | MOVES | FOREIGN,
    ANY_ATOMIC = ATOMIC | VARIES | MOVES,
    QUERY = FOREIGN | REPEATABLE,
};

/* clang-format off */
#define TRAITS(pattern_, traits_) {.pattern = (pattern_), .traits = (traits_)}
#define READS_PEERS(pattern_, traits_, shape_) {(pattern_), (traits_), (shape_), 0, 0}
/* clang-format on */

/* The first row that matches counts. */
static const struct builtin rows[] = {
    TRAITS("?(work_group_)barrier", WAITS | COLLECTIVE | BARRIER),
    TRAITS("__syncthreads", WAITS | COLLECTIVE | IMPLIES_BARRIER),
    TRAITS("work_group_@(all|any|broadcast)", GROUP_VALUE | SAME_FOR_ALL | FOREIGN),
    TRAITS("work_group_reduce_*", GROUP_VALUE | SAME_FOR_ALL),
    TRAITS("work_group_scan_inclusive_*", GROUP_VALUE | VARIES),
    TRAITS("work_group_scan_*", GROUP_VALUE | VARIES | FOREIGN),
    {"async_work_group_?(strided_)copy", WAITS | COLLECTIVE | FOREIGN, TOUCHES_RUNS, READS | WRITES,
     0},
    TRAITS("async_work_group_*", WAITS | COLLECTIVE | FOREIGN),
    TRAITS("wait_group_events", WAITS | COLLECTIVE | AWAITS_COPIES | SPARES_MEMORY),
    TRAITS("get_@(max_sub_group_size|?(enqueued_)num_sub_groups)", SUB_GROUP | QUERY),
    TRAITS("get_sub_group_@(id|size)", SUB_GROUP | VARIES | SAME_IN_SUB_GROUP | QUERY),
    TRAITS("get_*sub_group*", SUB_GROUP | VARIES | QUERY),
    TRAITS("*work_group_*", WAITS | VARIES | FOREIGN | MOVES),

    TRAITS("sub_group_barrier", WAITS | SUB_GROUP | SUB_GROUP_COLLECTIVE),
    TRAITS("sub_group_@(all|any)", SHUFFLE | SUB_GROUP_COLLECTIVE | SAME_IN_SUB_GROUP),
    READS_PEERS("?(intel_)sub_group_broadcast", SHUFFLE | SUB_GROUP_COLLECTIVE | SAME_IN_SUB_GROUP,
                TOUCHES_PEER),
    READS_PEERS("?(intel_)sub_group_reduce_*",
                SUB_GROUP_VALUE | SUB_GROUP_COLLECTIVE | SAME_IN_SUB_GROUP, TOUCHES_PEERS),
    READS_PEERS("?(intel_)sub_group_scan_inclusive_*", SUB_GROUP_VALUE | SUB_GROUP_COLLECTIVE,
                TOUCHES_PEERS),
    READS_PEERS("?(intel_)sub_group_scan_*", SHUFFLE | SUB_GROUP_COLLECTIVE, TOUCHES_PEERS),
    {"intel_sub_group_block_read*", BLOCK, TOUCHES_BLOCK, READS, 0},
    {"intel_sub_group_block_write*", BLOCK, TOUCHES_BLOCK, WRITES, 2},
    TRAITS("intel_sub_group_block_prefetch*", SUB_GROUP | SPARES_MEMORY | FOREIGN),
    /* Only a part of a sub-group need make the rest of these. */
    TRAITS("sub_group_@(ballot|broadcast_first|non_uniform_@(all|any|all_equal))",
           SHUFFLE | SAME_IN_SUB_GROUP),
    READS_PEERS("sub_group_non_uniform_broadcast", SHUFFLE | SAME_IN_SUB_GROUP, TOUCHES_PEER),
    READS_PEERS("sub_group_non_uniform_reduce_*", SHUFFLE | SAME_IN_SUB_GROUP, TOUCHES_PEERS),
    READS_PEERS("sub_group_@(non_uniform_scan|clustered_reduce)_*", SHUFFLE, TOUCHES_PEERS),
    READS_PEERS("?(intel_)sub_group_shuffle", SHUFFLE, TOUCHES_PEER),
    READS_PEERS("?(intel_)sub_group_shuffle_down", SHUFFLE, TOUCHES_PEER_ABOVE),
    READS_PEERS("?(intel_)sub_group_shuffle_up", SHUFFLE, TOUCHES_PEER_BELOW),
    READS_PEERS("?(intel_)sub_group_shuffle_xor", SHUFFLE, TOUCHES_PEER_FLIPPED),
    READS_PEERS("sub_group_rotate", SHUFFLE, TOUCHES_PEER_AROUND),
    TRAITS("*sub_group*", SHUFFLE),

    TRAITS("__nvvm_@(bar|shfl|vote|match)*", WAITS | VARIES | FOREIGN),
    TRAITS("@(__nvvm_*|__builtin_amdgcn_*|clock_*|*pipe*)", VARIES | FOREIGN),

    TRAITS("@(?(read_|write_)mem_fence|atomic_work_item_fence)", FENCE),
    {"atomic_init", 0, TOUCHES_FIRST, WRITES, 2},
    {"atomic_load?(_explicit)", ANY_ATOMIC | ORDERED, TOUCHES_FIRST, READS, 0},
    {"atomic_store?(_explicit)", ANY_ATOMIC | ORDERED, TOUCHES_FIRST, WRITES, 2},
    {"atomic_flag_clear?(_explicit)", ANY_ATOMIC | ORDERED, TOUCHES_FIRST, WRITES, 0},
    {"atomic_flag_*", ANY_ATOMIC | ORDERED | EXCHANGES, TOUCHES_FIRST, READS | WRITES, 0},
    {"atomic_exchange*", ANY_ATOMIC | ORDERED | EXCHANGES, TOUCHES_FIRST, READS | WRITES, 2},
    {"atomic_compare_exchange_*", ANY_ATOMIC | ORDERED | EXCHANGES | COMPARES, TOUCHES_TWO,
     READS | WRITES, 3},
    {"atomic_fetch_*", ANY_ATOMIC | ORDERED | TOTALS, TOUCHES_FIRST, READS | WRITES, 2},
    {"atom?(ic)_xchg", ANY_ATOMIC | EXCHANGES, TOUCHES_FIRST, READS | WRITES, 2},
    {"atom?(ic)_cmpxchg", ANY_ATOMIC | EXCHANGES | COMPARES, TOUCHES_FIRST, READS | WRITES, 3},
    {"atom?(ic)_@(inc|dec)", ANY_ATOMIC | TOTALS, TOUCHES_FIRST, READS | WRITES, 0},
    {"atom?(ic)_@(add|sub|min|max|and|or|xor)", ANY_ATOMIC | TOTALS, TOUCHES_FIRST, READS | WRITES,
     2},
    {"atom?(ic)_*", ANY_ATOMIC, TOUCHES_FIRST, READS | WRITES, 2},

    {"vload*([0-9])", MOVES, TOUCHES_VECTOR, READS, 0},
    {"vload_half*([0-9])", MOVES | HALVES, TOUCHES_VECTOR, READS, 0},
    {"vloada_half*([0-9])", MOVES | HALVES | ALIGNED, TOUCHES_VECTOR, READS, 0},
    {"vstore*([0-9])", 0, TOUCHES_VECTOR, WRITES, 1},
    {"vstore_half*([0-9])?(_rt[eznp])", HALVES, TOUCHES_VECTOR, WRITES, 1},
    {"vstorea_half*([0-9])?(_rt[eznp])", HALVES | ALIGNED, TOUCHES_VECTOR, WRITES, 1},
    {"@(fract|frexp|lgamma_r|modf|remquo|sincos)", 0, TOUCHES_LAST, WRITES, 0},
    {"read_image@(f|h|i|ui)", FOREIGN | MOVES, TOUCHES_IMAGE, READS, 0},
    {"write_image@(f|h|i|ui)", FOREIGN, TOUCHES_IMAGE, WRITES, 0},

    TRAITS("get_global_?(linear_)id", VARIES | QUERY),
    TRAITS("get_local_?(linear_)id", ASKS_GROUP | VARIES | QUERY),
    TRAITS("get_@(*local_size|group_id|num_groups)", ASKS_GROUP | QUERY),
    TRAITS("get_fence", SPARES_MEMORY | QUERY),
    TRAITS("get_*", QUERY),
    TRAITS("to_@(global|local|private)", SAME_POINTER | SPARES_MEMORY),
    TRAITS("__classert_assert*", SPARES_MEMORY | FOREIGN | MOVES | ASSERTS),
    TRAITS("@(printf|prefetch|?(__)classert_*)", SPARES_MEMORY | FOREIGN | MOVES),
    TRAITS("__builtin_@(constant_p|classify_type|?(dynamic_)object_size|assume)",
           UNEVALUATED | FOREIGN),
    TRAITS("@(*_image*|intel_*|amd_*|arm_*|__*)", FOREIGN),

    TRAITS("select", SELECTS | MOVES | REPEATABLE),
    TRAITS("bitselect", SELECTS | MOVES),
    TRAITS("@(min|max|clamp|abs)", MOVES | REPEATABLE),
    TRAITS("@(shuffle*|?(f)min*|?(f)max*|fabs|copysign|floor|ceil|trunc|round|rint|sign|step)",
           MOVES),
    TRAITS("@(dot|cross|?(fast_)@(length|distance|normalize))", MIXES),
    TRAITS("@(any|all|is*)", TESTS),
    TRAITS("m@(ul|ad)24", NARROW_FACTORS | REPEATABLE),
    TRAITS("convert_+([a-z0-9])?(_rt?)", CONVERTS | REPEATABLE),
    TRAITS("convert_*", REPEATABLE),
    TRAITS("*", 0),
};

const struct builtin *builtin_named(const char *name)
{
    static struct name *known;
    struct name *entry = names_add(&known, name);
    for (const struct builtin *row = rows; !entry->value; row++)
        if (!fnmatch(row->pattern, name, FNM_EXTMATCH))
            entry->value = row;
    return entry->value;
}
