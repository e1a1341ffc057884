#include "formats/png.h"

#include "eyelevel/files.h"
#include "formats/deflate.h"
#include "sprite/backdrop.h"

#include <png.h>
#include <string.h>

enum {
    SIGNATURE_SIZE = 8,
    DEFLATE_BEST_RATIO = 1032, /* no stream unpacks to more than this many times its size */
};

/* libpng reports a failure by a long jump, so all that must be released afterwards lives here. */
typedef struct Codec {
    png_structp png;
    png_infop info;
    ElError *error;
} Codec;

static void on_error(png_structp png, png_const_charp message) {
    el_error_set(png_get_error_ptr(png), EL_ERROR_INPUT, "damaged PNG: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
    (void)png, (void)message;
}

static png_voidp allocate(png_structp png, png_alloc_size_t size) {
    return el_reallocate(NULL, size, 1, png_get_mem_ptr(png));
}

static void release(png_structp png, png_voidp block) {
    (void)png;
    free(block);
}

static void take_bytes(png_structp png, png_bytep into, size_t size) {
    const uint8_t *bytes = el_read_bytes(png_get_io_ptr(png), size);
    if (!bytes) {
        png_error(png, "it is cut short");
    }
    memcpy(into, bytes, size);
}

static void give_bytes(png_structp png, png_bytep bytes, size_t size) {
    el_buffer_add(png_get_io_ptr(png), bytes, size);
}

static void flush_nothing(png_structp png) {
    (void)png;
}

bool el_is_png(const uint8_t *data, size_t size) {
    return size >= SIGNATURE_SIZE && png_sig_cmp(data, 0, SIGNATURE_SIZE) == 0;
}

static void read_palette(const Codec *codec, ElPalette *palette) {
    png_colorp colours = NULL;
    png_bytep alphas = NULL;
    int alpha_count = 0;
    palette->count = 0;
    if (png_get_color_type(codec->png, codec->info) == PNG_COLOR_TYPE_PALETTE) {
        png_get_PLTE(codec->png, codec->info, &colours, &palette->count);
        png_get_tRNS(codec->png, codec->info, &alphas, &alpha_count, NULL);
    }
    for (int i = 0; colours && i < palette->count; i++) {
        uint8_t alpha = alphas && i < alpha_count ? alphas[i] : UINT8_MAX;
        palette->colours[i] = (ElPixel){colours[i].red, colours[i].green, colours[i].blue, alpha};
    }
}

static void read_text(const Codec *codec, ElPngExtras *extras) {
    png_textp texts = NULL;
    int count = png_get_text(codec->png, codec->info, &texts, NULL);
    extras->text[0] = 0;
    for (int i = 0; extras->text_key && i < count; i++) {
        if (strcmp(texts[i].key, extras->text_key) == 0) {
            snprintf(extras->text, sizeof extras->text, "%s", texts[i].text);
        }
    }
}

bool el_png_check_size(double width, double height, ElError *error) {
    return (width * height <= EL_MAX_IMAGE_PIXELS && width <= PNG_USER_WIDTH_MAX &&
            height <= PNG_USER_HEIGHT_MAX) ||
           EL_FAIL(error, EL_ERROR_INPUT,
                   "a picture of %.0fx%.0f is past the limit of %d million pixels, and a million a side",
                   width, height, EL_MAX_IMAGE_PIXELS / 1000000);
}

static bool check_size(const Codec *codec, size_t file_size) {
    uint32_t width = png_get_image_width(codec->png, codec->info);
    uint32_t height = png_get_image_height(codec->png, codec->info);
    if (!el_png_check_size(width, height, codec->error)) {
        return false;
    }
    if (png_get_rowbytes(codec->png, codec->info) * height / DEFLATE_BEST_RATIO > file_size) {
        return EL_FAIL(codec->error, EL_ERROR_INPUT, "damaged PNG: it is too short for %u x %u pixels", width,
                       height);
    }
    return true;
}

static bool decode(const Codec *codec, ElReader *reader, ElImage *image, ElPngExtras *extras) {
    png_structp png = codec->png;
    if (setjmp(png_jmpbuf(png))) {
        return false;
    }
    png_set_read_fn(png, reader, take_bytes);
    png_read_info(png, codec->info);
    if (!check_size(codec, reader->size) ||
        !el_image_create(image, (int)png_get_image_width(png, codec->info),
                         (int)png_get_image_height(png, codec->info), codec->error)) {
        return false;
    }
    read_palette(codec, &extras->palette);
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT8_MAX, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, codec->info);
    for (int pass = 0; pass < passes; pass++) {
        for (int y = 0; y < image->height; y++) {
            png_read_row(png, (png_bytep)(image->pixels + (size_t)y * (size_t)image->width), NULL);
        }
    }
    png_read_end(png, codec->info);
    read_text(codec, extras);
    return true;
}

bool el_png_decode(const uint8_t *data, size_t size, ElImage *image, ElPngExtras *extras, ElError *error) {
    *image = (ElImage){0};
    if (!el_is_png(data, size)) {
        return EL_FAIL(error, EL_ERROR_INPUT, size == 0 ? "is empty" : "is not a PNG picture");
    }
    Codec codec = {.error = error};
    codec.png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, error, on_error, on_warning, error, allocate,
                                         release);
    codec.info = png_create_info_struct(codec.png);
    ElReader reader = {.data = data, .size = size};
    ElPngExtras unwanted = {0};
    bool ok = codec.info && decode(&codec, &reader, image, extras ? extras : &unwanted) &&
              error->kind != EL_ERROR_MEMORY; /* libpng drops a chunk that it has no room for, and goes on */
    png_destroy_read_struct(&codec.png, &codec.info, NULL);
    if (!ok) {
        el_image_free(image);
    }
    return ok;
}

