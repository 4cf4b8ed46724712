// Each operation that can overflow, just past its limit and just within it.
//@ options: -Werror
//@ checks: default,overflow
#pragma clang diagnostic ignored "-Winteger-overflow"
#define BYTES (4096 * 4096 * 256)

static int scaled(int value, int factor)
{
    return value * factor; //@ here: overflow "signed overflow in int: value * factor" via=operators
}

//@ test operators: operators 1 out=fill[9, 2147483647] wide=iota[3, 1] most=2147483647 widest=9223372036854775807
//@ expect: out={-2147483648, 2147483646, -2, -2147483648, -2147483648, -2147483648, -2, ...}
kernel void operators(global int *out, global long *wide, int most, long widest)
{
    int least = -most - 1, at = 4;
    ushort all_ones = (ushort)most;
    out[0] = most + 1; //@ here: overflow "signed overflow in int: most + 1" "most = 2147483647$"
    out[1] = least - 2; //@ here: overflow "least = -2147483648$"
    out[2] = scaled(most, 2);
    out[3] = -least; //@ here: overflow -least
    out[at++]++; //@ here: overflow "out[at++] = 2147483647$"
    out[at++] += 1; //@ here: overflow "+= 1"
    out[at] *= 2; //@ here: overflow "*= 2"
    out[7] = all_ones * all_ones; //@ here: overflow "all_ones = 65535$"
    out[8] = BYTES; //@ here: overflow "signed overflow in int"
    wide[0] = widest + 1; //@ here: overflow "signed overflow in long"
    wide[1] = -2 - widest; //@ here: overflow "signed overflow in long"
    wide[2] = (widest / 3 + 1) * 3; //@ here: overflow "signed overflow in long"
}

//@ test lanes: lanes 1 out=(int)iota[8, 1] most=2147483647
kernel void lanes(global int4 *out, int most)
{
    char4 small = (char4)(1, 2, (char)(most >> 24), 4);
    int3 three = (int3)(0, 0, most);
    out[0] = convert_int4(small + (char)1); //@ here: overflow "in char4" "small = (1, 2, 127, 4)$"
    three.yz++; //@ here: overflow "in int2"
    out[1].xyz = three.x ? three : -three; //@ here: overflow "in int3"
}

//@ test factors: factors 1 out=iota[3, 1] wide=8388608
kernel void factors(global int *out, int wide)
{
    out[0] = mad24(2, wide, 1); //@ here: overflow "a factor does not fit in 24 bits" "wide = 8388608$"
    out[1] = mul24(2u * wide, 1u); //@ here: overflow 16777216$
    out[2] = mul24((int2)(1, -wide - 1), (int2)(1)).x; //@ here: overflow "(1, -8388609)"
}

//@ test conversions: conversions 1 out=iota[8, 1] big=2147483648 edge=255.5 none=nan
kernel void conversions(global int *out, float big, float edge, float none)
{
    out[0] = (int)big; //@ here: overflow "a value does not fit in int: (int)big" "big = 2.1474836e+09$"
    out[1] = none; //@ here: overflow "none = nan$"
    out[2] = (uint)-edge; //@ here: overflow "does not fit in uint"
    out[3] = convert_uchar_rte(edge); //@ here: overflow "does not fit in uchar"
    out[4] = convert_uchar2_rtp((float2)(1, edge)).x; //@ here: overflow "(1, 255.5)"
    out[5] = convert_uint_rtn(edge - 256); //@ here: overflow -0.5
    out[6] *= big; //@ here: overflow "out[6] = 7$" "the result = 1.5032386e+10$"
    out[7] = ((short2)(1, big)).x; //@ here: overflow "does not fit in short"
}

//@ test within: within 1 out=iota[12, 1] most=2147483647 widest=9223372036854775807 edge=255.5
//@ expect: out={2147483647, -2147483648, -128, -2, -1, 255, 0, -2147483648, 2147483647, 1, 4, 2139095041}
kernel void within(global int *out, int most, long widest, float edge)
{
    enum { ROOM = 2 * 3 - 1 };
    const int count = ROOM - 1;
    char small = (char)(most >> 24), room[count];
    bool any = edge;
    out[0] = most - 1 + 1;
    out[1] = -most - 1;
    out[2] = ++small;
    out[3] = (uint)most * 2 + (most << 1) - (most << 1);
    out[4] = (int)((-widest - 1) / 2 * 2 + widest);
    out[5] = convert_uchar(edge) & convert_uchar_rtn(edge) & convert_uchar_sat_rte(edge * 9);
    out[6] = (uint)(255 - edge) + convert_uint_rte(255 - edge);
    out[7] = (int)(edge - 255.5f - 2147483648.0f);
    out[8] = mad24(most >> 8, 0, most) + mul24(-(most >> 8) - 1, 0);
    out[9] = any;
    out[10] = (int)(out + sizeof room - out);
    out[11] = (int)mul24((uint)most >> 7, 0u) + as_int(INFINITY) + 1;
}
