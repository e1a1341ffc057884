/* Clearing the patches of shade that are the shadow's, and undoing the unit's being laid over them. */
#include "style/shadow.h"

#include "sprite/backdrop.h"
#include "style/colours.h"

enum {
    GROUND_REACH = 2,  /* texels from the unit's edge in which the shadow behind it is sought */
    DETAIL_WIDTH = 2,  /* texels: a dark line of the unit's own is no wider */
    LARGEST_SPECK = 8, /* texels */
};

/* The share of a patch that must have the shadow's own density for that to mark it as shadow. */
static const double TYPICAL_SHARE = 0.25;

/* A patch that reaches into this share of the body's height, from the top, may be a dome or smoke. */
static const double CROWN = 0.15;

typedef struct Clearing {
    const ElShadow *shadow;
    ElShadeMap map;
    bool *goes; /* by patch number */
} Clearing;

static bool is_shadow(const Clearing *clearing, int x, int y) {
    return clearing->goes[el_patch_at(&clearing->map.numbers, x, y)];
}

static bool is_ground(const Clearing *clearing, ElImage image, int x, int y) {
    return is_shadow(clearing, x, y) || el_pixel_at(image, x, y).a == 0;
}

/* How dense the shadow is behind a texel, from 0 to 1, going by the nearest bare ground. */
static float density_behind(const Clearing *clearing, ElImage image, int x, int y) {
    for (int reach = 1; reach <= GROUND_REACH; reach++) {
        int total = 0;
        int count = 0;
        for (int row = y - reach; row <= y + reach; row++) {
            for (int column = x - reach; column <= x + reach; column++) {
                bool ground = is_ground(clearing, image, column, row);
                total += ground ? el_pixel_at(image, column, row).a : 0;
                count += ground;
            }
        }
        if (count > 0) {
            return (float)total / (float)(count * UINT8_MAX);
        }
    }
    return 0;
}

static uint8_t unblended(uint8_t level, uint8_t shadow, float both, float alpha) {
    return el_to_byte(((float)level * both - (float)shadow * (both - alpha)) / alpha);
}

static ElPixel without_translucent(const void *context, ElImage image, int x, int y) {
    const Clearing *clearing = context;
    ElPixel pixel = el_pixel_at(image, x, y);
    if (pixel.a == UINT8_MAX || pixel.a == 0 || is_shadow(clearing, x, y)) {
        return pixel.a == UINT8_MAX ? pixel : (ElPixel){0};
    }
    float behind = density_behind(clearing, image, x, y);
    if (behind == 0) {
        return pixel;
    }
    ElPixel ink = clearing->shadow->shade.colour;
    float both = (float)pixel.a / UINT8_MAX;
    /* The light that the shadow lacks is the unit's, which covers at least as much as white would need. */
    float least = both * (float)el_colour_distance(pixel, ink) / UINT8_MAX;
    float alpha = el_maxf((both - behind) / (1 - behind), least);
    if (alpha * UINT8_MAX < 1) {
        return (ElPixel){0};
    }
    return (ElPixel){unblended(pixel.r, ink.r, both, alpha), unblended(pixel.g, ink.g, both, alpha),
                     unblended(pixel.b, ink.b, both, alpha), el_to_byte(alpha * UINT8_MAX)};
}

static bool meets_unit(const Clearing *clearing, ElImage image, int x, int y, int dx, int dy) {
    for (int step = 1; step <= DETAIL_WIDTH; step++) {
        if (!is_shadow(clearing, x + step * dx, y + step * dy)) {
            return el_pixel_at(image, x + step * dx, y + step * dy).a > 0;
        }
    }
    return false;
}

/* The unit may have a dark shadow's colour too, so that stays where the unit is on both sides of it. */
static ElPixel without_opaque(const void *context, ElImage image, int x, int y) {
    const Clearing *clearing = context;
    ElPixel pixel = el_pixel_at(image, x, y);
    bool stays = !is_shadow(clearing, x, y);
    for (int down = 0; !stays && down <= 1 && el_colour_distance(pixel, (ElPixel){0}) <= EL_DARK; down++) {
        stays = meets_unit(clearing, image, x, y, 1 - down, down) &&
                meets_unit(clearing, image, x, y, down - 1, -down);
    }
    return stays ? pixel : (ElPixel){0};
}

