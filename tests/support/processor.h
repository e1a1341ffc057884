/* Making the library choose its portable kernels. */
#ifndef TESTS_SUPPORT_PROCESSOR_H
#define TESTS_SUPPORT_PROCESSOR_H

/* It lasts until the program ends. */
void hide_avx2(void);

#endif
