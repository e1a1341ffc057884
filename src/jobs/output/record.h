/* What a batch remembers of each output, in .eyelevel/NAME.json beside it: what it was made from, and the
 * bytes that were written. */
#ifndef EL_JOBS_OUTPUT_RECORD_H
#define EL_JOBS_OUTPUT_RECORD_H

#include "core/file.h"
#include "jobs/output/recipe.h"

typedef struct ElRecord {
    uint64_t recipe;
    ElLayerSet layers; /* which say what files a sheet has */
    ElFigures figures;
    ElDrawCounts texels;
    int retouched;       /* frames */
    ElWarnings warnings; /* as in ElOutcome */
} ElRecord;

/* In rising order of weight, where a unit has two outputs. */
typedef enum ElStanding {
    EL_UP_TO_DATE,
    EL_STALE,   /* it must be built to know more */
    EL_ALTERED, /* it was built from this recipe, and has been changed since */
} ElStanding;

/* Where an output's record is. Release it with free. */
char *el_record_path(const char *output, ElError *error);

/* Whether a batch has written `output`. */
bool el_record_exists(const char *output);

/* Judges an output by `record->recipe`. Unless it is stale, the rest of the record is filled in. */
ElStanding el_record_consult(const char *output, ElRecord *record);

/* Adds to `files` the record of an output that is `count` of them, from `first`. Sets `*foreign` if one would
 * replace something else than a build wrote. */
bool el_record_add(const char *output, const ElRecord *record, ElFiles *files, int first, int count,
                   bool *foreign, ElError *error);

#endif
