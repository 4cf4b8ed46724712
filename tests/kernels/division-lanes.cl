// A vector condition skips nothing, so a division under one is made in every lane.
// llvmpipe ends every loop after 65,535 turns.
//@ except: llvmpipe
//@ options: -Werror
static int4 quotient(int4 n, int4 d)
{
    return n / d; //@ here: division "by zero" "both sides"
}

// The results are right all the same, so the long loop must run to its end.
//@ test discarded: discarded 1 numbers=(int)fill[4, 12] divisors=(int)iota[4] turns=fill[1, 1200000]
//@ expect: numbers={0, 36, 18, 12}
//@ expect: turns={-1200000}
kernel void discarded(global int4 *numbers, global int4 *divisors, global volatile int *turns)
{
    int4 n = *numbers, d = *divisors;
    int4 sum = d != 0 ? n / d : 0; //@ here: division "by zero" "both sides" "n / (d != 0 ? d : 1)"
    sum += select((int4)(0), n / d, d != 0); //@ here: division "by zero" "both sides"
    sum += d == 0 ? 0 : quotient(n, d);
    sum &= d != 0 && n % d == 0; //@ here: division "by zero" "both sides"
    *divisors = n / (d != 0 ? d : 1);
    *numbers = sum;
    int taken = 0;
    while (taken < *turns)
        taken++;
    *turns = -taken;
}

//@ test scalar_condition: scalar_condition 1 n=(int)iota[4, 1] d=(int)iota[4] wanted=1
kernel void scalar_condition(global int4 *n, global int4 *d, int wanted)
{
    n[0] = wanted ? n[0] / d[0] : 0; //@ here: division "by zero" without="both sides"
}
