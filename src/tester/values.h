/* Reads numbers, and vectors and structs in braces, as C's initialisers have them. */
#ifndef CLASSERT_TESTER_VALUES_H
#define CLASSERT_TESTER_VALUES_H

#include "data/element.h"
#include "tester/reader.h"

/* `bytes` is zeroed, and has the element's size. */
void value_read(struct reader *reader, struct element element, unsigned char *bytes);

/* The same for an item of a list, whose own braces may be left out. */
void value_read_item(struct reader *reader, struct element element, unsigned char *bytes);

long double value_read_number(struct reader *reader, struct number_type type);

#endif
