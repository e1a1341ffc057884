#include "formats/image.h"

#include "eyelevel/files.h"

#include <errno.h>
#include <string.h>

#define STB_IMAGE_STATIC
#define STBI_ONLY_BMP
#define STBI_ONLY_GIF
#define STBI_ONLY_JPEG
#define STBI_ONLY_TGA
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_FAILURE_USERMSG
#define STBI_MALLOC(size) calloc(1, size) /* so that what a damaged file leaves out is always the same */
#define STBI_REALLOC realloc
#define STBI_FREE free
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#endif
#pragma GCC diagnostic ignored "-Wunused-function"
#ifdef __clang__ /* in a damaged JPEG its sums wrap, which only spoils the pixels */
#pragma clang attribute push(__attribute__((no_sanitize("shift", "signed-integer-overflow"))),               \
                             apply_to = function)
#endif
#include <stb/stb_image.h>
#ifdef __clang__
#pragma clang attribute pop
#endif

enum {
    BEST_RATIO = 4096, /* pixels to a byte: GIF's longest run, which no other kind can match */
    GIF_PICTURE = 0x2C,
    GIF_EXTENSION = 0x21,
    JPEG_HUFFMAN_TABLES = 0xC4,
    JPEG_FIRST_RESTART = 0xD0, /* markers from here to the end's have no segment */
    JPEG_END = 0xD9,
};

static bool is_gif(const uint8_t *data, size_t size) {
    return el_starts_with(data, size, "GIF87a") || el_starts_with(data, size, "GIF89a");
}

static bool is_jpeg(const uint8_t *data, size_t size) {
    return el_starts_with(data, size, "\xFF\xD8\xFF");
}

/* Two letters prove little, so a BMP must also state its own size. */
bool el_has_image_signature(const uint8_t *data, size_t size) {
    return is_gif(data, size) || is_jpeg(data, size) ||
           (size >= 6 && el_starts_with(data, size, "BM") && el_load_u32(data + 2) == size);
}

static void skip_gif_palette(ElReader *gif, int flags) {
    el_read_bytes(gif, flags & 0x80 ? 3U << ((flags & 7) + 1) : 0);
}

/* stb_image would give an animation's first picture, and say nothing of the rest. */
static int count_gif_pictures(const ElBuffer *file) {
    ElReader gif = {.data = file->data, .size = file->size};
    el_read_bytes(&gif, 10); /* signature and size */
    int flags = el_read_u8(&gif);
    el_read_u16(&gif);
    skip_gif_palette(&gif, flags);
    int count = 0;
    for (int kind = el_read_u8(&gif); kind == GIF_PICTURE || kind == GIF_EXTENSION; kind = el_read_u8(&gif)) {
        if (kind == GIF_PICTURE) {
            count++;
            el_read_bytes(&gif, 8); /* rectangle */
            skip_gif_palette(&gif, el_read_u8(&gif));
        }
        el_read_u8(&gif);
        for (int size = el_read_u8(&gif); size > 0 && !gif.overrun; size = el_read_u8(&gif)) {
            el_read_bytes(&gif, (size_t)size);
        }
    }
    return count;
}

static bool are_sound_tables(ElReader segment) {
    bool sound = true;
    while (sound && segment.at < segment.size) {
        bool is_dc = el_read_u8(&segment) < 16;
        int count = 0;
        for (int length = 1; length <= 16; length++) {
            count += el_read_u8(&segment);
        }
        for (int i = 0; i < count; i++) {
            sound &= el_read_u8(&segment) < 16 || !is_dc;
        }
        sound &= count <= 256 && !segment.overrun;
    }
    return sound;
}

/* Before version 2.28, stb_image trusts a JPEG's Huffman tables, and writes past its arrays for a bad one. */
static bool has_sound_tables(const ElBuffer *file) {
    ElReader jpeg = {.data = file->data, .size = file->size};
    for (int last = 0, byte = 0; !jpeg.overrun && !(last == 0xFF && byte == JPEG_END);) {
        last = byte;
        byte = el_read_u8(&jpeg);
        if (last == 0xFF && byte != 0 && byte != 0xFF && (byte < JPEG_FIRST_RESTART || byte > JPEG_END)) {
            int high = el_read_u8(&jpeg);
            size_t size = (size_t)(high << 8 | el_read_u8(&jpeg)) - 2;
            const uint8_t *segment = el_read_bytes(&jpeg, size);
            if (!segment || (byte == JPEG_HUFFMAN_TABLES &&
                             !are_sound_tables((ElReader){.data = segment, .size = size}))) {
                return false;
            }
        }
    }
    return true;
}

