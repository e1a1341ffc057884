/* The whole library. build.h does the job in one call, and the other headers are the stages beneath it. */
#ifndef EYELEVEL_EYELEVEL_H
#define EYELEVEL_EYELEVEL_H

#include "animation.h"
#include "bands.h"
#include "base.h"
#include "build.h"
#include "calibration.h"
#include "check.h"
#include "export.h"
#include "files.h"
#include "fit.h"
#include "model.h"
#include "preview.h"
#include "rebuild.h"
#include "report.h"
#include "sprite.h"
#include "survey.h"
#include "synth.h"
#include "system.h"
#include "unit.h"

/* The release, such as "1.2.3". The text is static. */
EL_API const char *el_version(void);

#endif
