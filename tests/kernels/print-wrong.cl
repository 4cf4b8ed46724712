// Wrong formats. OpenCL C 1.1 keeps them from the driver's own printf, which they can crash.
// build: -w -cl-std=CL1.1
#include "assert.cl"

// The format and the values are then shown as they are.
// run: wrong 1 i32=1
kernel void wrong(int one)
{
    PRINT("%d %d", one); // unchecked: // print:
    PRINT("%d", one, one); // unchecked: // print: %d 1 1;
    PRINT("%f", one); // unchecked: // print:
    PRINT("%d", 1.5f); // unchecked: // print:
    PRINT("%s", one); // unchecked: // print:
    PRINT("%n", &one); // unchecked: // print:
    PRINT("%v4hld", (int2)(one)); // unchecked: // print:
    PRINT("%*d", one, one); // unchecked: // print:
    PRINT("50%"); // unchecked: // print:
    assert_msg(!one, "%y", one); // unchecked: // assert:
    assert(!one); // assert:
}
