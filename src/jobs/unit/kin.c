#include "jobs/unit/kin.h"

#include "core/file.h"
#include "jobs/unit/calibration_folder.h"
#include "starcraft/stock.h"

#include <math.h>
#include <string.h>

enum {
    NOBODY = -1
};

/* How surely a stock hull is a stock turret's. */
typedef enum Nearness {
    UNRELATED,
    UNSKINNED, /* the game falls back on it where a skin has no file */
    SAME_SKIN, /* at the other scale */
    BESIDE,
} Nearness;

/* A unit of the job, or a file near one. */
typedef struct Member {
    ElRelative files;
    ElFileStatus status;
    const ElStockImage *stock;
    const char *parent; /* as its calibration names it, or NULL */
    ElVector mount;
    bool is_turret;
    int hull, lender; /* members */
} Member;

typedef struct Search {
    ElUnitOptions options; /* for those outside the job */
    ElFamily *family;
    Member *members; /* the job's first; one of them may come again as another's neighbour */
    int count, job_count, room;
    ElPaths listed; /* folders */
} Search;

static const char *keep(Search *search, char *path, ElError *error) {
    return path && el_paths_take(&search->family->paths, path, error) ? path : NULL;
}

/* A damaged file is reported when its turn comes. A pipe can be read only then. */
static bool read_parent(Search *search, Member *member, ElError *error) {
    const char *path = member->files.calibration;
    ElCalibrationFile file = {0};
    ElError unread = {0};
    if (path && el_path_kind(path) == EL_PATH_FILE && el_calibration_read(path, &file, &unread)) {
        member->mount = isnan(file.mount.x) ? member->mount : file.mount;
        if (file.parent) {
            member->parent = *file.parent
                                 ? keep(search, el_path_beside(member->files.path, file.parent, error), error)
                                 : "";
        }
    }
    el_calibration_free(&file);
    return el_error_forgive(&unread, error) && error->kind == EL_ERROR_NONE;
}

static bool add_member(Search *search, ElRelative files, ElError *error) {
    if (search->count == search->room) {
        Member *members =
            el_reallocate(search->members, 2 * (size_t)search->room + 1, sizeof *members, error);
        if (!members) {
            return false;
        }
        search->members = members;
        search->room = 2 * search->room + 1;
    }
    Member *member = &search->members[search->count++];
    *member = (Member){.files = files,
                       .status = el_file_status(files.path),
                       .stock = el_stock_image_at(files.path),
                       .hull = NOBODY,
                       .lender = NOBODY};
    float scale = el_format_of(files.path) == EL_FORMAT_GRP ? 1 : EL_HD_PER_CLASSIC;
    ElVector mount = el_stock_mount(member->stock);
    member->mount = (ElVector){mount.x * scale, mount.y * scale, mount.z * scale};
    return read_parent(search, member, error);
}

static bool add_outsider(Search *search, const char *path, ElError *error) {
    ElRelative files = {keep(search, el_string_print(error, "%s", path), error), NULL};
    char *calibration = NULL;
    if (!files.path || !el_calibration_find(&search->options, path, NULL, &calibration, error)) {
        return false;
    }
    files.calibration = keep(search, calibration, error);
    return error->kind == EL_ERROR_NONE && add_member(search, files, error);
}

static bool is_listed(const Search *search, const char *folder) {
    for (int i = search->listed.count - 1; i >= 0; i--) {
        if (strcmp(search->listed.items[i], folder) == 0) {
            return true;
        }
    }
    return false;
}

/* A folder that cannot be listed has no relatives to offer. */
static bool add_neighbours(Search *search, const char *path, bool any_name, ElError *error) {
    char *folder = el_path_beside(path, "", error);
    if (!folder || is_listed(search, folder)) {
        free(folder);
        return error->kind == EL_ERROR_NONE;
    }
    ElPaths items = {0};
    ElError unlisted = {0};
    bool ok =
        el_paths_take(&search->listed, folder, error) &&
        (el_folder_list(*folder ? folder : ".", &items, &unlisted) || el_error_forgive(&unlisted, error));
    for (int i = 0; ok && i < items.count; i++) {
        const char *item = *folder ? items.items[i] : el_path_name(items.items[i]);
        if (any_name ? el_format_of(item) != EL_FORMAT_NONE : el_stock_is_paired(el_stock_image_at(item))) {
            ok = add_outsider(search, item, error);
        }
    }
    el_paths_free(&items);
    return ok;
}

/* A skin that has only the turret takes the hull from the folder above. */
static bool add_unskinned(Search *search, const char *path, ElError *error) {
    const char *in_skin = el_path_in_skin(path);
    if (in_skin == path || in_skin == el_path_name(path)) {
        return true;
    }
    char *above = el_string_print(error, "%.*s", (int)(in_skin - path), path);
    bool ok = above && add_neighbours(search, above, false, error);
    free(above);
    return ok;
}

static bool same_folder(const char *first, const char *second) {
    size_t length = (size_t)(el_path_name(first) - first);
    return length == (size_t)(el_path_name(second) - second) && strncmp(first, second, length) == 0;
}

static Nearness nearness(const char *turret, const char *hull) {
    if (el_format_of(turret) != el_format_of(hull)) {
        return UNRELATED;
    }
    return same_folder(turret, hull)                                     ? BESIDE
           : same_folder(el_path_in_skin(turret), el_path_in_skin(hull)) ? SAME_SKIN
           : el_path_in_skin(hull) == el_path_name(hull)                 ? UNSKINNED
                                                                         : UNRELATED;
}

