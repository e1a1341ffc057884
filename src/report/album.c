/* An album's file has two lines: a comment that holds a hash and the thumbnail, and the script. */
#include "report/album.h"

#include "core/file.h"
#include "core/vector.h"
#include "eyelevel/calibration.h"
#include "eyelevel/files.h"
#include "formats/input.h"
#include "preview/show.h"
#include "report/atlas.h"
#include "report/script.h"
#include "sprite/cycle.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

enum {
    THUMBNAIL_SIDE = 80,    /* pixels, of each side's half */
    MOST_TEXELS = 24 << 20, /* of each side: 265 frames of 300 x 300, so a stock unit is shown whole */
    MOST_UNCHANGED_TEXELS = 1 << 20, /* a copy takes no time to build, and there is nothing in it to judge */
    HEAD_SIZE = sizeof "// 0123456789abcdef " - 1,
};

static const float THUMBNAIL_HEADING = 135; /* degrees: a three-quarter view */

static bool add_thumbnail(const ElShow *show, ElBuffer *url, ElError *error) {
    ElCue cue = show->pose_count > 0 ? (ElCue){0, el_show_step_at(show, 0, THUMBNAIL_HEADING)}
                                     : (ElCue){EL_NO_POSE, 0};
    ElBounds cell = el_show_cell(show, &cue, 1);
    int longest = el_max(cell.width, cell.height);
    int stored = el_min(longest, THUMBNAIL_SIDE);
    ElWebpStill still = {.width = el_max(cell.width * stored / longest, 1) * show->side_count,
                         .height = el_max(cell.height * stored / longest, 1),
                         .lossy = true};
    bool ok =
        el_show_backdrop(show, (int64_t)cell.width * show->side_count, cell.height, &still.image, error);
    for (int side = 0; ok && side < show->side_count; side++) {
        ok = el_show_draw(show, side, cue, &still.image, side * cell.width - cell.left, -cell.top, error);
    }
    ok = ok && el_script_picture(&still, url, error);
    el_image_free(&still.image);
    return ok;
}

static json_t *describe_view(const ElShow *show, ElCue cue) {
    json_t *picks = json_array();
    for (int side = 0; side < show->side_count; side++) {
        ElPick pick = el_show_pick(show, side, cue);
        picks = el_script_append(
            picks, pick.frame == EL_NO_FRAME ? json_null() : json_pack("[ib]", pick.frame, pick.mirrored));
    }
    double heading = cue.pose == EL_NO_POSE ? 0 : el_show_heading(show, cue);
    return json_pack("{so so}", "heading", el_json_rounded(heading, 2), "picks", picks);
}

static json_t *describe_poses(const ElShow *show) {
    json_t *poses = json_array();
    for (int pose = 0; pose < show->pose_count; pose++) {
        json_t *views = json_array();
        for (int step = 0; step < el_show_steps(show, pose); step++) {
            views = el_script_append(views, describe_view(show, (ElCue){pose, step}));
        }
        poses = el_script_append(poses, views);
    }
    return poses;
}

static json_t *describe_stills(const ElShow *show) {
    json_t *stills = json_array();
    for (int i = 0; i < show->still_count; i++) {
        stills = el_script_append(stills, describe_view(show, (ElCue){EL_NO_POSE, i}));
    }
    return stills;
}

/* Where the poses and then the stills have a frame of the first side; -1 if nowhere. */
static int place_of(const ElShow *show, int frame) {
    const ElSide *side = &show->sides[0];
    for (int pose = 0; pose < side->pose_count; pose++) {
        for (int i = 0; i < side->poses[pose].count; i++) {
            if (side->poses[pose].frames[i] == frame) {
                return pose;
            }
        }
    }
    for (int i = 0; i < side->still_count; i++) {
        if (side->stills[i] == frame) {
            return show->pose_count + i;
        }
    }
    return -1;
}

static json_t *describe_steps(const ElShow *show, const ElAnimation *animation) {
    json_t *steps = json_array();
    for (int i = 0; i < el_cycle_length(animation); i++) {
        const ElAnimationStep *step = el_cycle_step(animation, i);
        int place = place_of(show, step->frame);
        if (place >= 0) {
            steps = el_script_append(
                steps, json_pack("{si so}", "pose", place, "seconds", el_json_rounded(step->seconds, 3)));
        }
    }
    return steps;
}

static json_t *describe_animations(const ElShow *show) {
    int count = 0;
    const ElAnimation *animations = el_sprite_animations(show->sides[0].sprite, &count);
    json_t *list = json_array();
    for (int i = 0; i < count; i++) {
        list = el_script_append(list, json_pack("{so so}", "name", el_json_text(animations[i].name), "steps",
                                                describe_steps(show, &animations[i])));
    }
    return list;
}

static json_t *describe_sets(const ElSurvey *survey) {
    json_t *sets = json_array();
    for (int i = 0; survey && i < survey->set_count; i++) {
        const ElSet *set = &survey->sets[i];
        sets = el_script_append(
            sets, json_pack("{si si ss so so}", "first", set->frames[0], "last", set->frames[set->count - 1],
                            "treatment", el_treatment_name(set->treatment), "iou",
                            el_json_rounded(set->iou, 3), "reason", el_json_text(set->reason)));
    }
    return sets;
}

