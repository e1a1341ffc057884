#include "calibrate/sets.h"

#include "calibrate/levels.h"
#include "core/memory.h"
#include "core/parallel.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const double LEAST_RELIEF = 0.25; /* share of the covered texels that must have depth */

typedef struct Place {
    const ElPoseFit *pose; /* NULL for a single frame */
    int direction;
    ElTreatment treatment;
    int set; /* where the frame went */
} Place;

typedef struct Sorting {
    const ElEvidence *evidence;
    ElLayerSet relief; /* the layers that can lift a frame */
    Place *places;     /* by frame */
} Sorting;

static bool has_relief(const ElPicture *picture, int covered) {
    const ElPixel *depth = picture->layers[EL_AO_DEPTH];
    int known = 0;
    for (int i = 0; depth && i < picture->width * picture->height; i++) {
        known += picture->layers[EL_DIFFUSE][i].a >= EL_HALF_COVERED && depth[i].a > 0;
    }
    return known >= LEAST_RELIEF * covered || el_has_normals(picture);
}

static bool treat_frame(void *context, int frame, ElError *error) {
    const Sorting *sorting = context;
    Place *place = &sorting->places[frame];
    const ElRuling *ruling = sorting->evidence->rulings[frame];
    int covered = sorting->evidence->outlines[frame].covered;
    place->treatment = place->pose ? place->pose->set.treatment : EL_COPY;
    if (place->treatment == EL_CARVE || covered == 0 || !sorting->relief ||
        (ruling && ruling->treatment == EL_COPY)) {
        return true;
    }
    ElPicture picture = {0};
    if (!el_sprite_get(sorting->evidence->sprite, frame, sorting->relief | EL_LAYER_BIT(EL_DIFFUSE), &picture,
                       error)) {
        return false;
    }
    place->treatment = has_relief(&picture, covered) ? EL_LIFT : EL_COPY;
    el_picture_free(&picture);
    return true;
}

static bool check_rulings(const Sorting *sorting, ElError *error) {
    for (int frame = 0; frame < sorting->evidence->sprite->frame_count; frame++) {
        const ElRuling *ruling = sorting->evidence->rulings[frame];
        if (ruling && sorting->places[frame].treatment != ruling->treatment &&
            sorting->evidence->outlines[frame].covered > 0) {
            return EL_RULING_FAIL(ruling, error, "cannot be met: frame %d %s", frame,
                                  ruling->treatment == EL_CARVE ? "is in no whole pose of three or more views"
                                                                : "has no depth or normals to lift it by");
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
        return place->direction > 0 || add_set(&place->pose->set, survey, error);
    }
    ElSet still = describe_still(sorting, frame);
    ElSet *set = set_to_join(sorting, frame, &still, survey);
    set = set ? set : add_set(&still, survey, error);
    if (!set) {
        return false;
    }
    place->set = (int)(set - survey->sets);
    set->frames[set->count] = frame;
    set->headings[set->count++] = place->pose ? place->pose->set.headings[place->direction] : 0;
    return true;
}

bool el_sets_make(const ElEvidence *evidence, const ElPoses *poses, ElSurvey *survey, ElError *error) {
    const ElSprite *sprite = evidence->sprite;
    ElLayerSet depth = isnan(survey->calibration.levels_per_px) ? 0 : EL_LAYER_BIT(EL_AO_DEPTH);
    Sorting sorting = {evidence, sprite->layers & (depth | EL_LAYER_BIT(EL_NORMAL)),
                       el_allocate(sprite->frame_count, sizeof(Place), error)};
    if (!sorting.places) {
        return false;
    }
    for (int i = 0; i < poses->count; i++) {
        const ElPoseFit *pose = &poses->items[i];
        for (int d = 0; d < pose->set.count; d++) {
            sorting.places[pose->set.frames[d]] = (Place){.pose = pose, .direction = d};
        }
    }
    bool ok =
        el_parallel_for(sprite->frame_count, treat_frame, &sorting, error) && check_rulings(&sorting, error);
    for (int frame = 0; ok && frame < sprite->frame_count; frame++) {
        ok = place_frame(&sorting, frame, survey, error);
    }
    free(sorting.places);
    return ok;
}
