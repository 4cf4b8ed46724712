// Wrong formats. OpenCL C 1.1 keeps them from the driver's own printf, which they can crash.
//@ options: -w -cl-std=CL1.1
#include "assert.cl"

// The format and the values are then shown as they are.
//@ test wrong: wrong 1 one=1
kernel void wrong(int one)
{
    PRINT("%d %d", one); //@ here: unchecked //@ here: print
    PRINT("%d", one, one); //@ here: unchecked //@ here: print message="%d 1 1"
    PRINT("%f", one); //@ here: unchecked //@ here: print
    PRINT("%d", 1.5f); //@ here: unchecked //@ here: print
    PRINT("%s", one); //@ here: unchecked //@ here: print
    PRINT("%n", &one); //@ here: unchecked //@ here: print
    PRINT("%v4hld", (int2)(one)); //@ here: unchecked //@ here: print
    PRINT("%*d", one, one); //@ here: unchecked //@ here: print
    PRINT("50%"); //@ here: unchecked //@ here: print
    assert_msg(!one, "%y", one); //@ here: unchecked //@ here: assert
    assert(!one); //@ here: assert
}
