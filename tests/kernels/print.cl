// PRINT's formats.
//@ options: -w
#include "assert.cl"

//@ test formats: formats 1 one=1
kernel void formats(int one)
{
    float f = 1.5f * one;
    PRINT("plain"); //@ here: print message=plain
    PRINT("ends itself\n"); //@ here: print message="ends itself"
    PRINT("%d %i %u", -one, one, -one); //@ here: print message="-1 1 4294967295"
    PRINT("%x %X %#o %#x", 255 * one, 255 * one, 8 * one, -one); //@ here: print message="ff FF 010 0xffffffff"
    PRINT("[%5d][%-5d][%05d][%+d][% d][%.3d]", one, one, one, one, one, one); //@ here: print message="[    1][1    ][00001][+1][ 1][001]"
    PRINT("%ld %lu %lx", LONG_MIN * one, ULONG_MAX * one, 1L << 40); //@ here: print message="-9223372036854775808 18446744073709551615 10000000000"
    PRINT("%zu %td", (size_t)7 * one, (ptrdiff_t)-7 * one); //@ here: print message="7 -7"
    PRINT("%hhd %hhu %hd %hu", 255 * one, 257 * one, 65535 * one, -one); //@ here: print message="-1 1 -1 65535"
    PRINT("%d %u %d", (char)-one, (uchar)200, (bool)one); //@ here: print message="-1 200 1"
    PRINT("%f %.1f %8.2e %g %G %a", f, f, f, f, f * INFINITY, f); //@ here: print message="1.500000 1.5 1.50e+00 1.5 INF 0x1.8p+0"
    PRINT("%c%c 100%%", 'o' * one, 'k'); //@ here: print message="ok 100%"
    PRINT("%s, [%5s][%-3s][%.2s]", "%d text", "ab", "a", "abc"); //@ here: print message="%d text, [   ab][a  ][ab]"
    PRINT("%v4d", (int4)(1, -2, 3, 4) * one); //@ here: print message=1,-2,3,4
    PRINT("%.1v2hlf", (float2)(f, 2)); //@ here: print message=1.5,2.0
    PRINT("%#v3hhx %v2hd %v2lu", (uchar3)(255, 1, 2), (short2)(-one), (ulong2)(one)); //@ here: print message="0xff,0x1,0x2 -1,-1 1,1"
    PRINT("%p", (global int *)0); //@ here: print message=NULL
    PRINT("%d", get_global_id(0)); //@ here: print message=0
    PRINT("tab\t\"quoted\" \\ \101\x42"); //@ here: print '"quoted" \ AB$'
#define TWO_PARTS \
    "two "        \
    "parts %d"
    PRINT(TWO_PARTS, one); //@ here: print message="two parts 1"
    PRINT_IF(one > 1, "never");
    PRINT_IF(one, "if %d", one); //@ here: print message="if 1"
}

//@ test first_only: first_only 4x4/2x2+5x6
kernel void first_only(void)
{
    PRINT_ONCE("once"); //@ here: print id=5,6,0
}

//@ test own_name: own_name 1
kernel void own_name(void)
{
    PRINT("in %s", __func__); //@ here: print message="in own_name"
    assert(!"unreachable"); //@ here: assert without=0x
}
