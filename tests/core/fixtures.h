// Meshes, poses and rays for the tests.
#pragma once

#include <functional>
#include <random>
#include <vector>

#include "tetray/scene.h"

namespace tetray::test {

class Random {
public:
    explicit Random(std::uint32_t seed) : engine_(seed) {}

    float uniform(float low = 0, float high = 1) {
        return std::uniform_real_distribution<float>(low, high)(engine_);
    }
    std::size_t below(std::size_t count) { return engine_() % count; }
    Vec3 in_box(const Box& box) { return box.lower + box.extent() * Vec3{uniform(), uniform(), uniform()}; }
    Vec3 in_cube(float half) { return {uniform(-half, half), uniform(-half, half), uniform(-half, half)}; }
    Vec3 direction();

private:
    std::mt19937 engine_;
};

/// The closed surface of [-1, 1]^3, each face a grid of `steps` x `steps` squares.
Model cube(int steps = 1);

/// A closed sphere of radius 1 with smooth normals, made from `cube(steps)`.
Model sphere(int steps);

/// The square [0, steps]^2 in the plane z = 0, with its vertices on the integers.
Model grid(int steps);

/// Loose triangles of mixed sizes in about [-1, 1]^3.
Model soup(int count, std::uint32_t seed);

using Bend = std::function<Vec3(Vec3)>;

/// Smooth, and far from affine. It keeps the origin's surroundings inside any closed mesh of radius 1.
Vec3 twist(Vec3 point);

std::vector<Vec3> bent(Span<const Vec3> points, const Bend& bend);
Model bent(Model model, const Bend& bend);

/// A committed scene of one copy, in a form of the test's choosing.
struct Posed {
    Asset asset;
    Scene scene;
    std::vector<Vec3> vertices;  ///< Those of the cage or the mesh, as posed.
};

Posed pose_in_cage(const Device& device, Model model, std::array<int, 3> resolution, const Bend& bend,
                   const Transform& transform = {});

/// A rigid copy is bent before it is baked; a cage has 5 x 6 x 7 cells.
Posed pose_as(Form form, const Device& device, Model model, const Bend& bend = std::identity(),
              const Transform& transform = {});

inline constexpr std::array all_forms{Form::rigid, Form::exact, Form::cage};

/// Overlapping twisted spheres, two in each form, that all turn, stretch and bend through a frame of 2
/// seconds.
Scene moving_medley(const Device& device);
/// Rays through that scene, each at some time.
std::vector<Ray> timed_rays(std::size_t count);

/// Rays from around the box toward points in it.
std::vector<Ray> rays_through(const Box& box, std::size_t count, std::uint32_t seed);

std::vector<std::uint8_t> occluded(const Scene& scene, Span<const Ray> rays);

/// Places along x, 4 apart.
std::vector<Transform> row_of(std::size_t count);
/// What a ray down z hits there.
std::uint32_t instance_at(const Scene& scene, float x);

/// Whether two hits agree in every bit.
bool identical(const Hit& a, const Hit& b);

}  // namespace tetray::test
