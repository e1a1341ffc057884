/* The units among the files and folders that a user named. */
#ifndef EL_JOBS_BATCH_ROSTER_H
#define EL_JOBS_BATCH_ROSTER_H

#include "eyelevel/build.h"

typedef struct ElEntry {
    const char *path;
    const char *name;                  /* the end of the path, from the folder that was named */
    const char *twin_path, *twin_name; /* its HD2 twin's, or NULL */
    bool name_shared;                  /* another unit has the same file name */
} ElEntry;

/* Start it zeroed, and free it with el_roster_free, after a failure too. */
typedef struct ElRoster {
    int count;
    ElEntry *entries;
    ElPaths paths, names; /* what the entries' strings point into */
    ElPaths passed_over;  /* files in the folders that belong to no unit */
} ElRoster;

typedef struct ElRosterOptions {
    ElReadOptions read;
    bool pair_twins;
    bool scaled;           /* the units are to be drawn larger, which HD and HD2 files cannot be together */
    bool finest_only;      /* of a unit's HD, HD2 and classic files; el_batch_start sees to it */
    const char *retouches; /* a folder that holds no units, or NULL */
} ElRosterOptions;

/* A file that is named is a unit, whatever it holds. In a folder, what a batch wrote is none, unless there is
 * nothing else. Fails on a folder that cannot be listed, and if there is no unit at all. */
bool el_roster_find(const ElPaths *inputs, const ElRosterOptions *options, ElRoster *roster, ElError *error);
void el_roster_free(ElRoster *roster);

/* Sets `name_shared`, after making one entry of each HD file and its HD2 twin if the options ask. */
bool el_roster_match_names(ElRoster *roster, const ElRosterOptions *options, ElError *error);

/* Drops the entries whose paths have been made NULL. */
void el_roster_close_gaps(ElRoster *roster);

#endif
