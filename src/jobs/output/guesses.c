/* After the recipe, each frame has its corner from the box's centre, its size, and then the lengths of its
 * runs of clear and marked texels in turn. Corners are in half pixels, since a format may widen the box
 * evenly. */
#include "jobs/output/guesses.h"

#include "formats/input.h"
#include "jobs/output/paths.h"
#include "sprite/store.h"

char *el_guesses_path(const char *output, ElError *error) {
    return el_sidecar_path(output, ".guessed", error);
}

static void add_runs(ElImage image, ElBuffer *file) {
    size_t area = el_area(image.width, image.height);
    bool marked = false;
    for (size_t at = 0; at < area; marked = !marked) {
        uint32_t length = 0;
        for (; at < area && length < UINT8_MAX && (image.pixels[at].a > 0) == marked; at++) {
            length++;
        }
        el_buffer_u8(file, length);
    }
}

bool el_guesses_add(const char *output, uint64_t recipe, const ElSprite *mask, ElFiles *files,
                    ElError *error) {
    ElBuffer file = {0};
    el_buffer_u32(&file, (uint32_t)recipe);
    for (int i = 0; i < mask->frame_count; i++) {
        const ElFrame *frame = &mask->frames[i];
        el_buffer_u32(&file, (uint32_t)(2 * frame->left - mask->box_width));
        el_buffer_u32(&file, (uint32_t)(2 * frame->top - mask->box_height));
        el_buffer_u16(&file, (uint32_t)frame->width);
        el_buffer_u16(&file, (uint32_t)frame->height);
        add_runs(el_sprite_colours(mask, i), &file);
    }
    char *path = el_guesses_path(output, error);
    bool ok = path && el_files_add(files, path, &file, error);
    el_buffer_free(&file);
    free(path);
    return ok;
}

static bool read_frame(ElReader *reader, ElSprite *mask, int frame, ElError *error) {
    int left = (int32_t)(el_read_u32(reader) + (uint32_t)mask->box_width) / 2;
    int top = (int32_t)(el_read_u32(reader) + (uint32_t)mask->box_height) / 2;
    int width = el_read_u16(reader);
    int height = el_read_u16(reader);
    ElPicture picture;
    if (!el_check_frame_size(frame, width, height, error) ||
        !el_picture_create(&picture, width, height, mask->layers, error)) {
        return false;
    }
    picture.left = left;
    picture.top = top;
    size_t area = el_area(width, height);
    uint8_t level = 0;
    for (size_t at = 0; at < area && !reader->overrun; level = UINT8_MAX - level) {
        for (int length = el_read_u8(reader); length > 0 && at < area; length--) {
            picture.layers[EL_DIFFUSE][at++] = (ElPixel){level, level, level, level};
        }
    }
    el_sprite_adopt(mask, frame, &picture);
    return !reader->overrun;
}

bool el_guesses_read(const char *output, uint64_t recipe, const ElSprite *sprite, ElSprite **mask,
                     ElError *error) {
    ElError unread = {0};
    ElBuffer file = {0};
    char *path = el_guesses_path(output, &unread);
    bool ok = path && el_file_read(path, EL_LARGEST_SPRITE_FILE, &file, &unread);
    ElReader reader = {.data = file.data, .size = file.size};
    *mask = ok && el_read_u32(&reader) == (uint32_t)recipe
                ? el_sprite_create(sprite->box_width, sprite->box_height, 0, sprite->frame_count,
                                   EL_STORE_EXACT, &unread)
                : NULL;
    for (int i = 0; *mask && i < sprite->frame_count; i++) {
        (*mask)->texel_size = sprite->texel_size;
        if (!read_frame(&reader, *mask, i, &unread)) {
            el_sprite_free(*mask);
            *mask = NULL;
        }
    }
    el_buffer_free(&file);
    free(path);
    return el_error_forgive(&unread, error);
}
