/* A shadow is on the ground in every direction. Smoke and domes are above it, and a low part that turns with
 * the unit is lowest only while it faces the camera. */
#include "style/shadow.h"

#include "core/parallel.h"
#include "core/vector.h"
#include "style/symmetry.h"

static const double DIRECTION_SHARE = 0.75; /* of a pose's directions: the unit may hide its shadow in some */
static const double POSE_SHARE = 0.33;      /* of the frames, in such poses: a death may have no shadow */
static const double AREA_SHARE = 0.01;      /* of all that is visible, as the shadow's inside */

/* A blob under the feet is at most this tall for its width, as a circle is from EL_MAX_TILT, and shows this
 * much of its far rim. */
static const double BLOB_FLATNESS = 0.92;
static const double BLOB_RIM = 0.15;

/* Once the unit has turned by so many degrees, at most this share of a blob's inside is on the backdrop. */
static const int BLOB_TURN = 60;
static const double BLOB_DRIFT = 0.01;

/* The share of the body's height that must rise above a blob. A black saucer hides more of its dome. */
static const double BLOB_HEADROOM = 0.15;

/* The grounded shade of one frame, as one patch. */
typedef struct Lie {
    ElShadePatch patch;
    bool has_body;
    int visible;
} Lie;

static int cell_of(int place, int first, int last) {
    return (int)((int64_t)(place - first) * EL_GROUND_CELLS / (last - first + 1));
}

bool el_shadow_reaches(const ElShadow *shadow, int x, int y) {
    int column = cell_of(x, shadow->extent.left, shadow->extent.right);
    int row = cell_of(y, shadow->extent.top, shadow->extent.bottom);
    return shadow->ground[row][column];
}

/* Marks an inner texel and its neighbours, which are shade too. */
static void mark_ground(ElShadow *shadow, int x, int y, int texel_size) {
    ElExtent map = shadow->extent;
    int last_column = cell_of(x + texel_size, map.left, map.right);
    int last_row = cell_of(y + texel_size, map.top, map.bottom);
    for (int row = cell_of(y - texel_size, map.top, map.bottom); row <= last_row; row++) {
        for (int column = cell_of(x - texel_size, map.left, map.right); column <= last_column; column++) {
            shadow->ground[row][column] = true;
        }
    }
}

static Lie sum_up(const ElShadeMap *map) {
    Lie lie = {{.extent = EL_NO_EXTENT}, map->has_body, map->visible};
    for (const ElShadePatch *patch = map->patches + 1; patch <= map->patches + map->numbers.count; patch++) {
        if (patch->inner > 0 && el_is_grounded(map, patch)) {
            lie.patch.extent = el_extents_join(lie.patch.extent, patch->extent);
            lie.patch.inner += patch->inner;
            lie.patch.exposed += patch->exposed;
            lie.patch.touches_unit |= patch->touches_unit;
        }
    }
    return lie;
}

static bool is_grounded_inside(const ElShadeMap *map, int x, int y) {
    return (map->marks[el_patch_index(&map->numbers, x, y)] & EL_MARK_INNER) &&
           el_is_grounded(map, &map->patches[el_patch_at(&map->numbers, x, y)]);
}

static void mark_frame(const ElSprite *sprite, int index, const Lie *lie, ElShadow *shadow) {
    const ElFrame *frame = &sprite->frames[index];
    const ElShadeMap *map = &shadow->maps[index];
    for (int y = lie->patch.extent.top; y <= lie->patch.extent.bottom; y++) {
        for (int x = lie->patch.extent.left; x <= lie->patch.extent.right; x++) {
            if (is_grounded_inside(map, x, y)) {
                mark_ground(shadow, frame->left + x * sprite->texel_size, frame->top + y * sprite->texel_size,
                            sprite->texel_size);
            }
        }
    }
}

typedef struct Mapping {
    const ElSprite *sprite;
    ElShadow *shadow;
} Mapping;

static bool map_frame(void *context, int frame, ElError *error) {
    const Mapping *mapping = context;
    ElShadow *shadow = mapping->shadow;
    return el_shade_map(&shadow->shade, el_sprite_colours(mapping->sprite, frame), &shadow->maps[frame],
                        error);
}

typedef struct Tally {
    int bodies, shaded; /* frames */
} Tally;

/* Frames that name no pose are judged together. */
static bool is_always_grounded(const ElSprite *sprite, const Lie *lies, bool *grounded, ElError *error) {
    Tally *poses = el_allocate(EL_MAX_FRAMES + 1, sizeof *poses, error);
    if (!poses) {
        return false;
    }
    double inner = 0;
    double visible = 0;
    for (int i = 0; i < sprite->frame_count; i++) {
        poses[sprite->frames[i].pose + 1].bodies += lies[i].has_body;
        poses[sprite->frames[i].pose + 1].shaded += lies[i].patch.inner > 0;
        inner += lies[i].patch.inner;
        visible += lies[i].has_body ? lies[i].visible : 0;
    }
    Tally all = {0};
    for (int i = 0; i < sprite->frame_count; i++) {
        Tally pose = poses[sprite->frames[i].pose + 1];
        all.bodies += lies[i].has_body;
        all.shaded += lies[i].has_body && pose.shaded >= DIRECTION_SHARE * pose.bodies;
    }
    free(poses);
    *grounded = all.shaded > POSE_SHARE * all.bodies && inner > AREA_SHARE * visible;
    return true;
}

