/* Procedural units as classic art. Any error fails the test. */
#ifndef TESTS_SUPPORT_CLASSIC_H
#define TESTS_SUPPORT_CLASSIC_H

/* Writes a .grp on the palette unit.pal, after the other samples. Its folder is made too. */
void save_classic_unit(const char *path, const char *scene);

#endif
