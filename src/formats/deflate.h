/* A zlib stream that is compressed in strips, on all threads. Its bytes do not depend on how many those are.
 */
#ifndef EL_FORMATS_DEFLATE_H
#define EL_FORMATS_DEFLATE_H

#include "core/file.h"

/* Writes the bytes of one row. Threads share `context`. */
typedef void ElRowSource(const void *context, int row, uint8_t *bytes);

/* Adds the stream of `row_count` rows, one or more, to `stream`. */
bool el_deflate_rows(ElRowSource *source, const void *context, int row_count, size_t row_size,
                     ElBuffer *stream, ElError *error);

#endif
