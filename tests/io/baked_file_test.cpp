#include <gmock/gmock.h>

#include <algorithm>

#include "bake/asset_data.h"
#include "baked_fixture.h"
#include "io/files.h"
#include "support/files.h"
#include "tetray/animated_scene.h"
#include "tetray/io.h"

namespace tetray::test {
namespace {

class BakedFile : public testing::Test {
protected:
    Asset reloaded(const Asset& asset) const {
        save(asset, path);
        return load_asset(path);
    }

    /// Also expects that tracing baked no further cage, and that saving again gives the same bytes.
    void expect_same_hits(const Asset& asset, float sway) const {
        const std::vector<Hit> hits = hits_of(asset, sway);
        EXPECT_GT(std::ranges::count_if(hits, [](const Hit& hit) { return hit.instance == 0; }), 20);
        const Asset loaded = reloaded(asset);
        EXPECT_EQ(loaded.data().baked_cages().size(), asset.data().baked_cages().size());
        EXPECT_TRUE(std::ranges::equal(hits_of(loaded, sway), hits, identical));
        save(loaded, folder.path() / "again.tetray");
        EXPECT_TRUE(read_file(folder.path() / "again.tetray") == read_file(path));
    }

    ScratchFolder folder;
    std::filesystem::path path = folder.path() / "a model.TETRAY";
};

TEST_F(BakedFile, EveryKindOfAssetKeepsItsHits) {
    const std::vector<BakeOptions> choices{
        {},
        {.deform = Deform::exact, .alpha = false},
        {.deform = Deform::cage, .tolerance = 0.02F},
        {.cage_resolution = {{2, 3, 4}}, .weights = CageWeights::nearest_vertex}};
    for (const auto& make : {skinned_sphere, morphing_sphere, cached_sphere, masked_sphere}) {
        for (const BakeOptions& options : choices) {
            for (const float sway : {0.0F, 0.1F}) expect_same_hits(bake(make(8), options), sway);
        }
    }
}

TEST_F(BakedFile, ListsLongerThanOneRunSurvive) {
    expect_same_hits(bake(sphere(60)), 0);
    expect_same_hits(bake(sphere(60), {.deform = Deform::cage}), 0);
}

TEST_F(BakedFile, ImagesAroundTheSizeOfAHugePageSurvive) {
    Model model = masked_sphere(2);
    Random random(6);
    for (const std::uint32_t height : {511U, 512U, 1025U}) {
        Image& image = model.images.emplace_back(Image{1024, height});
        image.pixels.resize(std::size_t{image.width} * height);
        for (auto& pixel : image.pixels) pixel.fill(random.below(256));
    }
    EXPECT_TRUE(std::ranges::equal(reloaded(bake(model)).model().images, model.images, {}, &Image::pixels,
                                   &Image::pixels));
}

TEST_F(BakedFile, BytesDependOnlyOnTheModelAndItsOptions) {
    const BakeOptions options{.deform = Deform::cage, .tolerance = 0.02F};
    save(bake(skinned_sphere(8), options), path);
    Model renamed = skinned_sphere(8);
    renamed.name = "other";
    save(bake(renamed, options), folder.path() / "other.tetray");
    EXPECT_TRUE(read_file(folder.path() / "other.tetray") == read_file(path));
}

TEST_F(BakedFile, LoadGivesTheModel) {
    const Model saved = masked_sphere(2);
    save(bake(saved), path);
    const Model model = load(path);
    EXPECT_EQ(model.name, "a model.TETRAY");
    EXPECT_THAT(model.files, testing::ElementsAre(path));
    EXPECT_EQ(model.mesh.triangles, saved.mesh.triangles);
    EXPECT_EQ(model.mesh.colors.back().z, 0.25F);
    EXPECT_EQ(model.images.at(0).pixels, saved.images[0].pixels);
    EXPECT_EQ(model.materials.at(0).translucency, 0.5F);
    EXPECT_EQ(model.materials.at(1).name, "holes");
    EXPECT_EQ(model.materials[1].base_color_texture.value_or(Texture{}).wrap_u, Wrap::mirror);
}

TEST_F(BakedFile, ADeclinedCageStaysDeclined) {
    const auto data = std::make_shared<AssetData>(skinned_sphere(8), BakeOptions{});
    data->adopt({.rig = true}, std::nullopt);
    EXPECT_THAT(reloaded(Asset(data)).data().baked_cages(),
                testing::ElementsAre(testing::Pair(Need{.rig = true}, nullptr)));
}

TEST_F(BakedFile, ACageFittedToAFunctionOutlivesIt) {
    const Asset asset = bake(
        sphere(8), {.tolerance = 0.02F, .deformation = {[](std::size_t, Vec3 p) { return twist(p); }, 1}});
    const Asset loaded = reloaded(asset);
    EXPECT_FALSE(loaded.options().deformation.move);
    EXPECT_TRUE(std::ranges::equal(loaded.cage_tetrahedra(), asset.cage_tetrahedra()));
    EXPECT_GT(loaded.data().base_cage().max_error, 0);
    EXPECT_EQ(loaded.data().base_cage().max_error, asset.data().base_cage().max_error);
}

TEST_F(BakedFile, ScenesUseTheStoredBakeUnlessItsOptionsChange) {
    save(bake(skinned_sphere(4), {.deform = Deform::cage, .cage_resolution = {{2, 2, 2}}}), path);
    const SceneDescription description = load_scene(folder.write("scene.toml", R"(
        object = [{ model = "a model.TETRAY" },
                  { model = "a model.TETRAY", deform = "cage" },
                  { model = "a model.TETRAY", tolerance = 0.1 }])"));
    AnimatedScene animated(description, Device({.kind = DeviceKind::cpu}));
    const std::vector<Copies> copies = animated.scene().copies();
    const Model* stored = description.objects[0].model.get();
    EXPECT_EQ(&copies[0].asset().model(), stored);
    EXPECT_EQ(&copies[1].asset().model(), stored);
    EXPECT_NE(&copies[2].asset().model(), stored);
    EXPECT_EQ(copies[2].asset().options().deform, Deform::cage);
    EXPECT_FALSE(copies[2].asset().options().cage_resolution);
}

TEST_F(BakedFile, APublicCharacterKeepsItsHits) {
    if (!public_assets()) GTEST_SKIP() << "TETRAY_TEST_ASSETS is not set";
    const Model model = load(public_assets().value_or("") / "characters/CesiumMan.glb");
    for (const Deform deform : {Deform::cage, Deform::exact}) expect_same_hits(bake(model, {deform}), 0);
}

}  // namespace
}  // namespace tetray::test