/* `on_ground` counts the patch's texels that the shadow reaches in some frame. */
static bool is_part_of_shadow(const Clearing *clearing, const ElShadePatch *patch, int on_ground) {
    const ElShadeMap *map = &clearing->map;
    bool wisp = patch->inner == 0 && !patch->touches_unit;
    /* Ground that shows through a gap in the unit may do so in this direction alone. */
    bool glimpse = clearing->shadow->shade.kind != EL_SHADE_OPAQUE &&
                   patch->typical > TYPICAL_SHARE * patch->area &&
                   patch->extent.top - map->body.top > CROWN * (map->body.bottom - map->body.top);
    return el_is_grounded(map, patch) || 2 * on_ground > patch->area || wisp || glimpse;
}

static bool choose_patches(Clearing *clearing, const ElPicture *picture, int texel_size, ElError *error) {
    ElShadeMap *map = &clearing->map;
    size_t count = (size_t)map->numbers.count + 1;
    int *on_ground = el_pool_allocate(&map->pool, count, sizeof *on_ground, error);
    clearing->goes = el_pool_allocate(&map->pool, count, sizeof *clearing->goes, error);
    if (!on_ground || !clearing->goes) {
        return false;
    }
    for (int y = 0; y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++) {
            int number = el_patch_at(&map->numbers, x, y);
            on_ground[number] +=
                number > 0 && el_shadow_reaches(clearing->shadow, picture->left + x * texel_size,
                                                picture->top + y * texel_size);
        }
    }
    for (size_t number = 1; map->has_body && number < count; number++) {
        clearing->goes[number] = is_part_of_shadow(clearing, &map->patches[number], on_ground[number]);
    }
    return true;
}

static bool any_texel(const void *context, ElImage image, int x, int y) {
    (void)context;
    return el_pixel_at(image, x, y).a > 0;
}

typedef struct Island {
    int area;
    bool lit, in_shadow;
} Island;

/* A sharpened or compressed shadow has texels of other colours, which are now small dark islands. */
static bool clear_specks(Clearing *clearing, ElImage image, ElError *error) {
    ElPatches numbers;
    ElPool *pool = &clearing->map.pool;
    Island *islands = el_patches_find(image, any_texel, NULL, pool, &numbers, error)
                          ? el_pool_allocate(pool, (size_t)numbers.count + 1, sizeof *islands, error)
                          : NULL;
    for (int at = 0; islands && at < image.width * image.height; at++) {
        Island *island = &islands[numbers.numbers[at]];
        if (island > islands && ++island->area <= LARGEST_SPECK) {
            island->lit |=
                el_colour_distance(image.pixels[at], clearing->shadow->shade.colour) * image.pixels[at].a >
                EL_DARK * UINT8_MAX;
            for (int i = 0; i < 9; i++) {
                island->in_shadow |=
                    is_shadow(clearing, at % image.width + i % 3 - 1, at / image.width + i / 3 - 1);
            }
        }
    }
    for (int at = 0; islands && at < image.width * image.height; at++) {
        Island island = islands[numbers.numbers[at]];
        if (island.area <= LARGEST_SPECK && island.in_shadow && !island.lit) {
            image.pixels[at] = (ElPixel){0};
        }
    }
    return islands != NULL;
}

typedef struct Removal {
    const ElShadow *shadow;
    int texel_size;
} Removal;

static bool clear_shadow(const void *context, ElPicture *picture, ElError *error) {
    const Removal *removal = context;
    const ElShade *shade = &removal->shadow->shade;
    if (removal->shadow->named) {
        el_clear_colour(el_layer_image(picture, EL_DIFFUSE), shade->colour);
        return true;
    }
    Clearing clearing = {.shadow = removal->shadow};
    ElFilter *filter = shade->kind == EL_SHADE_TRANSLUCENT ? without_translucent : without_opaque;
    bool ok = el_shade_map(shade, el_layer_image(picture, EL_DIFFUSE), &clearing.map, error) &&
              choose_patches(&clearing, picture, removal->texel_size, error) &&
              el_filter_pictures(picture, 1, filter, &clearing, error) &&
              clear_specks(&clearing, el_layer_image(picture, EL_DIFFUSE), error);
    el_pool_free(&clearing.map.pool);
    return ok;
}

ElSprite *el_shadow_remove(const ElSprite *sprite, const ElShadow *shadow, ElError *error) {
    return el_sprite_map(sprite, sprite->texel_size, clear_shadow, &(Removal){shadow, sprite->texel_size},
                         error);
}
