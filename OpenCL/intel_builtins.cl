/* For the instrumenter's parser alone: the functions of cl_intel_subgroups_char,
 * cl_intel_subgroups_long and cl_intel_subgroup_local_block_io, which Clang 15's header lacks. */
#pragma clang system_header

#define CLASSERT_BUILTIN __attribute__((overloadable))

#define CLASSERT_BLOCK(type, suffix, lanes)                                                          \
    CLASSERT_BUILTIN type##lanes intel_sub_group_block_read##suffix##lanes(const __global type *);  \
    CLASSERT_BUILTIN type##lanes intel_sub_group_block_read##suffix##lanes(const __local type *);   \
    CLASSERT_BUILTIN type##lanes intel_sub_group_block_read##suffix##lanes(read_only image2d_t, int2); \
    CLASSERT_BUILTIN void intel_sub_group_block_write##suffix##lanes(__global type *, type##lanes); \
    CLASSERT_BUILTIN void intel_sub_group_block_write##suffix##lanes(__local type *, type##lanes);  \
    CLASSERT_BUILTIN void intel_sub_group_block_write##suffix##lanes(write_only image2d_t, int2, type##lanes);

#define CLASSERT_SHUFFLES(type)                                           \
    CLASSERT_BUILTIN type intel_sub_group_broadcast(type, uint);          \
    CLASSERT_BUILTIN type intel_sub_group_shuffle(type, uint);            \
    CLASSERT_BUILTIN type intel_sub_group_shuffle_xor(type, uint);        \
    CLASSERT_BUILTIN type intel_sub_group_shuffle_down(type, type, uint); \
    CLASSERT_BUILTIN type intel_sub_group_shuffle_up(type, type, uint);

#define CLASSERT_SUMS(operation)                                          \
    CLASSERT_BUILTIN char intel_sub_group_##operation(char);              \
    CLASSERT_BUILTIN uchar intel_sub_group_##operation(uchar);

#define CLASSERT_OPERATION(name)        \
    CLASSERT_SUMS(reduce##name)         \
    CLASSERT_SUMS(scan_inclusive##name) \
    CLASSERT_SUMS(scan_exclusive##name)

#define CLASSERT_WITH_LANES(lanes)     \
    CLASSERT_BLOCK(uchar, _uc, lanes)  \
    CLASSERT_BLOCK(ushort, _us, lanes) \
    CLASSERT_BLOCK(uint, _ui, lanes)   \
    CLASSERT_BLOCK(uint, , lanes)      \
    CLASSERT_BLOCK(ulong, _ul, lanes)  \
    CLASSERT_SHUFFLES(char##lanes)     \
    CLASSERT_SHUFFLES(uchar##lanes)

CLASSERT_WITH_LANES()
CLASSERT_WITH_LANES(2)
CLASSERT_WITH_LANES(4)
CLASSERT_WITH_LANES(8)
CLASSERT_WITH_LANES(16)
CLASSERT_SHUFFLES(char3)
CLASSERT_SHUFFLES(uchar3)
CLASSERT_OPERATION(_add)
CLASSERT_OPERATION(_min)
CLASSERT_OPERATION(_max)
