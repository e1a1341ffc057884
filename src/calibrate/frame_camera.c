#include "calibrate/frame_camera.h"

ElCamera el_source_camera(const ElSprite *sprite, const ElCalibration *calibration) {
    return (ElCamera){
        .elevation = (float)calibration->tilt,
        .zoom = (float)el_sprite_bare(sprite)->texel_size / (float)sprite->texel_size,
        .column = (float)((sprite->box_width / 2.0 + calibration->axis_dx) / sprite->texel_size),
        .row = (float)((sprite->box_height / 2.0 + calibration->ground_dy) / sprite->texel_size)};
}

/* The eye looks at a point above the origin, so the origin is farther off, and off the line of sight. */
static void add_perspective(ElProjection *camera, float eye_distance, float rise) {
    float farther = rise * camera->axes.away.z / camera->axes.down.z;
    float magnification = eye_distance / el_maxf(eye_distance + farther, EL_NEAR_PLANE * eye_distance);
    camera->perspective = magnification / eye_distance;
    camera->shear = -rise * camera->perspective;
    camera->row -= rise * camera->zoom * (1 - magnification);
    camera->zoom *= magnification;
}

ElProjection el_frame_camera(const ElSprite *sprite, const ElCalibration *calibration, const ElSet *set,
                             int direction) {
    const ElFrame *frame = &sprite->frames[set->frames[direction]];
    ElCamera camera = el_source_camera(sprite, calibration);
    camera.heading = set->headings[direction];
    ElProjection projection = el_projection(&camera);
    float texel = (float)sprite->texel_size;
    if (calibration->eye_distance > 0) {
        float unit = projection.zoom * texel; /* in box pixels */
        add_perspective(&projection, (float)calibration->eye_distance / unit,
                        (float)(calibration->ground_dy - calibration->aim_dy) / unit);
    }
    if (set->mirrors >> direction & 1) {
        projection.axes = el_mirrored_axes(projection.axes);
    }
    return el_projection_from(projection, ((float)frame->left - set->dx[direction]) / texel,
                              ((float)frame->top - set->dy[direction]) / texel);
}
