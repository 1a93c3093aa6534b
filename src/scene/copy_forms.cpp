// What the public handle says about the form of its copies, and about that form's error.
#include <algorithm>

#include "scene/scene_state.h"

namespace tetray {
namespace {

/// Those of a handle's first run.
struct Facts {
    Asset asset;
    Motion motion;
    Layout layout;

    /// The error where there is nothing to measure: 0, or NaN if nothing is known of the poses.
    std::optional<float> unmeasured_error() const {
        if (layout.cage == nullptr || (!motion.is_animated() && !motion.given)) return 0;
        if (motion.rig == RigSource::joints ||
            (motion.given && !asset.options().deformation.move && layout.cage->max_error == 0))
            return not_a_number;
        return std::nullopt;
    }
};

Facts facts_of(SceneState& scene, const Copies::Name& name) {
    return scene.read([&](Contents& contents) {
        const Run& run = contents.first_run_of(name);
        return Facts{contents.asset_of(run).asset, run.motion,
                     scene.device().backend().on_host([&] { return contents.layout_of(run); })};
    });
}

}  // namespace

Asset Copies::asset() const {
    return scene_->read(
        [&](Contents& contents) { return contents.asset_of(contents.first_run_of(name_)).asset; });
}

Form Copies::form() const {
    return facts_of(*scene_, name_).layout.form;
}

std::size_t Copies::tetrahedra() const {
    const Facts facts = facts_of(*scene_, name_);
    return facts.layout.cage != nullptr ? facts.layout.cage->tetrahedra.size() : 0;
}

float Copies::max_error() const {
    const Facts facts = facts_of(*scene_, name_);
    if (const auto error = facts.unmeasured_error()) return *error;
    // Only a fixed cage is not measured as it is baked.
    if (facts.asset.options().cage_resolution && (facts.motion.wind || facts.motion.given))
        return std::ranges::max(triangle_errors());
    return facts.layout.cage->max_error / facts.asset.data().mesh().diagonal();
}

std::vector<float> Copies::triangle_errors() const {
    const Facts facts = facts_of(*scene_, name_);
    const AssetData& data = facts.asset.data();
    if (const auto error = facts.unmeasured_error())
        return std::vector<float>(data.model().mesh.triangles.size(), *error);
    Need need = facts.motion.need();
    if (facts.motion.wind) {
        const Wind& wind = facts.motion.wind->wind;
        need.wind = classify(wind, scene_->read([&](Contents& contents) {
            return contents.stance_of(contents.runs_of(name_).front(), {name_.first, name_.count}, wind.up);
        }));
    }
    std::vector<float> errors =
        scene_->device().backend().on_host([&] { return data.triangle_errors(*facts.layout.cage, need); });
    for (float& error : errors) error /= data.mesh().diagonal();
    return errors;
}

}  // namespace tetray
