#include "draw/guesses.h"

#include "sprite/picture.h"

bool el_mark_guesses(const ElCanvas *canvas, ElPicture *guessed, ElError *error) {
    if (!el_picture_create(guessed, canvas->width, canvas->height, EL_LAYER_BIT(EL_DIFFUSE), error)) {
        return false;
    }
    guessed->left = canvas->left;
    guessed->top = canvas->top;
    for (int i = 0; i < canvas->hit_count;) {
        const ElHit *first = &canvas->hits[i];
        float unseen = 0;
        for (; i < canvas->hit_count && canvas->hits[i].x == first->x && canvas->hits[i].y == first->y; i++) {
            unseen += canvas->painted[i].confidence == 0 ? canvas->hits[i].coverage : 0;
        }
        if (unseen >= 0.5F) {
            guessed->layers[EL_DIFFUSE][el_area(canvas->width, first->y) + (size_t)first->x] =
                (ElPixel){255, 255, 255, 255};
        }
    }
    return true;
}
