#include "style/edges.h"

ElEdgeWalk el_edge_walk(const ElSprite *sprite, int least_alpha) {
    return (ElEdgeWalk){sprite, least_alpha, .image = el_sprite_colours(sprite, 0), .x = -1};
}

/* The row's first edge texel from `x` on; or its width. */
static int next_in_row(ElImage image, int x, int y, int least) {
    const ElPixel *row = image.pixels + el_area(image.width, y);
    bool outermost = y == 0 || y == image.height - 1;
    while (x < image.width &&
           (row[x].a < least ||
            !(outermost || x == 0 || x == image.width - 1 || row[x - 1].a < least || row[x + 1].a < least ||
              row[x - image.width].a < least || row[x + image.width].a < least))) {
        x++;
    }
    return x;
}

bool el_edge_next(ElEdgeWalk *walk) {
    for (int x = walk->x + 1;; x = 0) {
        if (walk->y < walk->image.height) {
            walk->x = next_in_row(walk->image, x, walk->y, walk->least_alpha);
            if (walk->x < walk->image.width) {
                walk->pixel = el_pixel_at(walk->image, walk->x, walk->y);
                return true;
            }
            walk->y++;
        } else if (walk->frame + 1 < walk->sprite->frame_count) {
            walk->image = el_sprite_colours(walk->sprite, ++walk->frame);
            walk->y = 0;
        } else {
            return false;
        }
    }
}