/* stb_image takes what lies past a file's end as zeros, so it is fed by hand, to notice. */
typedef struct Feed {
    ElReader file;
    const char *buffer; /* its own, which it fills first, and which the file's end need not fill */
} Feed;

static int give_bytes(void *context, char *into, int wanted) {
    Feed *feed = context;
    feed->buffer = feed->buffer ? feed->buffer : into;
    size_t left = feed->file.size - feed->file.at;
    size_t size = left < (size_t)wanted ? left : (size_t)wanted;
    memcpy(into, feed->file.data + feed->file.at, size);
    feed->file.at += size;
    feed->file.overrun |= size < (size_t)wanted && (size == 0 || into != feed->buffer);
    return (int)size;
}

static void skip_bytes(void *context, int count) {
    ElReader *file = &((Feed *)context)->file;
    file->at = (size_t)count < file->size - file->at ? file->at + (size_t)count : file->size;
}

static int is_at_end(void *context) {
    const ElReader *file = &((Feed *)context)->file;
    return file->at == file->size;
}

static bool fail_to_decode(const char *cause, ElError *error) {
    return errno == ENOMEM ? EL_FAIL(error, EL_ERROR_MEMORY, "out of memory")
                           : EL_FAIL(error, EL_ERROR_INPUT, "cannot be read as a picture: %s", cause);
}

static bool check_header(const ElBuffer *file, ElError *error) {
    int width = 0;
    int height = 0;
    bool may_be_jpeg = file->size > 1 && file->data[0] == 0xFF && file->data[1] > 1; /* and no TGA */
    if (may_be_jpeg && !has_sound_tables(file)) {
        return fail_to_decode("it is damaged or cut short", error);
    }
    if (!stbi_info_from_memory(file->data, (int)file->size, &width, &height, NULL) || width < 1 ||
        height == 0) {
        return fail_to_decode("it is damaged, or of a rare kind such as a compressed BMP; save it as PNG",
                              error);
    }
    double rows = height < 0 ? -(double)height : height; /* a BMP may run from the top down */
    int pictures = is_gif(file->data, file->size) ? count_gif_pictures(file) : 1;
    return el_png_check_size(width, rows, error) &&
           (width * rows / BEST_RATIO <= (double)file->size || fail_to_decode("it is cut short", error)) &&
           (pictures <= 1 ||
            EL_FAIL(error, EL_ERROR_INPUT,
                    "is an animated GIF; save its %d pictures as a sheet, or as a file each", pictures));
}

static bool decode_with_stb(const ElBuffer *file, ElImage *image, ElError *error) {
    static const stbi_io_callbacks CALLBACKS = {give_bytes, skip_bytes, is_at_end};
    errno = 0;
    if (!check_header(file, error)) {
        return false;
    }
    Feed feed = {.file = {.data = file->data, .size = file->size}};
    image->pixels = (ElPixel *)stbi_load_from_callbacks(&CALLBACKS, &feed, &image->width, &image->height,
                                                        &(int){0}, sizeof(ElPixel));
    if (image->pixels && !feed.file.overrun && errno != ENOMEM) {
        return true;
    }
    el_image_free(image);
    const char *reason = stbi_failure_reason();
    return fail_to_decode(feed.file.overrun ? "it is cut short" : reason ? reason : "it is damaged", error);
}

bool el_image_decode(const ElBuffer *file, const char *name, ElImage *image, ElImageFacts *facts,
                     ElError *error) {
    *image = (ElImage){0};
    *facts = (ElImageFacts){.lossy = is_jpeg(file->data, file->size)};
    if (file->size == 0 || el_is_png(file->data, file->size)) {
        ElPngExtras extras = {0};
        bool ok = el_png_decode(file->data, file->size, image, &extras, error);
        facts->palette = extras.palette;
        return ok;
    }
    if (el_has_image_signature(file->data, file->size) || el_starts_with(file->data, file->size, "BM") ||
        el_path_has_extension(name, ".tga")) {
        return decode_with_stb(file, image, error);
    }
    return EL_FAIL(error, EL_ERROR_INPUT, "is not a PNG picture, nor a BMP, GIF or JPEG");
}

bool el_image_load(const char *path, ElImage *image, ElImageFacts *facts, ElError *error) {
    *image = (ElImage){0};
    ElBuffer file;
    if (!el_file_read(path, EL_LARGEST_PNG, &file, error)) {
        return false;
    }
    bool ok = el_image_decode(&file, path, image, facts, error);
    if (!ok) {
        el_error_prefix(error, path);
    }
    el_buffer_free(&file);
    return ok;
}

bool el_image_read(const char *path, ElImage *image, ElError *error) {
    ElImageFacts unwanted;
    return el_image_load(path, image, &unwanted, error);
}
