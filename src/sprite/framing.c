#include "sprite/framing.h"

#include "core/vector.h"

ElRectangle el_framed(ElFraming framing, int box_width, const ElPicture *picture, ElRectangle covered) {
    ElRectangle area = covered;
    if (framing.centred) {
        int left = picture->left + covered.x;
        int margin = el_min(left, box_width - left - covered.width);
        area.x = margin - picture->left;
        area.width = box_width - 2 * margin;
    }
    if (framing.floored) {
        area.height = framing.floor - picture->top - covered.y;
    }
    return covered.width > 0 && area.height > 0 ? area : (ElRectangle){0};
}
