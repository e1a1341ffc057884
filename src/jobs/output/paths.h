/* Choosing an output's format and name. */
#ifndef EL_JOBS_OUTPUT_PATHS_H
#define EL_JOBS_OUTPUT_PATHS_H

#include "eyelevel/build.h"

/* The format that a rebuilt `input` has, unless another is asked for. */
ElFormat el_format_after(const char *input);

/* `name` inside `folder`, with the extension of `format`. Release it with free. */
char *el_output_path(const char *folder, const char *name, ElFormat format, ElError *error);

/* Where a build keeps what it knows of an output: .eyelevel/NAME beside it, with `ending` added. Release it
 * with free. */
char *el_sidecar_path(const char *output, const char *ending, ElError *error);

#endif
