/* The numbers and file names are those of the game's arr/images.dat and arr/images.tbl. */
#include "starcraft/stock.h"

#include "core/file.h"

#include <ctype.h>
#include <string.h>

static const ElStockImage IMAGES[] = {
    {"Scourge", "avenger", 0},
    {"Broodling", "brood", 5},
    {"Infested Terran", "bugguy", 8},
    {"Cocoon", "cocoon", 11},
    {"Defiler", "defiler", 13},
    {"Drone", "drone", 17},
    {"Egg", "egg", 21},
    {"Guardian", "guardian", 25},
    {"Hydralisk", "hydra", 29},
    {"Infested Kerrigan", "uikerr", 33},
    {"Larva", "larva", 36},
    {"Mutalisk", "mutalid", 38},
    {"Overlord", "overlord", 42},
    {"Queen", "queen", 46},
    {"Ultralisk", "ultra", 50},
    {"Zergling", "zergling", 54},
    {"Cerebrate", "ucereb", 61},
    {"Command Center", "control", 63},
    {"Spawning Pool", "chrysal", 64},
    {"Evolution Chamber", "cerebrat", 66},
    {"Creep Colony", "fcolony", 68},
    {"Hatchery", "hatchery", 70},
    {"Hive", "hive", 72},
    {"Lair", "lair", 74},
    {"Sunken Colony", "lurker", 76},
    {"Mature Chrysalis", "kerrchry", 78},
    {"Greater Spire", "mutacham", 80},
    {"Defiler Mound", "mutapit", 82},
    {"Queen's Nest", "nest", 84},
    {"Nydus Canal", "nyduspit", 86},
    {"Overmind, in its shell", "over1", 88},
    {"Overmind", "over2", 89},
    {"Ultralisk Cavern", "rcluster", 91},
    {"Extractor", "extract", 93},
    {"Hydralisk Den", "snakey", 95},
    {"Spire", "spire", 97},
    {"Spore Colony", "scolony", 99},
    {"Carrier", "carrier", 112},
    {"Interceptor", "intercep", 116},
    {"Shuttle", "shuttle", 118},
    {"Dragoon", "dragoon", 122},
    {"High Templar", "templar", 126},
    {"Dark Templar", "dtemplar", 129},
    {"Arbiter", "arbiter", 130},
    {"Archon", "archon", 134},
    {"Probe", "probe", 137},
    {"Scout", "scout", 140},
    {"Reaver", "trilob", 144},
    {"Scarab", "sapper", 147},
    {"Observer", "witness", 148},
    {"Zealot", "zealot", 151},
    {"Templar Archives", "archives", 155},
    {"Assimilator", "assim", 158},
    {"Observatory", "beacon", 161},
    {"Citadel of Adun", "citadel", 164},
    {"Forge", "forge", 167},
    {"Gateway", "gateway", 171},
    {"Cybernetics Core", "gencore", 174},
    {"Khaydarin Crystal Formation", "khyad01", 178},
    {"Nexus", "nexus", 179},
    {"Photon Cannon", "photon", 183},
    {"Arbiter Tribunal", "prism", 186},
    {"Pylon", "pylon", 189},
    {"Robotics Facility", "robotic", 192},
    {"Shield Battery", "sbattery", 195},
    {"Stargate", "stargate", 199},
    {"Stasis Cell", "", 203},
    {"Robotics Support Bay", "", 204},
    {"Protoss Temple", "temple", 207},
    {"Fleet Beacon", "warp", 208},
    {"Battlecruiser", "battlecr", 218},
    {"Civilian", "civilian", 221},
    {"Dropship", "dropship", 223},
    {"Firebat", "firebat", 226},
    {"Ghost", "ghost", 228},
    {"Goliath", "goliath", 234},
    {"Goliath turret", "goliatht", 235},
    {"Sarah Kerrigan", "ughost", 237},
    {"Marine", "marine", 239},
    {"Wraith", "phoenix", 243},
    {"SCV", "scv", 247},
    {"Siege Tank", "tank", 250},
    {"Siege Tank turret", "tankt", 251},
    {"Sieged Tank", "stank", 253},
    {"Sieged Tank turret", "stankt", 254},
    {"Vulture", "vulture", 256},
    {"Spider Mine", "spider", 258},
    {"Science Vessel", "wessel", 260},
    {"Science Vessel turret", "wesselt", 261},
    {"Academy", "academy", 263},
    {"Barracks", "tbarrack", 266},
    {"Armory", "chemlab", 268},
    {"Comsat Station", "comsat", 271},
    {"Supply Depot", "depot", 278},
    {"Control Tower", "drydocks", 281},
    {"Factory", "factory", 285},
    {"Covert Ops", "genelab", 288},
    {"Ion Cannon", "ion", 292},
    {"Machine Shop", "machines", 293},
    {"Missile Turret", "missile", 296},
    {"Missile Turret launcher", "missilet", 297},
    {"Crashed Battlecruiser", "cbattle", 299},
    {"Physics Lab", "physics", 301},
    {"Bunker", "pillbox", 304},
    {"Refinery", "refinery", 307},
    {"Science Facility", "research", 309},
    {"Nuclear Silo", "nukesilo", 312},
    {"Nuclear Missile", "nukemiss", 316},
    {"Starport", "starport", 319},
    {"Engineering Bay", "weaponpl", 322},
    {"Dark Swarm", "dswarm", 337},
    {"Ragnasaur", "acritter", 338},
    {"Rhynadon", "bcritter", 340},
    {"Bengalaas", "jcritter", 342},
    {"Vespene Geyser", "geyser", 344},
    {"Mineral Field 1", "min01", 347},
    {"Mineral Field 2", "min02", 349},
    {"Mineral Field 3", "min03", 351},
    {"Zerg Beacon", "zmarker", 354},
    {"Terran Beacon", "tmarker", 356},
    {"Protoss Beacon", "pmarker", 358},
    {"Flag", "flag", 392},
    {"Young Chrysalis", "kerregg", 393},
    {"Psi Emitter", "psiemit", 394},
    {"Data Disc", "datadisk", 395},
    {"Khaydarin Crystal", "khchunk", 396},
    {"Mineral Chunk", "orechunk", 397},
    {"Gas Orb", "gasorb", 399},
    {"Gas Sac", "gassac", 401},
    {"Gas Tank", "gastank", 403},
    {"Floor Gun Trap", "clplate2", 735},
    {"Floor Missile Trap", "clplate1", 736},
    {"Wall Missile Trap", "dcgun1", 738},
    {"Wall Flame Trap", "dcgun2", 740},
    {"Upper Level Door", "crdoor1", 742},
    {"Substructure Door", "didoor1", 750},
    {"Floor Hatch", "dihatc1", 754},
    {"Lurker Egg", "lurkegg", 914},
    {"Devourer", "devour", 915},
    {"Lurker", "zlurker", 920},
    {"Overmind Cocoon", "xovermnd", 923},
    {"Dark Archon", "darchn", 925},
    {"Corsair", "corsair", 929},
    {"Warp Gate", "xwarpgat", 934},
    {"Xel'Naga Temple", "xeltempl", 937},
    {"Valkyrie", "bomber", 939},
    {"Medic", "medic", 944},
    {"Psi Disrupter", "psidisr", 947},
    {"Power Generator", "generate", 949},
    {"Disruption Web", "disrupt", 951},
    {"Scantid", "kcritter", 952},
    {"Kakaru", "scritter", 954},
    {"Ursadon", "icritter", 956},
    {"Uraj", "uraj", 958},
    {"Khalis", "khalis", 959},
};

