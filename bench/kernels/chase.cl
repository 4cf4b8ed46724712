/* Pointer chasing: each address depends on the load before it. */
#include "assert.cl"

typedef struct {
    uint next;
    uint weight;
} Node;

kernel void chase(global const Node *nodes, global uint *totals, uint node_count, int steps)
{
    size_t i = get_global_id(0);
    global const Node *node = &nodes[i];
    uint total = 0;
    for (int step = 0; step < steps; step++) {
        total += node->weight;
        assert(node->next < node_count);
        node = &nodes[node->next];
    }
    totals[i] = total;
}
