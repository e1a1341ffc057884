#include "stills/chamfer.h"

void el_chamfer(const ElView *view, float upward, float otherwise, float *map) {
    int area = el_view_area(view);
    int aside = view->height;
    for (int at = aside; at < area; at++) {
        map[at] = el_minf(el_minf(map[at], map[at - aside] + otherwise), map[at - 1] + otherwise);
    }
    for (int at = area - aside - 1; at >= 0; at--) {
        map[at] = el_minf(el_minf(map[at], map[at + aside] + otherwise), map[at + 1] + upward);
    }
}
