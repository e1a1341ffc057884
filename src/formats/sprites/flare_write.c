#include "formats/sprites/flare.h"
#include "formats/sprites/shots.h"

#include <math.h>
#include <string.h>

/* The game seeks a picture from its mod's folder, which holds "animations". Anywhere else the picture keeps
 * the folder that the input gave it, so that the two files can replace the originals. */
static void print_image(const ElSheet *sheet, const ElForm *form, ElBuffer *text) {
    static const char FOLDER[] = "animations";
    const char *path = sheet->common.files[EL_PLANE_DIFFUSE];
    const char *in_mod = NULL;
    for (const char *at = strstr(path, FOLDER); at; at = strstr(at + 1, FOLDER)) {
        in_mod = (at == path || el_is_separator(at[-1])) && el_is_separator(at[strlen(FOLDER)]) ? at : in_mod;
    }
    el_buffer_print(text, "image=%s", in_mod ? "" : form->picture_folder);
    for (const char *at = in_mod ? in_mod : el_path_name(path); *at; at++) {
        el_buffer_u8(text, el_is_separator(*at) ? '/' : (uint8_t)*at);
    }
    el_buffer_u8(text, '\n');
}

static void print_section(const ElAnimation *animation, const char *settings, ElBuffer *text) {
    double seconds = 0;
    for (int i = 0; i < animation->step_count; i++) {
        seconds += animation->steps[i].seconds;
    }
    el_buffer_print(text, "\n[");
    for (const char *at = animation->name; *at; at++) { /* a name must not end its line or its brackets */
        el_buffer_u8(text, (uint8_t)*at < ' ' || *at == ']' ? '_' : (uint8_t)*at);
    }
    el_buffer_print(text, "]\nframes=%d\nduration=%.0fms\ntype=%s\n%s", animation->step_count, 1000 * seconds,
                    EL_FLARE_LOOPS[animation->loop], settings);
}

static void print_frame(const ElShot *shot, const ElCut *cut, ElBuffer *text) {
    int direction = el_compass_point(shot->heading + 360 - EL_FLARE_FIRST_HEADING);
    ElRectangle area = cut->area;
    el_buffer_print(text, "frame=%d,%d,%d,%d,%d,%d,%d,%d\n", shot->step, direction, area.x, area.y,
                    area.width, area.height, (int)floor(cut->pivot[0]), (int)floor(cut->pivot[1]));
}

bool el_flare_print(const ElSheet *sheet, const ElSprite *sprite, ElBuffer *text, ElError *error) {
    const ElSpriteStore *store = sprite->store;
    int with_settings = store->origin.format == EL_FORMAT_FLARE ? store->form.texts.count : 0;
    ElShots shots;
    bool ok =
        el_shots_list(sprite, "stance", &shots, error) &&
        (shots.on_compass ||
         EL_FAIL_AT(error, "out_directions", EL_ERROR_USAGE,
                    "Flare has %d directions, from W by steps of 45 degrees, and this sprite has others",
                    EL_FLARE_DIRECTIONS)) &&
        (!strpbrk(el_path_name(sheet->name), ",;\r\n") ||
         EL_FAIL(error, EL_ERROR_USAGE, "Flare cannot name a picture with a comma or a semicolon"));
    el_buffer_print(text, "%s\n%s", EL_FLARE_WRITTEN, sheet->eye_level ? EL_FLARE_EYE_LEVEL "\n" : "");
    print_image(sheet, &store->form, text);
    for (const ElShot *shot = shots.items; ok && shot < shots.items + shots.count; shot++) {
        if (shot == shots.items || shot->animation != shot[-1].animation) {
            print_section(&shots.animations.items[shot->animation],
                          shot->animation < with_settings ? store->form.texts.items[shot->animation] : "",
                          text);
        }
        print_frame(shot, &sheet->cuts[shot->frame], text);
    }
    el_shots_free(&shots);
    return ok;
}
