/* What retouch shares with build, whose frames it must draw alike. */
#ifndef CLI_BUILD_H
#define CLI_BUILD_H

#include "batch.h"

ElBuildOptions build_options(const Arguments *arguments);

#endif
