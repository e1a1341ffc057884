/* All that the page shows of a unit's sprites and survey. It is a script, since a local page may load scripts
 * from other files but may not read them. */
#ifndef EL_REPORT_ALBUM_H
#define EL_REPORT_ALBUM_H

#include "core/bytes.h"
#include "eyelevel/report.h"

/* Start it zeroed, and free it with el_album_free, after a failure too. */
typedef struct ElAlbum {
    ElBuffer thumbnail; /* a URL */
    ElBuffer script;
} ElAlbum;

/* The unit must have a sprite. */
bool el_album_make(const ElReportUnit *unit, ElAlbum *album, ElError *error);
void el_album_free(ElAlbum *album);

bool el_album_save(const ElAlbum *album, const char *path, uint64_t stamp, ElError *error);

/* Fails on a file that has another stamp, or has changed since it was saved. */
bool el_album_load(const char *path, uint64_t stamp, ElAlbum *album, ElError *error);

/* Whether every frame was copied, so that there is one side to show. */
static inline bool el_is_unchanged(const ElReportUnit *unit) {
    return unit->stats && unit->stats->carved + unit->stats->lifted == 0;
}

#endif