static void write_palette(const Codec *codec, const ElPalette *palette) {
    png_color colours[EL_PALETTE_SIZE] = {0};
    png_byte alphas[EL_PALETTE_SIZE];
    int alpha_count = 0;
    for (int i = 0; i < palette->count; i++) {
        ElPixel colour = palette->colours[i];
        colours[i] = (png_color){colour.r, colour.g, colour.b};
        alphas[i] = colour.a;
        alpha_count = colour.a < UINT8_MAX ? i + 1 : alpha_count;
    }
    png_set_PLTE(codec->png, codec->info, colours, palette->count);
    if (alpha_count > 0) {
        png_set_tRNS(codec->png, codec->info, alphas, alpha_count, NULL);
    }
}

typedef struct Rows {
    const ElImage *image;
    const ElPalette *palette;
} Rows;

/* A row starts with the number of its filter. */
static void index_row(const void *context, int y, uint8_t *row) {
    const Rows *rows = context;
    const ElPalette *palette = rows->palette;
    const ElPixel *pixels = rows->image->pixels + el_area(rows->image->width, y);
    *row++ = PNG_FILTER_VALUE_NONE;
    for (int x = 0, index = 0; x < rows->image->width; x++) {
        if (x == 0 || !el_is_alike(pixels[x], pixels[x - 1], 0)) {
            index = 0;
            while (index + 1 < palette->count && !el_is_alike(pixels[x], palette->colours[index], 0)) {
                index++;
            }
        }
        row[x] = (uint8_t)index;
    }
}

static void difference_row(const void *context, int y, uint8_t *row) {
    const ElImage *image = ((const Rows *)context)->image;
    const uint8_t *bytes = (const uint8_t *)(image->pixels + el_area(image->width, y));
    size_t size = (size_t)image->width * sizeof(ElPixel);
    *row++ = PNG_FILTER_VALUE_SUB;
    memcpy(row, bytes, sizeof(ElPixel));
    for (size_t i = sizeof(ElPixel); i < size; i++) {
        row[i] = (uint8_t)(bytes[i] - bytes[i - sizeof(ElPixel)]);
    }
}

/* libpng would compress the rows on one thread, so it is given the finished stream. */
static bool write_chunks(const Codec *codec, const ElImage *image, ElPngExtras *extras,
                         const ElBuffer *stream, ElBuffer *output) {
    png_structp png = codec->png;
    if (setjmp(png_jmpbuf(png))) {
        return false;
    }
    bool indexed = extras->palette.count > 0;
    png_set_write_fn(png, output, give_bytes, flush_nothing);
    png_set_IHDR(png, codec->info, (uint32_t)image->width, (uint32_t)image->height, 8,
                 indexed ? PNG_COLOR_TYPE_PALETTE : PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
    if (indexed) {
        write_palette(codec, &extras->palette);
    }
    if (extras->text_key) {
        png_text text = {
            .compression = PNG_TEXT_COMPRESSION_NONE, .key = (char *)extras->text_key, .text = extras->text};
        png_set_text(png, codec->info, &text, 1);
    }
    png_write_info(png, codec->info);
    png_write_chunk(png, (png_const_bytep) "IDAT", stream->data, stream->size);
    png_write_chunk(png, (png_const_bytep) "IEND", NULL, 0);
    return true;
}

bool el_png_encode(const ElImage *image, const ElPngExtras *extras, ElBuffer *png, ElError *error) {
    if (image->width < 1 || image->height < 1) {
        return EL_FAIL(error, EL_ERROR_USAGE, "a picture with no pixels cannot be written");
    }
    ElPngExtras wanted = extras ? *extras : (ElPngExtras){0};
    bool indexed = wanted.palette.count > 0;
    Codec codec = {.error = error};
    codec.png = png_create_write_struct_2(PNG_LIBPNG_VER_STRING, error, on_error, on_warning, error, allocate,
                                          release);
    codec.info = png_create_info_struct(codec.png);
    ElBuffer stream = {0};
    bool ok =
        codec.info &&
        el_deflate_rows(indexed ? index_row : difference_row, &(Rows){image, &wanted.palette}, image->height,
                        1 + (size_t)image->width * (indexed ? 1 : sizeof(ElPixel)), &stream, error) &&
        write_chunks(&codec, image, &wanted, &stream, png) && el_buffer_check(png, error);
    png_destroy_write_struct(&codec.png, &codec.info);
    el_buffer_free(&stream);
    return ok;
}

bool el_png_read(const char *path, ElImage *image, ElPngExtras *extras, ElError *error) {
    *image = (ElImage){0};
    ElBuffer png;
    if (!el_file_read(path, EL_LARGEST_PNG, &png, error)) {
        return false;
    }
    bool ok = el_png_decode(png.data, png.size, image, extras, error);
    if (!ok) {
        el_error_prefix(error, path);
    }
    el_buffer_free(&png);
    return ok;
}

bool el_png_write(const ElImage *image, const ElPngExtras *extras, const char *path, ElError *error) {
    ElBuffer png = {0};
    bool ok = el_png_encode(image, extras, &png, error);
    if (!ok) {
        el_error_prefix(error, path);
    }
    ok = ok && el_buffer_save(&png, path, error);
    el_buffer_free(&png);
    return ok;
}

bool el_image_write(const ElImage *image, const char *path, ElError *error) {
    return el_png_write(image, NULL, path, error);
}
