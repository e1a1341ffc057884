#include "units.h"

#include <math.h>

static const char *format_name(const ElSprite *sprite) {
    static const char *const NAMES[] = {
        [EL_FORMAT_NONE] = "none",         [EL_FORMAT_ANIM] = "anim",       [EL_FORMAT_GRP] = "grp",
        [EL_FORMAT_PNG] = "png",           [EL_FORMAT_SHEET] = "sheet",     [EL_FORMAT_FLARE] = "flare",
        [EL_FORMAT_ASEPRITE] = "aseprite", [EL_FORMAT_PATTERN] = "pattern", [EL_FORMAT_PICTURE] = "picture",
    };
    return NAMES[el_sprite_origin(sprite).format];
}

static json_t *json_directions(uint64_t bits) {
    json_t *list = json_array();
    for (int i = 0; i < EL_MAX_DIRECTIONS; i++) {
        list = bits & BIT(i) ? append(list, json_integer(i)) : list;
    }
    return list;
}

static json_t *json_set(const ElSet *set, int pose) {
    bool carved = set->treatment == EL_CARVE;
    json_t *frames = json_array();
    json_t *headings = json_array();
    json_t *offsets = json_array();
    uint64_t cut_off =
        set->cut_off[EL_TOP] | set->cut_off[EL_BOTTOM] | set->cut_off[EL_LEFT] | set->cut_off[EL_RIGHT];
    for (int i = 0; i < set->count; i++) {
        frames = append(frames, json_integer(set->frames[i]));
        headings = carved ? append(headings, json_figure(set->headings[i])) : headings;
        offsets = carved
                      ? append(offsets, json_pack("[oo]", json_figure(set->dx[i]), json_figure(set->dy[i])))
                      : offsets;
    }
    return json_pack("{s:s, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "treatment",
                     el_treatment_name(set->treatment), "pose",
                     pose != EL_NO_POSE ? json_integer(pose) : json_null(), "iou", json_figure(set->iou),
                     "reason", json_text(set->reason), "frames", frames, "headings", headings, "repeats",
                     json_directions(set->repeats), "mirrors", json_directions(set->mirrors), "cut_off",
                     json_directions(cut_off), "depthless", json_directions(set->depthless), "offsets",
                     offsets);
}

static json_t *json_cells(ElCells cells) {
    const ElCellAxis *axes = cells.axes;
    return axes[0].count == 0
               ? json_null()
               : json_pack("{s:[ii], s:[ii], s:[ii], s:[ii]}", "cell", axes[0].size, axes[1].size, "count",
                           axes[0].count, axes[1].count, "margin", axes[0].margin, axes[1].margin, "spacing",
                           axes[0].spacing, axes[1].spacing);
}

static json_t *json_animations(const ElSprite *sprite) {
    int count = 0;
    const ElAnimation *animations = el_sprite_animations(sprite, &count);
    json_t *names = json_array();
    for (int i = 0; i < count; i++) {
        names = append(names, json_text(animations[i].name));
    }
    return names;
}

static json_t *json_sprite(const ElSprite *sprite, const ElSurvey *survey) {
    json_t *layers = json_array();
    for (int layer = 0; layer < EL_LAYER_COUNT; layer++) {
        layers =
            sprite->layers & EL_LAYER_BIT(layer) ? append(layers, json_string(el_layer_name(layer))) : layers;
    }
    json_t *sets = json_array();
    for (int i = 0, pose = 0; i < survey->set_count; i++) {
        sets = append(
            sets, json_set(&survey->sets[i], el_set_is_pose(sprite, &survey->sets[i]) ? pose++ : EL_NO_POSE));
    }
    ElOrigin origin = el_sprite_origin(sprite);
    return json_pack(
        "{s:s, s:[ii], s:i, s:o, s:b, s:i, s:b, s:b, s:i, s:o, s:o, s:i, s:b, s:b, s:o, s:o, s:o, s:o}",
        "format", format_name(sprite), "box", sprite->box_width, sprite->box_height, "texel_size",
        sprite->texel_size, "layers", layers, "hard_edged", sprite->hard_edged, "palette_size",
        origin.palette_size, "shadow_removed", origin.shadow_removed, "colour_keyed", origin.colour_keyed,
        "enlargement", origin.enlargement, "grid", json_cells(origin.cells), "animations",
        json_animations(sprite), "outline_width", origin.outline_width, "black_edged", origin.black_edged,
        "reversed", survey->reversed, "stored_tilt",
        json_figure(origin.stored_tilt > 0 ? origin.stored_tilt : NAN), "eye_distance",
        json_figure(survey->calibration.eye_distance), "aim_dy", json_figure(survey->calibration.aim_dy),
        "sets", sets);
}

static void print_remarks(const ElUnit *unit) {
    const ElSurvey *survey = &unit->survey;
    ElOrigin origin = el_sprite_origin(unit->sprite);
    if (origin.eye_level) {
        puts("It is at eye level already.");
    }
    if (unit->parent) {
        printf("It is the turret of %s.\n", unit->parent);
    }
    if (origin.palette_size > 0) {
        printf("It is drawn in a palette of %d colours.\n", origin.palette_size);
    }
    if (origin.colour_keyed) {
        puts("Its backdrop colour is taken as transparent.");
    }
    if (origin.shadow_removed) {
        puts("Its baked shadow is kept out of the model.");
    }
    if (origin.enlargement > 1) {
        printf("It is pixel art enlarged %d times, and is rebuilt at its true size.\n", origin.enlargement);
    }
    if (origin.outline_width > 0) {
        printf("Its outline, %d px wide, is kept off the model and drawn again.\n", origin.outline_width);
    }
    if (origin.black_edged) {
        puts("Its black edge is kept off the model and drawn again.");
    }
    if (survey->reversed) {
        puts("Its directions fit better counter-clockwise.");
    }
    if (survey->calibration.eye_distance > 0) {
        printf("It has perspective, from %.0f px away.\n", survey->calibration.eye_distance);
    }
    if (survey->correction_count > 0) {
        puts("Some of its frames are out of place or unevenly turned, and have cameras of their own.");
    }
    if (origin.stored_tilt > 0) {
        printf("It stores a tilt of %.1f for the first-person mod.\n", origin.stored_tilt);
    }
}

