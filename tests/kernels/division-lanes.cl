// A vector condition skips nothing, so a division under one is made in every lane.
// llvmpipe ends every loop after 65,535 turns.
// except: llvmpipe
// build: -Werror
static int4 quotient(int4 n, int4 d)
{
    return n / d; // division: by zero | both sides
}

// The results are right all the same, so the long loop must run to its end.
// run: discarded 1 i32[4]:fill=12 i32[4]:iota i32[1]:fill=1200000
// leaves 0: 0 36 18 12
// leaves 2: -1200000
kernel void discarded(global int4 *numbers, global int4 *divisors, global volatile int *turns)
{
    int4 n = *numbers, d = *divisors;
    int4 sum = d != 0 ? n / d : 0; // division: by zero | both sides | n / (d != 0 ? d : 1)
    sum += select((int4)(0), n / d, d != 0); // division: by zero | both sides
    sum += d == 0 ? 0 : quotient(n, d);
    sum &= d != 0 && n % d == 0; // division: by zero | both sides
    *divisors = n / (d != 0 ? d : 1);
    *numbers = sum;
    int taken = 0;
    while (taken < *turns)
        taken++;
    *turns = -taken;
}

// run: scalar_condition 1 i32[4] i32[4]:iota i32=1
kernel void scalar_condition(global int4 *n, global int4 *d, int wanted)
{
    n[0] = wanted ? n[0] / d[0] : 0; // division: by zero | !both sides
}
