/* Choosing a kernel's build at run time.
 *
 * A file named *_kernel.c is compiled once portably and, on x86-64, again for AVX2 and for AVX-512. Its
 * header says EL_DECLARE_KERNEL(void, el_blur, (float *row)); it defines `void EL_KERNEL(el_blur)(float
 * *row)` and keeps all else static; and callers write EL_DISPATCH(el_blur)(row).
 */
#ifndef EL_CORE_DISPATCH_H
#define EL_CORE_DISPATCH_H

enum {
    EL_MOST_LANES = 16 /* of any build: the slack after an array that lets a kernel take a whole vector */
};

#define EL_DECLARE_KERNEL(result, name, parameters)                                                          \
    result name##_portable parameters;                                                                       \
    result name##_avx2 parameters;                                                                           \
    result name##_avx512 parameters

#if defined(EL_BUILD_avx512)
#define EL_KERNEL(name) name##_avx512
#elif defined(EL_BUILD_avx2)
#define EL_KERNEL(name) name##_avx2
#else
#define EL_KERNEL(name) name##_portable
#endif

#ifdef EL_HAS_X86_KERNELS
/* Every processor with AVX-512's VNNI part has its F, BW, DQ and VL parts too. */
#define EL_DISPATCH(name)                                                                                    \
    (__builtin_cpu_supports("avx512vnni") ? name##_avx512                                                    \
     : __builtin_cpu_supports("avx2")     ? name##_avx2                                                      \
                                          : name##_portable)
#else
#define EL_DISPATCH(name) name##_portable
#endif

#endif
