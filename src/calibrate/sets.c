#include "calibrate/sets.h"

#include "calibrate/corrections.h"
#include "calibrate/levels.h"
#include "core/memory.h"
#include "core/parallel.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct Place {
    const ElPoseFit *pose; /* NULL for a single frame */
    int direction;
    ElTreatment treatment;
    ElRelief relief;
    int set; /* where the frame went */
} Place;

typedef struct Sorting {
    const ElEvidence *evidence;
    const ElCalibration *calibration;
    Place *places; /* by frame */
} Sorting;

static bool is_still(const Sorting *sorting, int frame) {
    const ElRuling *ruling = sorting->evidence->rulings[frame];
    return sorting->places[frame].treatment != EL_CARVE && sorting->evidence->outlines[frame].covered > 0 &&
           !(ruling && ruling->treatment == EL_COPY);
}

static bool find_relief(void *context, int frame, ElError *error) {
    const Sorting *sorting = context;
    const ElSprite *sprite = sorting->evidence->sprite;
    ElLayerSet depth = isnan(sorting->calibration->levels_per_px) ? 0 : EL_LAYER_BIT(EL_AO_DEPTH);
    ElLayerSet relief = sprite->layers & (depth | EL_LAYER_BIT(EL_NORMAL));
    if (!relief || !is_still(sorting, frame)) {
        return true;
    }
    ElPicture picture = {0};
    if (!el_sprite_get(sprite, frame, relief | EL_LAYER_BIT(EL_DIFFUSE), &picture, error)) {
        return false;
    }
    sorting->places[frame].relief = el_relief_of(&picture);
    el_picture_free(&picture);
    return true;
}

/* A unit keeps one viewpoint: if any frame can be redrawn, every still is lifted, with depth or without. */
static void treat_stills(const Sorting *sorting) {
    int frame_count = sorting->evidence->sprite->frame_count;
    bool redrawn = false;
    for (const Place *place = sorting->places; place < sorting->places + frame_count; place++) {
        redrawn |= place->treatment == EL_CARVE || place->relief.depth || place->relief.normals;
    }
    for (int frame = 0; frame < frame_count; frame++) {
        const ElRuling *ruling = sorting->evidence->rulings[frame];
        bool faint = !ruling && sorting->places[frame].treatment != EL_CARVE &&
                     sorting->evidence->outlines[frame].visible > 0;
        if ((is_still(sorting, frame) || faint) && (redrawn || (ruling && ruling->treatment == EL_LIFT))) {
            sorting->places[frame].treatment = EL_LIFT;
        }
    }
}

static bool check_rulings(const Sorting *sorting, ElError *error) {
    for (int frame = 0; frame < sorting->evidence->sprite->frame_count; frame++) {
        const ElRuling *ruling = sorting->evidence->rulings[frame];
        if (ruling && sorting->places[frame].treatment != ruling->treatment &&
            sorting->evidence->outlines[frame].covered > 0) {
            return EL_RULING_FAIL(
                ruling, error, "cannot be met: frame %d is in no whole pose of three or more views", frame);
        }
    }
    return true;
}

/* A set for a frame that is not carved, as yet without frames. */
static ElSet describe_still(const Sorting *sorting, int frame) {
    const Place *place = &sorting->places[frame];
    const ElOutline *outline = &sorting->evidence->outlines[frame];
    ElSet set = {.treatment = place->treatment, .iou = place->pose ? place->pose->set.iou : NAN};
    const char *cause = place->pose ? place->pose->set.reason : "single frames";
    const char *lack = place->treatment == EL_COPY ? "; no depth to lift by" : "";
    if (outline->covered == 0) {
        cause = outline->visible > 0 ? "a translucent effect" : "empty";
        lack = "";
    } else if (sorting->evidence->rulings[frame]) {
        cause = "by a ruling";
        lack = "";
    }
    (void)snprintf(set.reason, sizeof set.reason, "%.74s%s", cause, lack);
    return set;
}

/* The set of the frame before this one, in its pose or else in the sprite, if this one belongs there too. */
static ElSet *set_to_join(const Sorting *sorting, int frame, const ElSet *wanted, ElSurvey *survey) {
    const Place *place = &sorting->places[frame];
    bool in_pose = place->pose && place->pose->set.count > 1;
    if (in_pose ? place->direction == 0 : frame == 0) {
        return NULL;
    }
    const Place *before =
        &sorting->places[in_pose ? place->pose->set.frames[place->direction - 1] : frame - 1];
    ElSet *set = &survey->sets[before->set];
    bool alike = set->treatment == wanted->treatment && strcmp(set->reason, wanted->reason) == 0;
    return alike && set->count < EL_MAX_DIRECTIONS ? set : NULL;
}

static ElSet *add_set(const ElSet *set, ElSurvey *survey, ElError *error) {
    size_t count = survey->set_count;
    if ((count & (count - 1)) == 0) {
        ElSet *sets = el_reallocate(survey->sets, 2 * count + 1, sizeof *sets, error);
        if (!sets) {
            return NULL;
        }
        survey->sets = sets;
    }
    survey->sets[survey->set_count++] = *set;
    return &survey->sets[count];
}

static bool place_frame(const Sorting *sorting, int frame, ElSurvey *survey, ElError *error) {
    Place *place = &sorting->places[frame];
    if (place->treatment == EL_CARVE) {
        place->set = survey->set_count - 1;
        if (place->direction > 0) {
            return true;
        }
        ElPoseFit pose = *place->pose;
        el_pose_place_copies(sorting->evidence->sprite, sorting->calibration, &pose);
        return add_set(&pose.set, survey, error);
    }
    ElSet still = describe_still(sorting, frame);
    ElSet *set = set_to_join(sorting, frame, &still, survey);
    set = set ? set : add_set(&still, survey, error);
    if (!set) {
        return false;
    }
    place->set = (int)(set - survey->sets);
    set->depthless |= (uint64_t)!place->relief.depth << set->count;
    set->frames[set->count] = frame;
    set->headings[set->count++] = place->pose ? place->pose->labels[place->direction] : 0;
    return true;
}

bool el_sets_make(const ElEvidence *evidence, const ElPoses *poses, ElSurvey *survey, ElError *error) {
    const ElSprite *sprite = evidence->sprite;
    Sorting sorting = {evidence, &survey->calibration,
                       el_allocate(sprite->frame_count, sizeof(Place), error)};
    if (!sorting.places) {
        return false;
    }
    for (int frame = 0; frame < sprite->frame_count; frame++) {
        sorting.places[frame].treatment = EL_COPY;
    }
    for (const ElPoseFit *pose = poses->items; pose < poses->items + poses->count; pose++) {
        for (int d = 0; d < pose->set.count; d++) {
            sorting.places[pose->set.frames[d]] =
                (Place){.pose = pose, .direction = d, .treatment = pose->set.treatment};
        }
    }
    bool ok = el_parallel_for(sprite->frame_count, find_relief, &sorting, error);
    treat_stills(&sorting);
    ok = ok && check_rulings(&sorting, error);
    for (int frame = 0; ok && frame < sprite->frame_count; frame++) {
        ok = place_frame(&sorting, frame, survey, error);
    }
    free(sorting.places);
    return ok;
}
