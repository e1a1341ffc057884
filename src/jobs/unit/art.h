/* The tag by which a calibration or a retouch stays with the art that it was made for. */
#ifndef EL_JOBS_UNIT_ART_H
#define EL_JOBS_UNIT_ART_H

#include "eyelevel/calibration.h"
#include "eyelevel/files.h"

/* Whether it can be read twice, as a pipe cannot. */
bool el_art_is_stored(const char *input);

/* The tag that a file at `path`, whose folder exists, gives `input`. */
bool el_art_tag_make(const char *path, const char *input, const ElReadOptions *read, ElArtTag *tag,
                     ElError *error);

/* Names in `*other` the art that the file at `path` is tagged with, unless that is `input` or is not known.
 * Release it with free. */
bool el_art_find_other(const char *path, const ElArtTag *tag, const char *input, const ElReadOptions *read,
                       char **other, ElError *error);

#endif
