#include "c/handles.h"
#include "c/pairs.h"
#include "core/fail.h"

using namespace tetray;
using namespace tetray::c;

TetrayCamera tetray_default_camera() {
    return defaults<TetrayCamera>();
}

TetrayStatus tetray_camera_framing(TetrayBox bounds, float aspect_ratio, TetrayCamera* camera) {
    return guard(
        [&] { need(camera, "camera") = to_c<TetrayCamera>(Camera::framing(to_cpp(bounds), aspect_ratio)); });
}

TetrayStatus tetray_camera_viewpoint(const TetrayCamera* camera, uint32_t width, uint32_t height,
                                     TetrayViewpoint* viewpoint) {
    return guard([&] {
        need(viewpoint, "viewpoint") =
            to_c<TetrayViewpoint>(to_cpp(need(camera, "camera")).viewpoint(width, height));
    });
}

TetrayLighting tetray_default_lighting() {
    return defaults<TetrayLighting>();
}

TetrayRenderOptions tetray_default_render_options() {
    return defaults<TetrayRenderOptions>();
}

TetrayStatus tetray_render(TetrayScene scene, const TetrayCamera* camera, const TetrayLighting* lighting,
                           const TetrayRenderOptions* options, size_t pixel_count, TetrayVec3* radiance,
                           uint8_t* rgba) {
    return guard([&] {
        RenderOptions own = options_of(options);
        if (options != nullptr && options->progress != nullptr)
            own.progress = std::bind_front(options->progress, options->user);
        if (pixel_count != size_t{own.width} * own.height)
            fail("the picture is {} x {}, but there is room for {} pixels", own.width, own.height,
                 pixel_count);
        const Picture picture =
            render(get(scene).queries(), to_cpp(need(camera, "camera")), options_of(lighting), own);
        if (radiance != nullptr)
            std::ranges::copy(picture.pixels, view(radiance, pixel_count, "radiance").begin());
        if (rgba != nullptr)
            std::ranges::copy(picture.to_image().pixels, view_as<Pixel>(rgba, pixel_count, "rgba").begin());
    });
}
