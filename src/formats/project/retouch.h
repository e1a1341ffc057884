/* The notes in a unit's retouch folder, which say how each picture there was drawn: see docs/retouch.md. */
#ifndef EL_FORMATS_PROJECT_RETOUCH_H
#define EL_FORMATS_PROJECT_RETOUCH_H

#include "core/bytes.h"
#include "eyelevel/calibration.h"
#include "sprite/vantage.h"

typedef struct ElRetouchNote {
    int frame, frame_count; /* of the output */
    ElVantage vantage;      /* from the picture's corner */
} ElRetouchNote;

/* Start it zeroed, and free it with el_retouch_notes_free, after a failure too. */
typedef struct ElRetouchNotes {
    ElArtTag art;
    int count;
    ElRetouchNote *items; /* in the order of their frames */
} ElRetouchNotes;

bool el_retouch_notes_read(const char *path, ElRetouchNotes *notes, ElError *error);
void el_retouch_notes_print(const ElRetouchNotes *notes, ElBuffer *text);
void el_retouch_notes_free(ElRetouchNotes *notes);

/* NULL if the frame has none. */
const ElRetouchNote *el_retouch_note(const ElRetouchNotes *notes, int frame);

/* Adds a note, in place of any that its frame has. */
bool el_retouch_notes_set(ElRetouchNotes *notes, ElRetouchNote note, ElError *error);

#endif
