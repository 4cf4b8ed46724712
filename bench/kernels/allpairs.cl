/* Gravity between all pairs of bodies, with an assertion in the innermost loop. */
#include "assert.cl"

kernel void allpairs(global const float4 *bodies, global float4 *accelerations, int n,
                     float softening)
{
    int i = get_global_id(0);
    float4 self = bodies[i];
    float ax = 0.0f, ay = 0.0f, az = 0.0f;
    for (int j = 0; j < n; j++) {
        float4 other = bodies[j];
        float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
        float squared = dx * dx + dy * dy + dz * dz + softening;
        assert(squared > 0.0f);
        float inverse = rsqrt(squared);
        float pull = other.w * inverse * inverse * inverse;
        ax += pull * dx;
        ay += pull * dy;
        az += pull * dz;
    }
    accelerations[i] = (float4)(ax, ay, az, 0.0f);
}
