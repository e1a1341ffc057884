#include "calibrate/frame_camera.h"

ElCamera el_source_camera(const ElSprite *sprite, const ElCalibration *calibration) {
    return (ElCamera){
        .elevation = (float)calibration->tilt,
        .zoom = 1,
        .column = (float)((sprite->box_width / 2.0 + calibration->axis_dx) / sprite->texel_size),
        .row = (float)((sprite->box_height / 2.0 + calibration->ground_dy) / sprite->texel_size)};
}

ElProjection el_frame_camera(const ElSprite *sprite, const ElCalibration *calibration, const ElSet *set,
                             int direction) {
    const ElFrame *frame = &sprite->frames[set->frames[direction]];
    ElCamera camera = el_source_camera(sprite, calibration);
    camera.heading = set->headings[direction];
    float texel = (float)sprite->texel_size;
    return el_projection_from(el_projection(&camera), (float)frame->left / texel, (float)frame->top / texel);
}
