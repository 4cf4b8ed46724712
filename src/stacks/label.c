#include "stacks/label.h"

#include "stacks/chain.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static const char *_Atomic from_host, *_Atomic from_environment;
static pthread_once_t first_read = PTHREAD_ONCE_INIT;

static void read_environment(void)
{
    const char *text = getenv("CLASSERT_LABEL"), *known = from_environment;
    bool is_pytests = !text || !*text;
    text = is_pytests ? getenv("PYTEST_CURRENT_TEST") : text;
    if (!text || !*text) {
        from_environment = NULL;
        return;
    }
    /* pytest ends the test's name with " (setup)", " (call)" or " (teardown)". */
    const char *phase = is_pytests ? strrchr(text, ' ') : NULL;
    size_t length = phase && phase[1] == '(' ? (size_t)(phase - text) : strlen(text);
    if (known && !strncmp(known, text, length) && !known[length])
        return;
    char *name = strndup(text, length);
    from_environment = name ? chain_text(name) : NULL;
    free(name);
}

const char *label_now(void)
{
    pthread_once(&first_read, read_environment);
    const char *own = from_host;
    return own ? own : from_environment;
}

void label_set(const char *text)
{
    from_host = text && *text ? chain_text(text) : NULL;
}

void label_reread(void)
{
    if (!from_host)
        read_environment();
}
