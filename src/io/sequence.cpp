#include "io/sequence.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <utility>

#include "io/files.h"
#include "io/model_file.h"
#include "io/parallel.h"
#include "io/parts/primitive.h"
#include "io/parts/weld.h"

namespace tetray {
namespace {

/// Vertices x frames.
constexpr std::size_t max_cached_positions = 4 * max_model_size;

struct FrameFile {
    std::uint64_t number = 0;
    std::filesystem::path path;
    std::vector<std::filesystem::path> files_read;
    std::vector<Vec3> positions;           ///< Of the vertices that are left when the first frame is welded.
    std::map<std::uint32_t, Vec3> strays;  ///< Vertices that have parted from the one they were welded to.
};

std::vector<FrameFile> list_frames(const std::filesystem::path& pattern) {
    const std::string stem = pattern.stem().string();
    const std::size_t last = stem.rfind('#');
    const std::string prefix = stem.substr(0, stem.find_last_not_of('#', last) + 1);
    const std::string suffix = stem.substr(last + 1);
    const std::filesystem::path folder = pattern.parent_path();

    std::vector<FrameFile> frames;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, error)) {
        const std::string name = entry.path().stem().string();
        if (!name.starts_with(prefix) || lower_case_extension(entry) != lower_case_extension(pattern))
            continue;
        const char* end = name.data() + name.size();
        std::uint64_t number = 0;
        const auto [rest, status] = std::from_chars(name.data() + prefix.size(), end, number);
        if (status != std::errc() || std::string_view(rest, end) != suffix) continue;
        frames.push_back({number, folder / entry.path().filename()});
    }
    if (error) fail("{}: cannot read its folder: {}", pattern.string(), error.message());
    if (frames.empty())
        fail("{}: no file has this name, or has a frame number in place of #", pattern.string());
    std::ranges::sort(frames, {}, [](const FrameFile& frame) { return std::tie(frame.number, frame.path); });
    const auto twin = std::ranges::adjacent_find(frames, {}, &FrameFile::number);
    if (twin != frames.end()) {
        fail("{} and {} are both frame {}", twin[0].path.string(), twin[1].path.string(), twin->number);
    }
    return frames;
}

void check_frame(const ModelFile& file, const ModelFile& first) {
    const std::string name = file.model.files.front().string();
    const std::string first_name = first.model.files.front().string();
    if (!file.model.rig.joints.empty() || !file.model.rig.morph_targets.empty()) {
        fail("{}: has a skin, morph targets or moving nodes, but a frame of a sequence must be still", name);
    }
    const FileTopology& own = file.topology;
    if (own.vertex_count != first.topology.vertex_count ||
        own.triangle_count != first.topology.triangle_count) {
        fail("{}: has {} vertices and {} triangles, but {} has {} and {}; all frames must have the same mesh",
             name, own.vertex_count, own.triangle_count, first_name, first.topology.vertex_count,
             first.topology.triangle_count);
    }
    if (own != first.topology || file.model.mesh.positions.size() != first.model.mesh.positions.size()) {
        fail(
            "{}: has {} vertices and {} triangles like {}, but the triangles differ; all frames must have "
            "the same mesh",
            name, own.vertex_count, own.triangle_count, first_name);
    }
}

/// Makes a frame's positions relative to `origin`. They were precise about the frame's own.
void move_origin(Model& frame, Vec3d origin) {
    if (frame.origin == origin) return;
    const Vec3d shift = std::exchange(frame.origin, origin) - origin;
    for (Vec3& position : frame.mesh.positions) position = to_float(to_double(position) + shift);
}

/// Welds the vertices that are equal in all frames, and moves the frames' positions into a clip.
Clip weld_frames(Mesh& mesh, Span<const std::uint32_t> first_equals, Span<const std::uint32_t> stored,
                 Span<FrameFile> frames, double frames_per_second) {
    std::vector<std::uint32_t> replacements(first_equals.begin(), first_equals.end());
    for (const FrameFile& frame : frames) {
        for (const auto& [vertex, position] : frame.strays) replacements[vertex] = vertex;
    }
    replace_vertices(mesh.triangles, replacements);
    const std::vector<std::uint32_t> kept = drop_unused_vertices(mesh.triangles);
    keep_vertices(mesh, kept);

    std::vector<std::uint32_t> slots = kept;
    for (std::uint32_t& slot : slots)
        slot = std::ranges::lower_bound(stored, first_equals[slot]) - stored.begin();
    Clip clip{.name = "frames"};
    for (FrameFile& frame : frames) {
        const auto time = static_cast<float>((frame.number - frames.front().number) / frames_per_second);
        std::vector<Vec3> positions = gather(std::exchange(frame.positions, {}), slots);
        for (const auto& [vertex, position] : frame.strays) {
            const auto found = std::ranges::lower_bound(kept, vertex);
            if (found != kept.end() && *found == vertex) positions[found - kept.begin()] = position;
        }
        clip.frames.push_back({time, std::move(positions)});
    }
    return clip;
}

}  // namespace

bool is_sequence(const std::filesystem::path& path) {
    std::error_code ignored;
    return path.stem().string().find('#') != std::string::npos && !std::filesystem::exists(path, ignored);
}

Model read_sequence(const std::filesystem::path& pattern, const LoadOptions& options) {
    check_between(pattern.string() + ": the frame rate", options.frames_per_second, min_frames_per_second,
                  max_frames_per_second);
    std::vector<FrameFile> frames = list_frames(pattern);
    ModelFile first = read_model_file(frames.front().path, options, Purpose::first_frame);
    check_frame(first, first);

    const std::vector<std::uint32_t> first_equals = Welder(first.model.mesh).first_equals();
    std::vector<std::uint32_t> stored;
    for (std::uint32_t vertex = 0; vertex < first_equals.size(); ++vertex) {
        if (first_equals[vertex] == vertex) stored.push_back(vertex);
    }
    if (stored.size() * frames.size() > max_cached_positions) {
        fail("{}: {} frames of {} vertices hold {} positions, but the limit is {}", pattern.string(),
             frames.size(), stored.size(), stored.size() * frames.size(), max_cached_positions);
    }

    frames.front().positions = gather(first.model.mesh.positions, stored);
    for_each_in_parallel(frames.size() - 1, [&](std::size_t index) {
        FrameFile& frame = frames[index + 1];
        ModelFile file = read_model_file(frame.path, options, Purpose::later_frame);
        check_frame(file, first);
        move_origin(file.model, first.model.origin);
        const std::vector<Vec3>& positions = file.model.mesh.positions;
        frame.files_read = file.model.files;
        frame.positions = gather(positions, stored);
        for (std::uint32_t vertex = 0; vertex < positions.size(); ++vertex) {
            if (positions[vertex] != positions[first_equals[vertex]])
                frame.strays[vertex] = positions[vertex];
        }
    });

    Model model = std::move(first.model);
    for (const FrameFile& frame : frames) {
        model.files.insert(model.files.end(), frame.files_read.begin(), frame.files_read.end());
    }
    model.clips.clear();
    model.clips.push_back(weld_frames(model.mesh, first_equals, stored, frames, options.frames_per_second));
    return model;
}

}  // namespace tetray
