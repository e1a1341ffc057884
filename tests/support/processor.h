/* Making the library choose its other builds of the kernels. Each lasts until the program ends. */
#ifndef TESTS_SUPPORT_PROCESSOR_H
#define TESTS_SUPPORT_PROCESSOR_H

void hide_avx512(void);
void hide_avx2(void);

#endif
