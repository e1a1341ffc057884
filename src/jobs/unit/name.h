/* What a unit is called, though its path may be a pattern. Release the strings with free. */
#ifndef EL_JOBS_UNIT_NAME_H
#define EL_JOBS_UNIT_NAME_H

#include "eyelevel/base.h"

/* The path itself, or what a pattern's fields leave of it: "art/walk.png" of "art/walk/{heading}.png". */
char *el_unit_path(const char *input, ElError *error);

/* The file's name in that path. */
char *el_unit_name(const char *input, ElError *error);

/* The end of a path that a folder mirrors: a file's name, or a pattern from its first name with a field. */
const char *el_path_tail(const char *path);

#endif
