/* The calibration file: see docs/calibration.md. */
#ifndef EL_FORMATS_PROJECT_CALIBRATION_H
#define EL_FORMATS_PROJECT_CALIBRATION_H

#include "eyelevel/calibration.h"
#include "formats/json.h"

bool el_calibration_write(const ElCalibrationFile *file, const char *path, ElError *error);

/* The member "art", which is optional, and which other files have too. The root is taken as by el_json_with.
 */
bool el_art_tag_read(ElJson art, ElArtTag *tag, ElError *error);
json_t *el_json_with_art_tag(json_t *root, const ElArtTag *tag);

#endif
