/* Choosing a kernel's build at run time.
 *
 * A file named *_kernel.c is compiled once portably and, on x86-64, once more for AVX2. Its header says
 * EL_DECLARE_KERNEL(void, el_blur, (float *row)); it defines `void EL_KERNEL(el_blur)(float *row)` and keeps
 * all else static; and callers write EL_DISPATCH(el_blur)(row).
 */
#ifndef EL_CORE_DISPATCH_H
#define EL_CORE_DISPATCH_H

#define EL_DECLARE_KERNEL(result, name, parameters)                                                          \
    result name##_portable parameters;                                                                       \
    result name##_avx2 parameters

#ifdef EL_AVX2_BUILD
#define EL_KERNEL(name) name##_avx2
#else
#define EL_KERNEL(name) name##_portable
#endif

#ifdef EL_HAS_AVX2_KERNELS
#define EL_DISPATCH(name) (__builtin_cpu_supports("avx2") ? name##_avx2 : name##_portable)
#else
#define EL_DISPATCH(name) name##_portable
#endif

#endif