static json_t *describe_camera(const ElReportUnit *unit) {
    if (!unit->survey || el_is_unchanged(unit)) {
        return json_null();
    }
    const ElCalibration *camera = &unit->survey->calibration;
    return json_pack("{so so so}", "tilt", el_json_rounded(camera->tilt, 1), "axis",
                     el_json_rounded(camera->axis_dx, 1), "ground", el_json_rounded(camera->ground_dy, 1));
}

static json_t *describe_sides(const ElReportUnit *unit, const ElShow *show, ElError *error) {
    json_t *sides = json_array();
    for (int i = 0; sides && i < show->side_count; i++) {
        const ElSprite *sprite = show->sides[i].sprite;
        const ElSprite *guessed = sprite == unit->after ? unit->guessed : NULL;
        size_t most = el_is_unchanged(unit) ? MOST_UNCHANGED_TEXELS : MOST_TEXELS;
        sides = el_script_append(sides, el_report_atlas(sprite, guessed, most, error));
    }
    return sides;
}

static const char *art_of(const ElSprite *sprite) {
    ElFormat format = el_sprite_origin(sprite).format;
    if (format == EL_FORMAT_ANIM) {
        return "remastered";
    }
    return format == EL_FORMAT_GRP ? "classic" : "other";
}

static json_t *describe(const ElReportUnit *unit, const ElShow *show, ElError *error) {
    json_t *album = json_pack("{ss sb so sb sb}", "art", art_of(show->sides[0].sprite), "hasBefore",
                              unit->before != NULL, "elevation", el_json_rounded(unit->elevation, 1),
                              "forMod", unit->for_mod, "tiltStored", unit->tilt_stored);
    album = el_json_with(album, "camera", describe_camera(unit));
    album = el_json_with(album, "sets", describe_sets(unit->survey));
    album = el_json_with(album, "poses", describe_poses(show));
    album = el_json_with(album, "stills", describe_stills(show));
    album = el_json_with(album, "animations", describe_animations(show));
    return el_json_with(album, "sides", describe_sides(unit, show, error));
}

bool el_album_make(const ElReportUnit *unit, ElAlbum *album, ElError *error) {
    ElPreviewOptions options = el_preview_defaults();
    options.survey = unit->before ? unit->survey : NULL;
    options.zoom = 1;
    options.background = (ElPixel){0};
    const ElSprite *first = unit->before ? unit->before : unit->after;
    const ElSprite *second = unit->before && !el_is_unchanged(unit) ? unit->after : NULL;
    ElShow show;
    bool ok =
        el_show_open(&show, first, second, &options, error) && add_thumbnail(&show, &album->thumbnail, error);
    if (ok) {
        el_buffer_print(&album->script, "receiveAlbum(");
        el_script_print(describe(unit, &show, error), &album->script);
        el_buffer_print(&album->script, ");\n");
    }
    el_show_close(&show);
    return ok && el_buffer_check(&album->script, error);
}

void el_album_free(ElAlbum *album) {
    el_buffer_free(&album->thumbnail);
    el_buffer_free(&album->script);
}

static void print_head(const ElBuffer *file, uint64_t stamp, char head[HEAD_SIZE + 1]) {
    uint64_t hash = XXH3_64bits_withSeed(file->data + HEAD_SIZE, file->size - HEAD_SIZE, stamp);
    snprintf(head, HEAD_SIZE + 1, "// %016" PRIx64 " ", hash);
}

bool el_album_save(const ElAlbum *album, const char *path, uint64_t stamp, ElError *error) {
    ElBuffer file = {0};
    el_buffer_extend(&file, HEAD_SIZE);
    el_buffer_add(&file, album->thumbnail.data, album->thumbnail.size);
    el_buffer_u8(&file, '\n');
    el_buffer_add(&file, album->script.data, album->script.size);
    if (!file.failed) {
        char head[HEAD_SIZE + 1];
        print_head(&file, stamp, head);
        memcpy(file.data, head, HEAD_SIZE);
    }
    bool ok = el_folder_create_for(path, error) && el_buffer_save(&file, path, error);
    el_buffer_free(&file);
    return ok;
}

static bool is_intact(const ElBuffer *file, uint64_t stamp) {
    if (file->size <= HEAD_SIZE) {
        return false;
    }
    char head[HEAD_SIZE + 1];
    print_head(file, stamp, head);
    return el_starts_with(file->data, file->size, head);
}

bool el_album_load(const char *path, uint64_t stamp, ElAlbum *album, ElError *error) {
    ElBuffer file;
    if (!el_file_read(path, EL_LARGEST_SPRITE_FILE, &file, error)) {
        return false;
    }
    const uint8_t *end = is_intact(&file, stamp) ? memchr(file.data, '\n', file.size) : NULL;
    if (end) {
        el_buffer_add(&album->thumbnail, file.data + HEAD_SIZE, end - file.data - HEAD_SIZE);
        el_buffer_add(&album->script, end + 1, file.data + file.size - end - 1);
    }
    bool ok = end || EL_FAIL(error, EL_ERROR_INPUT, "%s: does not hold this build's pictures", path);
    el_buffer_free(&file);
    return ok && el_buffer_check(&album->thumbnail, error) && el_buffer_check(&album->script, error);
}
