#include "calibrate/frame_camera.h"

ElCamera el_source_camera(const ElSprite *sprite, const ElCalibration *calibration) {
    return (ElCamera){
        .elevation = (float)calibration->tilt,
        .zoom = (float)el_sprite_bare(sprite)->texel_size / (float)sprite->texel_size,
        .column = (float)((sprite->box_width / 2.0 + calibration->axis_dx) / sprite->texel_size),
        .row = (float)((sprite->box_height / 2.0 + calibration->ground_dy) / sprite->texel_size)};
}

ElProjection el_frame_camera(const ElSprite *sprite, const ElCalibration *calibration, const ElSet *set,
                             int direction) {
    const ElFrame *frame = &sprite->frames[set->frames[direction]];
    ElCamera camera = el_source_camera(sprite, calibration);
    camera.heading = set->headings[direction];
    ElProjection projection = el_projection(&camera);
    float texel = (float)sprite->texel_size;
    projection.zoom *= 1 - set->shrinkage;
    projection.perspective =
        calibration->eye_distance > 0 ? projection.zoom * texel / (float)calibration->eye_distance : 0;
    if (set->mirrors >> direction & 1) {
        projection.axes.right.x *= -1;
        projection.axes.down.x *= -1;
        projection.axes.away.x *= -1;
    }
    return el_projection_from(projection, ((float)frame->left - set->dx[direction]) / texel,
                              ((float)frame->top - set->dy[direction]) / texel);
}
