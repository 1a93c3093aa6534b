// What each command was asked to do, once the arguments are understood.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>

#include "bake_command.h"
#include "export_command.h"
#include "scene_arguments.h"
#include "tetray/sensors.h"

namespace tetray::cli {

/// A command line that is wrong whatever the files hold.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Both ends are included.
struct FrameRange {
    std::uint32_t first = 1;
    std::uint32_t last = 1;
};

/// One that writes a file for an instant, or for each of a run of frames.
struct SequenceCommand {
    SceneArguments scene;
    std::string output;
    std::optional<FrameRange> frames;
    double fps = 30;
};

struct RenderCommand : SequenceCommand {
    std::optional<double> shutter;
    RenderOptions options;
    std::optional<float> lod_pixels;
    bool shows_error = false;
    std::optional<CameraChannels> channel;

    void run() const;
};

struct ScanCommand : SequenceCommand {
    PointFrame frame = PointFrame::world;

    void run() const;
};

struct CastCommand {
    SceneArguments scene;
    std::string rays;
    std::string output;
    bool all = false;

    void run() const;
};

struct InfoCommand {
    SceneArguments scene;
    bool json = false;

    void run() const;
};

struct DevicesCommand {
    void run() const;
};

using Command = std::variant<RenderCommand, CastCommand, ScanCommand, BakeCommand, ExportCommand, InfoCommand,
                             DevicesCommand>;

/// Gives nothing if the arguments ask for help or the version, which it prints. Throws `UsageError`.
std::optional<Command> parse_arguments(int count, const char* const* arguments);

}  // namespace tetray::cli
