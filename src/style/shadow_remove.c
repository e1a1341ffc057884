/* Clearing the patches of shade that are the shadow's, and undoing the unit's being laid over them. */
#include "style/shadow.h"

#include "sprite/backdrop.h"
#include "style/colours.h"

enum {
    GROUND_REACH = EL_PATCH_BORDER, /* texels from the unit's edge in which the shadow behind it is sought */
    DETAIL_WIDTH = EL_PATCH_BORDER, /* texels: a dark line of the unit's own is no wider */
    LARGEST_SPECK = 8,              /* texels */
};

/* The share of a patch that must have the shadow's own density for that to mark it as shadow. */
static const double TYPICAL_SHARE = 0.25;

/* A patch that reaches into this share of the body's height, from the top, may be a dome or smoke. */
static const double CROWN = 0.15;

enum {
    ONE_SAMPLE = 1 << 16 /* above any sum of alphas, so that one sum gives both a count and a total */
};

typedef struct Clearing {
    const ElShadow *shadow;
    const ElShadeMap *map;
    bool *goes; /* by patch number */
    ElPool pool;
} Clearing;

static bool is_shadow(const Clearing *clearing, int x, int y) {
    return clearing->goes[el_patch_at(&clearing->map->numbers, x, y)];
}

/* A plane with ONE_SAMPLE plus the alpha for bare ground, in shadow or not, and 0 where the unit is. */
static int *sample_ground(Clearing *clearing, ElImage image, ElError *error) {
    const ElPatches *numbers = &clearing->map->numbers;
    size_t area = el_patch_area(numbers);
    const uint8_t *marks = clearing->map->marks;
    int *ground = el_pool_allocate(&clearing->pool, area, sizeof *ground, error);
    for (size_t i = 0; ground && i < area; i++) {
        ground[i] = marks[i] == 0 ? ONE_SAMPLE : 0;
    }
    for (int y = 0; ground && y < image.height; y++) {
        for (int x = 0; x < image.width; x++) {
            ground[el_patch_index(numbers, x, y)] +=
                is_shadow(clearing, x, y) * (ONE_SAMPLE + image.pixels[y * image.width + x].a);
        }
    }
    return ground;
}

/* How dense the shadow is behind a texel, from 0 to 1, going by the nearest bare ground. */
static float density_behind(const int *ground, int stride) {
    int sum = 0;
    for (int reach = 1; sum == 0 && reach <= GROUND_REACH; reach++) {
        for (int row = -reach; row <= reach; row++) {
            for (int column = -reach; column <= reach; column++) {
                sum += ground[row * stride + column];
            }
        }
    }
    int count = sum / ONE_SAMPLE;
    return count > 0 ? (float)(sum % ONE_SAMPLE) / (float)(count * UINT8_MAX) : 0;
}

static uint8_t unblended(uint8_t level, uint8_t shadow, float both, float alpha) {
    return el_to_byte(((float)level * both - (float)shadow * (both - alpha)) / alpha);
}

