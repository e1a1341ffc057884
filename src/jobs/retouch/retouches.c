#include "jobs/retouch/retouches.h"

#include "core/file.h"
#include "rebuild/warnings.h"
#include "sprite/picture.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

/* Less of a change moves no point of a unit by as much as a texel. */
static const double SAME_ANGLE = 0.25; /* degrees */
static const double SAME_PLACE = 0.75; /* box pixels */

/* A picture has a clear margin all round. */
static bool is_flattened(ElImage image) {
    size_t i = 0;
    while (i < el_area(image.width, image.height) && image.pixels[i].a == UINT8_MAX) {
        i++;
    }
    return i == el_area(image.width, image.height);
}

static bool is_usable(const ElOverpaint *overpaint, int frame, ElWarnings *warnings) {
    ElImage drawn = overpaint->drawn;
    ElImage painted = overpaint->painted;
    if (!painted.pixels) {
        return false;
    }
    if (painted.width != drawn.width || painted.height != drawn.height) {
        el_warn(warnings, EL_WARNING_UNUSED_RETOUCH,
                "the retouch of frame %d is left out, as it has another size, %d x %d; save it at %d x %d",
                frame, painted.width, painted.height, drawn.width, drawn.height);
        return false;
    }
    if (is_flattened(painted)) {
        el_warn(warnings, EL_WARNING_UNUSED_RETOUCH,
                "the retouch of frame %d is left out, as it has lost its transparency; save it with alpha",
                frame);
        return false;
    }
    return el_is_overpainted(overpaint);
}

static uint64_t hash_of(const ElRetouchNote *note, const ElOverpaint *overpaint, uint64_t seed) {
    size_t size = el_area(overpaint->drawn.width, overpaint->drawn.height) * sizeof(ElPixel);
    const int numbers[] = {note->frame, note->frame_count, overpaint->drawn.width};
    seed = XXH3_64bits_withSeed(numbers, sizeof numbers, seed);
    seed = XXH3_64bits_withSeed(&note->vantage, sizeof note->vantage, seed);
    seed = XXH3_64bits_withSeed(overpaint->drawn.pixels, size, seed);
    return XXH3_64bits_withSeed(overpaint->painted.pixels, size, seed);
}

/* Nothing says where a picture lies that a user has put there, or copied from another frame's. */
static bool find_strays(ElRetouches *retouches, ElError *error) {
    ElPaths items = {0};
    bool ok = el_folder_list(retouches->folder.path, &items, error);
    for (int i = 0; ok && i < items.count; i++) {
        const char *name = el_path_name(items.items[i]);
        char *end = NULL;
        long frame = strtol(name, &end, 10);
        if (end > name && end == el_path_extension(name) && el_path_has_extension(name, ".png") &&
            !(frame <= INT32_MAX && el_retouch_note(&retouches->folder.notes, (int)frame))) {
            el_warn(&retouches->warnings, EL_WARNING_UNUSED_RETOUCH,
                    "the retouch %.20s is left out, as its folder's notes do not list it; "
                    "have that frame written for retouching, and paint on that",
                    name);
        }
    }
    el_paths_free(&items);
    return ok;
}

bool el_retouches_read(const char *root, const char *input, const ElReadOptions *read, ElRetouches *retouches,
                       ElError *error) {
    ElRetouchFolder *folder = &retouches->folder;
    if (!el_retouch_folder_find(root, input, read, folder, error)) {
        return false;
    }
    retouches->overpaints = el_allocate((size_t)folder->notes.count, sizeof(ElOverpaint), error);
    bool ok = retouches->overpaints != NULL;
    for (int i = 0; ok && i < folder->notes.count; i++) {
        const ElRetouchNote *note = &folder->notes.items[i];
        ElOverpaint *overpaint = &retouches->overpaints[i];
        ok = el_retouch_read(folder, note, overpaint, error);
        if (ok && is_usable(overpaint, note->frame, &retouches->warnings)) {
            retouches->hash = hash_of(note, overpaint, retouches->hash);
        } else {
            el_overpaint_free(overpaint);
        }
    }
    if (!folder->exists && folder->orphan) {
        el_warn(&retouches->warnings, EL_WARNING_UNUSED_RETOUCH,
                "the retouches in %.160s are left out, as they were made from other art; "
                "to use them, delete the \"art\" line of retouch.json there",
                folder->orphan);
    }
    ok = ok && (!folder->exists || find_strays(retouches, error));
    for (int i = 0; i < retouches->warnings.count; i++) {
        const char *text = retouches->warnings.items[i].text;
        retouches->hash = XXH3_64bits_withSeed(text, strlen(text), retouches->hash);
    }
    return ok;
}

void el_retouches_free(ElRetouches *retouches) {
    for (int i = 0; retouches->overpaints && i < retouches->folder.notes.count; i++) {
        el_overpaint_free(&retouches->overpaints[i]);
    }
    free(retouches->overpaints);
    el_retouch_folder_free(&retouches->folder);
    *retouches = (ElRetouches){0};
}

static void compare_vantages(const ElRetouchNote *note, const ElVantage *now, ElWarnings *warnings) {
    const ElVantage *then = &note->vantage;
    const struct {
        const char *name;
        double then, now, slack;
    } values[] = {
        {"size: a zoom", then->zoom, now->zoom, 0},
        {"camera: an elevation", then->elevation, now->elevation, SAME_ANGLE},
        {"camera: a tilt", then->tilt, now->tilt, SAME_ANGLE},
        {"camera: an axis", then->axis_dx, now->axis_dx, SAME_PLACE},
        {"camera: a ground", then->ground_dy, now->ground_dy, SAME_PLACE},
    };
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        if (fabs(values[i].then - values[i].now) > values[i].slack) {
            el_warn(warnings, EL_WARNING_OUTDATED_RETOUCH,
                    "the retouch of frame %d was made for another %s of %.4g, not %.4g; it is laid over as "
                    "nearly as it fits, so look at it",
                    note->frame, values[i].name, values[i].then, values[i].now);
        }
    }
}

bool el_retouches_lay(const ElRetouches *retouches, ElSprite *sprite, const ElVantage *vantage, int *count,
                      ElWarnings *warnings, ElError *error) {
    el_warnings_add(warnings, &retouches->warnings);
    bool ok = true;
    for (int i = 0; ok && i < retouches->folder.notes.count; i++) {
        const ElRetouchNote *note = &retouches->folder.notes.items[i];
        if (!retouches->overpaints[i].painted.pixels) {
            continue;
        }
        if (note->frame_count != sprite->frame_count) {
            el_warn(warnings, EL_WARNING_UNUSED_RETOUCH,
                    "the retouch of frame %d is left out, as it was made for an output of %d frames, not %d",
                    note->frame, note->frame_count, sprite->frame_count);
            continue;
        }
        compare_vantages(note, vantage, warnings);
        ok = el_overpaint(sprite, note->frame, vantage, &retouches->overpaints[i], error);
        ++*count;
    }
    return ok;
}
