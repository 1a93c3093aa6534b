#include <vector>

#include "io/builtin/modelling.h"
#include "io/builtin/models.h"
#include "render/blend.h"

namespace tetray::builtin {
namespace {

constexpr std::uint32_t meridians = 640;
constexpr std::uint32_t rings = 319;  ///< Between the poles.
constexpr Vec3 center{0, 0.7F, 0};

/// How much of a round mark covers a point at `distance` from its middle. The rim is one vertex wide.
float coverage(float distance, float radius) {
    constexpr float rim = full_turn / meridians;
    return smoothstep(radius + rim, radius - rim, distance);
}

struct Spot {
    Vec3 direction;
    float radius;
};

/// Spots on the back and the crown that do not touch.
std::vector<Spot> scatter_spots() {
    constexpr std::size_t spot_count = 22;
    Random random(3);
    std::vector<Spot> spots;
    while (spots.size() < spot_count) {
        const Spot spot{random.direction(), random.uniform(0.08F, 0.17F)};
        bool is_free = spot.direction.z < 0.35F;
        for (const Spot& other : spots) is_free = is_free && length(other.direction - spot.direction) > 0.42F;
        if (is_free) spots.push_back(spot);
    }
    return spots;
}

Vec3 skin_color(Vec3 direction, const std::vector<Spot>& spots) {
    constexpr Vec3 cream{0.92F, 0.82F, 0.62F};
    constexpr Vec3 white{0.95F, 0.95F, 0.95F};
    constexpr Vec3 ink{0.015F, 0.01F, 0.01F};
    Vec3 color = mix(Vec3{0.88F, 0.42F, 0.08F}, Vec3{0.8F, 0.22F, 0.04F}, smoothstep(-0.3F, 1, direction.y));
    for (const Spot& spot : spots) {
        const Vec3 offset = direction - spot.direction;
        if (max_abs(offset) < 2 * spot.radius)
            color = mix(color, cream, coverage(length(offset), spot.radius));
    }
    if (direction.z < 0) return color;

    // The face is drawn as seen from the front, and mirrored.
    const auto disc = [&](float x, float y, float radius) {
        return coverage(length(Vec3{abs(direction.x) - x, direction.y - y, 0}), radius);
    };
    color = mix(color, cream, disc(0, -0.55F, 0.66F));
    color = mix(color, Vec3{0.95F, 0.3F, 0.28F}, disc(0.53F, 0.12F, 0.1F));
    color = mix(color, white, disc(0.3F, 0.36F, 0.17F));
    color = mix(color, ink, disc(0.28F, 0.35F, 0.115F));
    color = mix(color, white, disc(0.25F, 0.4F, 0.032F));
    const float smile = disc(0, 0.14F, 0.15F) * (1 - disc(0, 0.26F, 0.22F));
    return mix(color, ink, smile);
}

/// The surface lies at `0.6 + 0.08 sin(7x) sin(6y) sin(8z)` along the unit vector (x, y, z).
Vertex surface_vertex(Vec3 direction, const std::vector<Spot>& spots) {
    constexpr float lump_height = 0.08F;
    constexpr Vec3 frequency{7, 6, 8};
    const Vec3 phase = direction * frequency;
    const Vec3 sine{std::sin(phase.x), std::sin(phase.y), std::sin(phase.z)};
    const Vec3 cosine{std::cos(phase.x), std::cos(phase.y), std::cos(phase.z)};
    const float radius = 0.6F + lump_height * sine.x * sine.y * sine.z;
    const Vec3 gradient =
        Vec3{sine.y * sine.z, sine.x * sine.z, sine.x * sine.y} * cosine * frequency * lump_height;
    const Vec3 slope = gradient - direction * dot(gradient, direction);
    return {center + direction * radius, skin_color(direction, spots), normalize(direction * radius - slope)};
}

}  // namespace

Model creature() {
    Model model{.name = "creature", .materials = {{.name = "skin", .base_color = {1, 1, 1, 1}}}};
    Mesh& mesh = model.mesh;
    const std::vector<Spot> spots = scatter_spots();
    constexpr std::uint32_t top = rings * meridians;
    constexpr std::uint32_t bottom = top + 1;
    for (std::uint32_t ring = 0; ring < rings; ++ring) {
        const float polar = full_turn / 2 * static_cast<float>(ring + 1) / (rings + 1);
        for (std::uint32_t meridian = 0; meridian < meridians; ++meridian) {
            const float azimuth = full_turn * static_cast<float>(meridian) / meridians;
            const Vec3 direction{std::sin(polar) * std::cos(azimuth), std::cos(polar),
                                 std::sin(polar) * std::sin(azimuth)};
            add_vertex(mesh, surface_vertex(direction, spots));

            // Each edge along a ring has one triangle above it and one below.
            const std::uint32_t here = ring * meridians + meridian;
            const std::uint32_t next = ring * meridians + (meridian + 1) % meridians;
            mesh.triangles.push_back({next, here, ring == 0 ? top : here - meridians});
            mesh.triangles.push_back({here, next, ring + 1 == rings ? bottom : next + meridians});
        }
    }
    add_vertex(mesh, surface_vertex({0, 1, 0}, spots));
    add_vertex(mesh, surface_vertex({0, -1, 0}, spots));
    return model;
}

}  // namespace tetray::builtin
