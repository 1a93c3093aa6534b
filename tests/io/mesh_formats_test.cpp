// Geometry in OBJ, PLY and STL files, whole and damaged.
#include <algorithm>
#include <map>
#include <regex>

#include "formats_fixture.h"

namespace tetray::test {
namespace {

using MeshFormats = FormatsFixture;
using PublicMeshes = PublicFormatsFixture;

constexpr std::string_view obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
constexpr std::string_view text_stl =
    "solid one\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\n"
    "endsolid one\n";

std::string ply_header(std::string_view format, std::string_view more_properties = "") {
    return fmt::format(
        "ply\nformat {} 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n{}"
        "element face 1\nproperty list uchar int vertex_indices\nend_header\n",
        format, more_properties);
}

std::string text_ply() {
    return ply_header("ascii") + "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n";
}

std::string binary_ply(std::string_view format = "binary_little_endian") {
    const auto in_order = [&](std::string words) {
        for (auto at = words.begin(); format == "binary_big_endian" && at != words.end(); at += 4)
            std::reverse(at, at + 4);
        return words;
    };
    return ply_header(format) + in_order(bytes_of<float>({0, 0, 0, 1, 0, 0, 0, 1, 0})) + '\3' +
           in_order(bytes_of<int>({0, 1, 2}));
}

std::string binary_stl() {
    return fmt::format("{:80}", "solid, as some programs write") + bytes_of<int>({1}) +
           bytes_of<float>({0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0}) + std::string(2, '\0');
}

std::string as_on_windows(std::string_view text) {
    return "\xEF\xBB\xBF" + std::regex_replace(std::string(text), std::regex("\n"), "\r\n");
}

struct Measures {
    double volume = 0;
    double area = 0;
    bool is_closed = true;  ///< Whether each edge, by its ends' values, has an opposite.
};

Measures measure(const Model& model) {
    const std::vector<Vec3> corners = corners_of(model);
    Measures result;
    std::map<std::array<float, 6>, int> edges;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const auto [a, b, c] =
            std::array{corners[i], corners[i / 3 * 3 + (i + 1) % 3], corners[i / 3 * 3 + (i + 2) % 3]};
        result.volume += dot(a, cross(b, c)) / 18.0;
        result.area += length(cross(b - a, c - a)) / 6.0;
        ++edges[{a.x, a.y, a.z, b.x, b.y, b.z}];
        --edges[{b.x, b.y, b.z, a.x, a.y, a.z}];
    }
    result.is_closed = std::ranges::all_of(edges, [](const auto& edge) { return edge.second == 0; });
    return result;
}

TEST(WithoutAssimp, TheErrorSaysWhatIsMissing) {
    if (TETRAY_HAS_ASSIMP) GTEST_SKIP() << "this build has assimp";
    EXPECT_THAT([] { load("a.obj"); }, fails_with("needs a build with assimp"));
}

TEST_F(MeshFormats, EveryWayToSaveATriangleGivesIt) {
    const std::vector<std::pair<std::string, std::string>> files{
        {"a.obj", std::string(obj)},
        {"a b.OBJ", as_on_windows(obj)},
        {"odd.obj", "  v 0 0 0 1\r\tv +1 0 \\\r0 # note\rv 0 1e0 0\rv 5 5 5\rl 1 4\rp 4\rf -4 -3 -2"},
        {"a.ply", text_ply()},
        {"b.Ply", as_on_windows(text_ply())},
        {"c.ply", binary_ply()},
        {"d.ply", binary_ply("binary_big_endian")},
        {"e.ply", text_ply().substr(0, text_ply().size() - 1)},
        {"f.ply", ply_header("ascii") + "0 0 0\n\n  1 0 0\n0 1 0\n\n3 0 1 2\n"},
        {"u.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.5\nf 1/1 2/1 3/1\n"},
        {"a.stl", std::string(text_stl)},
        {"b.stl", as_on_windows(text_stl)},
        {"c.STL", binary_stl()}};
    for (const auto& [name, bytes] : files) {
        SCOPED_TRACE(name);
        const Model model = read(name, bytes);
        EXPECT_THAT(corners_of(model), ElementsAre(Vec3{0, 0, 0}, Vec3{1, 0, 0}, Vec3{0, 1, 0}));
        EXPECT_EQ(model.mesh.positions.size(), 3);
        EXPECT_EQ(model.materials.at(0).base_color, Material{}.base_color);
        EXPECT_THAT(model.files, ElementsAre(folder.path() / name));
    }
    EXPECT_THAT(warnings, ElementsAre());
}

TEST_F(MeshFormats, ABinaryPlyBodyMayStartWithALineEnd) {
    for (const char first : {'\n', '\r', ' '}) {
        std::string bytes = binary_ply();
        bytes[ply_header("binary_little_endian").size()] = first;
        EXPECT_THAT(corners_of(read("a.ply", bytes)),
                    ElementsAre(is_near(0, 0, 0), Vec3{1, 0, 0}, Vec3{0, 1, 0}));
    }
}

TEST_F(MeshFormats, PolygonsKeepTheirAreaAndEveryCorner) {
    // An L, with a corner in the middle of a side, and its back.
    const Model model =
        read("a.obj",
             "v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 1 0\nv 0 0 0\nv 2 0 0\nv 0 0 -1\n"
             "f 1 2 3 4 5 6 7\nf 2 1 8\nf 3 2 8\nf 4 3 8\nf 5 4 8\nf 6 5 8\nf 7 6 8\nf 1 7 8\n");
    EXPECT_EQ(model.mesh.triangles.size(), 12);
    EXPECT_TRUE(measure(model).is_closed);
    EXPECT_NEAR(measure(model).volume, 1, 1e-6);
    EXPECT_NEAR(measure(read("b.obj", "v 0 0 0\nv 2 1 0\nv 0 2 0\nv 1 1 0\nf 1 2 3 4\n")).area, 1, 1e-6);
}

TEST_F(MeshFormats, ObjTrianglesKeepTheirOrderAcrossGroupsAndMaterials) {
    std::string text;
    for (int i = 0; i < 9; ++i) {
        text +=
            fmt::format("o part{1}\ng side{2}\nusemtl m{1}\nv {0} 0 0\nv {0} 1 0\nv {0} 0 1\nf -3 -2 -1\n", i,
                        i % 2, i % 3);
    }
    const Model model = read("a.obj", text);
    ASSERT_THAT(model.mesh.materials, ElementsAre(0, 1, 0, 1, 0, 1, 0, 1, 0));
    for (int i = 0; i < 9; ++i) EXPECT_EQ(corners_of(model)[3 * i].x, i);
}

TEST_F(MeshFormats, NormalsAreUnitUvsRunDownwardAndColorsAreLinear) {
    const std::string properties =
        "property float nx\nproperty float ny\nproperty float nz\nproperty float s\nproperty float t\n"
        "property uchar red\nproperty uchar green\nproperty uchar blue\n";
    for (const Model& model :
         {read("a.obj",
               "v 0 0 0 1 0.50196 0\nv 1 0 0 1 1 1\nv 0 1 0 1 1 1\nvt 0.5 0.25\nvn 0 0 2\nf 1/1/1 2/1/1 "
               "3/1/1\n"),
          read("a.ply", ply_header("ascii", properties) + "0 0 0 0 0 2 0.5 0.25 255 128 0\n1 0 0 0 0 1 0 0 0 "
                                                          "0 0\n0 1 0 0 0 1 0 0 0 0 0\n3 0 1 2\n")}) {
        EXPECT_EQ(model.mesh.normals.at(0), (Vec3{0, 0, 1}));
        EXPECT_EQ(model.mesh.uvs.at(0), (Vec2{0.5F, 0.75F}));
        const Vec4 color = model.mesh.colors.at(0);
        EXPECT_THAT((Vec3{color.x, color.y, color.z}), is_near(1, 0.2159, 0));
        EXPECT_EQ(color.w, 1);
    }
}

TEST_F(MeshFormats, PlyFacesKeepTheirOwnUvsAtSeams) {
    const auto header = [](std::string_view format) {
        const std::string two = std::regex_replace(ply_header(format), std::regex("face 1"), "face 2");
        return std::regex_replace(two, std::regex("end_h"), "property list uchar float texcoord\nend_h");
    };
    const auto face = [](const std::vector<int>& corners, const std::vector<float>& uvs) {
        return '\3' + bytes_of(corners) + '\6' + bytes_of(uvs);
    };
    for (const std::string& bytes :
         {header("ascii") + "0 0 0\n1 0 0\n0 1 0\n3 0 1 2 6 0 0 1 0 0 1\n3 0 2 1 6 0.5 0.25 0 1 1 0\n",
          header("binary_little_endian") + bytes_of<float>({0, 0, 0, 1, 0, 0, 0, 1, 0}) +
              face({0, 1, 2}, {0, 0, 1, 0, 0, 1}) + face({0, 2, 1}, {0.5F, 0.25F, 0, 1, 1, 0})}) {
        const Mesh mesh = read("a.ply", bytes).mesh;
        EXPECT_THAT(mesh.triangles, ElementsAre(Triangle{0, 1, 2}, Triangle{3, 2, 1}));
        EXPECT_THAT(mesh.uvs, ElementsAre(Vec2{0, 1}, Vec2{1, 1}, Vec2{0, 0}, Vec2{0.5F, 0.75F}));
    }
}

TEST_F(MeshFormats, BadFilesGetClearErrors) {
    for (const std::string name : {"a.obj", "a.ply", "a.stl", "a.fbx"}) {
        expect_error(name, "", "the file is empty");
        expect_error(name, "<html>Not found</html>", "");
    }
    expect_error("a.obj", "v 0 0 0\nv 1 0 0\nl 1 2\n", "no triangles");
    expect_error("a.obj", "v 0 0 0\nv 1 0", "line 2: a vertex has 2 coordinates");
    expect_error("a.obj", "v 0 0,5 0", "line 1: \"0,5\" is not a number");
    expect_error("a.obj", std::string(obj) + "f 1 2", "line 5: a face has 2 corners");
    expect_error("a.obj", std::string(obj) + "f 1 2 9", "uses vertex 9, but there are only 3");
    expect_error("a.obj", std::string(obj) + "vn 0 0 1\nf 1//1 2//1 3//2", "line 6: a face uses vn 2");
    expect_error("a.obj", "v nan 0 0\n" + std::string(obj), "must be finite");
    expect_error("a.ply", ply_header("ascii") + "0 0 0\n1 0 0\n0 1 0\n3 0 1 7\n", "vertex");
    expect_error("a.ply", "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nend_header\n0\n",
                 "no triangles");
    expect_error("a.ply", "ply\nformat ascii 1.0\nelement vertex 4000000000\nend_header\n",
                 "from 0 to 100000000");
    expect_error("a.stl", "solid none\nendsolid none\n", "no triangles");
    expect_error("a.dae", "text", "must end in .gltf, .glb, .obj, .ply, .stl, .fbx or .tetray");
}

TEST_F(MeshFormats, PlyAndStlFilesThatAreCutAnywhereAreRefused) {
    const auto cut = [&](const std::string& name, std::string_view bytes, std::size_t needless_tail) {
        for (std::size_t size = 3; size < bytes.size() - needless_tail; ++size)
            expect_error(name, bytes.substr(0, size), "cut short");
    };
    cut("a.ply", text_ply(), 1);
    cut("b.ply", binary_ply(), 0);
    cut("a.stl", text_stl, 5);
    cut("b.stl", binary_stl(), 0);
}

TEST_F(PublicMeshes, SpotStaysClosed) {
    for (const std::string name :
         {"../closed-meshes/spot_triangulated.obj", "spot_binary.ply", "spot_quadrangulated.obj"}) {
        SCOPED_TRACE(name);
        const Model model = load(path_of(name));
        const Measures measures = measure(model);
        EXPECT_EQ(model.mesh.triangles.size(), 5856);
        EXPECT_TRUE(measures.is_closed);
        // Quads can be split along either diagonal.
        const double tolerance = name == "spot_quadrangulated.obj" ? 1e-3 : 1e-6;
        EXPECT_NEAR(measures.volume, 0.7182588, tolerance);
        EXPECT_NEAR(measures.area, 5.709519, 8 * tolerance);
    }
}

TEST_F(PublicMeshes, CubesAndSolidsLoad) {
    const Model cube = load(path_of("cube_usemtl.obj"));
    EXPECT_THAT(cube.mesh.materials, ElementsAre(0, 0, 1, 1, 1, 2, 2, 2, 2, 1, 1, 1));
    EXPECT_NEAR(measure(cube).volume, 1, 1e-6);
    EXPECT_NEAR(measure(load(path_of("cube_uv.ply"))).volume, 8, 1e-4);
    EXPECT_EQ(load(path_of("sphereWithHole.stl")).mesh.triangles.size(), 285);
    EXPECT_EQ(load(path_of("3DSMaxExport.STL")).mesh.triangles.size(), 2000);
}

}  // namespace
}  // namespace tetray::test
