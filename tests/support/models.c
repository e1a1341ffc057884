#include "models.h"

#include "testing.h"
#include "units.h"

Specimen make_specimen(const char *scene) {
    ElError error = {0};
    ElSurveyOptions options = el_survey_defaults();
    Specimen specimen = {.sprite = synth_unit(scene, &options.given)};
    assert_true(el_survey(specimen.sprite, &options, &specimen.survey, &error));
    return specimen;
}

void free_specimen(Specimen *specimen) {
    el_survey_free(&specimen->survey);
    el_sprite_free(specimen->sprite);
}

ElModel *carve_scene(const char *scene) {
    ElError error = {0};
    Specimen specimen = make_specimen(scene);
    ElModel *model =
        el_model_carve(specimen.sprite, &specimen.survey, specimen.survey.sets, &(ElModelOptions){0}, &error);
    assert_non_null(model);
    free_specimen(&specimen);
    return model;
}

ElSprite *rebuild_specimen(const Specimen *specimen, ElRebuildOptions options) {
    ElError error = {0};
    ElSprite *rebuilt = el_rebuild(specimen->sprite, &specimen->survey, &options, NULL, &error);
    assert_string_equal(error.message, "");
    assert_non_null(rebuilt);
    return rebuilt;
}
