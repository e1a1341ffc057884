/* Which calibration file is whose. The paths are new: release them with free. */
#ifndef EL_JOBS_UNIT_CALIBRATION_FOLDER_H
#define EL_JOBS_UNIT_CALIBRATION_FOLDER_H

#include "eyelevel/calibration.h"
#include "eyelevel/unit.h"

/* Where `folder` keeps the calibration of the unit called `name`. */
char *el_calibration_path(const char *folder, const char *name, ElError *error);

/* The calibration file that the options give a unit; NULL if they give none. A folder may mirror any part of
 * the input's path, so the longest end of it that has a file counts, down to `shortest`, or if that is NULL
 * to its name. A file that was found from other art does not. */
bool el_calibration_find(const ElUnitOptions *options, const char *input, const char *shortest, char **path,
                         ElError *error);

/* The tag that a calibration of `input` gets at `path`, whose folder exists; none if either is a pipe. Fails
 * if the file there was found from other art. */
bool el_art_tag_for(const char *path, const char *input, const ElReadOptions *read, ElArtTag *tag,
                    ElError *error);

#endif
