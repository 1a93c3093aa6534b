// Material libraries, textures, and where they may be.
#include "formats_fixture.h"

namespace tetray::test {
namespace {

using Pixel = std::array<std::uint8_t, 4>;
using testing::HasSubstr;

class ObjMaterials : public FormatsFixture {
protected:
    ObjMaterials() {
        std::filesystem::create_directories(folder.path() / "model/maps");
        save_png({2, 1, {{9, 8, 7, 255}, {1, 2, 3, 0}}}, folder.path() / "model/maps/Leaf Color.png");
        save_png({2, 2, {{0, 0, 0, 255}, {50, 50, 50, 255}, {99, 99, 99, 255}, {255, 255, 255, 255}}},
                 folder.path() / "model/mask.png");
        save_png({1, 1, {{1, 1, 1, 255}}}, folder.path() / "outside.png");
    }

    Model read_material(const std::string& lines, const std::string& library = "a.mtl") const {
        folder.write("model/a.mtl", "\xEF\xBB\xBFnewmtl leaf\r\n\t" + lines + "\r\n");
        return read("model/a.obj", "mtllib " + library +
                                       "\nusemtl leaf\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    }
};

TEST_F(ObjMaterials, ColorTintsTheTexture) {
    const Model model = read_material("Kd 0.5 0.25 1\nmap_Kd MAPS\\leaf color.PNG");
    EXPECT_EQ(model.materials.at(0).name, "leaf");
    EXPECT_EQ(model.materials.at(0).base_color, (Vec4{0.5F, 0.25F, 1, 1}));
    EXPECT_EQ(model.materials.at(0).alpha_cutoff, 0);
    EXPECT_EQ(model.materials.at(0).base_color_texture.value_or(Texture{1}).transform, Texture{}.transform);
    EXPECT_EQ(model.images.at(0).pixels.at(0), (Pixel{9, 8, 7, 255}));
    const std::filesystem::path inner = folder.path() / "model";
    EXPECT_THAT(model.files, ElementsAre(inner / "a.obj", inner / "a.mtl", inner / "maps/Leaf Color.png"));
    EXPECT_EQ(read_material("map_Kd mask.png").materials.at(0).base_color, (Vec4{1, 1, 1, 1}));
}

TEST_F(ObjMaterials, MasksBecomeAlpha) {
    const Model own = read_material("map_Kd maps/Leaf Color.png\nmap_d maps/Leaf Color.png");
    EXPECT_EQ(own.materials.at(0).alpha_cutoff, 0.5F);
    EXPECT_THAT(own.images.at(0).pixels, ElementsAre(Pixel{9, 8, 7, 255}, Pixel{1, 2, 3, 0}));
    EXPECT_THAT(read_material("map_Kd maps/Leaf Color.png\nmap_d mask.png").images.at(0).pixels,
                ElementsAre(Pixel{9, 8, 7, 0}, Pixel{1, 2, 3, 50}, Pixel{9, 8, 7, 99}, Pixel{1, 2, 3, 255}));
    EXPECT_EQ(read_material("map_d mask.png").images.at(0).pixels.at(1), (Pixel{255, 255, 255, 50}));
    EXPECT_EQ(read_material("map_Kd mask.png\nmap_d mask.png").images.at(0).pixels.at(1),
              (Pixel{50, 50, 50, 50}));
}

TEST_F(ObjMaterials, APathFromAnotherMachineFindsTheFileBesideTheModel) {
    EXPECT_EQ(read_material("map_Kd C:\\Users\\artist\\mask.png").images.size(), 1);
    EXPECT_EQ(read_material("Kd 1 0 0", "absent.mtl a.mtl").materials.at(0).base_color, (Vec4{1, 0, 0, 1}));
    EXPECT_THAT(warnings, ElementsAre());
}

TEST_F(ObjMaterials, MissingFilesWarnAndDamagedOnesFail) {
    folder.write("model/old.tga", "pixels");
    folder.write("model/cut.png", "\x89PNG");
    EXPECT_EQ(read_material("", "absent.mtl").mesh.triangles.size(), 1);
    EXPECT_EQ(read_material("Kd 1 0 0\nmap_Kd absent.png").materials.at(0).base_color, (Vec4{1, 0, 0, 1}));
    EXPECT_EQ(read_material("map_Kd old.tga").images.size(), 0);
    EXPECT_THAT(warnings,
                ElementsAre(HasSubstr("absent.mtl"), HasSubstr("absent.png"), HasSubstr("old.tga")));
    EXPECT_THAT([&] { read_material("map_Kd cut.png"); }, fails_with("cut.png"));
}

TEST_F(ObjMaterials, OutsideFilesNeedLeaveAndUrlsAreNeverRead) {
    folder.write("outside.mtl", "newmtl leaf\nmap_Kd outside.png\n");
    std::filesystem::create_symlink("../outside.png", folder.path() / "model/link.png");
    const std::vector<std::array<std::string, 2>> cases{
        {"map_Kd ../outside.png", "a.mtl"},
        {"map_Kd link.png", "a.mtl"},
        {"map_Kd " + (folder.path() / "outside.png").string(), "a.mtl"},
        {"", "../outside.mtl"}};
    for (const auto& names : cases) {
        options.allow_outside_files = false;
        EXPECT_THAT([&] { read_material(names[0], names[1]); }, fails_with("outside the model's folder"));
        options.allow_outside_files = true;
        EXPECT_EQ(read_material(names[0], names[1]).images.size(), 1);
    }
    const std::string url = "file://" + folder.path().string();
    EXPECT_THAT([&] { read_material("map_Kd " + url + "/outside.png"); }, fails_with("never URLs"));
    EXPECT_THAT([&] { read_material("", url + "/outside.mtl"); }, fails_with("never URLs"));
}

}  // namespace
}  // namespace tetray::test
