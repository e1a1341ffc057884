/* Each sheet has two pictures: the colours, and masks with the player's colour in red and guesses in green.
 */
#include "report/atlas.h"

#include "core/parallel.h"
#include "core/shelves.h"
#include "eyelevel/files.h"
#include "report/script.h"
#include "sprite/picture.h"

enum {
    SHEET_WIDTH = 1024, /* texels */
    SHEET_HEIGHT = 512, /* from which a new one is begun: a browser decodes that much between two frames */
    HALF_ON = 128,
};

typedef struct Spot {
    int sheet, x, y;
} Spot;

typedef struct Sheet {
    int first, end; /* frames */
    ElShelves shelves;
    ElBuffer colours, masks; /* URLs; no masks if they would be blank */
} Sheet;

typedef struct Packing {
    const ElSprite *sprite, *guessed;
    int shrinkage; /* the sprite's texels to a side of the sheets' */
    Spot *spots;
    Sheet *sheets;
    int sheet_count;
} Packing;

static int shrinkage_for(const ElSprite *sprite, size_t most_texels) {
    size_t texels = 0;
    for (int i = 0; i < sprite->frame_count; i++) {
        texels += el_area(sprite->frames[i].width, sprite->frames[i].height);
    }
    int shrinkage = 1;
    while (texels / el_area(shrinkage, shrinkage) > most_texels) {
        shrinkage *= 2;
    }
    return shrinkage;
}

static int room_for(int texels, int shrinkage) {
    return (texels + shrinkage - 1) / shrinkage;
}

static void lay_out(Packing *packing) {
    Sheet *sheet = NULL;
    for (int i = 0; i < packing->sprite->frame_count; i++) {
        const ElFrame *frame = &packing->sprite->frames[i];
        int width = room_for(frame->width, packing->shrinkage);
        if (!sheet || (sheet->shelves.height >= SHEET_HEIGHT && sheet->shelves.left + width > SHEET_WIDTH)) {
            sheet = &packing->sheets[packing->sheet_count++];
            *sheet = (Sheet){.first = i, .shelves = {.longest = SHEET_WIDTH}};
        }
        Spot *spot = &packing->spots[i];
        spot->sheet = packing->sheet_count - 1;
        el_shelves_place(&sheet->shelves, width, room_for(frame->height, packing->shrinkage), &spot->x,
                         &spot->y);
        sheet->end = i + 1;
    }
}

/* The guesses go into the emissive layer, which the page has no use for, so that they are halved too. */
static bool add_guesses(const Packing *packing, int frame, ElPicture *picture, ElError *error) {
    const ElSprite *guessed = packing->guessed;
    if (!guessed || guessed->frames[frame].width == 0) {
        return true;
    }
    ElPicture mask = {0};
    ElImage marks = {0};
    bool ok = el_sprite_get(guessed, frame, EL_LAYER_BIT(EL_DIFFUSE), &mask, error) &&
              el_image_create(&marks, picture->width, picture->height, error);
    if (ok) {
        el_image_paste(el_layer_image(&mask, EL_DIFFUSE), marks,
                       (mask.left - picture->left) / guessed->texel_size,
                       (mask.top - picture->top) / guessed->texel_size);
    }
    picture->layers[EL_EMISSIVE] = marks.pixels;
    el_picture_free(&mask);
    return ok;
}

static bool get_frame(const Packing *packing, int frame, ElPicture *picture, ElError *error) {
    ElLayerSet layers = EL_LAYER_BIT(EL_DIFFUSE) | EL_LAYER_BIT(EL_TEAMCOLOR);
    bool ok = el_sprite_get(packing->sprite, frame, layers, picture, error) &&
              add_guesses(packing, frame, picture, error);
    for (int shrinkage = 1; ok && shrinkage < packing->shrinkage; shrinkage *= 2) {
        ElPicture half = {0};
        ok = el_picture_halve(picture, 0, 0, &half, error);
        el_picture_replace(picture, &half);
    }
    return ok;
}

