#include "export_command.h"

#include <CLI/CLI.hpp>

#include "core/fail.h"
#include "core/stopwatch.h"
#include "io/files.h"
#include "io/save_posed.h"
#include "summary.h"

namespace tetray::cli {
namespace {

/// What can be told without posing anything: each triangle or tetrahedron gives the file a triangle or more.
void check_before_posing(const ExportCommand& command, const Scene& scene) {
    std::uint64_t count = 0;
    for (const Copies& copies : scene.copies()) {
        count += copies.size() *
                 (command.cage ? copies.tetrahedra() : copies.asset().model().mesh.triangles.size());
    }
    check_saved_size({.triangles = count}, command.output);
    if (command.cage && count == 0)
        fail("{}: --cage was given, but nothing here has a cage; add --deform cage", command.scene.scene);
}

}  // namespace

void add_options(CLI::App& app, ExportCommand& command) {
    add_scene_options(app, command.scene);
    add_output(app, command.output, {".ply", ".obj"}, "A binary .ply, or a .obj");
    app.add_flag("--cage", command.cage, "Write the faces of the cages' tetrahedra, in place of the surface");
}

void ExportCommand::run() const {
    check_writable(output);
    OpenScene opened = open_scene(scene, open_device(scene), {output});
    check_before_posing(*this, opened.animated.scene());
    CommitTimes times;
    const double time = scene.time.value_or(0);
    times.add(opened.animated.pose(time));

    Stopwatch stopwatch;
    const MeshSize size =
        save_posed(opened.animated, time, cage ? &Copies::posed_cage : &Copies::posed_mesh, output);
    times.print(scene, opened, "write", stopwatch.lap());
    print_line(stderr, "mesh",
               fmt::format("{} triangles on {} vertices, in {}", grouped(size.triangles),
                           grouped(size.vertices), std::filesystem::canonical(output).string()));
}

}  // namespace tetray::cli