static int stock_hull(const Search *search, const Member *turret) {
    const ElStockImage *wanted = el_stock_parent(turret->stock);
    int best = NOBODY;
    Nearness most = UNRELATED;
    for (int i = 0; i < search->count; i++) {
        const Member *hull = &search->members[i];
        Nearness near = hull->stock == wanted ? nearness(turret->files.path, hull->files.path) : UNRELATED;
        if (near > most) {
            most = near;
            best = i;
        }
    }
    return best;
}

static int member_at(const Search *search, ElFileStatus status) {
    for (int i = 0; status.kind == EL_PATH_FILE && i < search->count; i++) {
        if (search->members[i].status.device == status.device &&
            search->members[i].status.number == status.number) {
            return i;
        }
    }
    return NOBODY;
}

/* In a folder, a sheet goes by its description, though a user may name its picture. */
static bool named_hull(Search *search, const char *parent, int *hull, ElError *error) {
    *hull = member_at(search, el_file_status(parent));
    if (el_format_of(parent) == EL_FORMAT_PNG) {
        char *description = el_path_with_extension(parent, ".json", error);
        int described = description ? member_at(search, el_file_status(description)) : NOBODY;
        *hull = described != NOBODY && (*hull == NOBODY || described < *hull) ? described : *hull;
        free(description);
    }
    if (*hull == NOBODY) {
        *hull = search->count;
        add_outsider(search, parent, error);
    }
    return error->kind == EL_ERROR_NONE;
}

static void offer_camera(Search *search, int turret) {
    const char *path = search->members[turret].files.path;
    Member *hull = &search->members[search->members[turret].hull];
    if (same_folder(path, hull->files.path) &&
        (hull->lender == NOBODY || strcmp(path, search->members[hull->lender].files.path) < 0)) {
        hull->lender = turret;
    }
}

/* One calibration file may serve a whole job, and then tells the hull that it is its own parent. */
static bool find_hull(Search *search, int index, ElError *error) {
    const Member member = search->members[index];
    bool is_turret = member.parent ? *member.parent != 0 : el_stock_parent(member.stock) != NULL;
    if (!is_turret || (index >= search->job_count && member_at(search, member.status) != index)) {
        return true;
    }
    int hull = member.parent ? NOBODY : stock_hull(search, &member);
    if (member.parent && !named_hull(search, member.parent, &hull, error)) {
        return false;
    }
    if (hull != index) {
        search->members[index].is_turret = true;
        search->members[index].hull = hull;
    }
    if (hull != index && hull != NOBODY) {
        offer_camera(search, index);
    }
    return true;
}

static ElKin kin_of(const Search *search, int index) {
    const Member *member = &search->members[index];
    const Member *hull = member->hull == NOBODY ? member : &search->members[member->hull];
    ElKin kin = {.is_turret = member->is_turret,
                 .hull_index = member->hull < search->job_count ? member->hull : NOBODY,
                 .mount = member->mount};
    if (hull != member) {
        kin.hull = hull->files;
        kin.chained = hull->is_turret;
    }
    if (hull->lender != NOBODY) {
        kin.lender = search->members[hull->lender].files;
    }
    return kin;
}

bool el_family_find(const ElOutcome *outcomes, int count, const ElUnitOptions *options, ElFamily *family,
                    ElError *error) {
    Search search = {.options = *options, .family = family, .job_count = count};
    const char *given = options->calibration;
    bool in_folder = given && el_path_kind(given) == EL_PATH_FOLDER;
    if (given && !in_folder) {
        const char *folder = keep(&search, el_path_beside(given, ".", error), error);
        search.options.calibration = folder && el_path_kind(folder) == EL_PATH_FOLDER ? folder : NULL;
    }
    family->kin = el_allocate((size_t)count, sizeof *family->kin, error);
    bool ok = error->kind == EL_ERROR_NONE;
    for (int i = 0; ok && i < count; i++) {
        ok = add_member(&search, (ElRelative){outcomes[i].input, outcomes[i].calibration}, error);
    }
    for (int i = 0; ok && i < count; i++) {
        if (in_folder || el_stock_is_paired(search.members[i].stock)) {
            ok = add_neighbours(&search, outcomes[i].input, in_folder, error);
        }
    }
    for (int i = 0; ok && i < count; i++) {
        ok = !el_stock_parent(search.members[i].stock) || add_unskinned(&search, outcomes[i].input, error);
    }
    for (int i = 0; ok && i < search.count; i++) {
        ok = find_hull(&search, i, error);
    }
    for (int i = 0; ok && i < count; i++) {
        family->kin[i] = kin_of(&search, i);
    }
    free(search.members);
    el_paths_free(&search.listed);
    return ok;
}

void el_family_free(ElFamily *family) {
    free(family->kin);
    el_paths_free(&family->paths);
    *family = (ElFamily){0};
}

/* A relative that is missing or damaged is reported when it is read. */
static bool add_inputs(ElRelative relative, const ElReadOptions *read, ElPaths *paths, ElError *error) {
    ElError unread = {0};
    if (relative.path && el_path_kind(relative.path) == EL_PATH_FILE) {
        el_sprite_inputs(relative.path, read, paths, &unread);
    }
    return el_error_forgive(&unread, error) &&
           (!relative.calibration || el_paths_add(paths, relative.calibration, error));
}

bool el_kin_inputs(const ElKin *kin, const ElReadOptions *read, ElPaths *paths, ElError *error) {
    return add_inputs(kin->hull, read, paths, error) && add_inputs(kin->lender, read, paths, error);
}
