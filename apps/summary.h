// What the commands say about a scene and the work done on it.
#pragma once

#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>

#include "open_scene.h"

namespace tetray::cli {

/// "cpu" or "cuda".
std::string_view name_of(DeviceKind kind);

/// "rigid", "exact" or "cage".
std::string_view name_of(Form form);

/// With commas between the thousands.
std::string grouped(std::uint64_t count);

/// A label and its value, aligned with other such lines.
void print_line(std::FILE* stream, std::string_view label, std::string_view value);

/// The device, and if `auto` fell back to it, why.
void print_device(std::FILE* stream, const SceneArguments& arguments, const Device& device);

void print_sizes(std::FILE* stream, const CommitStats& stats);

/// The work and the stage times of the commits of one run.
class CommitTimes {
public:
    void add(const CommitStats& stats);

    /// How many commits reported `lacks_keys`.
    std::size_t lacking_keys() const { return lacking_keys_; }

    /// Prints device, sizes, forms, work and times to standard error. `work` names the stage that used the
    /// commits, and `work_ms` is its total. Over several commits, times are means.
    void print(const SceneArguments& arguments, const OpenScene& scene, std::string_view work,
               double work_ms) const;

private:
    void print_work() const;

    CommitStats largest_;
    std::size_t commits_ = 0;
    std::size_t lacking_keys_ = 0;
    std::uint64_t keys_ = 0;
    std::uint32_t most_keys_ = 0;
    std::uint64_t trees_rebuilt_ = 0;
    std::uint64_t tops_rebuilt_ = 0;
    double pose_ms_ = 0;
    double refit_ms_ = 0;
    double top_ms_ = 0;
};

}  // namespace tetray::cli
