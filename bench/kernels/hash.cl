/* SHA-1's compression of one message to a work-item: private arrays, passed to a helper. */
#include "assert.cl"

static void compress(uint state[5], uint w[16])
{
    uint a = state[0], b = state[1], c = state[2], d = state[3], e = state[4];
#pragma unroll
    for (int t = 0; t < 80; t++) {
        if (t >= 16)
            w[t & 15] =
                rotate(w[(t - 3) & 15] ^ w[(t - 8) & 15] ^ w[(t - 14) & 15] ^ w[t & 15], 1u);
        uint mixed;
        if (t < 20)
            mixed = bitselect(d, c, b) + 0x5a827999u;
        else if (t < 40)
            mixed = (b ^ c ^ d) + 0x6ed9eba1u;
        else if (t < 60)
            mixed = bitselect(c, b, c ^ d) + 0x8f1bbcdcu;
        else
            mixed = (b ^ c ^ d) + 0xca62c1d6u;
        uint next = rotate(a, 5u) + mixed + e + w[t & 15];
        e = d;
        d = c;
        c = rotate(b, 30u);
        b = a;
        a = next;
    }
    state[0] += a;
    state[1] += b;
    state[2] += c;
    state[3] += d;
    state[4] += e;
}

kernel void hash(global const uint *messages, global uint *digests, int words)
{
    int i = get_global_id(0);
    assert(words % 16 == 0);

    global const uint *message = messages + i * words;
    uint state[5] = {0x67452301u, 0xefcdab89u, 0x98badcfeu, 0x10325476u, 0xc3d2e1f0u};
    for (int done = 0; done < words; done += 16) {
        uint block[16];
        for (int k = 0; k < 16; k++)
            block[k] = message[done + k];
        compress(state, block);
    }
    for (int k = 0; k < 5; k++)
        digests[5 * i + k] = state[k];
}
