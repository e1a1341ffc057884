/* What tells this build of the library from every other. */
#ifndef EL_CORE_FINGERPRINT_H
#define EL_CORE_FINGERPRINT_H

/* A hash of every source file and of the prior's weights, as text: see cmake/fingerprint.cmake. */
extern const char EL_FINGERPRINT[];

#endif
