/* The whole job in one call: read, survey, rebuild and write, for one unit or for folders of them. */
#ifndef EYELEVEL_BUILD_H
#define EYELEVEL_BUILD_H

#include "report.h"
#include "unit.h"

/* The program that the output is for. */
typedef enum ElTarget {
    EL_TARGET_NONE,
    EL_TARGET_FIRST_PERSON, /* StarCraft's first-person mod: start from el_first_person_defaults */
} ElTarget;

typedef struct ElBuildOptions {
    ElUnitOptions unit;
    ElRebuildOptions rebuild; /* its progress covers the whole job; its storage is chosen by the format */
    ElFormat format;          /* of the output; EL_FORMAT_NONE goes by its extension, else by the input's */
    const char *hd2;          /* where the half-size twin goes: a file or a folder, as the output is */
    const char *report;       /* where an HTML report goes */
    bool store_tilt;          /* put the tilt where the first-person mod reads it */
    bool force;               /* in a folder, redo what is up to date, and replace what would be kept */
    const ElReportCommand *command; /* for the report to give back; may be NULL */
    ElTarget target;
    const char *retouch; /* a folder that el_retouch_start has written to; it is only read */
} ElBuildOptions;

typedef struct ElCalibrateOptions {
    ElUnitOptions unit; /* without a calibration file or bands */
    /* Where plots go: a .png for one unit, or a folder. With "" they go beside the calibration files, or
     * into the working folder if none are written. */
    const char *plot;
    ElProgress progress;
} ElCalibrateOptions;

typedef enum ElState {
    EL_STATE_FAILED,
    EL_STATE_DONE,
    EL_STATE_SKIPPED, /* it was up to date */
    EL_STATE_KEPT,    /* its output is not as a build left it, so it was left alone */
} ElState;

typedef enum ElStage {
    EL_STAGE_READ,
    EL_STAGE_DECODE,
    EL_STAGE_CALIBRATE,
    EL_STAGE_CARVE,
    EL_STAGE_DRAW,
    EL_STAGE_ENCODE,
    EL_STAGE_WRITE,
    EL_STAGE_COUNT,
} ElStage;

/* What became of one unit. A path that does not apply is NULL. */
typedef struct ElOutcome {
    char *input, *output;
    char *twin_input;  /* the HD2 file of the same unit, where a batch holds both */
    char *twin_output; /* the HD2 file that was derived from the output */
    char *calibration; /* the calibration file that was used */
    char *plot;
    ElState state;
    ElError error; /* why it failed */
    ElFigures figures;
    double seconds[EL_STAGE_COUNT]; /* of wall time */
    char *parent;                   /* of a turret, its hull's file */
    int retouched;                  /* frames */
    ElWarnings warnings;            /* besides those that el_warnings finds in the figures */
} ElOutcome;

typedef struct ElBatch {
    bool single; /* one file was named, and no folder */
    int count;
    ElOutcome *outcomes; /* in the order of the inputs; a folder's in the order of their names */
    ElPaths passed_over; /* files in the folders that belong to no unit */
    double seconds;      /* of wall time, in all */
} ElBatch;

typedef struct ElConversion {
    int frames;
    ElPaths written; /* the output first */
    ElCells cells;   /* of the input */
} ElConversion;

/* The pictures that el_retouch_start leaves to be edited. */
typedef struct ElRetouchStart {
    ElPaths written;
    ElPaths kept; /* they were there already, and had been edited */
    ElWarnings warnings;
} ElRetouchStart;

/* Eye level, with everything else left to be found. */
EL_API ElBuildOptions el_build_defaults(void);

/* The same, for StarCraft's first-person mod: HD .anim files with a stored tilt, seen from 5 degrees, framed
 * and named as it needs. A build fails if those options are changed, or a twin or new directions are asked
 * for. */
EL_API ElBuildOptions el_first_person_defaults(void);

/* Rebuilds one file. `options` and `figures` may be NULL. A turret is given the camera and the ground of its
 * hull, which is read too. Fails on bad input or options, a failed write, or an output that would replace an
 * input. An existing output is then left as it was. */
EL_API bool el_build(const char *input, const char *output, const ElBuildOptions *options, ElFigures *figures,
                     ElError *error);

/* Rebuilds files and folders, as many units at once as threads and memory allow. `output` is a folder that
 * mirrors them, unless one file is named and el_names_folder denies it. In a folder, units that are up to
 * date are skipped, and outputs that were changed since are kept. A unit that fails says so in its outcome,
 * and stops no other. The call fails, before any work, on wrong options, on folders without a unit, and on
 * outputs that would replace an input or one another, or a report that would replace another kind of file;
 * and after the work if the report cannot be written. Free the batch with el_batch_free, after a failure too.
 */
EL_API bool el_build_all(const ElPaths *inputs, const char *output, const ElBuildOptions *options,
                         ElBatch *batch, ElError *error);

/* Surveys files and folders in the same way, and writes a calibration file for each unit as el_calibrate
 * does. With a NULL `output` it writes none. */
EL_API bool el_calibrate_all(const ElPaths *inputs, const char *output, const ElCalibrateOptions *options,
                             ElBatch *batch, ElError *error);
EL_API void el_batch_free(ElBatch *batch);

/* Writes frames of one unit, as a build with these options draws them, into `folder` for a person to edit:
 * each as a PNG, with a mask of its guessed pixels. Empty frames are left out. `options` may be NULL. Fails
 * as el_build does, and on a frame that the output lacks. Free the result with el_retouch_start_free. */
EL_API bool el_retouch_start(const char *input, const char *folder, const ElFrameRange *ranges,
                             int range_count, const ElBuildOptions *options, ElRetouchStart *start,
                             ElError *error);
EL_API void el_retouch_start_free(ElRetouchStart *start);

/* Writes a sprite in another format, with its shadow and with every frame where it was. `input` may be a
 * folder that holds one sprite, and `output` a folder; `options` may be NULL, and `format` EL_FORMAT_NONE.
 * Fails as el_build does. Free the conversion's paths, after a failure too. */
EL_API bool el_convert(const char *input, const char *output, const ElReadOptions *options, ElFormat format,
                       ElConversion *conversion, ElError *error);

/* Whether `path` is a folder, or is new and ends in a separator or a name without an extension. */
EL_API bool el_names_folder(const char *path);

/* The format to write `output` in: `wanted`, or else its extension's, or else for a pipe the one that suits
 * `input`. Fails, returning EL_FORMAT_NONE, if nothing tells, or if `wanted` and the extension disagree. */
EL_API ElFormat el_output_format(const char *output, ElFormat wanted, const char *input, ElError *error);

/* For callers that write files themselves. Fails if an output is one of the inputs or another output,
 * however it is spelled or linked. Otherwise it makes the outputs' folders, which can fail too. */
EL_API bool el_outputs_prepare(const ElPaths *inputs, const ElPaths *outputs, ElError *error);

/* Writes a sprite after that check, with any tilt that it was read with, and adds its files to `written`. */
EL_API bool el_output_write(const ElSprite *sprite, const char *path, ElFormat format, const ElPaths *inputs,
                            ElPaths *written, ElError *error);

#endif
