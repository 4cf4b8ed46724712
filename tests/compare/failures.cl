/* Kernels that run on one side and not on the other. */
#define ID ((int)get_global_id(0))

kernel void plain(global int *out)
{
#if defined(THERE) && defined(TYPO)
    out[ID] = no_such_name;
#elif defined(THERE) && defined(FEATURE)
#error this needs an extension
#endif
    out[ID] = ID;
}

kernel void roomy(global int *out, local int *room)
{
    room[ID] = 1;
    out[ID] = room[ID];
}

kernel void spins(volatile global int *out)
{
#ifdef THERE
    while (out[ID])
        continue;
#endif
    out[ID] = 0;
}

kernel void overruns(global int *out)
{
#ifdef THERE
    out[ID + (1L << 40)] = 1;
#endif
    out[ID] = 0;
}

#ifdef THERE
kernel void retyped(global float *out)
#else
kernel void retyped(global int *out)
#endif
{
    out[ID] = 1;
}
