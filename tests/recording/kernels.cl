/* Kernels for the tests of recordings. Each macro makes one of them another commit's. */

kernel void plain(global int *out, int n)
{
    out[get_global_id(0)] += n;
}

kernel void edge(global int *out)
{
    int i = get_global_id(0), value = i;
#ifdef CHANGED
    value -= i == 5;
#endif
    out[i] = value; // the store
}

kernel void scale(global float *out)
{
    int i = get_global_id(0);
    float value = out[i] * 0.1f;
#if defined(LAST_BIT)
    value = nextafter(value, 100.0f);
#elif defined(CHANGED)
    value *= 1.01f;
#endif
    out[i] = value;
}

typedef struct {
    char tag;
    int value;
} item;

kernel void padded(global item *items)
{
    int i = get_global_id(0);
#ifdef CHANGED
    ((global int *)items)[2 * i] = -1;
#endif
    items[i].tag = 1;
    items[i].value = i;
}

kernel void gather(global int *list, global int *count)
{
#ifdef CHANGED
    list[atomic_inc(count)] = 7 - get_global_id(0);
#else
    list[atomic_inc(count)] = get_global_id(0);
#endif
}

kernel void paint(write_only image2d_t image)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
#ifdef CHANGED
    write_imagef(image, at, (float4)(at.x == 3 ? 9 : 1));
#else
    write_imagef(image, at, (float4)(1));
#endif
}
