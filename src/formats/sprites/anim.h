/* StarCraft: Remastered .anim files, HD and HD2. Errors do not name the file. */
#ifndef EL_FORMATS_SPRITES_ANIM_H
#define EL_FORMATS_SPRITES_ANIM_H

#include "core/bytes.h"
#include "sprite/store.h"

enum {
    EL_ANIM_HD = 4, /* the scale byte: texels per classic pixel */
    EL_ANIM_ONE_SPRITE = 2,
    EL_ANIM_NAME_SLOTS = 10,
    EL_ANIM_NAME_SIZE = 32,
    EL_ANIM_FRAME_SIZE = 16,
    EL_ANIM_NO_REFERENCE = 0xFFFF,
    EL_ANIM_TILT_UNITS = 10, /* per degree, as the first-person mod stores it in place of the reference */
    EL_DDS_HEADER_SIZE = 128,
    EL_DDS_SPARE_AT = 32, /* words that loaders skip, where tools leave their marks */
};

#define EL_EYE_LEVEL_MARK "EYELEVEL"

/* On success the sprite takes the file's bytes, and leaves `file` empty. Free it with el_sprite_free. */
ElSprite *el_anim_decode(ElBuffer *file, ElError *error);

typedef enum ElAnimKind {
    EL_ANIM_ALONE, /* at the sprite's own scale */
    EL_ANIM_HD_TWIN,
    EL_ANIM_HD2_TWIN,
} ElAnimKind;

/* Fills an empty buffer, which is the caller's to free, after a failure too. */
bool el_anim_encode(const ElSprite *sprite, ElAnimKind kind, double stored_tilt, ElBuffer *file,
                    ElError *error);

#endif
