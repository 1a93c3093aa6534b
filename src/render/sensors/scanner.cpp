#include "render/sensors/scanner.h"

#include "render/batch_size.h"
#include "render/sensors/channels.h"
#include "render/sensors/cloud_stages.h"
#include "render/sensors/texture_cache.h"

namespace tetray {
namespace {

/// Moves one table of every lidar to the device, in a single copy.
template <class T>
void upload_together(std::vector<LidarView>& lidars, Span<const T> LidarView::* table, Storage& storage) {
    std::vector<T> all;
    for (const LidarView& lidar : lidars) all.insert(all.end(), (lidar.*table).begin(), (lidar.*table).end());
    if (all.empty()) return;
    Span<const T> rest = storage.upload(all);
    for (LidarView& lidar : lidars) {
        lidar.*table = rest.first((lidar.*table).size());
        rest = rest.subspan((lidar.*table).size());
    }
}

}  // namespace

Scanner::Scanner(const Device& device, Span<const Lidar> lidars, const ScanOptions& options)
    : device_(device),
      options_(options),
      textures_(options.textures ? *options.textures : TextureCache()),
      storage_(device),
      scratch_(device) {
    check_between<std::size_t>("the number of lidars", lidars.size(), 0, max_lidars);
    check_between<double>("the scan's time", options.time, -max_coordinate, max_coordinate);
    check_between("the scan's frame", static_cast<int>(options.frame), 0,
                  static_cast<int>(PointFrame::sweep));
    sweeps_.reserve(lidars.size());
    device.backend().on_host([&] {
        for (const Lidar& lidar : lidars) {
            for_sensor("lidar", sweeps_.size(), lidars.size(),
                       [&] { sweeps_.emplace_back(lidar, options.time); });
            LidarView& view = views_.emplace_back(sweeps_.back().view());
            view.first_slot = std::exchange(slot_count_, slot_count_ + lidar.size());
            needs_intensities_ |= sweeps_.back().weighs_echoes();
            has_subrays_ |= view.subrays() > 1;
        }
    });
    if (slot_count_ > max_readings)
        fail("the lidars have {} slots for returns, but the limit is {}", slot_count_, max_readings);
    upload();
    batch_.clock = options.time;
    slots_.frame = options.frame;
}

void Scanner::upload() {
    if (!device_.backend().is_host()) {
        upload_together(views_, &LidarView::beams, storage_);
        upload_together(views_, &LidarView::legs, storage_);
        upload_together(views_, &LidarView::footprint, storage_);
        for (LidarView& view : views_) {
            if (!view.pulses.empty()) view.pulses = storage_.upload(view.pulses);
        }
    }
    batch_.lidars = storage_.share(views_);
}

void Scanner::make_room_for(std::size_t rays) {
    rays = std::min<std::size_t>(rays, rays_per_batch(device_.backend(), sensor_rays_per_thread));
    if (rays <= batch_.rays.size()) return;
    scratch_ = Storage(device_);
    batch_.rays = scratch_.allocate<Ray>(rays);
    batch_.hits = scratch_.allocate<Hit>(rays);
    if (needs_intensities_ || has_subrays_) batch_.points = scratch_.allocate<SurfacePoint>(rays);
    if (!has_subrays_) return;
    batch_.parts = scratch_.allocate<Echo>(rays);
    batch_.order = scratch_.allocate<std::uint8_t>(rays);
}

void Scanner::trace(const Snapshot& scene, Span<const std::uint32_t> lidars, const TimeWindow& window,
                    const std::function<void(double)>& progress) {
    std::vector<Patch> patches;
    std::size_t pulse_count = 0, ray_count = 0;
    for (const std::uint32_t lidar : lidars) {
        Patch patch = sweeps_[lidar].patch(window);
        patch.lidar = lidar;
        patch.first_pulse = std::exchange(pulse_count, pulse_count + patch.size());
        patch.first_ray = std::exchange(ray_count, ray_count + patch.size() * views_[lidar].subrays());
        if (patch.size() != 0) patches.push_back(patch);
    }
    if (patches.empty()) return;
    make_room_for(ray_count);
    const auto materials = needs_intensities_ ? textures_.store().materials_of(scene) : nullptr;
    const Backend& backend = device_.backend();
    Storage storage(device_);
    PulseBatch batch = batch_;
    batch.patches = storage.share(patches);
    batch.window = window;
    while (batch.first_ray < ray_count) {
        // The batch ends with the last whole pulse that fits.
        const std::size_t limit = std::min(batch.first_ray + batch.rays.size(), ray_count);
        const Patch& last =
            patches[section_of<Patch>(patches, limit, [](const Patch& own) { return own.first_ray; })];
        const std::uint32_t subrays = views_[last.lidar].subrays();
        const std::size_t from_last = (limit - last.first_ray) / subrays;
        const std::size_t pulses = last.first_pulse + from_last - batch.first_pulse;
        const std::size_t rays = last.first_ray + from_last * subrays - batch.first_ray;

        backend.for_each(pulses, FirePulses{batch, scene.origin()});
        scene.intersect(batch.rays.first(rays), batch.hits.first(rays));
        if (!batch.points.empty())
            scene.surfaces(batch.hits.first(rays), batch.points.first(rays), Shading::flat);
        backend.for_each(pulses, ReceivePulses{batch, needs_intensities_,
                                               materials ? *materials : MaterialsView{}, slots_});
        batch.first_pulse += pulses;
        batch.first_ray += rays;
        report(backend, progress, batch.first_ray, ray_count);
    }
    backend.synchronize();
}

void Scanner::fill(const RangeImages& images, const Exposure& expose) {
    const auto stage = [&](std::string_view name, auto values) {
        return stage_channel(device_.backend(), name, values, slot_count_);
    };
    const std::tuple staged{stage("ranges", images.ranges),       stage("intensities", images.intensities),
                            stage("positions", images.positions), stage("times", images.times),
                            stage("instances", images.instances), stage("ids", images.ids)};
    needs_intensities_ |= !images.intensities.empty();
    std::apply(
        [&](const auto&... channels) {
            slots_.images = {channels.span()...};
            expose(*this);
            (channels.finish(), ...);
        },
        staged);
}

void Scanner::list_points(const std::function<Span<LidarPoint>(std::size_t)>& make_room,
                          const Exposure& expose) {
    const Backend& backend = device_.backend();
    needs_intensities_ |= options_.intensities;
    slots_.echoes = storage_.allocate<Echo>(slot_count_);
    expose(*this);

    const auto marks = storage_.allocate<SlotBlock>((slot_count_ + SlotBlock::size - 1) / SlotBlock::size);
    backend.for_each(marks.size(), MarkEchoes{slots_.echoes, marks});
    std::vector<SlotBlock> blocks = to_host<SlotBlock>(device_, marks);
    std::uint32_t count = 0;
    for (SlotBlock& block : blocks)
        block.first_point = std::exchange(count, count + block.points_in(SlotBlock::size));
    device_.copy(marks.data(), blocks.data(), marks.size_bytes());

    const Span<LidarPoint> room = make_room(count);
    if (room.size() < count) fail("there is room for {} points, but the scan found {}", room.size(), count);
    const Staged points(backend, room.first(count));
    backend.for_each(slot_count_, WritePoints{batch_.lidars, slots_.echoes, marks, options_.frame,
                                              options_.intensities, points.span()});
    points.finish();
}

std::vector<LidarPoint> Scanner::list_points(const Exposure& expose) {
    std::vector<LidarPoint> points;
    const auto make_room = [&](std::size_t count) {
        points.resize(count);
        return Span(points);
    };
    list_points(make_room, expose);
    return points;
}

}  // namespace tetray
