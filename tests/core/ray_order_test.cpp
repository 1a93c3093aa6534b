// Devices trace neighbouring rays together. No answer may depend on a ray's neighbours.
#include <hwy/targets.h>

#include <algorithm>
#include <limits>

#include "core/fixtures.h"
#include "support/devices.h"

namespace tetray::test {
namespace {

TETRAY_SUITE_ON_EACH_DEVICE(RayOrder);

Scene thicket(const Device& device) {
    constexpr int copies_per_form = 5;
    Scene scene(device);
    Random random(1);
    for (const Form form : all_forms) {
        std::vector<Transform> transforms(copies_per_form);
        std::vector<std::uint32_t> masks(copies_per_form);
        for (Transform& transform : transforms)
            transform = Transform::place(random.in_cube(2), random.in_cube(180));
        for (std::uint32_t& mask : masks) mask = 1 + random.below(3);
        const BakeOptions cage{.deform = Deform::cage, .cage_resolution = {{2, 3, 2}}};
        Copies copies =
            scene.add(bake(soup(3000, 1), form == Form::cage ? cage : BakeOptions{.deform = Deform::exact}),
                      transforms);
        copies.set_masks(masks);
        if (form != Form::rigid) copies.set_wind({.sway = 0.1F}, 12.3);
    }
    scene.commit();
    return scene;
}

/// Runs of any length, each a narrow fan or a parallel beam. Some straddle an axis or a diagonal, where their
/// rays go different ways, and some hold rays with odd masks, intervals or numbers.
std::vector<Ray> neighbouring_rays(std::uint32_t seed) {
    Random random(seed);
    std::vector<Ray> rays;
    while (rays.size() < 6000) {
        const std::array<Vec3, 3> headings{random.direction(), Vec3{0, 0, 1}, Vec3{1, -1, 1}};
        const Vec3 heading = headings[random.below(3)];
        const Vec3 origin = random.in_cube(2) - heading * random.uniform(0, 4);
        const float fan = random.below(2) == 0 ? 0 : 0.01F;
        for (std::size_t left = 1 + random.below(70); left > 0; --left) {
            Ray& ray = rays.emplace_back(
                Ray{origin + random.in_cube(0.02F - fan * 2), heading + random.in_cube(fan)});
            const std::size_t oddity = random.below(40);
            if (oddity == 0) ray.mask = random.below(3);
            if (oddity == 1) ray.tmin = random.uniform(-1, 4);
            if (oddity == 2) ray.tmax = random.uniform(-1, 4);
            if (oddity == 3) ray.direction = ray.direction * 1e-20F;
            if (oddity == 4) ray.origin.y = std::numeric_limits<float>::quiet_NaN();
        }
    }
    return rays;
}

void expect_answers_of_lone_rays(const Scene& scene) {
    const std::vector<Ray> rays = neighbouring_rays(1);
    const std::vector<Hit> hits = scene.intersect(rays);
    const std::vector<std::uint8_t> blocked = occluded(scene, rays);
    const Crossings all = scene.intersect_all(rays);
    EXPECT_GT(std::ranges::count(blocked, 1), 1000);
    for (std::size_t i = 0; i < rays.size(); ++i) {
        const std::vector<Hit> alone = scene.intersect_all(Span(rays).subspan(i, 1)).hits;
        ASSERT_TRUE(std::ranges::equal(Span(all.hits).first(all.offsets[i + 1]).subspan(all.offsets[i]),
                                       alone, identical))
            << i;
        ASSERT_TRUE(identical(hits[i], alone.empty() ? Hit{} : alone.front())) << i;
        ASSERT_EQ(blocked[i] != 0, !alone.empty()) << i;
    }
}

TEST_P(RayOrder, NeighboursGetTheAnswersThatTheyGetAlone) {
    expect_answers_of_lone_rays(thicket(device()));
}

TEST(RayOrderOnTheCpu, NarrowerInstructionSetsKeepNeighboursApartToo) {
    for (const std::int64_t disabled : {std::int64_t{HWY_AVX3}, std::int64_t{HWY_AVX3 | HWY_AVX2}}) {
        hwy::DisableTargets(disabled);
        const Device cpu({.kind = DeviceKind::cpu});
        hwy::DisableTargets(0);
        expect_answers_of_lone_rays(thicket(cpu));
    }
}

}  // namespace
}  // namespace tetray::test
