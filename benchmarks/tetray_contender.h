#pragma once

#include "contender.h"

namespace tetray::bench {

class TetrayContender final : public Contender {
public:
    TetrayContender(const Workload& workload, const Device& device);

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

    const Workload& workload_;
    Device device_;
    Scene scene_;
    CommitStats stats_;
    double bake_ms_ = 0;  ///< With what the first commit prepared.
    bool has_committed_ = false;
    Buffer<Ray> view_rays_, shadow_rays_, diffuse_rays_;
    Buffer<Hit> view_hits_, diffuse_hits_;
    Buffer<std::uint8_t> shadowed_;
};

}  // namespace tetray::bench
