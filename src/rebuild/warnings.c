/* When a result deserves a second look. Each limit lies between the worst result that still looks right and
 * the best that does not, on rendered units and on real games' sprites. */
#include "rebuild/warnings.h"

#include <stdarg.h>
#include <stdio.h>

/* A fit is poor if it is past both: a thin unit has a low IoU, and a large one a wide gap, and yet looks
 * right. */
static const double POOR_IOU = 0.947;
static const double POOR_OUTLINE = 0.25; /* texels */

static const double NOTICEABLE_LOSS = 0.015;  /* of the frames' area: about a hand or a blade */
static const double NOTICEABLE_HOLES = 0.005; /* likewise; a hole catches the eye sooner */

void el_warn(ElWarnings *warnings, ElWarningKind kind, const char *format, ...) {
    for (int i = 0; i < warnings->count; i++) {
        if (warnings->items[i].kind == kind) {
            return;
        }
    }
    ElWarning *warning = &warnings->items[warnings->count++];
    warning->kind = kind;
    va_list values;
    va_start(values, format);
    vsnprintf(warning->text, sizeof warning->text, format, values);
    va_end(values);
}

void el_warnings_add(ElWarnings *warnings, const ElWarnings *more) {
    for (int i = 0; i < more->count; i++) {
        el_warn(warnings, more->items[i].kind, "%s", more->items[i].text);
    }
}

ElWarnings el_warnings(const ElFit *fit, int top_down, const char *reason) {
    ElWarnings warnings = {0};
    if (fit->outline_error.value > POOR_OUTLINE && fit->worst_iou.value < POOR_IOU) {
        el_warn(&warnings, EL_WARNING_POOR_FIT,
                "the pose at frame %d fits its frames poorly (IoU %.2f); "
                "if you gave a camera, try without it, and otherwise look at the calibration's plot",
                fit->worst_iou.first_frame, fit->worst_iou.value);
    }
    if (fit->lost_share.value > NOTICEABLE_LOSS) {
        el_warn(&warnings, EL_WARNING_LOST_PART,
                "the pose at frame %d has lost a part (%.1f%% of it), on which its directions disagree; "
                "find the odd one in the calibration's plot, and leave it out",
                fit->lost_share.first_frame, 100 * fit->lost_share.value);
    }
    if (fit->hole_share.value > NOTICEABLE_HOLES) {
        el_warn(&warnings, EL_WARNING_HOLES,
                "the pose at frame %d has holes (%.1f%% of it); look for a gap or a backdrop colour "
                "inside the unit in one direction, and mend that frame or leave it out",
                fit->hole_share.first_frame, 100 * fit->hole_share.value);
    }
    if (top_down > 0) {
        el_warn(&warnings, EL_WARNING_TOP_DOWN,
                "%d frame%s copied, and still seen from above%s%s; "
                "a ruling in a calibration file can have them carved or lifted",
                top_down, top_down == 1 ? " was" : "s were", *reason ? ": " : "", reason);
    }
    return warnings;
}
