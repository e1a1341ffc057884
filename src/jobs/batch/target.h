/* What a target asks of a build's options and of its roster. */
#ifndef EL_JOBS_BATCH_TARGET_H
#define EL_JOBS_BATCH_TARGET_H

#include "jobs/batch/roster.h"

/* Fails on an option that would make the target ignore or misread a file. */
bool el_target_check(const ElBuildOptions *options, ElError *error);

/* Of the files that hold one unit for the first-person mod, keeps only the finest: HD, HD2 or classic. */
bool el_roster_keep_finest(ElRoster *roster, ElError *error);

#endif
