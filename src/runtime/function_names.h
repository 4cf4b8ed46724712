/* Expands NAME(name), which the includer defines, for each function in functions.h. */
#define STATUS(name, ...) NAME(name)
#define OBJECT(type, name, ...) NAME(name)
#define COMMAND(name, ...) NAME(name)
#define MAPPING(name, ...) NAME(name)
#define POINTER(name, ...) NAME(name)
#define NOTHING(name, ...) NAME(name)
#include "runtime/functions.h"
#undef NAME