static ElPixel without_ink_behind(ElPixel pixel, ElPixel ink, float behind) {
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

static bool clear_translucent(Clearing *clearing, ElImage image, ElError *error) {
    const ElPatches *numbers = &clearing->map->numbers;
    const int *plane = sample_ground(clearing, image, error);
    ElPixel *pixel = image.pixels;
    for (int y = 0; plane && y < image.height; y++) {
        const int *ground = plane + el_patch_index(numbers, 0, y);
        for (int x = 0; x < image.width; x++, pixel++) {
            if (ground[x] > 0) {
                *pixel = (ElPixel){0};
            } else if (pixel->a < UINT8_MAX) {
                float behind = density_behind(ground + x, el_patch_stride(numbers));
                *pixel =
                    behind > 0 ? without_ink_behind(*pixel, clearing->shadow->shade.colour, behind) : *pixel;
            }
        }
    }
    return plane != NULL;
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

static bool looks_like_shadow(const Clearing *clearing, const ElShadePatch *patch) {
    const ElShadeMap *map = clearing->map;
    bool wisp = patch->inner == 0 && !patch->touches_unit;
    /* Ground that shows through a gap in the unit may do so in this direction alone. */
    bool glimpse = clearing->shadow->shade.kind != EL_SHADE_OPAQUE &&
                   patch->typical > TYPICAL_SHARE * patch->area &&
                   patch->extent.top - map->body.top > CROWN * (map->body.bottom - map->body.top);
    return el_is_grounded(map, patch) || wisp || glimpse;
}

/* A patch also goes if the shadow reaches most of it in some frame. */
static bool choose_patches(Clearing *clearing, const ElPicture *picture, int texel_size, ElError *error) {
    const ElShadeMap *map = clearing->map;
    size_t count = (size_t)map->numbers.count + 1;
    int *reached = el_pool_allocate(&clearing->pool, count, sizeof *reached, error);
    bool *goes = clearing->goes = el_pool_allocate(&clearing->pool, count, sizeof *goes, error);
    if (!reached || !goes || !map->has_body) {
        return reached && goes;
    }
    for (size_t number = 1; number < count; number++) {
        goes[number] = looks_like_shadow(clearing, &map->patches[number]);
    }
    for (int y = 0; y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++) {
            int number = el_patch_at(&map->numbers, x, y);
            if ((number > 0) & !goes[number]) {
                reached[number] += el_shadow_reaches(clearing->shadow, picture->left + x * texel_size,
                                                     picture->top + y * texel_size);
                goes[number] = 2 * reached[number] > map->patches[number].area;
            }
        }
    }
    return true;
}

typedef struct Island {
    int area;
    bool lit, in_shadow;
} Island;

static bool find_islands(Clearing *clearing, ElImage image, ElPatches *islands, ElError *error) {
    *islands = (ElPatches){.width = image.width, .height = image.height};
    islands->numbers = el_pool_allocate(&clearing->pool, el_patch_area(islands), sizeof(int), error);
    for (int y = 0; islands->numbers && y < image.height; y++) {
        int *row = islands->numbers + el_patch_index(islands, 0, y);
        for (int x = 0; x < image.width; x++) {
            row[x] = image.pixels[y * image.width + x].a > 0;
        }
    }
    return islands->numbers && el_patches_label(islands, error);
}

static void add_to_island(const Clearing *clearing, ElPixel pixel, int x, int y, Island *island) {
    island->lit |= el_colour_distance(pixel, clearing->shadow->shade.colour) * pixel.a > EL_DARK * UINT8_MAX;
    for (int i = 0; i < 9; i++) {
        island->in_shadow |= is_shadow(clearing, x + i % 3 - 1, y + i / 3 - 1);
    }
}

/* A sharpened or compressed shadow has texels of other colours, which are now small dark islands. */
static bool clear_specks(Clearing *clearing, ElImage image, ElError *error) {
    ElPatches numbers;
    Island *islands =
        find_islands(clearing, image, &numbers, error)
            ? el_pool_allocate(&clearing->pool, (size_t)numbers.count + 1, sizeof *islands, error)
            : NULL;
    for (int y = 0; islands && y < image.height; y++) {
        for (int x = 0; x < image.width; x++) {
            int number = el_patch_at(&numbers, x, y);
            if (number > 0 && islands[number].area <= LARGEST_SPECK) {
                islands[number].area++;
                add_to_island(clearing, el_pixel_at(image, x, y), x, y, &islands[number]);
            }
        }
    }
    for (int y = 0; islands && y < image.height; y++) {
        for (int x = 0; x < image.width; x++) {
            const Island *island = &islands[el_patch_at(&numbers, x, y)];
            if (island->in_shadow & !island->lit & (island->area <= LARGEST_SPECK)) {
                image.pixels[y * image.width + x] = (ElPixel){0};
            }
        }
    }
    return islands != NULL;
}

typedef struct Removal {
    const ElShadow *shadow;
    int texel_size;
} Removal;

static bool clear_shadow(const void *context, int frame, ElPicture *picture, ElError *error) {
    const Removal *removal = context;
    const ElShade *shade = &removal->shadow->shade;
    if (removal->shadow->named) {
        el_clear_colour(el_layer_image(picture, EL_DIFFUSE), shade->colour);
        return true;
    }
    Clearing clearing = {.shadow = removal->shadow, .map = &removal->shadow->maps[frame]};
    bool ok = choose_patches(&clearing, picture, removal->texel_size, error) &&
              (shade->kind == EL_SHADE_TRANSLUCENT
                   ? clear_translucent(&clearing, el_layer_image(picture, EL_DIFFUSE), error)
                   : el_filter_picture(picture, without_opaque, &clearing, error)) &&
              clear_specks(&clearing, el_layer_image(picture, EL_DIFFUSE), error);
    el_pool_free(&clearing.pool);
    return ok;
}

ElSprite *el_shadow_remove(const ElSprite *sprite, const ElShadow *shadow, ElError *error) {
    return el_sprite_map(sprite, sprite->texel_size, clear_shadow, &(Removal){shadow, sprite->texel_size},
                         error);
}
