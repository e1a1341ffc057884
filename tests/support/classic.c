#include "classic.h"

#include "samples.h"
#include "scratch.h"
#include "sprite/store.h"
#include "testing.h"
#include "units.h"

#include <string.h>

void save_classic_unit(const char *path, const char *scene) {
    ElError error = {0};
    save_samples();
    ElSprite *sample = read_sprite("unit.grp", &(ElReadOptions){.palette = "unit.pal"});
    ElSprite *unit = synth_unit(scene, NULL);
    unit->store->palette = sample->store->palette;
    memset(unit->store->palette.used, true, sizeof unit->store->palette.used);
    assert_true(el_folder_create_for(path, &error));
    write_sprite(unit, path);
    el_sprite_free(sample);
    el_sprite_free(unit);
}