/* The tank's mount is fitted to its offsets in tank.lol. */
static const struct Pair {
    int hull, turret;
    ElVector mount;
} PAIRS[] = {
    {.hull = 234, .turret = 235}, {.hull = 250, .turret = 251, .mount = {0, -13, 14}},
    {.hull = 253, .turret = 254}, {.hull = 260, .turret = 261},
    {.hull = 296, .turret = 297},
};

const ElStockImage *el_stock_image(int number) {
    for (size_t i = 0; i < sizeof IMAGES / sizeof *IMAGES; i++) {
        if (IMAGES[i].number == number) {
            return &IMAGES[i];
        }
    }
    return NULL;
}

/* The rest of `text` after `start`, which is in lower case; NULL if it starts otherwise. */
static const char *after(const char *text, const char *start) {
    for (; *start; start++, text++) {
        if (tolower((unsigned char)*text) != *start) {
            return NULL;
        }
    }
    return text;
}

const ElStockImage *el_stock_image_at(const char *path) {
    const char *name = el_path_name(path);
    const char *extension = el_path_extension(path);
    const char *digits = after(name, "main_");
    if (digits && strspn(digits, "0123456789") == 3 && digits + 3 == extension) {
        return el_stock_image((int)strtol(digits, NULL, 10));
    }
    bool classic = el_path_has_extension(path, ".grp");
    for (size_t i = 0; classic && i < sizeof IMAGES / sizeof *IMAGES; i++) {
        if (*IMAGES[i].grp && after(name, IMAGES[i].grp) == extension) {
            return &IMAGES[i];
        }
    }
    return NULL;
}

static const struct Pair *pair_of(const ElStockImage *image) {
    for (size_t i = 0; image && i < sizeof PAIRS / sizeof *PAIRS; i++) {
        if (PAIRS[i].hull == image->number || PAIRS[i].turret == image->number) {
            return &PAIRS[i];
        }
    }
    return NULL;
}

const ElStockImage *el_stock_parent(const ElStockImage *image) {
    const struct Pair *pair = pair_of(image);
    return pair && pair->turret == image->number ? el_stock_image(pair->hull) : NULL;
}

bool el_stock_is_paired(const ElStockImage *image) {
    return pair_of(image) != NULL;
}

ElVector el_stock_mount(const ElStockImage *image) {
    return el_stock_parent(image) ? pair_of(image)->mount : (ElVector){0};
}

/* The rest of a path after its last folder of that name, which is in lower case; or the whole path. */
static const char *past_folder(const char *path, const char *folder) {
    const char *rest = path;
    for (const char *at = path; *at; at++) {
        const char *end = at == path || el_is_separator(at[-1]) ? after(at, folder) : NULL;
        rest = end && el_is_separator(*end) ? end + 1 : rest;
    }
    return rest;
}

const char *el_path_in_skin(const char *path) {
    return past_folder(past_folder(path, "anim"), "hd2");
}

bool el_is_under_hd2(const char *path) {
    return past_folder(path, "hd2") != path;
}

bool el_is_in_twin_folder(const char *hd2, const char *hd) {
    for (size_t i = 0; hd2[i] && strncmp(hd2, hd, i) == 0; i++) {
        const char *end = after(hd2 + i, "hd2");
        if (end && el_is_separator(*end) && strcmp(end + 1, hd + i) == 0) {
            return true;
        }
    }
    return false;
}
