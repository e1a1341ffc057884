#include "calibrate/values.h"

#include "core/error.h"

#include <math.h>
#include <string.h>

const ElValueKind EL_VALUE_KINDS[EL_VALUE_COUNT] = {
    {"tilt", offsetof(ElCalibration, tilt), EL_MIN_TILT, EL_MAX_TILT},
    {"axis_dx", offsetof(ElCalibration, axis_dx), -EL_FARTHEST, EL_FARTHEST},
    {"ground_dy", offsetof(ElCalibration, ground_dy), -EL_FARTHEST, EL_FARTHEST},
    {"levels_per_px", offsetof(ElCalibration, levels_per_px), EL_STEEPEST_SCALE, EL_FLATTEST_SCALE},
    {"centre_level", offsetof(ElCalibration, centre_level), -EL_FARTHEST, EL_FARTHEST},
    {"eye_distance", offsetof(ElCalibration, eye_distance), 0, EL_FARTHEST},
    {"aim_dy", offsetof(ElCalibration, aim_dy), -EL_FARTHEST, EL_FARTHEST},
};

double el_value_get(const ElCalibration *calibration, const ElValueKind *kind) {
    double value = 0;
    memcpy(&value, (const char *)calibration + kind->offset, sizeof value);
    return value;
}

void el_value_set(ElCalibration *calibration, const ElValueKind *kind, double value) {
    memcpy((char *)calibration + kind->offset, &value, sizeof value);
}

bool el_values_check(const ElCalibration *given, ElError *error) {
    for (const ElValueKind *kind = EL_VALUE_KINDS; kind < EL_VALUE_KINDS + EL_VALUE_COUNT; kind++) {
        double value = el_value_get(given, kind);
        if (value < kind->low || value > kind->high) {
            return EL_FAIL(error, EL_ERROR_USAGE, "%s must be from %g to %g, not %g", kind->name, kind->low,
                           kind->high, value);
        }
    }
    return true;
}
