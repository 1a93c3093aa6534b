#include "crowd_workload.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "core/fail.h"
#include "io/builtin/crowd.h"
#include "io/builtin/models.h"
#include "skin.h"

namespace tetray::bench {
namespace {

/// How far vertices move between poses nearly half a clip apart, not counting the travel of the whole.
double liveliness(const Skin& skin, const Model& model, std::size_t clip) {
    const std::size_t vertex_count = model.mesh.positions.size();
    const double duration = model.clips[clip].duration();
    constexpr int pairs = 5;
    constexpr double lag = 3.0 / 7;  // Not a half, which would miss a clip of two equal strides.
    std::vector<Vec3> early(vertex_count), late(vertex_count);
    double total = 0;
    for (int pair = 0; pair < pairs; ++pair) {
        const double phase = static_cast<double>(pair) / pairs;
        skin.apply(skin.pose(clip, duration * phase, {}), 0, early);
        skin.apply(skin.pose(clip, duration * (phase + lag), {}), 0, late);
        std::ranges::transform(late, early, late.begin(), std::minus());
        const Vec3 travel = std::reduce(late.begin(), late.end()) / static_cast<float>(vertex_count);
        for (const Vec3 move : late) total += length(move - travel);
    }
    return total;
}

/// By name, or else by index. Without either, the liveliest: a file's longest clip is often an idle one.
std::size_t find_clip(const Asset& asset, const std::string& wanted) {
    const Model& model = asset.model();
    if (model.clips.empty()) fail("{}: it has no clip for a crowd to play", model.name);
    if (wanted.empty()) {
        const Skin skin(asset);
        std::vector<double> scores(model.clips.size());
        for (std::size_t clip = 0; clip < scores.size(); ++clip) scores[clip] = liveliness(skin, model, clip);
        return std::ranges::max_element(scores) - scores.begin();
    }
    std::vector<std::string> names(model.clips.size());
    std::ranges::transform(model.clips, names.begin(), &Clip::name);
    if (const auto named = std::ranges::find(names, wanted); named != names.end())
        return named - names.begin();
    for (std::size_t index = 0; index < names.size(); ++index) {
        if (wanted == std::to_string(index)) return index;
    }
    fail("{}: it has no clip {:?}, only 0 to {}: {}", model.name, wanted, names.size() - 1,
         fmt::join(names, ", "));
}

CrowdLayout scaled(CrowdLayout layout, const WorkloadOptions& options) {
    layout.count = static_cast<std::uint32_t>(std::ceil(layout.count * options.scale));
    layout.spacing *= options.spacing;
    layout.seed = options.seed;
    return layout;
}

Workload playing(const Asset& asset, const CrowdLayout& layout, const Transform& stand, const Camera& camera,
                 const WorkloadOptions& options) {
    const Model& model = asset.model();
    const std::size_t clip = find_clip(asset, options.clip);
    if (model.clips[clip].duration() == 0)
        fail("{}: clip {} ({:?}) lasts 0 seconds, so it gives no new poses", model.name, clip,
             model.clips[clip].name);
    Workload workload{.scene = {.camera = camera}, .plays_clip = true};
    ObjectDescription& crowd = workload.scene.objects.emplace_back(
        crowd_of(std::make_shared<const Model>(model), clip, layout, stand));
    crowd.bake = options.bake;
    crowd.bake.alpha = false;
    return workload;
}

/// From 5 heights above a corner, along the diagonal, and down enough that little of the picture is sky.
Camera corner_camera(const CrowdLayout& layout) {
    constexpr float height = 5;
    const float corner = layout.half_width() + layout.spacing;
    const float aim = max(corner - 2 * height, 0);
    return {.eye = {corner, height, corner}, .target = {aim, 0, aim}};
}

}  // namespace

Workload crowd_workload(const WorkloadOptions& options) {
    if (options.model.empty()) fail("the crowd benchmark needs --model");
    const Asset asset = bake(load(options.model));
    const Box bounds = asset.rest_bounds();
    const float height = bounds.extent().y;
    if (!(height > 0)) fail("{}: it has no height to space a crowd by", asset.model().name);
    const Vec3 base{bounds.center().x, bounds.lower.y, bounds.center().z};
    const Transform stand = Transform::place(-base / height, {0, 0, 0}, Vec3{1, 1, 1} / height);
    const CrowdLayout layout = scaled({.count = 10'000, .spacing = 1, .max_turn = 180}, options);
    return playing(asset, layout, stand, corner_camera(layout), options);
}

Workload creatures_workload(const WorkloadOptions& options) {
    const CrowdLayout layout = scaled({}, options);
    return playing(bake(builtin::skinned_creature()), layout, {}, creatures_camera(layout), options);
}

Workload exact_sample(const Workload& crowd, Span<const Hit> view_hits) {
    constexpr std::size_t triangle_budget = 4'000'000;
    const ObjectDescription& all = crowd.scene.objects.front();
    std::vector<std::size_t> pixels(all.transforms.size());
    for (const Hit& hit : view_hits) {
        if (hit) ++pixels[hit.instance];
    }
    std::vector<std::size_t> chosen(pixels.size());
    std::iota(chosen.begin(), chosen.end(), 0);
    std::ranges::stable_sort(chosen, std::greater(), [&](std::size_t copy) { return pixels[copy]; });
    chosen.resize(
        std::clamp<std::size_t>(triangle_budget / all.model->mesh.triangles.size(), 1, chosen.size()));

    ObjectDescription few{
        .model = all.model, .bake = {.deform = Deform::exact, .alpha = false}, .clip = all.clip};
    for (const std::size_t copy : chosen) {
        few.transforms.push_back(all.transforms[copy]);
        few.clip_offsets.push_back(all.clip_offsets[copy]);
    }
    Workload sample = crowd;
    sample.scene.objects = {few};
    sample.viewpoint.reset();
    return sample;
}

}  // namespace tetray::bench
