#include "style/style.h"

#include "style/black_edge.h"
#include "style/enlargement.h"
#include "style/shadow.h"
#include "style/stroke.h"

/* The sprite that the stages have made so far, which is `start` until one of them changes something. */
typedef struct Stripping {
    const ElSprite *start;
    ElSprite *made;
} Stripping;

static const ElSprite *latest(const Stripping *stripping) {
    return stripping->made ? stripping->made : stripping->start;
}

static bool advance(Stripping *stripping, ElSprite *next) {
    el_sprite_free(stripping->made);
    stripping->made = next;
    return next != NULL;
}

/* A black edge under a line means that the art was cut out by its colour, which lost its darkest parts, and
 * that the line was drawn round what was left. So the edge is left whole, and small gaps are bridged. */
static bool strip_outline(Stripping *stripping, ElStroke outline, ElError *error) {
    ElSprite *peeled = el_stroke_remove(latest(stripping), outline, false, error);
    if (peeled && el_black_edge_find(peeled) > 0) {
        el_sprite_free(peeled);
        peeled = el_stroke_remove(latest(stripping), outline, true, error);
    }
    return advance(stripping, peeled);
}

static bool strip_edges(Stripping *stripping, ElStyle *style, ElError *error) {
    style->outline = el_stroke_find(latest(stripping));
    if (style->outline.width > 0) {
        return strip_outline(stripping, style->outline, error);
    }
    style->black_edge = el_black_edge_find(latest(stripping));
    return style->black_edge == 0 ||
           advance(stripping, el_black_edge_remove(latest(stripping), style->black_edge, error));
}

static bool enlarge(const void *context, int frame, ElPicture *picture, ElError *error) {
    (void)frame;
    return el_enlargement_draw(picture, *(const int *)context, error);
}

/* Replaces `*art` by its copy without the shadow, if it has one. */
static bool strip_shadow(Stripping *stripping, int factor, ElSprite **art, ElError *error) {
    ElShadow shadow;
    bool ok = el_shadow_find(latest(stripping), (*art)->store->shadow, &shadow, error);
    bool found = ok && shadow.shade.colour.a > 0;
    (*art)->store->shadow = (ElShadowRule){EL_SHADOW_NONE, {0}};
    ok = ok && (!found || advance(stripping, el_shadow_remove(latest(stripping), &shadow, error)));
    el_shadow_free(&shadow);
    if (!ok || !found) {
        return ok;
    }
    ElSprite *plain = factor == 1
                          ? stripping->made
                          : el_sprite_map(stripping->made, (*art)->texel_size, enlarge, &factor, error);
    if (!plain) {
        return false;
    }
    if (factor == 1) {
        *stripping = (Stripping){.start = plain};
    }
    plain->store->shadow = (*art)->store->shadow;
    plain->store->origin.shadow_removed = true;
    plain->store->shadowed = *art;
    *art = plain;
    return el_sprite_choose_palette(plain, &plain->store->shadowed->store->palette, error);
}

ElSprite *el_style_separate(ElSprite *art, bool keep_shadows, ElError *error) {
    bool styled = !art->store->unstyled;
    ElStyle style = {.enlargement = styled ? el_enlargement_find(art) : art->store->style.enlargement};
    int factor = style.enlargement.factor;
    Stripping stripping = {.start = art};
    bool ok = (factor == 1 || advance(&stripping, el_enlargement_remove(art, factor, error))) &&
              (keep_shadows || strip_shadow(&stripping, factor, &art, error)) &&
              (!styled || strip_edges(&stripping, &style, error));
    art->store->style = style;
    art->store->bare = stripping.made;
    if (!ok) {
        el_sprite_free(art);
    }
    return ok ? art : NULL;
}

ElCamera el_style_camera(const ElSprite *output, ElCamera camera) {
    ElEnlargement enlargement = output->store->style.enlargement;
    float texel = (float)output->texel_size;
    camera.column = (camera.column - (float)enlargement.left / texel) / (float)enlargement.factor;
    camera.row = (camera.row - (float)enlargement.top / texel) / (float)enlargement.factor;
    return camera;
}

bool el_style_put(ElSprite *output, int frame, ElPicture *drawn, ElError *error) {
    const ElStyle *style = &output->store->style;
    ElEnlargement enlargement = style->enlargement;
    ElStroke outline = style->outline;
    outline.width *= output->store->scale;
    if (style->black_edge > 0 && output->hard_edged) {
        el_black_edge_draw(drawn, style->black_edge);
    } else if (outline.width > 0 && output->hard_edged) {
        el_picture_harden(drawn);
    }
    if (outline.width > 0 && !el_stroke_draw(drawn, outline, error)) {
        return false;
    }
    drawn->left = enlargement.left + drawn->left * enlargement.factor * output->texel_size;
    drawn->top = enlargement.top + drawn->top * enlargement.factor * output->texel_size;
    return (enlargement.factor == 1 || el_enlargement_draw(drawn, enlargement.factor, error)) &&
           el_sprite_put(output, frame, drawn, error);
}
