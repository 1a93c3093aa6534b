#include "device/storage.h"
#include "render/batch_size.h"
#include "render/sensors/camera_stages.h"
#include "render/sensors/channels.h"

namespace tetray {
namespace {

CameraSensorView make_view(const CameraSensor& sensor, bool needs_to_move) {
    check_between("the camera's width", sensor.width, 1U, max_picture_side);
    check_between("the camera's height", sensor.height, 1U, max_picture_side);
    if (needs_to_move && !sensor.end_camera) {
        fail("motions need a frame with a duration or an end_camera, since one instant holds no motion");
    }
    const auto view = [&](const Camera& camera) { return make_view(camera, sensor.width, sensor.height); };
    return {view(sensor.camera),
            within("end_camera", [&] { return view(sensor.end_camera.value_or(sensor.camera)); }),
            {sensor.width, sensor.height},
            sensor.mask};
}

struct CameraViews {
    std::vector<CameraSensorView> views;
    std::size_t rays = 0, pixels = 0;

    CameraViews(Span<const CameraSensor> cameras, bool need_to_move) {
        for (const CameraSensor& camera : cameras) {
            CameraSensorView view = for_sensor("camera", views.size(), cameras.size(),
                                               [&] { return make_view(camera, need_to_move); });
            view.first_ray = std::exchange(rays, rays + view.tiling.size());
            view.first_pixel = std::exchange(pixels, pixels + camera.size());
            views.push_back(view);
        }
        if (pixels > max_readings)
            fail("the cameras have {} pixels, but the limit is {}", pixels, max_readings);
    }
};

void trace(const Snapshot& scene, const CameraViews& cameras, const CameraImages& images,
           const CaptureOptions& options) {
    const Backend& backend = scene.device().backend();
    const std::size_t capacity =
        std::min<std::size_t>(rays_per_batch(backend, sensor_rays_per_thread), cameras.rays);
    const bool needs_points = !images.normals.empty() || !images.motions.empty();
    const bool points_move = !images.motions.empty() && scene.duration() > 0;
    const Shading shading = images.normals.empty() ? Shading::flat : Shading::smooth;
    Storage storage(scene.device());
    PixelBatch batch{storage.share(cameras.views), 0, storage.allocate<Ray>(capacity),
                     storage.allocate<Hit>(capacity)};
    if (needs_points) batch.points = storage.allocate<SurfacePoint>(capacity);
    batch.end_points = points_move ? storage.allocate<SurfacePoint>(capacity) : batch.points;
    while (batch.first_ray < cameras.rays) {
        const std::size_t size = std::min(capacity, cameras.rays - batch.first_ray);
        const Span<Hit> hits = batch.hits.first(size);
        backend.for_each(size, AimPixels{batch});
        scene.intersect(batch.rays.first(size), hits);
        if (needs_points) scene.surfaces(hits, batch.points.first(size), shading);
        if (points_move) {
            backend.for_each(size, RetimeHits{hits, static_cast<float>(scene.duration())});
            scene.surfaces(hits, batch.end_points.first(size), Shading::flat);
        }
        backend.for_each(size, WritePixels{batch, images});
        batch.first_ray += size;
        report(backend, options.progress, batch.first_ray, cameras.rays);
    }
    backend.synchronize();
}

}  // namespace

void capture(const Queries& scene, Span<const CameraSensor> cameras, const CameraImages& images,
             const CaptureOptions& options) {
    const Snapshot frame = scene.current();
    const CameraViews views(cameras, !images.motions.empty() && frame.duration() == 0);
    const auto stage = [&](std::string_view name, auto values) {
        return stage_channel(frame.device().backend(), name, values, views.pixels);
    };
    const std::tuple staged{stage("depths", images.depths),   stage("ranges", images.ranges),
                            stage("normals", images.normals), stage("instances", images.instances),
                            stage("ids", images.ids),         stage("motions", images.motions)};
    std::apply(
        [&](const auto&... channels) {
            trace(frame, views, {channels.span()...}, options);
            (channels.finish(), ...);
        },
        staged);
}

Capture capture(const Queries& scene, const CameraSensor& camera, const CameraChannels& channels,
                const CaptureOptions& options) {
    const std::size_t pixels = CameraViews({&camera, 1}, false).pixels;
    const auto room = [&](auto& values, bool is_wanted) {
        values.resize(is_wanted ? pixels : 0);
        return Span(values);
    };
    Capture result;
    capture(scene, {&camera, 1},
            {room(result.depths, channels.depths), room(result.ranges, channels.ranges),
             room(result.normals, channels.normals), room(result.instances, channels.instances),
             room(result.ids, channels.ids), room(result.motions, channels.motions)},
            options);
    return result;
}

}  // namespace tetray
