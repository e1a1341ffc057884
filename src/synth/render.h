/* Drawing one frame of a posed scene. */
#ifndef EL_SYNTH_RENDER_H
#define EL_SYNTH_RENDER_H

#include "synth/scene.h"
#include "synth/shadow.h"

typedef struct ElShot {
    const ElScene *scene;
    const ElConvex *solids; /* the scene's, posed */
    const ElSky *sky;
    double heading, elevation;
    ElFlaws flaws;
} ElShot;

/* Draws the scene's layers. Free the picture with el_picture_free. */
bool el_render(const ElShot *shot, ElPicture *picture, ElError *error);

#endif
