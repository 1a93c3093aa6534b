// What Python holds of a scene. Positions here are in the world.
#pragma once

#include "records.h"
#include "tetray/io.h"
#include "tetray/sensors.h"

namespace tetray::python {

/// Python's `Queries`: a scene or a snapshot.
class Source {
public:
    explicit Source(Device own_device) : device(std::move(own_device)) {}
    Source(const Source&) = delete;
    Source& operator=(const Source&) = delete;
    virtual ~Source() = default;

    /// It needs no GIL.
    virtual const Queries& queries() const = 0;

    /// Waits for a commit that goes on in the background. Unlike the library's own wait, Ctrl-C ends this
    /// one.
    void settle() {
        while (commit) {
            const Pending running = commit;
            wait_for(running);
            if (commit && commit(std::chrono::milliseconds(0))) commit = {};
        }
    }

    /// The frame that a query would see now.
    Snapshot current() {
        settle();
        const Unlocked unlocked;
        return queries().current();
    }

    const Device device;
    Pending commit;
    std::optional<TextureCache> textures;  ///< Made by the first scan.
    Lighting lighting;                     ///< For pictures that name none.
};

class HeldScene : public Source {
public:
    explicit HeldScene(std::shared_ptr<Scene> own) : Source(own->device()), scene(std::move(own)) {}

    const Queries& queries() const override { return *scene; }

    const std::shared_ptr<Scene> scene;
};

class HeldSnapshot final : public Source {
public:
    explicit HeldSnapshot(Snapshot own) : Source(own.device()), snapshot(std::move(own)) {}

    const Queries& queries() const override { return snapshot; }

    const Snapshot snapshot;
};

struct WorldCamera {
    Vec3d eye = to_double(Camera{}.eye);
    Vec3d target = to_double(Camera{}.target);
    Vec3 up = Camera{}.up;
    float fov = Camera{}.fov;

    static WorldCamera of(const Camera& camera, Vec3d origin) {
        return {to_double(camera.eye) + origin, to_double(camera.target) + origin, camera.up, camera.fov};
    }

    Camera relative_to(Vec3d origin) const {
        const Vec3 own_eye = to_float(eye - origin);
        // Rounding would turn a step that is short against the eye's coordinates, so it is made as long.
        Vec3d step = target - eye;
        const double size = max_abs(step), least = max_abs(own_eye);
        if (size > 0 && size < least) step = step / size * least;
        return {own_eye, to_float(to_double(own_eye) + step), up, fov};
    }
};

struct WorldViewpoint : Viewpoint {
    Vec3d world_eye{0, 0, 0};
};

/// The keyword arguments of a commit.
struct WorldCommitOptions {
    CommitOptions options;
    Vec3d eye{0, 0, 0};

    WorldCommitOptions(double duration, std::uint32_t keys, nb::handle viewpoint, float budget,
                       float budget_pixels);

    CommitOptions relative_to(Vec3d origin) const;
};

/// Defines a method that ends in the keyword arguments of a commit.
template <class Class, class Function, class... Arguments>
void define_commit(Class& type, const char* name, Function function, const char* doc,
                   const Arguments&... first) {
    type.def(checked(name, function, first..., nb::kw_only(), "duration"_a = 0.0, "keys"_a = 0,
                     "viewpoint"_a = nb::none(), "budget"_a = 0.0, "budget_pixels"_a = 0.0, doc));
}

using GivenViewpoint = Any<"Viewpoint">;

struct WorldStats : CommitStats {
    Vec3d origin{0, 0, 0};
};

using GivenDevice = Any<"Device | typing.Literal['auto', 'cpu', 'cuda']">;

/// From a `Device`, a name, or a `torch.device`.
Device read_device(nb::handle value, int threads = 0);

/// Returns `load(path, options)`, and turns what it had to do without into Python's warnings.
template <class Result>
Result load_with(Result (*load)(const std::filesystem::path&, const LoadOptions&), nb::handle path,
                 const LoadOptions& options) {
    auto [result, lines] = interruptibly([load, options, file = read<std::filesystem::path>(path, "path")] {
        std::vector<std::string> heard;
        LoadOptions own = options;
        own.warn = [&](const std::string& line) { heard.push_back(line); };
        Result loaded = load(file, own);
        return std::pair(std::move(loaded), std::move(heard));
    });
    for (const std::string& line : lines) nb::module_::import_("warnings").attr("warn")(get(line));
    return std::move(result);
}

}  // namespace tetray::python
