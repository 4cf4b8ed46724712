// PRINT's formats.
// build: -w
#include "assert.cl"

// run: formats 1 i32=1
kernel void formats(int one)
{
    float f = 1.5f * one;
    PRINT("plain"); // print: plain;
    PRINT("ends itself\n"); // print: ends itself;
    PRINT("%d %i %u", -one, one, -one); // print: -1 1 4294967295;
    PRINT("%x %X %#o %#x", 255 * one, 255 * one, 8 * one, -one); // print: ff FF 010 0xffffffff;
    PRINT("[%5d][%-5d][%05d][%+d][% d][%.3d]", one, one, one, one, one, one); // print: [    1][1    ][00001][+1][ 1][001];
    PRINT("%ld %lu %lx", LONG_MIN * one, ULONG_MAX * one, 1L << 40); // print: -9223372036854775808 18446744073709551615 10000000000;
    PRINT("%hhd %hhu %hd %hu", 255 * one, 257 * one, 65535 * one, -one); // print: -1 1 -1 65535;
    PRINT("%d %u %d", (char)-one, (uchar)200, (bool)one); // print: -1 200 1;
    PRINT("%f %.1f %8.2e %g %G %a", f, f, f, f, f * INFINITY, f); // print: 1.500000 1.5 1.50e+00 1.5 INF 0x1.8p+0;
    PRINT("%c%c 100%%", 'o' * one, 'k'); // print: ok 100%;
    PRINT("%s, [%5s][%-3s][%.2s]", "%d text", "ab", "a", "abc"); // print: %d text, [   ab][a  ][ab];
    PRINT("%v4d", (int4)(1, -2, 3, 4) * one); // print: 1,-2,3,4;
    PRINT("%.1v2hlf", (float2)(f, 2)); // print: 1.5,2.0;
    PRINT("%#v3hhx %v2hd %v2lu", (uchar3)(255, 1, 2), (short2)(-one), (ulong2)(one)); // print: 0xff,0x1,0x2 -1,-1 1,1;
    PRINT("%p", (global int *)0); // print: NULL;
    PRINT("%d", get_global_id(0)); // print: 0;
    PRINT("tab\t\"quoted\" \\ \101\x42"); // print: "quoted" \ AB;
#define TWO_PARTS \
    "two "        \
    "parts %d"
    PRINT(TWO_PARTS, one); // print: two parts 1;
    PRINT_IF(one > 1, "never");
    PRINT_IF(one, "if %d", one); // print: if 1;
}

// run: first_only 4x4/2x2+5x6
kernel void first_only(void)
{
    PRINT_ONCE("once"); // print: id 5,6,0;
}

// run: own_name 1
kernel void own_name(void)
{
    PRINT("in %s", __func__); // print: in own_name;
    assert(!"unreachable"); // assert: !0x
}
