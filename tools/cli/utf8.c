#include "cli/utf8.h"

#include <stdbool.h>
#include <stdint.h>

int character_length(const char *text) {
    static const uint32_t least[] = {0, 0x20, 0xa0, 0x800, 0x10000};
    const unsigned char *at = (const unsigned char *)text;
    int ones = 0;
    while (ones < 8 && (*at << ones & 0x80)) {
        ones++;
    }
    if (ones == 1 || ones > 4) {
        return 0;
    }
    int length = ones > 0 ? ones : 1;
    uint32_t code = *at & 0x7fU >> ones;
    for (int index = 1; index < length; index++) {
        if ((at[index] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (at[index] & 0x3fU);
    }
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= least[length] && code <= 0x10ffff && code != 0x7f && !surrogate ? length : 0;
}
