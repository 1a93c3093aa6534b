#pragma once

#include "contender.h"

namespace tetray::bench {

/// How a second Tetray in a race differs from the first.
struct Variant {
    double shutter = 0;         ///< In seconds. Each ray has a random time within it.
    std::size_t few_moves = 0;  ///< If not 0, only so many copies of a flight move, and others in each frame.
    bool has_transforms_on_host = false;
};

class TetrayContender final : public Contender {
public:
    TetrayContender(const Workload& workload, const Device& device, Variant variant = {});

    void prepare(Instant instant) override;
    void update(Instant instant) override;
    void set_diffuse_rays(const std::vector<Ray>& rays) override;
    void trace() override;
    Answers answers() const override;
    std::size_t bytes() const override { return stats_.bytes; }

    const Scene& scene() const { return scene_; }
    const CommitStats& stats() const { return stats_; }
    double bake_ms() const { return bake_ms_; }

private:
    void fill_scene();
    void fly();

    const Workload& workload_;
    Device device_;
    Variant variant_;
    std::vector<std::uint32_t> movers_;
    std::vector<Transform> transforms_;
    std::optional<Buffer<Transform>> device_transforms_;
    Scene scene_;
    CommitStats stats_;
    double bake_ms_ = 0;  ///< With what the first commit prepared.
    bool has_committed_ = false;
    Buffer<Ray> view_rays_, shadow_rays_, diffuse_rays_;
    Buffer<Hit> view_hits_, diffuse_hits_;
    Buffer<std::uint8_t> shadowed_;
};

}  // namespace tetray::bench
