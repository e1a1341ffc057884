/* A unit's place among the retouches, and the files there. The paths are new: release them with free. */
#ifndef EL_JOBS_RETOUCH_FOLDER_H
#define EL_JOBS_RETOUCH_FOLDER_H

#include "eyelevel/files.h"
#include "formats/project/retouch.h"
#include "rebuild/overpaint.h"

/* Start it zeroed, and free it with el_retouch_folder_free, after a failure too. */
typedef struct ElRetouchFolder {
    char *path;  /* where the unit's retouches are, or else would go */
    bool exists; /* it has notes */
    ElRetouchNotes notes;
    char *orphan; /* a folder that is named for the unit, but was made from other art that is gone; or NULL */
} ElRetouchFolder;

typedef enum ElRetouchFile {
    EL_PAINTED, /* the one to edit */
    EL_GUESSED,
    EL_AS_DRAWN,
} ElRetouchFile;

/* The folder is named by an end of the input's path, and its notes tell whose it is. Fails on damaged notes.
 */
bool el_retouch_folder_find(const char *root, const char *input, const ElReadOptions *read,
                            ElRetouchFolder *folder, ElError *error);
void el_retouch_folder_free(ElRetouchFolder *folder);

char *el_retouch_notes_path(const char *folder, ElError *error);
char *el_retouch_path(const ElRetouchFolder *folder, int frame, ElRetouchFile file, ElError *error);

/* Reads a frame's two pictures, which need not be of one size; or none, if the one to edit is gone. Free them
 * with el_overpaint_free, after a failure too. */
bool el_retouch_read(const ElRetouchFolder *folder, const ElRetouchNote *note, ElOverpaint *overpaint,
                     ElError *error);

#endif
