#include "processor.h"

#ifdef EL_HAS_X86_KERNELS
/* What __builtin_cpu_supports reads, in GCC's and Clang's run-time libraries. Clang 14 crashes on a file that
 * both declares this and calls that. */
extern struct { unsigned vendor, type, subtype, features; } cpu_model __asm__("__cpu_model");
extern unsigned later_features __asm__("__cpu_features2");
#endif

void hide_avx512(void) {
#ifdef EL_HAS_X86_KERNELS
    later_features = 0;
#endif
}

void hide_avx2(void) {
#ifdef EL_HAS_X86_KERNELS
    cpu_model.features = 0;
#endif
}
