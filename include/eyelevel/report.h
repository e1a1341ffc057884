/* An HTML page in which a batch's units can be looked over, the worst first. It needs no server. */
#ifndef EYELEVEL_REPORT_H
#define EYELEVEL_REPORT_H

#include "rebuild.h"
#include "system.h"

typedef struct ElReport ElReport;

typedef enum ElReportState {
    EL_REPORT_BUILT,
    EL_REPORT_SKIPPED, /* it was up to date */
    EL_REPORT_FAILED,
} ElReportState;

/* All but the name may be NULL; the page shows what it is given. */
typedef struct ElReportUnit {
    const char *name;
    ElReportState state;
    const char *message; /* why it failed, or any other remark */
    const ElSprite *before, *after;
    const ElSurvey *survey; /* of `before` */
    const ElRebuildStats *stats;
    const char *title;          /* what players call it, such as "Siege Tank" */
    const ElWarnings *warnings; /* NULL leaves them to be found from `stats` */

    /* Of `after`, whose frames must have the places and sizes that its file gives them: */
    const ElSprite *guessed; /* has its box and frame numbers, and covers the pixels that no frame showed */
    double elevation;        /* degrees that it was drawn from */
    bool for_mod;            /* it is written as an .anim, which the first-person mod reads */
    bool tilt_stored;        /* and that file holds the tilt */

    /* Of a turret: */
    /* Where the game puts the centre of its box, from the centre of the hull's: a point that turns with the
     * hull, in the box pixels of `before`. */
    ElVector mount;
    const char *parent; /* the `name` of its hull */

    /* For the commands that correct it: */
    const char *input;       /* its file */
    const char *calibration; /* the calibration file that was used */

    /* A file to keep its pictures in, so that they take no memory and serve later reports too. */
    const char *album;
    uint64_t stamp; /* differs whenever the pictures would */
} ElReportUnit;

/* The command line that a report came from, in words such as "--grid=64x64". */
typedef struct ElReportCommand {
    ElPaths inputs;
    ElPaths options;
    ElPaths survey_options; /* those of them that `eyelevel calibrate` takes too */
    ElPaths redraw_options; /* and those that `eyelevel retouch` does */
} ElReportCommand;

/* Makes an empty report. Free it with el_report_free. */
EL_API ElReport *el_report_create(ElError *error);
EL_API void el_report_free(ElReport *report);

/* Lets the page give the commands that correct each unit. `command` is borrowed until the report is freed. */
EL_API void el_report_set_command(ElReport *report, const ElReportCommand *command);

/* Whether the album holds pictures with that stamp. If so, the unit needs no sprites and no survey. */
EL_API bool el_report_album_is_current(const char *album, uint64_t stamp);

/* Keeps the unit's figures and compressed pictures, and borrows nothing. Threads may add units at once, and
 * the page does not depend on their order. */
EL_API bool el_report_add(ElReport *report, const ElReportUnit *unit, ElError *error);

/* Fails if `path` is a file that is neither empty nor an earlier report. */
EL_API bool el_report_check_path(const char *path, ElError *error);

/* Writes the page after that check, once no thread is adding to it. It holds the albums too, unless they
 * come to more than 32 MiB: it then reads each from its file when that unit is shown. */
EL_API bool el_report_write(ElReport *report, const char *path, ElError *error);

#endif
