#include "runtime/intercept/relays.h"

#include "base/lock.h"

/* clang-format off */
#define EIGHT(each, high) \
    each(high##0) each(high##1) each(high##2) each(high##3) \
    each(high##4) each(high##5) each(high##6) each(high##7)
#define SIXTY_FOUR(each, high) \
    EIGHT(each, high##0) EIGHT(each, high##1) EIGHT(each, high##2) EIGHT(each, high##3) \
    EIGHT(each, high##4) EIGHT(each, high##5) EIGHT(each, high##6) EIGHT(each, high##7)
/* clang-format on */

/* The numbers are octal. */
#define EACH_RELAY(each) SIXTY_FOUR(each, 00) SIXTY_FOUR(each, 01)
enum { MOST_RELAYS = 128 };

typedef uintptr_t wrapper(const struct extension *extension, WORD_PARAMETERS);

static struct extension extensions[MOST_RELAYS];

#define DEFINE(number)                                                                       \
    static uintptr_t relay_##number(WORD_PARAMETERS)                                         \
    {                                                                                        \
        return ((wrapper *)extensions[number].wrapper)(&extensions[number], WORD_ARGUMENTS); \
    }
EACH_RELAY(DEFINE)

#define LIST(number) (any_function *)relay_##number,
static any_function *const relays[MOST_RELAYS] = {EACH_RELAY(LIST)};

PROCESS_LOCK(lock);

any_function *relay_for(const struct extension *extension)
{
    size_t at = 0;
    pthread_mutex_lock(&lock);
    while (at < MOST_RELAYS && extensions[at].real &&
           (extensions[at].real != extension->real || extensions[at].name != extension->name))
        at++;
    if (at < MOST_RELAYS && !extensions[at].real)
        extensions[at] = *extension;
    pthread_mutex_unlock(&lock);
    return at < MOST_RELAYS ? relays[at] : NULL;
}
