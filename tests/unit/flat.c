/* Flat blocks: what is read is what was written, and any other block is refused. */
#include "base/flat.h"
#include "tap.h"

#include <stdlib.h>
#include <string.h>

struct leaf {
    const char *name;
    long long weight;
};

struct tree {
    const char *name, *note;
    ARRAY(struct leaf) leaves;
    ARRAY(unsigned) rings;
    const struct leaf *top;
};

static const struct schema leaf =
    STRUCT_SCHEMA(struct leaf, FIELD(struct leaf, name), FIELD(struct leaf, weight));

#define TREE_SCHEMA(first, second)                                                    \
    STRUCT_SCHEMA(struct tree, FIELD(struct tree, first), FIELD(struct tree, second), \
                  NESTED(struct tree, leaves, ARRAY_OF(leaf)),                        \
                  NESTED(struct tree, rings, ARRAY_OF(schema_int32)),                 \
                  NESTED(struct tree, top, POINTER_TO(leaf)))

static const struct schema tree = TREE_SCHEMA(name, note), reordered = TREE_SCHEMA(note, name);

static const char json[] = "{\"name\":\"elm\",\"leaves\":[{\"name\":\"\",\"weight\":-5000000000},"
                           "{\"weight\":2}],\"rings\":[1,2,3],\"top\":{\"name\":\"odd\"}}";

int main(void)
{
    size_t size;
    struct tree *written = schema_read(&tree, json, strlen(json));
    char *block = flat_write(&tree, written, &size);
    schema_drop(written);

    struct tree *read = flat_read(&tree, block, size);
    char *again = read ? schema_write(&tree, read) : NULL;
    is_text(again, json, "a block outlives the value that it was written from");
    free(again);
    schema_drop(read);

    ok(!flat_read(&reordered, block, size), "a block of another layout is refused");

    /* Each shorter block keeps the digest at its end, so that only the walk can refuse it. */
    size_t accepted = 0;
    while (size-- > sizeof(unsigned)) {
        char *digest = block + size - sizeof(unsigned);
        memmove(digest, digest + 1, sizeof(unsigned));
        accepted += flat_read(&tree, block, size) != NULL;
    }
    ok(!accepted, "so is each block that is cut short");
    free(block);
    return done_testing();
}
