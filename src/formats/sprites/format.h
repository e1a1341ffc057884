/* What the rest of the library knows of a sprite format. Errors name the file. */
#ifndef EL_FORMATS_SPRITES_FORMAT_H
#define EL_FORMATS_SPRITES_FORMAT_H

#include "eyelevel/files.h"
#include "formats/input.h"

typedef struct ElSpriteFormat {
    const char *extension, *other_extensions[4];
    size_t largest; /* bytes */

    /* Whether the content proves the format, whatever the file is called. May be NULL. */
    bool (*has_signature)(const ElBuffer *file);
    /* Whether a file in a folder that has the extension is meant as a sprite, even if it is damaged. Without
     * this function every one is. */
    bool (*is_meant)(const char *path, const ElReadOptions *options, ElError *error);

    /* It may take the file's bytes, and leave `file` empty. */
    ElSprite *(*read)(const char *path, ElBuffer *file, const ElReadOptions *options, ElError *error);
    /* Adds the further files that reading needs to `paths`, which ends in `path`. May be NULL. */
    bool (*add_inputs)(const char *path, const ElReadOptions *options, ElPaths *paths, ElError *error);

    /* Adds the sprite's files to `files`. NULL for a format that is only read, or has `text`. */
    bool (*encode)(const ElSprite *sprite, const char *path, const ElWriteOptions *options, ElFiles *files,
                   ElError *error);
    /* As el_sprite_write_twins. NULL for a format that has no half-size twin. */
    bool (*encode_twins)(const ElSprite *sprite, const char *hd_path, const char *hd2_path,
                         const ElWriteOptions *options, ElFiles *files, ElError *error);
    /* Adds the further files that writing makes to `paths`. May be NULL. */
    bool (*add_outputs)(ElLayerSet layers, const char *path, ElPaths *paths, ElError *error);
    /* In place of those, for a format that is written as a sheet. */
    const struct ElSheetText *text;

    ElFormat rebuilt_as, converted_to;                  /* unless another is asked for */
    ElStorage storage;                                  /* that suits a sprite that is bound for it */
    bool is_description;                                /* it is text that names pictures */
    bool is_picture;                                    /* alone, it may be a grid or a building */
    bool is_pattern;                                    /* its path is no file */
    bool may_have_style;                                /* its art may have a shadow or a style to take off */
    bool takes_grid, takes_palette, takes_keep_shadows; /* of ElReadOptions */
    bool tells_game_the_tilt;
} ElSpriteFormat;

extern const ElSpriteFormat EL_ANIM_FORMAT, EL_GRP_FORMAT, EL_PNG_FORMAT, EL_DESCRIPTION_FORMAT,
    EL_FLARE_FORMAT, EL_ASEPRITE_FORMAT, EL_PATTERN_FORMAT, EL_PICTURE_FORMAT;

static inline bool el_is_writable(const ElSpriteFormat *format) {
    return format->encode || format->text;
}

#endif