/* "3..40" stands for frames that do not follow one another. */
static void print_set(const ElSet *set, int pose) {
    int first = set->frames[0];
    int last = set->frames[set->count - 1];
    char frames[32];
    snprintf(frames, sizeof frames,
             set->count == 1                  ? "%d"
             : last - first + 1 == set->count ? "%d-%d"
                                              : "%d..%d",
             first, last);
    char number[16] = "-";
    if (pose != EL_NO_POSE) {
        snprintf(number, sizeof number, "%d", pose);
    }
    char iou[16] = "-";
    if (!isnan(set->iou)) {
        snprintf(iou, sizeof iou, "%.3f", set->iou);
    }
    printf("%-12s%5d%6s  %-10s%-7s%s\n", frames, set->count, number, el_treatment_name(set->treatment), iou,
           set->reason);
}

static void print_sprite(const char *input, const ElUnit *unit) {
    const ElSprite *sprite = unit->sprite;
    const ElSurvey *survey = &unit->survey;
    ElFigures figures = el_unit_figures(unit);
    bool anim = el_sprite_origin(sprite).format == EL_FORMAT_ANIM;
    printf("%s: %s%s, %d frame%s in a box of %d x %d\nLayers:", input,
           !anim                     ? ""
           : sprite->texel_size == 1 ? "HD "
                                     : "HD2 ",
           format_name(sprite), sprite->frame_count, plural(sprite->frame_count), sprite->box_width,
           sprite->box_height);
    for (int layer = 0; layer < EL_LAYER_COUNT; layer++) {
        if (sprite->layers & EL_LAYER_BIT(layer)) {
            printf(" %s", el_layer_name(layer));
        }
    }
    printf("\nCamera: ");
    if (is_only_copied(&figures)) {
        printf("none was found");
    } else {
        print_calibration(&figures.calibration, stdout);
    }
    printf("\nFrames: %d to carve, in %d turning pose%s; %d to lift; %d to copy\n", figures.carved,
           figures.poses, plural(figures.poses), figures.lifted, figures.copied);
    print_remarks(unit);
    puts("\nframes      count  pose  treatment IoU    why");
    for (int i = 0, pose = 0; i < survey->set_count; i++) {
        print_set(&survey->sets[i], el_set_is_pose(sprite, &survey->sets[i]) ? pose++ : EL_NO_POSE);
    }
}

static bool show_sprite(const Arguments *arguments, const ElUnit *unit, json_t *result, ElError *error) {
    if (!arguments->json) {
        print_sprite(arguments->inputs.items[0], unit);
        fflush(stdout);
    }
    ElFigures figures = el_unit_figures(unit);
    mention_grid_options(arguments, &figures);
    return add_members(result, json_figures(&figures), error) &&
           add_members(result, json_sprite(unit->sprite, &unit->survey), error) &&
           add_pairing(result, unit, error);
}

static bool show_model(const Arguments *arguments, const ElModel *model, json_t *result, ElError *error) {
    ElVector low;
    ElVector high;
    el_model_bounds(model, &low, &high);
    const ElVector size = {high.x - low.x, high.y - low.y, high.z - low.z};
    if (!arguments->json) {
        printf("%s: a voxel model within %g x %g x %g\n", arguments->inputs.items[0], size.x, size.y, size.z);
    }
    return add_members(
        result, json_pack("{s:s, s:[fff]}", "format", "voxels", "size", size.x, size.y, size.z), error);
}

static bool has_grid(const Arguments *arguments) {
    const ElReadOptions options = {.grid = unit_options(arguments).read.grid, .keep_shadows = true};
    ElError error = {0};
    ElSprite *sprite = el_sprite_read(arguments->inputs.items[0], &options, &error);
    bool has = sprite ? el_sprite_origin(sprite).cells.found : error.options != NULL;
    el_sprite_free(sprite);
    return has;
}

/* A picture that neither a grid nor a description explains can only be a building. */
static bool is_building(const Arguments *arguments) {
    const char *input = arguments->inputs.items[0];
    return given(arguments, OPT_BANDS) || given(arguments, OPT_MASK) ||
           (!given(arguments, OPT_GRID) && el_is_lone_picture(input) && !el_is_voxel_png(input) &&
            !has_grid(arguments));
}

bool run_info(const Arguments *arguments, json_t *result, ElError *error) {
    if (!add_members(result, json_pack("{s:o}", "input", json_text(arguments->inputs.items[0])), error)) {
        return false;
    }
    if (is_building(arguments)) {
        return run_building_info(arguments, result, error);
    }
    const ElUnitOptions options = unit_options(arguments);
    ElUnit unit;
    bool ok = open_unit(arguments, &options, &unit, error) &&
              (unit.model ? show_model(arguments, unit.model, result, error)
                          : show_sprite(arguments, &unit, result, error));
    el_unit_free(&unit);
    return ok;
}
