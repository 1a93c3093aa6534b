// Cuts a picture into batches, and takes each through the stages.
#include "tetray/render.h"

#include <algorithm>
#include <bit>

#include "render/batch_size.h"
#include "render/checks.h"
#include "render/stages.h"

namespace tetray {
namespace {

/// It is the same on every device, because it decides the order in which a pixel's samples are added.
constexpr std::uint32_t max_samples_per_batch = 16;

/// A sample takes about 300 bytes.
constexpr std::uint32_t samples_per_thread = 1U << 13;

ShadowRays allocate_shadow_rays(Storage& storage, std::size_t size) {
    return {storage.allocate<Ray>(size), storage.allocate<std::uint8_t>(size)};
}

class Renderer {
public:
    Renderer(const Snapshot& scene, const Camera& camera, const Lighting& lighting,
             const RenderOptions& options)
        : scene_(scene),
          options_(options),
          tiling_{options.width, options.height},
          camera_(make_view(camera, options.width, options.height)),
          lights_(make_view(lighting)),
          storage_(scene.device()),
          materials_(upload_materials(scene, lighting, storage_)) {
        const std::uint32_t samples = std::min(options.samples, max_samples_per_batch);
        const std::uint32_t pixels =
            std::min(rays_per_batch(backend(), samples_per_thread) / samples, tiling_.size());
        const std::size_t rays = std::size_t{pixels} * samples;
        wave_ = {storage_.allocate<Ray>(rays), storage_.allocate<Hit>(rays),
                 storage_.allocate<SurfacePoint>(rays), storage_.allocate<Contribution>(rays)};
        if (lights_.has_sun()) wave_.sun = allocate_shadow_rays(storage_, rays);
        if (lights_.has_environment()) wave_.environment = allocate_shadow_rays(storage_, rays);
        sums_ = storage_.allocate<Vector3<double>>(pixels);
        host_sums_.resize(pixels);
    }

    Picture run() {
        Picture picture{tiling_.width, tiling_.height};
        picture.pixels.resize(std::size_t{picture.width} * picture.height);
        Batch batch{tiling_, options_.seed, std::bit_ceil(options_.samples)};
        for (; batch.first_pixel < tiling_.size(); batch.first_pixel += batch.pixel_count) {
            batch.pixel_count = std::min<std::uint32_t>(sums_.size(), tiling_.size() - batch.first_pixel);
            take_all_samples(batch);
            develop(batch, picture);
        }
        return picture;
    }

private:
    const Backend& backend() const { return scene_.device().backend(); }

    void take_all_samples(Batch batch) const {
        while (batch.first_sample < options_.samples) {
            batch.sample_count = std::min(max_samples_per_batch, options_.samples - batch.first_sample);
            integrate(batch);
            batch.first_sample += batch.sample_count;
            if (options_.progress) {
                const double share = static_cast<double>(batch.first_sample) / options_.samples;
                options_.progress((batch.first_pixel + share * batch.pixel_count) / tiling_.size());
            }
        }
    }

    void integrate(const Batch& batch) const {
        const std::size_t size = batch.size();
        const auto duration = static_cast<float>(scene_.duration());
        backend().for_each(size, GenerateRays{batch, camera_, duration, wave_.camera_rays});
        scene_.intersect(wave_.camera_rays.first(size), wave_.hits.first(size));
        scene_.surfaces(wave_.hits.first(size), wave_.points.first(size));
        backend().for_each(size, ShadeDirect{batch, lights_, materials_, wave_});
        for (const ShadowRays& shadows : {wave_.sun, wave_.environment}) {
            if (shadows.is_used()) scene_.occluded(shadows.rays.first(size), shadows.blocked.first(size));
        }
        backend().for_each(batch.pixel_count, GatherSamples{batch, wave_, sums_});
    }

    /// Moves the batch's finished pixels to their places in the picture.
    void develop(const Batch& batch, Picture& picture) {
        scene_.device().copy(host_sums_.data(), sums_.data(), sums_.first(batch.pixel_count).size_bytes());
        for (std::uint32_t index = 0; index < batch.pixel_count; ++index) {
            const Pixel pixel = tiling_.pixel(batch.first_pixel + index);
            if (!tiling_.contains(pixel)) continue;
            const Vector3<double> mean = host_sums_[index] / options_.samples;
            picture.pixels[std::size_t{pixel.y} * picture.width + pixel.x] = {
                static_cast<float>(mean.x), static_cast<float>(mean.y), static_cast<float>(mean.z)};
        }
    }

    const Snapshot& scene_;
    const RenderOptions& options_;
    Tiling tiling_;
    CameraView camera_;
    LightsView lights_;
    Storage storage_;
    MaterialsView materials_;
    Wavefront wave_;
    Span<Vector3<double>> sums_;
    std::vector<Vector3<double>> host_sums_;
};

}  // namespace

Picture render(const Queries& scene, const Camera& camera, const Lighting& lighting,
               const RenderOptions& options) {
    check_between("the picture's width", options.width, 1U, max_picture_side);
    check_between("the picture's height", options.height, 1U, max_picture_side);
    check_between("the number of samples", options.samples, 1U, max_samples);
    return Renderer(scene.current(), camera, lighting, options).run();
}

}  // namespace tetray
