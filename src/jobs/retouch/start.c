/* Writing frames for a person to paint on. */
#include "core/file.h"
#include "core/vector.h"
#include "formats/png.h"
#include "jobs/batch/target.h"
#include "jobs/redraw.h"
#include "jobs/retouch/folder.h"
#include "jobs/unit/art.h"

/* The clear margin round a frame, to add to it in: texels, and a share of its longer side. */
enum {
    LEAST_MARGIN = 4,
    MARGIN_PARTS = 8,
};

typedef struct Job {
    const char *input;
    ElBuildOptions options;
    ElRetouchFolder folder;
    ElSprite *drawn, *guessed;
    ElVantage vantage;
    ElFiles files;
    ElRetouchStart *result;
} Job;

static bool draw(Job *job, const ElFrameRange *ranges, int range_count, ElError *error) {
    ElUnit unit;
    bool ok =
        el_unit_open(job->input, &job->options.unit, &unit, error) &&
        (unit.sprite || EL_FAIL(error, EL_ERROR_USAGE, "%s: is a model, which has no frames", job->input));
    job->result->warnings = unit.warnings;
    ElRedrawing redrawing;
    if (ok && el_redrawing_plan(&unit, &job->options, &redrawing, error)) {
        redrawing.options.storage = EL_STORE_EXACT;
        redrawing.request.ranges = ranges;
        redrawing.request.range_count = range_count;
        redrawing.request.guessed = &job->guessed;
        job->vantage = redrawing.vantage;
        job->drawn = el_redraw(&unit, &redrawing, NULL, error);
    }
    if (ok && !job->drawn) {
        el_error_prefix(error, job->input);
    }
    el_unit_free(&unit);
    return job->drawn != NULL;
}

/* Only a picture that is as it was written may be replaced. */
static bool is_replaceable(const Job *job, int frame, const char *path, bool *replaceable, ElError *error) {
    const ElRetouchNote *note = el_retouch_note(&job->folder.notes, frame);
    ElOverpaint old = {0};
    ElError unread = {0};
    *replaceable =
        el_path_kind(path) == EL_PATH_MISSING ||
        (note && el_retouch_read(&job->folder, note, &old, &unread) && old.painted.width == old.drawn.width &&
         old.painted.height == old.drawn.height && !el_is_overpainted(&old));
    el_overpaint_free(&old);
    return el_error_forgive(&unread, error);
}

/* `canvas` has its corner in box pixels, and its size in texels. */
static bool add_picture(Job *job, int frame, ElRetouchFile file, ElRectangle canvas, ElError *error) {
    const ElSprite *sprite = file == EL_GUESSED ? job->guessed : job->drawn;
    ElPicture picture = {0};
    ElImage image = {0};
    ElBuffer png = {0};
    char *path = el_retouch_path(&job->folder, frame, file, error);
    bool ok = path && el_sprite_get(sprite, frame, EL_LAYER_BIT(EL_DIFFUSE), &picture, error) &&
              el_image_create(&image, canvas.width, canvas.height, error);
    if (ok) {
        el_image_paste(el_layer_image(&picture, EL_DIFFUSE), image,
                       (picture.left - canvas.x) / sprite->texel_size,
                       (picture.top - canvas.y) / sprite->texel_size);
    }
    ok = ok && el_png_encode(&image, NULL, &png, error) && el_files_add(&job->files, path, &png, error);
    el_buffer_free(&png);
    el_image_free(&image);
    el_picture_free(&picture);
    free(path);
    return ok;
}

static bool add_pictures(Job *job, int frame, ElError *error) {
    const ElFrame *place = &job->drawn->frames[frame];
    int texel = job->drawn->texel_size;
    int margin = LEAST_MARGIN + el_max(place->width, place->height) / MARGIN_PARTS;
    ElRectangle canvas = {place->left - margin * texel, place->top - margin * texel,
                          place->width + 2 * margin, place->height + 2 * margin};
    ElRetouchNote note = {frame, job->drawn->frame_count, job->vantage};
    note.vantage.column -= (double)canvas.x / texel;
    note.vantage.row -= (double)canvas.y / texel;
    return add_picture(job, frame, EL_PAINTED, canvas, error) &&
           add_picture(job, frame, EL_GUESSED, canvas, error) &&
           add_picture(job, frame, EL_AS_DRAWN, canvas, error) &&
           el_retouch_notes_set(&job->folder.notes, note, error);
}

