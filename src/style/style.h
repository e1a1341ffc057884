/* Keeping the art's style off the model, and giving it back to what is drawn.
 *
 *     frames as filed -> true size -> no shadow -> no outline or black edge = the bare sprite
 *     frames as stored <- enlarged <-------------- outline or black edge <------ a drawing of the model
 */
#ifndef EL_STYLE_STYLE_H
#define EL_STYLE_STYLE_H

#include "eyelevel/model.h"
#include "sprite/store.h"

/* Takes a sprite that has just been read, with exact storage, and finds its shadow and its style. Returns it,
 * or its copy without the shadow. Free the result with el_sprite_free. */
ElSprite *el_style_separate(ElSprite *art, bool keep_shadows, ElError *error);

/* Turns a camera that counts in the texels of `output` into the one to draw its frames with. `output` was
 * made like the sprite that the model came from. */
ElCamera el_style_camera(const ElSprite *output, ElCamera camera);

/* Stores what that camera drew, in the art's style. The picture is used up, but is still the caller's to
 * free.
 */
bool el_style_put(ElSprite *output, int frame, ElPicture *drawn, ElError *error);

#endif
