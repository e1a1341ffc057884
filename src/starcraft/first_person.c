#include "starcraft/first_person.h"

#include "core/file.h"
#include "eyelevel/files.h"
#include "starcraft/stock.h"

#include <gsl/gsl_statistics_int.h>

int el_scale_to_hd(const ElSprite *sprite) {
    return el_sprite_origin(sprite).format == EL_FORMAT_GRP ? EL_HD_PER_CLASSIC : sprite->texel_size;
}

bool el_first_person_floor(const ElSprite *sprite, int *row, ElError *error) {
    size_t count = (size_t)sprite->frame_count;
    int *bottoms = el_allocate(count, sizeof *bottoms, error);
    if (!bottoms) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        bottoms[i] = sprite->frames[i].top + sprite->frames[i].height * sprite->texel_size;
    }
    *row = gsl_stats_int_select(bottoms, 1, count, count / 2);
    free(bottoms);
    return true;
}

char *el_first_person_name(const char *name, ElError *error) {
    const ElStockImage *classic = el_format_of(name) == EL_FORMAT_GRP ? el_stock_image_at(name) : NULL;
    return classic ? el_string_print(error, "main_%03d.anim", classic->number)
                   : el_path_with_extension(el_path_in_skin(name), ".anim", error);
}
