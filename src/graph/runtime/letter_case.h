#pragma once

#include <locale.h>
#include <stdbool.h>
#include <strings.h>

/* Compares in the C locale, because in some others, such as Turkish, I is not the capital of i. */
static inline bool equal_but_for_case(const char *a, const char *b) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    bool equal = strcasecmp_l(a, b, plain) == 0;
    freelocale(plain);
    return equal;
}
