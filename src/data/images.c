#include "data/images.h"

#include <strings.h>

/* clang-format off */
const struct constant image_types[] = {
    {"image1d_t",             CL_MEM_OBJECT_IMAGE1D,        1, {0}},
    {"image1d_buffer_t",      CL_MEM_OBJECT_IMAGE1D_BUFFER, 1, {0}},
    {"image1d_array_t",       CL_MEM_OBJECT_IMAGE1D_ARRAY,  2, {0}},
    {"image2d_t",             CL_MEM_OBJECT_IMAGE2D,        2, {0}},
    {"image2d_depth_t",       CL_MEM_OBJECT_IMAGE2D,        2, {0}},
    {"image2d_array_t",       CL_MEM_OBJECT_IMAGE2D_ARRAY,  3, {0}},
    {"image2d_array_depth_t", CL_MEM_OBJECT_IMAGE2D_ARRAY,  3, {0}},
    {"image3d_t",             CL_MEM_OBJECT_IMAGE3D,        3, {0}},
    {0},
};

#define ORDER(name, channels) {#name, CL_##name, channels, {0}}
const struct constant channel_orders[] = {
    ORDER(R, 1), ORDER(A, 1), ORDER(INTENSITY, 1), ORDER(LUMINANCE, 1), ORDER(DEPTH, 1),
    ORDER(RG, 2), ORDER(RA, 2), ORDER(RGB, 3), ORDER(sRGB, 3),
    ORDER(RGBA, 4), ORDER(BGRA, 4), ORDER(ARGB, 4), ORDER(ABGR, 4), ORDER(sRGBA, 4),
    ORDER(sBGRA, 4), {0},
};

#define TYPE(name, kind, size) {#name, CL_##name, 0, {kind, size}}
#define PACKED(name, size) {#name, CL_##name, 1, {'u', size}}
const struct constant channel_types[] = {
    TYPE(SNORM_INT8, 'i', 1), TYPE(SNORM_INT16, 'i', 2),
    TYPE(UNORM_INT8, 'u', 1), TYPE(UNORM_INT16, 'u', 2),
    TYPE(SIGNED_INT8, 'i', 1), TYPE(SIGNED_INT16, 'i', 2), TYPE(SIGNED_INT32, 'i', 4),
    TYPE(UNSIGNED_INT8, 'u', 1), TYPE(UNSIGNED_INT16, 'u', 2), TYPE(UNSIGNED_INT32, 'u', 4),
    TYPE(HALF_FLOAT, 'f', 2), TYPE(FLOAT, 'f', 4),
    PACKED(UNORM_SHORT_565, 2), PACKED(UNORM_SHORT_555, 2), PACKED(UNORM_INT_101010, 4), {0},
};

const struct constant addressing_modes[] = {
    {"none",            CL_ADDRESS_NONE,            0, {0}},
    {"clamp_to_edge",   CL_ADDRESS_CLAMP_TO_EDGE,   0, {0}},
    {"clamp",           CL_ADDRESS_CLAMP,           0, {0}},
    {"repeat",          CL_ADDRESS_REPEAT,          0, {0}},
    {"mirrored_repeat", CL_ADDRESS_MIRRORED_REPEAT, 0, {0}},
    {0},
};

const struct constant filter_modes[] = {
    {"nearest", CL_FILTER_NEAREST, 0, {0}},
    {"linear",  CL_FILTER_LINEAR,  0, {0}},
    {0},
};
/* clang-format on */

const struct constant *constant_named(const struct constant *table, const char *name)
{
    while (table->name && strcasecmp(table->name, name) != 0)
        table++;
    return table->name ? table : NULL;
}

const struct constant *constant_valued(const struct constant *table, cl_uint value)
{
    while (table->name && table->value != value)
        table++;
    return table->name ? table : NULL;
}
