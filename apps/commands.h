// What each command was asked to do, once the arguments are understood.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>

#include "tetray/asset.h"
#include "tetray/io.h"
#include "tetray/render.h"

namespace tetray::cli {

/// A command line that is wrong whatever the files hold.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// What all commands on a scene take.
struct SceneArguments {
    std::string scene;
    std::string device = "auto";
    int threads = 0;
    std::optional<Deform> deform;
    std::optional<float> tolerance;
    bool no_alpha = false;
    std::optional<double> time;
    LoadOptions load;
};

/// Both ends are included.
struct FrameRange {
    std::uint32_t first = 1;
    std::uint32_t last = 1;
};

struct RenderCommand {
    SceneArguments scene;
    std::string output;
    std::optional<FrameRange> frames;
    double fps = 30;
    RenderOptions options;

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

struct BakeCommand;

using Command = std::variant<RenderCommand, CastCommand, BakeCommand, InfoCommand, DevicesCommand>;

/// Gives nothing if the arguments ask for help or the version, which it prints. Throws `UsageError`.
std::optional<Command> parse_arguments(int count, const char* const* arguments);

}  // namespace tetray::cli
