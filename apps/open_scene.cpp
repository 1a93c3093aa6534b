#include "open_scene.h"

#include "core/fail.h"
#include "core/stopwatch.h"
#include "device/backend.h"
#include "io/scene_file/settings.h"

namespace tetray::cli {

void override_options(const SceneArguments& arguments, BakeOptions& options) {
    options.deform = arguments.deform.value_or(options.deform);
    if (arguments.no_alpha) options.alpha = false;
    if (arguments.tolerance) set_tolerance(options, *arguments.tolerance);
}

Device open_device(const SceneArguments& arguments) {
    DeviceOptions options{.threads = arguments.threads};
    if (arguments.device == "cpu") {
        options.kind = DeviceKind::cpu;
    } else if (arguments.device == "cuda") {
        options.kind = DeviceKind::cuda;
    } else if (arguments.device != "auto") {
        fail("--device {}: this build has no such back end; use auto, cpu or cuda", arguments.device);
    }
    return Device(options);
}

OpenScene open_scene(const SceneArguments& arguments, const Device& device, const Paths& outputs) {
    Stopwatch stopwatch;
    SceneDescription description =
        device.backend().on_host([&] { return load_scene(arguments.scene, arguments.load); });
    const double load_ms = stopwatch.lap();
    check_distinct(outputs, description.files);
    for (ObjectDescription& object : description.objects) override_options(arguments, object.bake);
    return {AnimatedScene(description, device), description.lighting, description.shutter, load_ms};
}

void check_distinct(const Paths& outputs, const Paths& inputs) {
    for (const std::filesystem::path& output : outputs) {
        for (const std::filesystem::path& input : inputs) {
            std::error_code absent;
            if (std::filesystem::equivalent(output, input, absent)) {
                throw UsageError(fmt::format("{}: the output would replace the input {}", output.string(),
                                             input.string()));
            }
        }
    }
}

}  // namespace tetray::cli
