// Public models against hits that another implementation posed and found by brute force.
#include <nlohmann/json.hpp>

#include "io/files.h"
#include "support/devices.h"
#include "support/files.h"
#include "tetray/io.h"
#include "tetray/scene.h"

namespace tetray::test {
namespace {

/// As a fraction of the bounding radius. It covers whether a loader renormalises quantised weights.
constexpr float reference_tolerance = 2e-4F;

Vec3 vector_at(const nlohmann::json& numbers, std::size_t first = 0) {
    return {numbers[first], numbers[first + 1], numbers[first + 2]};
}

void expect_match(const Device& device, const std::filesystem::path& assets,
                  const nlohmann::json& reference) {
    const std::string file = reference["file"];
    SCOPED_TRACE(file);
    Scene scene(device);
    Copies copy = scene.add(bake(load(assets / file), {.alpha = false}));
    if (!reference["clip"].is_null()) copy.set_clip(reference["clip"], reference["time"].get<double>());
    EXPECT_EQ(scene.commit().triangles, reference["triangles"].get<std::uint64_t>());

    std::vector<Ray> rays;
    for (const nlohmann::json& ray : reference["rays"]) rays.push_back({vector_at(ray), vector_at(ray, 3)});
    const std::vector<Hit> hits = scene.intersect(rays);
    const float radius = length(vector_at(reference["bounds"][1]) - vector_at(reference["bounds"][0])) / 2;
    for (std::size_t ray = 0; ray < rays.size(); ++ray) {
        const nlohmann::json& t = reference["t"][ray];
        ASSERT_EQ(static_cast<bool>(hits[ray]), !t.is_null()) << "ray " << ray;
        if (t.is_null()) continue;
        ASSERT_NEAR(hits[ray].t, t.get<float>(), reference_tolerance * radius) << "ray " << ray;
    }
}

TETRAY_SUITE_ON_EACH_DEVICE(GltfReferences);

TEST_P(GltfReferences, PosedPublicModelsGiveTheReferenceHits) {
    const auto assets = public_assets();
    if (!assets) GTEST_SKIP() << "TETRAY_TEST_ASSETS is not set";
    int count = 0;
    for (const auto& entry : std::filesystem::directory_iterator(*assets / "references")) {
        expect_match(device(), *assets, nlohmann::json::parse(read_file(entry.path())));
        ++count;
    }
    EXPECT_GE(count, 40);
}

}  // namespace
}  // namespace tetray::test