/* Returns whether any mask is set. */
static bool paste_masks(const ElPicture *picture, ElImage masks, Spot spot) {
    const ElPixel *team = picture->layers[EL_TEAMCOLOR];
    const ElPixel *guesses = picture->layers[EL_EMISSIVE];
    bool any = false;
    for (int y = 0; (team || guesses) && y < picture->height; y++) {
        ElPixel *row = masks.pixels + el_area(masks.width, spot.y + y) + spot.x;
        for (int x = 0; x < picture->width; x++) {
            size_t at = el_area(picture->width, y) + x;
            row[x].r = team && team[at].r >= HALF_ON ? 255 : 0;
            row[x].g = guesses && guesses[at].a >= HALF_ON ? 255 : 0;
            any |= row[x].r || row[x].g;
        }
    }
    return any;
}

static bool draw_sheet(void *context, int index, ElError *error) {
    const Packing *packing = context;
    Sheet *sheet = &packing->sheets[index];
    int width = el_max(sheet->shelves.width, 1);
    int height = el_max(sheet->shelves.height, 1);
    /* Lossless: the page is for judging pixels, and this takes half the time too. */
    ElWebpStill colours = {.width = width, .height = height};
    ElWebpStill masks = {.width = width, .height = height};
    bool ok = el_image_create(&colours.image, width, height, error) &&
              el_image_create(&masks.image, width, height, error);
    for (size_t i = 0; ok && i < el_area(width, height); i++) {
        masks.image.pixels[i].a = 255;
    }
    bool masked = false;
    for (int frame = sheet->first; ok && frame < sheet->end; frame++) {
        ElPicture picture = {0};
        ok = get_frame(packing, frame, &picture, error);
        if (ok) {
            Spot spot = packing->spots[frame];
            el_image_paste(el_layer_image(&picture, EL_DIFFUSE), colours.image, spot.x, spot.y);
            masked |= paste_masks(&picture, masks.image, spot);
        }
        el_picture_free(&picture);
    }
    ok = ok && el_script_picture(&colours, &sheet->colours, error) &&
         (!masked || el_script_picture(&masks, &sheet->masks, error));
    el_image_free(&colours.image);
    el_image_free(&masks.image);
    return ok;
}

static json_t *describe(const Packing *packing) {
    const ElSprite *sprite = packing->sprite;
    json_t *frames = json_array();
    for (int i = 0; i < sprite->frame_count; i++) {
        const ElFrame *frame = &sprite->frames[i];
        Spot spot = packing->spots[i];
        frames = el_script_append(frames, json_pack("[iiiiiii]", frame->left, frame->top, frame->width,
                                                    frame->height, spot.sheet, spot.x, spot.y));
    }
    json_t *sheets = json_array();
    for (const Sheet *sheet = packing->sheets; sheet < packing->sheets + packing->sheet_count; sheet++) {
        sheets = el_script_append(sheets, json_pack("{so so}", "colours", el_script_buffer(&sheet->colours),
                                                    "masks", el_script_buffer(&sheet->masks)));
    }
    return json_pack("{si si si si sb so so}", "boxWidth", sprite->box_width, "boxHeight", sprite->box_height,
                     "texelSize", sprite->texel_size, "shrinkage", packing->shrinkage, "hardEdged",
                     sprite->hard_edged, "frames", frames, "sheets", sheets);
}

json_t *el_report_atlas(const ElSprite *sprite, const ElSprite *guessed, size_t most_texels, ElError *error) {
    Packing packing = {.sprite = sprite,
                       .guessed = guessed,
                       .shrinkage = shrinkage_for(sprite, most_texels),
                       .spots = el_allocate(sprite->frame_count, sizeof(Spot), error),
                       .sheets = el_allocate(sprite->frame_count, sizeof(Sheet), error)};
    json_t *atlas = NULL;
    if (packing.spots && packing.sheets) {
        lay_out(&packing);
        atlas = el_parallel_for(packing.sheet_count, draw_sheet, &packing, error) ? describe(&packing) : NULL;
    }
    for (int i = 0; i < packing.sheet_count; i++) {
        el_buffer_free(&packing.sheets[i].colours);
        el_buffer_free(&packing.sheets[i].masks);
    }
    free(packing.spots);
    free(packing.sheets);
    if (!atlas) {
        el_error_set(error, EL_ERROR_MEMORY, "out of memory");
    }
    return atlas;
}
