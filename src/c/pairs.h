// The C structs that are copied field by field, so that their C++ twins are free to change. One list of
// fields serves both ways: C++ gives the defaults, and C the values. Callers add the callbacks.
#pragma once

#include "c/arguments.h"
#include "tetray/io.h"

namespace tetray::c {

#define TETRAY_PAIR(Name, ...)                                                           \
    template <>                                                                          \
    struct Twin<Tetray##Name> {                                                          \
        using Cpp = Name;                                                                \
        static constexpr bool is_paired = true;                                          \
        static constexpr const char* name = "Tetray" #Name;                              \
        static void pair([[maybe_unused]] auto way, auto& c, auto& cpp) { __VA_ARGS__; } \
    }
#define FIELD(field) way(c.field, cpp.field)
#define OPTIONAL(field) way.optional(c.has_##field, c.field, cpp.field)
#define ARRAY(field, count) way.array(c.field, c.count, cpp.field, #field)

TETRAY_PAIR(DeviceOptions, FIELD(kind), FIELD(threads));
TETRAY_PAIR(Texture, FIELD(image), FIELD(wrap_u), FIELD(wrap_v), FIELD(nearest), FIELD(transform[0]),
            FIELD(transform[1]));
TETRAY_PAIR(Material, FIELD(base_color), OPTIONAL(base_color_texture), FIELD(alpha_cutoff),
            FIELD(translucency));
TETRAY_PAIR(Node, cpp.parent = c.parent != no_id ? std::optional(c.parent) : std::nullopt, FIELD(translation),
            FIELD(rotation), FIELD(scale));
TETRAY_PAIR(MorphTarget, FIELD(first_vertex), FIELD(weight), ARRAY(position_offsets, vertex_count),
            cpp.normal_offsets = to_vector(view_if_given(c.normal_offsets, c.vertex_count,
                                                         "normal_offsets")));
TETRAY_PAIR(Rig, ARRAY(nodes, node_count), ARRAY(joints, joint_count), FIELD(influences_per_vertex),
            ARRAY(morph_targets, morph_target_count), ARRAY(morph_weights, morph_weight_count));
TETRAY_PAIR(Channel, FIELD(property), FIELD(target), FIELD(interpolation), ARRAY(times, time_count),
            ARRAY(values, value_count));
TETRAY_PAIR(Clip, ARRAY(channels, channel_count));
TETRAY_PAIR(BakeOptions, FIELD(deform), FIELD(tolerance), FIELD(weights), FIELD(alpha));
TETRAY_PAIR(LoadOptions, FIELD(allow_outside_files), FIELD(frames_per_second));

TETRAY_PAIR(Wind, FIELD(sway), FIELD(direction), FIELD(up), FIELD(frequency), FIELD(lean), FIELD(ripple),
            FIELD(gustiness), FIELD(gust_length), FIELD(gust_period), FIELD(seed), FIELD(anchor));
TETRAY_PAIR(CommitOptions, OPTIONAL(viewpoint), FIELD(duration), FIELD(keys),
            way(c.budget_distance, cpp.budget.distance), way(c.budget_pixels, cpp.budget.pixels));
TETRAY_PAIR(CommitStats, FIELD(prepare_ms), FIELD(pose_ms), FIELD(refit_ms), FIELD(top_ms), FIELD(posed),
            FIELD(skipped), FIELD(trees_rebuilt), FIELD(placed), FIELD(top_inserted), FIELD(top_rebuilt),
            FIELD(top_inflation), FIELD(keys), FIELD(lacks_keys), FIELD(instances), FIELD(triangles),
            FIELD(tetrahedra), FIELD(bytes), FIELD(shading_bytes), FIELD(bounds),
            ARRAY(left_out, left_out_count));
TETRAY_PAIR(RayArrays, FIELD(origins), FIELD(directions), FIELD(tmins), FIELD(tmaxs), FIELD(times),
            FIELD(masks), FIELD(shared), FIELD(in_world));

TETRAY_PAIR(Camera, FIELD(eye), FIELD(target), FIELD(up), FIELD(fov));
TETRAY_PAIR(Sun, FIELD(direction), FIELD(color), FIELD(radius));
TETRAY_PAIR(Sky, FIELD(horizon), FIELD(ground), FIELD(glow), FIELD(clouds), FIELD(haze_distance),
            FIELD(bounce));
TETRAY_PAIR(Environment, FIELD(color), OPTIONAL(sky));
TETRAY_PAIR(Lighting, OPTIONAL(sun), OPTIONAL(environment), ARRAY(tints, tint_count));
TETRAY_PAIR(RenderOptions, FIELD(width), FIELD(height), FIELD(samples), FIELD(seed));

#define IMAGE(field) cpp.field = view_if_given(c.field, c.size, #field)

TETRAY_PAIR(CameraSensor, FIELD(camera), FIELD(width), FIELD(height), OPTIONAL(end_camera), FIELD(mask));
TETRAY_PAIR(CameraImages, IMAGE(depths), IMAGE(ranges), IMAGE(normals), IMAGE(instances), IMAGE(ids),
            IMAGE(motions));
TETRAY_PAIR(Lidar, ARRAY(poses, pose_count), FIELD(velocity), FIELD(spin), FIELD(pattern),
            ARRAY(beams, beam_count), FIELD(columns), FIELD(azimuth_from), FIELD(azimuth_to), FIELD(period),
            ARRAY(pulses, pulse_count), FIELD(start), FIELD(min_range), FIELD(max_range), FIELD(mask),
            FIELD(divergence), FIELD(subrays), FIELD(range_resolution), FIELD(threshold), FIELD(returns),
            FIELD(keep));
TETRAY_PAIR(ScanOptions, FIELD(time), FIELD(frame), FIELD(intensities));
TETRAY_PAIR(RangeImages, IMAGE(ranges), IMAGE(intensities), IMAGE(positions), IMAGE(times), IMAGE(instances),
            IMAGE(ids));

#undef FIELD
#undef OPTIONAL
#undef ARRAY
#undef IMAGE

/// Hands stats to a caller who wants them. They must outlive the call.
inline void give_stats(const CommitStats& stats, TetrayCommitStats* result) {
    if (result != nullptr) *result = to_c<TetrayCommitStats>(stats);
}

using Pixel = std::array<std::uint8_t, 4>;

inline Image image_of(std::uint32_t width, std::uint32_t height, const std::uint8_t* rgba) {
    return {width, height, to_vector(view_as<Pixel>(rgba, std::size_t{width} * height, "rgba"))};
}

}  // namespace tetray::c
