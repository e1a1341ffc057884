#include "testing.h"

#include <math.h>
#include <string.h>

uint32_t random_below(uint64_t *seed, uint32_t limit) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U; /* Knuth's MMIX generator */
    return (uint32_t)(*seed >> 33) % limit;
}

void assert_says(const char *text, const char *part) {
    if (!strstr(text, part)) {
        fail_msg("\"%s\" is not in:\n%.900s", part, text);
    }
}

void check_near(double got, double wanted, double tolerance, const char *expression, const char *file,
                int line) {
    if (!(fabs(got - wanted) <= tolerance)) {
        print_error("%s is %g, not within %g of %g\n", expression, got, tolerance, wanted);
        _fail(file, line);
    }
}
