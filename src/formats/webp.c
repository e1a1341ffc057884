#include "formats/webp.h"

#include "core/parallel.h"

#include <webp/encode.h>
#include <webp/mux.h>

static const float LOSSY_QUALITY = 88;   /* of 100: lower blurs a small sprite's detail */
static const float LOSSLESS_EFFORT = 20; /* of 100: more saves a few percent, at several times the time */
static const int METHOD = 1;             /* of 6, likewise */

typedef struct Encoding {
    const ElAnimation *animation;
    WebPMemoryWriter *frames;
} Encoding;

/* With valid settings, nothing else can go wrong in the library. */
static bool fail_for_memory(ElError *error) {
    return EL_FAIL(error, EL_ERROR_MEMORY, "out of memory");
}

static bool compress(const ElAnimation *animation, const ElImage *image, WebPMemoryWriter *writer) {
    WebPConfig config;
    WebPPicture picture;
    if (!WebPConfigInit(&config) || !WebPPictureInit(&picture)) {
        return false;
    }
    config.lossless = !animation->lossy;
    config.quality = animation->lossy ? LOSSY_QUALITY : LOSSLESS_EFFORT;
    config.method = METHOD;
    picture.use_argb = 1;
    picture.width = image->width;
    picture.height = image->height;
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = writer;
    bool fits = image->width == animation->width && image->height == animation->height;
    bool ok = WebPPictureImportRGBA(&picture, &image->pixels->r, image->width * (int)sizeof(ElPixel)) &&
              (fits || WebPPictureRescale(&picture, animation->width, animation->height)) &&
              WebPEncode(&config, &picture);
    WebPPictureFree(&picture);
    return ok;
}

static bool encode_frame(void *context, int frame, ElError *error) {
    const Encoding *encoding = context;
    const ElAnimation *animation = encoding->animation;
    ElImage image = {0};
    bool ok = animation->draw(animation->context, frame, &image, error) &&
              (compress(animation, &image, &encoding->frames[frame]) || fail_for_memory(error));
    el_image_free(&image);
    return ok;
}

static bool assemble(const Encoding *encoding, ElBuffer *webp, ElError *error) {
    WebPMux *mux = WebPMuxNew();
    bool ok = mux && WebPMuxSetAnimationParams(mux, &(WebPMuxAnimParams){.loop_count = 0}) == WEBP_MUX_OK;
    for (int i = 0; ok && i < encoding->animation->frame_count; i++) {
        WebPMuxFrameInfo frame = {.bitstream = {encoding->frames[i].mem, encoding->frames[i].size},
                                  .duration = encoding->animation->milliseconds,
                                  .id = WEBP_CHUNK_ANMF,
                                  .blend_method = WEBP_MUX_NO_BLEND};
        ok = WebPMuxPushFrame(mux, &frame, 0) == WEBP_MUX_OK;
    }
    WebPData file = {0};
    ok = ok && WebPMuxAssemble(mux, &file) == WEBP_MUX_OK;
    if (ok) {
        el_buffer_add(webp, file.bytes, file.size);
    }
    WebPDataClear(&file);
    WebPMuxDelete(mux);
    return ok ? el_buffer_check(webp, error) : fail_for_memory(error);
}

bool el_webp_encode(const ElAnimation *animation, ElBuffer *webp, ElError *error) {
    if (animation->width > WEBP_MAX_DIMENSION || animation->height > WEBP_MAX_DIMENSION) {
        return EL_FAIL(error, EL_ERROR_INPUT, "the animation would be %d x %d pixels, and WebP's limit is %d",
                       animation->width, animation->height, WEBP_MAX_DIMENSION);
    }
    Encoding encoding = {animation, el_allocate(animation->frame_count, sizeof(WebPMemoryWriter), error)};
    if (!encoding.frames) {
        return false;
    }
    bool ok = el_parallel_for(animation->frame_count, encode_frame, &encoding, error) &&
              assemble(&encoding, webp, error);
    for (int i = 0; i < animation->frame_count; i++) {
        WebPMemoryWriterClear(&encoding.frames[i]);
    }
    free(encoding.frames);
    return ok;
}
