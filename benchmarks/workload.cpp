#include "workload.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/fail.h"
#include "core/hash.h"
#include "crowd_workload.h"
#include "io/builtin/meadow.h"
#include "io/builtin/models.h"
#include "tetray/io.h"

namespace tetray::bench {
namespace {

constexpr float radians_per_degree = std::numbers::pi_v<float> / 180;

constexpr std::uint32_t azimuths = 1024;
constexpr std::uint32_t beams = 128;

void end_at_ground(Ray& ray) {
    if (ray.direction.y < 0) ray.tmax = min(ray.tmax, max(-ray.origin.y / ray.direction.y, 0));
}

std::vector<Ray> camera_rays(const Camera& camera, const WorkloadOptions& options) {
    const Vec3 forward = normalize(camera.target - camera.eye);
    if (!(length(cross(forward, camera.up)) > 0))
        fail("the camera needs a target that is not at, above or below its eye");
    const Vec3 right = normalize(cross(forward, camera.up));
    const Vec3 up = cross(right, forward);
    const auto width = static_cast<float>(options.width);
    const auto height = static_cast<float>(options.height);
    const float pixel = 2 * std::tan(camera.fov / 2 * radians_per_degree) / height;
    std::vector<Ray> rays;
    for_each_in_tiles(options.width, options.height, [&](float x, float y) {
        const Vec3 offset = right * (x + 0.5F - width / 2) + up * (height / 2 - y - 0.5F);
        rays.push_back({camera.eye, normalize(forward + offset * pixel)});
    });
    return rays;
}

std::vector<Ray> lidar_rays() {
    constexpr float half_fan = 22.5F * radians_per_degree;
    constexpr float range = 120;
    std::vector<Ray> rays;
    for_each_in_tiles(azimuths, beams, [&](float column, float beam) {
        const float azimuth = column / azimuths * 360 * radians_per_degree;
        const float elevation = half_fan * (1 - 2 * beam / (beams - 1));
        const float level = std::cos(elevation);
        rays.push_back({{0, 2, 0},
                        {level * std::cos(azimuth), std::sin(elevation), level * std::sin(azimuth)},
                        0,
                        range});
    });
    return rays;
}

MeadowLayout layout_of(const std::string& name, const WorkloadOptions& options) {
    MeadowLayout layout;
    if (name == "grass") layout = {.patches = 500, .trees = 0, .creatures = 0};
    if (name == "forest") layout = {.patches = 0, .trees = 25, .creatures = 0, .half_width = 20};
    for (std::uint32_t* count : {&layout.patches, &layout.trees, &layout.creatures}) {
        *count = static_cast<std::uint32_t>(std::ceil(*count * options.scale));
    }
    if (layout.half_width) *layout.half_width *= static_cast<float>(std::sqrt(options.scale));
    layout.seed = options.seed;
    return layout;
}

/// A model's default pose as bare triangles, which is all that Embree is given.
Model bare_model(Model model) {
    const Asset asset = bake(std::move(model));
    return {.name = asset.model().name,
            .mesh = {{asset.rest_positions().begin(), asset.rest_positions().end()},
                     asset.model().mesh.triangles}};
}

Box bounds_of(const Model& model) {
    Box bounds;
    for (const Vec3 position : model.mesh.positions) bounds.grow(position);
    return bounds;
}

/// Makes a model as large as another, and stands it on the origin.
Model sized_like(Model model, const Model& other) {
    const Box bounds = bounds_of(model);
    const Vec3 base{bounds.center().x, bounds.lower.y, bounds.center().z};
    const float scale = max_abs(bounds_of(other).extent()) / max_abs(bounds.extent());
    for (Vec3& position : model.mesh.positions) position = (position - base) * scale;
    return model;
}

Workload meadow_workload(const std::string& name, const WorkloadOptions& options) {
    Workload workload{meadow_objects(layout_of(name, options))};
    for (ObjectDescription& object : workload.scene.objects) {
        if (!options.model.empty())
            object.model =
                std::make_shared<const Model>(sized_like(bare_model(load(options.model)), *object.model));
        for (Transform& transform : object.transforms) {
            for (Vec4& row : transform.rows) row.w *= options.spacing;
        }
    }
    return workload;
}

Workload static_workload(const WorkloadOptions& options) {
    if (options.model.empty()) fail("the static benchmark needs --model");
    if (options.scale != 1 || options.spacing != 1)
        fail("the static benchmark has one copy, so it takes neither --scale nor --spacing");
    Model bare = bare_model(load(options.model));
    const Box bounds = bounds_of(bare);
    Workload workload{.has_ground = false, .is_static = true, .ray_offset = 1e-4F * length(bounds.extent())};
    ObjectDescription& object = workload.scene.objects.emplace_back();
    object.model = std::make_shared<const Model>(std::move(bare));
    object.transforms.emplace_back();
    workload.scene.camera =
        Camera::framing(bounds, static_cast<float>(options.width) / static_cast<float>(options.height));
    workload.diffuse_ray_count = std::size_t{options.width} * options.height;
    return workload;
}

Workload swarm_workload(double copies, const WorkloadOptions& options) {
    constexpr float spacing = 3;
    const Flight flight(static_cast<std::size_t>(std::ceil(copies * options.scale)),
                        spacing * options.spacing, options.seed);
    Model model = bare_model(options.model.empty() ? builtin::skinned_creature(1) : load(options.model));
    const Box bounds = bounds_of(model);
    for (Vec3& position : model.mesh.positions)
        position = (position - bounds.center()) / max_abs(bounds.extent());
    Workload workload{.has_ground = false, .flight = flight};
    ObjectDescription& object = workload.scene.objects.emplace_back();
    object.model = std::make_shared<const Model>(std::move(model));
    object.transforms = flight.all_at(0);
    const float height = flight.extent.y;
    workload.scene.camera = Camera{.eye = {0, 1.2F * height, 0}, .target = {height, 0.6F * height, height}};
    return workload;
}

Workload workload_without_rays(const std::string& name, const WorkloadOptions& options) {
    if (std::isnan(options.scale + options.spacing)) fail("--scale and --spacing must be numbers");
    if (name == "static") return static_workload(options);
    if (name == "swarm") return swarm_workload(1e6, options);
    if (name == "wander") return swarm_workload(1e5, options);
    if (name == "crowd") return crowd_workload(options);
    if (!options.model.empty() && name != "forest")
        fail("only the static, crowd, forest, swarm and wander benchmarks take --model");
    return name == "creatures" ? creatures_workload(options) : meadow_workload(name, options);
}

Vec3 diffuse_direction(Vec3 normal, std::uint32_t seed) {
    const float z = 2 * to_unit_interval(hash(seed, 0)) - 1;
    const float angle = 360 * radians_per_degree * to_unit_interval(hash(seed, 1));
    const float radius = std::sqrt(1 - z * z);
    // Just inside the unit sphere, so that the sum is never zero.
    return normalize(normal + Vec3{radius * std::cos(angle), radius * std::sin(angle), z} * 0.999F);
}

}  // namespace

std::vector<std::string> workload_names() {
    return {"meadow", "grass", "forest",    "sensor", "bounce",
            "static", "crowd", "creatures", "swarm",  "wander"};
}

Workload make_workload(const std::string& name, const WorkloadOptions& options) {
    Workload workload = workload_without_rays(name, options);
    Camera camera = workload.scene.camera.value_or(Camera{});
    if (const auto& eye = options.eye) camera.eye = {(*eye)[0], (*eye)[1], (*eye)[2]};
    if (const auto& target = options.target) camera.target = {(*target)[0], (*target)[1], (*target)[2]};
    if (options.has_levels) workload.viewpoint = camera.viewpoint(options.width, options.height);
    workload.view_rays = name == "sensor" ? lidar_rays() : camera_rays(camera, options);
    workload.view_width = name == "sensor" ? azimuths : options.width;
    workload.view_height = name == "sensor" ? beams : options.height;
    if (workload.has_ground) std::ranges::for_each(workload.view_rays, end_at_ground);
    if (name == "bounce") {
        workload.traces_view_rays = false;
        workload.diffuse_ray_count = workload.view_rays.size();
    } else if (name != "sensor") {
        workload.shadows = {normalize(workload.scene.lighting.sun.value_or(Sun{}).direction),
                            workload.ray_offset};
    }
    return workload;
}

std::vector<Ray> make_diffuse_rays(const Workload& workload, const Scene& scene) {
    if (workload.diffuse_ray_count == 0) return {};
    const std::vector<Hit> hits = scene.intersect(workload.view_rays);
    std::vector<SurfacePoint> points(hits.size());
    scene.surfaces(hits, points);

    std::vector<Ray> normals;
    for (std::size_t i = 0; i < hits.size(); ++i) {
        const Ray& view = workload.view_rays[i];
        if (hits[i]) {
            normals.push_back(
                {points[i].departure,
                 points[i].normal * (dot(points[i].normal, view.direction) > 0 ? -1.0F : 1.0F)});
        } else if (view.tmax != infinity) {
            normals.push_back({view.origin + view.direction * view.tmax, {0, 1, 0}});
        }
    }
    if (normals.empty()) fail("the camera sees nothing for diffuse rays to start from");

    // Pixels that see the sky have no point, so the others take turns.
    std::vector<Ray> rays(workload.diffuse_ray_count);
    for (std::size_t i = 0; i < rays.size(); ++i) {
        const Ray& normal = normals[i % normals.size()];
        rays[i] = {normal.origin, diffuse_direction(normal.direction, i), workload.ray_offset};
        if (workload.has_ground) end_at_ground(rays[i]);
    }
    return rays;
}

}  // namespace tetray::bench
