// For tests of the formats that assimp reads.
#pragma once

#include <fmt/format.h>

#include "gltf_fixture.h"

namespace tetray::test {

/// Skips in a build without assimp.
class FormatsFixture : public testing::Test {
protected:
    void SetUp() override {
        if (!TETRAY_HAS_ASSIMP) GTEST_SKIP() << "this build has no assimp";
    }

    Model read(const std::string& name, std::string_view bytes) const {
        return load(folder.write(name, bytes), options);
    }

    void expect_error(const std::string& name, std::string_view bytes, const std::string& text) const {
        EXPECT_THAT([&] { read(name, bytes); }, testing::AllOf(fails_with(name), fails_with(text)));
    }

    ScratchFolder folder;
    std::vector<std::string> warnings;
    LoadOptions options{.warn = [this](const std::string& line) { warnings.push_back(line); }};
};

/// Also skips without the public models.
class PublicFormatsFixture : public FormatsFixture {
protected:
    void SetUp() override {
        FormatsFixture::SetUp();
        if (!public_assets()) GTEST_SKIP() << "TETRAY_TEST_ASSETS is not set";
    }

    static std::filesystem::path path_of(const std::string& name) {
        return public_assets().value_or("") / "other-formats" / name;
    }
};

/// Three for each triangle.
inline std::vector<Vec3> corners_of(const Mesh& mesh, const std::vector<Vec3>& positions) {
    std::vector<Vec3> corners;
    for (const Triangle& triangle : mesh.triangles) {
        for (const std::uint32_t vertex : triangle) corners.push_back(positions.at(vertex));
    }
    return corners;
}

inline std::vector<Vec3> corners_of(const Model& model) {
    return corners_of(model.mesh, model.mesh.positions);
}

}  // namespace tetray::test
