#include "core/fixtures.h"

#include <algorithm>
#include <bit>
#include <map>

namespace tetray::test {

Vec3 Random::direction() {
    for (;;) {
        const Vec3 point = in_cube(1);
        if (length(point) < 1 && length(point) > 0.1F) return normalize(point);
    }
}

Model cube(int steps) {
    Model model{.name = "cube"};
    std::map<std::array<int, 3>, std::uint32_t> ids;
    const auto vertex = [&](int axis, int side, int u, int v) {
        std::array<int, 3> at{};
        at[axis] = side * steps;
        at[(axis + 1 + side) % 3] = v;
        at[(axis + 2 - side) % 3] = u;
        const auto [entry, is_new] = ids.try_emplace(at, ids.size());
        const auto place = [&](int i) { return static_cast<float>(2.0 * at[i] / steps - 1); };
        if (is_new) model.mesh.positions.push_back({place(0), place(1), place(2)});
        return entry->second;
    };
    for (int face = 0; face < 6; ++face) {
        for (int square = 0; square < steps * steps; ++square) {
            const auto at = [&](int du, int dv) {
                return vertex(face / 2, face % 2, square % steps + du, square / steps + dv);
            };
            std::array corners{at(0, 0), at(1, 0), at(1, 1), at(0, 1)};
            // Diagonals that point at the face's centre keep the sphere convex.
            if ((2 * (square % steps) < steps) != (2 * (square / steps) < steps))
                std::ranges::rotate(corners, corners.begin() + 1);
            model.mesh.triangles.push_back({corners[0], corners[1], corners[2]});
            model.mesh.triangles.push_back({corners[0], corners[2], corners[3]});
        }
    }
    return model;
}

Model sphere(int steps) {
    Model model = bent(cube(steps), [](Vec3 point) { return normalize(point); });
    model.mesh.normals = model.mesh.positions;
    return model;
}

Model grid(int steps) {
    Model model{.name = "grid"};
    const std::uint32_t row = steps + 1;
    for (std::uint32_t y = 0; y < row; ++y) {
        for (std::uint32_t x = 0; x < row; ++x) {
            model.mesh.positions.push_back({static_cast<float>(x), static_cast<float>(y), 0});
            if (x == 0 || y == 0) continue;
            const std::uint32_t last = y * row + x;
            model.mesh.triangles.push_back({last - row - 1, last - row, last});
            model.mesh.triangles.push_back({last - row - 1, last, last - 1});
        }
    }
    return model;
}

Model soup(int count, std::uint32_t seed) {
    Random random(seed);
    Model model{.name = "soup"};
    for (std::uint32_t first = 0; first < 3U * count; first += 3) {
        const Vec3 center = random.in_cube(0.8F);
        const float size = 0.03F + 0.5F * std::pow(random.uniform(), 4.0F);
        for (int i = 0; i < 3; ++i) model.mesh.positions.push_back(center + random.in_cube(size));
        model.mesh.triangles.push_back({first, first + 1, first + 2});
    }
    return model;
}

Vec3 twist(Vec3 point) {
    const float angle = 0.7F * point.y;
    return {std::cos(angle) * point.x + std::sin(angle) * point.z + 0.2F * point.y * point.y,
            point.y + 0.15F * std::sin(2 * point.x), std::cos(angle) * point.z - std::sin(angle) * point.x};
}

std::vector<Vec3> bent(Span<const Vec3> points, const Bend& bend) {
    std::vector<Vec3> result(points.size());
    std::ranges::transform(points, result.begin(), bend);
    return result;
}

Model bent(Model model, const Bend& bend) {
    model.mesh.positions = bent(model.mesh.positions, bend);
    return model;
}

Posed pose_in_cage(const Device& device, Model model, std::array<int, 3> resolution, const Bend& bend,
                   const Transform& transform) {
    const Asset asset = bake(std::move(model), {.deform = Deform::cage, .cage_resolution = resolution});
    Posed posed{asset, Scene(device), bent(asset.cage_vertices(), bend)};
    posed.scene.add(asset, transform).set_cage_vertices(posed.vertices);
    posed.scene.commit();
    return posed;
}

Posed pose_as(Form form, const Device& device, Model model, const Bend& bend, const Transform& transform) {
    if (form == Form::cage) return pose_in_cage(device, std::move(model), {5, 6, 7}, bend, transform);
    std::vector<Vec3> vertices = bent(model.mesh.positions, bend);
    if (form == Form::rigid) model.mesh.positions = vertices;
    Posed posed{bake(std::move(model)), Scene(device), std::move(vertices)};
    Copies copy = posed.scene.add(posed.asset, transform);
    if (form == Form::exact) copy.set_vertices(posed.vertices);
    posed.scene.commit();
    return posed;
}

Scene moving_medley(const Device& device) {
    Scene scene(device);
    Random random(3);
    for (const Form form : all_forms) {
        const Asset asset = form == Form::cage ? bake(sphere(6), {.cage_resolution = {{3, 4, 3}}})
                                               : bake(sphere(6), {.deform = Deform::exact});
        const Span<const Vec3> rest = form == Form::cage ? asset.cage_vertices() : asset.rest_positions();
        std::vector<Transform> places;
        std::vector<Vec3> poses;
        for (int key = 0; key < 6; ++key) {
            places.push_back(Transform::place(random.in_cube(1.5F), random.in_cube(40),
                                              Vec3{1, 1, 1} + random.in_cube(key < 3 ? 0.4F : 0)));
            const float share = random.uniform();
            for (const Vec3 point : rest) poses.push_back(point + (twist(point) - point) * share);
        }
        Copies copies = scene.add(asset, Span(places).first(2));
        copies.set_transforms(places, 3);
        if (form == Form::cage) copies.set_cage_vertices(poses, 3);
        if (form == Form::exact) copies.set_vertices(poses, 3);
    }
    scene.commit({.duration = 2});
    return scene;
}

std::vector<Ray> timed_rays(std::size_t count) {
    std::vector<Ray> rays = rays_through({{-2, -2, -2}, {2, 2, 2}}, count, 8);
    Random random(9);
    for (Ray& ray : rays) ray.time = random.uniform(0, 2);
    return rays;
}

std::vector<Ray> rays_through(const Box& box, std::size_t count, std::uint32_t seed) {
    Random random(seed);
    std::vector<Ray> rays(count);
    for (Ray& ray : rays) {
        ray.origin = box.center() + random.direction() * (length(box.extent()) * random.uniform(0.2F, 1));
        ray.direction = normalize(random.in_box(box) - ray.origin);
    }
    return rays;
}

std::vector<std::uint8_t> occluded(const Scene& scene, Span<const Ray> rays) {
    std::vector<std::uint8_t> results(rays.size());
    scene.occluded(rays, results);
    return results;
}

std::vector<Transform> row_of(std::size_t count) {
    std::vector<Transform> row(count);
    for (std::size_t i = 0; i < count; ++i) row[i] = Transform::place({4.0F * i, 0, 0});
    return row;
}

std::uint32_t instance_at(const Scene& scene, float x) {
    return scene.intersect(Ray{{x, 0.1F, 5}, {0, 0, -1}}).instance;
}

bool identical(const Hit& a, const Hit& b) {
    using Words = std::array<std::uint32_t, sizeof(Hit) / 4>;
    return std::bit_cast<Words>(a) == std::bit_cast<Words>(b);
}

}  // namespace tetray::test