/* A frame soon after this one in which the unit has turned well away; or EL_NO_FRAME. */
static int turned_frame(const ElSprite *sprite, int frame) {
    for (int step = 1; step <= EL_MAX_DIRECTIONS; step++) {
        int other = (frame + step) % sprite->frame_count;
        int turn = abs(el_likely_heading(sprite, other) - el_likely_heading(sprite, frame));
        if (el_min(turn, 360 - turn) >= BLOB_TURN) {
            return other;
        }
    }
    return EL_NO_FRAME;
}

/* A flat patch that the unit stands in. As that turns it hides other parts of the patch, but lays none bare.
 */
static bool is_blob(const ElSprite *sprite, const ElShadeMap *map, const Lie *lies, int frame) {
    int other = turned_frame(sprite, frame);
    if (other == EL_NO_FRAME) {
        return false;
    }
    int dx = (sprite->frames[frame].left - sprite->frames[other].left) / sprite->texel_size;
    int dy = (sprite->frames[frame].top - sprite->frames[other].top) / sprite->texel_size;
    const ElShadePatch *patch = &lies[frame].patch;
    int bare = 0;
    for (int y = patch->extent.top; y <= patch->extent.bottom; y++) {
        for (int x = patch->extent.left; x <= patch->extent.right; x++) {
            bare += is_grounded_inside(map, x, y) &&
                    el_pixel_at(el_sprite_colours(sprite, other), x + dx, y + dy).a == 0;
        }
    }
    ElExtent then = lies[other].patch.extent;
    ElExtent whole = el_extents_join(
        patch->extent, (ElExtent){then.left - dx, then.right - dx, then.top - dy, then.bottom - dy});
    ElExtent body = map->body;
    int width = whole.right - whole.left + 1;
    return bare <= BLOB_DRIFT * patch->inner && whole.bottom - whole.top + 1 <= BLOB_FLATNESS * width &&
           patch->exposed >= BLOB_RIM * width &&
           whole.top - body.top > BLOB_HEADROOM * (body.bottom - body.top);
}

/* Black legs are on the ground too. An opaque shadow differs in that it is no part of what turns: it is cut
 * off from the unit, or stands still under it, or keeps to one side. */
static bool stands_apart(const ElSprite *sprite, const ElShadow *shadow, const Lie *lies, bool *apart,
                         ElError *error) {
    int shaded = 0;
    int loose = 0;
    for (int i = 0; i < sprite->frame_count; i++) {
        shaded += lies[i].patch.inner > 0;
        loose += lies[i].patch.inner > 0 &&
                 (!lies[i].patch.touches_unit || is_blob(sprite, &shadow->maps[i], lies, i));
    }
    *apart = 2 * loose > shaded;
    return *apart || el_shade_is_aside(sprite, &shadow->shade, apart, error);
}

void el_shadow_free(ElShadow *shadow) {
    for (int i = 0; i < shadow->map_count; i++) {
        el_pool_free(&shadow->maps[i].pool);
    }
    free(shadow->maps);
    shadow->maps = NULL;
    shadow->map_count = 0;
}

/* Leaves the shade's colour transparent unless it is a shadow. */
static bool judge(const ElSprite *sprite, ElShadow *shadow, ElError *error) {
    el_shadow_free(shadow);
    shadow->maps = el_allocate((size_t)sprite->frame_count, sizeof *shadow->maps, error);
    shadow->map_count = shadow->maps ? sprite->frame_count : 0;
    Lie *lies = el_allocate((size_t)sprite->frame_count, sizeof *lies, error);
    bool ok = shadow->maps && lies &&
              el_parallel_for(sprite->frame_count, map_frame, &(Mapping){sprite, shadow}, error);
    for (int i = 0; ok && i < sprite->frame_count; i++) {
        lies[i] = sum_up(&shadow->maps[i]);
    }
    bool is_shadow = false;
    ok = ok && is_always_grounded(sprite, lies, &is_shadow, error) &&
         (!is_shadow || shadow->shade.kind != EL_SHADE_OPAQUE ||
          stands_apart(sprite, shadow, lies, &is_shadow, error));
    for (int i = 0; ok && is_shadow && i < sprite->frame_count; i++) {
        mark_frame(sprite, i, &lies[i], shadow);
    }
    shadow->shade.colour.a = is_shadow ? UINT8_MAX : 0;
    free(lies);
    return ok;
}

static bool has_colour(const ElSprite *sprite, ElPixel colour) {
    for (int frame = 0; frame < sprite->frame_count; frame++) {
        ElImage image = el_sprite_colours(sprite, frame);
        for (size_t i = 0; i < el_area(image.width, image.height); i++) {
            if (el_same_pixel(image.pixels[i], colour)) {
                return true;
            }
        }
    }
    return false;
}

bool el_shadow_find(const ElSprite *sprite, ElShadowRule rule, ElShadow *shadow, ElError *error) {
    *shadow = (ElShadow){.named = rule.kind == EL_SHADOW_COLOURED, .extent = el_frames_extent(sprite)};
    if (shadow->named && has_colour(sprite, rule.colour)) {
        shadow->shade = (ElShade){.kind = EL_SHADE_OPAQUE, .colour = rule.colour};
    }
    for (ElShadeKind kind = 0;
         rule.kind == EL_SHADOW_FIND && kind < EL_SHADE_KIND_COUNT && shadow->shade.colour.a == 0; kind++) {
        shadow->shade = el_shade_find(sprite, kind);
        if (shadow->shade.colour.a > 0 && !judge(sprite, shadow, error)) {
            return false;
        }
    }
    return true;
}