static bool add_frame(Job *job, int frame, ElError *error) {
    if (job->drawn->frames[frame].width == 0) {
        return true;
    }
    bool replaceable = false;
    char *path = el_retouch_path(&job->folder, frame, EL_PAINTED, error);
    bool ok = path && is_replaceable(job, frame, path, &replaceable, error) &&
              el_paths_add(replaceable ? &job->result->written : &job->result->kept, path, error) &&
              (!replaceable || add_pictures(job, frame, error));
    free(path);
    return ok;
}

static bool write_files(Job *job, ElError *error) {
    const ElUnitOptions *options = &job->options.unit;
    ElRetouchNotes *notes = &job->folder.notes;
    ElPaths inputs = {0};
    ElPaths outputs = {0};
    ElBuffer text = {0};
    bool ok = el_unit_inputs(job->input, options, &inputs, error);
    for (int i = 0; ok && i < job->files.count; i++) {
        ok = el_paths_add(&outputs, job->files.items[i].path, error);
    }
    ok = ok && el_paths_take(&outputs, el_retouch_notes_path(job->folder.path, error), error) &&
         el_outputs_prepare(&inputs, &outputs, error);
    const char *notes_path = ok ? outputs.items[outputs.count - 1] : NULL;
    ok = ok &&
         (job->folder.exists || el_art_tag_make(notes_path, job->input, &options->read, &notes->art, error));
    if (ok) {
        el_retouch_notes_print(notes, &text);
        ok = el_files_add(&job->files, notes_path, &text, error) && el_files_write(&job->files, error);
    }
    el_paths_free(&inputs);
    el_paths_free(&outputs);
    return ok;
}

static bool check_request(const Job *job, const char *folder, int range_count, ElError *error) {
    ElPathKind kind = el_path_kind(job->input);
    if (kind == EL_PATH_FOLDER || kind == EL_PATH_STREAM) {
        return EL_FAIL(error, EL_ERROR_USAGE, "%s: frames to retouch come from one unit's file", job->input);
    }
    if (!el_names_folder(folder)) {
        return EL_FAIL(error, EL_ERROR_USAGE, "%s: frames to retouch go to a folder", folder);
    }
    const char *cache = job->options.rebuild.model.cache_folder;
    return (range_count > 0 || EL_FAIL_AT(error, "frames", EL_ERROR_USAGE, "no frame is chosen")) &&
           el_target_check(&job->options, error) &&
           el_read_options_check(&job->options.unit.read, &(ElPaths){1, (char **)&job->input}, error) &&
           (!cache || el_folder_create(cache, error));
}

bool el_retouch_start(const char *input, const char *folder, const ElFrameRange *ranges, int range_count,
                      const ElBuildOptions *options, ElRetouchStart *start, ElError *error) {
    *start = (ElRetouchStart){0};
    Job job = {input, options ? *options : el_build_defaults(), .result = start};
    bool ok = check_request(&job, folder, range_count, error) && draw(&job, ranges, range_count, error) &&
              el_retouch_folder_find(folder, input, &job.options.unit.read, &job.folder, error) &&
              (job.folder.path || EL_FAIL(error, EL_ERROR_USAGE,
                                          "%s: has other art's retouches under every name "
                                          "of %s; choose another folder",
                                          folder, input));
    for (int frame = 0; ok && frame < job.drawn->frame_count; frame++) {
        ok = add_frame(&job, frame, error);
    }
    ok = ok &&
         (start->written.count + start->kept.count > 0 ||
          EL_FAIL_AT(error, "frames", EL_ERROR_INPUT, "%s: the chosen frames are empty", input)) &&
         (start->written.count == 0 || write_files(&job, error));
    el_files_free(&job.files);
    el_sprite_free(job.drawn);
    el_sprite_free(job.guessed);
    el_retouch_folder_free(&job.folder);
    if (!ok) {
        el_retouch_start_free(start);
    }
    return ok;
}

void el_retouch_start_free(ElRetouchStart *start) {
    if (start) {
        el_paths_free(&start->written);
        el_paths_free(&start->kept);
        *start = (ElRetouchStart){0};
    }
}
