//@ options: -Werror

//@ test division: division 1 out=iota[14, 1] zero=0 minus=-1
//@ expect: out={0, 0, 0, 0, 0, 0, 0, 0, 0, 128, 0, -3, 1, 0}
kernel void division(global int *out, int zero, int minus)
{
    int least = INT_MIN + zero;
    out[0] = 7 / zero; //@ here: division "division by zero: 7 / zero" "zero = 0$"
    out[1] = 7u % (uint)zero; //@ here: division "division by zero"
    out[2] = least / minus; //@ here: division "division overflows" "least = -2147483648$" "minus = -1$"
    out[3] = least % minus; //@ here: division "division overflows"
    out[4] = (LONG_MIN + zero) / minus != 0; //@ here: division "division overflows"
    out[5] /= zero; //@ here: division "division by zero"
    out[6] = ((int4)(8) / (int4)(1, 2, zero, 4)).z; //@ here: division "division by zero" "(1, 2, 0, 4)"
    out[7] = ((uchar2)(8) % (uchar)zero).y; //@ here: division "division by zero"
    char c = 5;
    c %= zero; //@ here: division "division by zero"
    out[8] = c;
    out[9] = (char)(zero - 128) / (char)minus;
    out[10] = (uint)least / (uint)minus;
    out[11] = (zero ? 7 / zero : 7 / (2 * minus)) + (zero && 7 % zero);
    out[12] = isinf(7.0f / zero);
    out[13] = ((int3)(zero) / (int3)(minus)).z;
    int sized[8 / 2] = {9 / 3};
    switch (zero) {
    case 4 / 2:
        out[0] = sized[0] + sizeof(1 / zero);
    }
}
