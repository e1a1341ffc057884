/* Paths that stand for many files, such as "walk/{heading}/{pose}.png". Errors name the pattern. */
#ifndef EL_FORMATS_SPRITES_PATTERN_H
#define EL_FORMATS_SPRITES_PATTERN_H

#include "formats/sprites/sheet.h"

typedef enum ElField {
    EL_FIELD_ANIMATION, /* any text */
    EL_FIELD_HEADING,   /* a compass name or a number */
    EL_FIELD_POSE,      /* a number or a letter */
    EL_FIELD_COUNT,
} ElField;

#define EL_FIELD_BIT(field) (1U << (field))

/* A part of a path. */
typedef struct ElSpan {
    const char *text; /* NULL for a field that the pattern lacks */
    size_t length;
} ElSpan;

/* The fields that it has; none for an ordinary path. */
unsigned el_pattern_fields(const char *pattern);

/* Fails unless it has {heading}. */
bool el_pattern_check(const char *pattern, ElError *error);

/* Whether `path` fits, and if so what each field stands for. A field that comes twice has one value. */
bool el_pattern_match(const char *pattern, const char *path, ElSpan values[EL_FIELD_COUNT]);

/* Adds the files that fit to `paths`. There may be none. */
bool el_pattern_find(const char *pattern, ElPaths *paths, ElError *error);

/* The path with these values. Release it with free. */
char *el_pattern_fill(const char *pattern, const char *const values[EL_FIELD_COUNT], ElError *error);

/* pattern_read.c: fills in a sheet that was started under the pattern; and lists the files that it would
 * name. */
bool el_pattern_describe(const ElGrid *grid, ElSheet *sheet, ElError *error);
bool el_pattern_files(const char *pattern, ElPaths *paths, ElError *error);

/* pattern_write.c: as in ElSpriteFormat. */
bool el_pattern_outputs(ElLayerSet layers, const char *pattern, ElPaths *paths, ElError *error);
bool el_pattern_encode(const ElSprite *sprite, const char *pattern, const ElWriteOptions *options,
                       ElFiles *files, ElError *error);

#endif
