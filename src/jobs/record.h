/* What a batch remembers of each output, in .eyelevel/NAME.json beside it, to know when it is up to date. */
#ifndef EL_JOBS_RECORD_H
#define EL_JOBS_RECORD_H

#include "eyelevel/build.h"

typedef struct ElStamp {
    uint64_t recipe;   /* a hash of the release, the options and every input's content */
    ElLayerSet layers; /* which say what files a sheet has */
    ElFigures figures;
    ElDrawCounts texels;
} ElStamp;

/* Where an output's stamp is. Release it with free. */
char *el_stamp_path(const char *output, ElError *error);

/* Whether a batch has written `output`, or set out to. */
bool el_stamp_exists(const char *output);

/* Marks `output` as a batch's own before it is written, so that a later run cannot take it for an input. */
bool el_stamp_reserve(const char *output, ElError *error);

bool el_stamp_recipe(const ElOutcome *outcome, const ElBuildOptions *options, uint64_t *recipe,
                     ElError *error);

/* Whether the outcome's outputs are just as `stamp->recipe` once made them. If so, it fills in the stamp. */
bool el_stamp_holds(const ElOutcome *outcome, ElStamp *stamp);
bool el_stamp_write(const ElOutcome *outcome, const ElStamp *stamp, ElError *error);

#endif
