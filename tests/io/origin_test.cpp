// Files in map coordinates, each against the same file at zero.
#include <array>
#include <functional>

#include "formats_fixture.h"
#include "tetray/scene.h"

namespace tetray::test {
namespace {

constexpr Vec3d zero{0, 0, 0};
constexpr Vec3d site{500000.123, 0, -5000000.377};
constexpr double millimetre = 1e-3;

/// A float at `site` cannot tell the first three apart. No face uses the last, which stays at zero.
std::array<Vec3d, 6> points_at(Vec3d place) {
    return {place + Vec3d{0.01, 0, 0.02},    place + Vec3d{0.02, 0, 0.11},     place + Vec3d{0.013, 0, 0.19},
            place + Vec3d{-7.31, 1.5, 3.07}, place + Vec3d{2.22, 18.9, -4.63}, zero};
}

constexpr std::array<std::array<int, 3>, 3> placed_faces{{{3, 4, 0}, {0, 1, 2}, {4, 2, 1}}};

std::string text_of(Vec3d v, std::string_view separator = " ") {
    return fmt::format("{1:.6f}{0}{2:.6f}{0}{3:.6f}", separator, v.x, v.y, v.z);
}

std::string obj_at(Vec3d place) {
    std::string text;
    for (const Vec3d point : points_at(place)) text += fmt::format("v {} 1 0.5 0\r\n", text_of(point));
    return text + "usemtl a\nf 4 5 1\ng other\nusemtl b\nf -6 -5 -4 -3\nl 1 6\nusemtl a\nf 5 3 2\n";
}

std::string origin_ply_header(std::string_view format, std::string_view type) {
    return fmt::format(
        "ply\nformat {0} 1.0\nelement vertex 6\nproperty uchar quality\nproperty {1} y\nproperty {1} x\n"
        "property {1} z\nelement face 3\nproperty list uchar uchar vertex_indices\nend_header\n",
        format, type);
}

std::string text_ply_at(Vec3d place) {
    std::string text = origin_ply_header("ascii", "float");
    for (const auto [x, y, z] : points_at(place)) text += fmt::format("7 {}\n", text_of({y, x, z}));
    for (const auto [a, b, c] : placed_faces) text += fmt::format("3 {} {} {}\n", a, b, c);
    return text;
}

template <class T>
std::string binary_ply_at(Vec3d place, std::string_view format, std::string_view type, double scale = 1) {
    std::string bytes = origin_ply_header(format, type);
    for (const auto [x, y, z] : points_at(place)) {
        bytes += '\7';
        for (const double value : {y * scale, x * scale, z * scale}) {
            std::string number =
                bytes_of<T>({static_cast<T>(std::is_integral_v<T> ? std::round(value) : value)});
            if (format == "binary_big_endian") std::ranges::reverse(number);
            bytes += number;
        }
    }
    for (const auto& face : placed_faces) bytes.append("\3").append(face.begin(), face.end());
    return bytes;
}

std::string text_stl_at(Vec3d place) {
    std::string text;
    for (const auto& face : placed_faces) {
        text += "solid scan\nfacet normal 0 0 1\nouter loop\n";
        for (const int vertex : face) text += fmt::format("\tvertex {}\n", text_of(points_at(place)[vertex]));
        text += "endloop\nendfacet\nendsolid scan\n";
    }
    return text;
}

/// `far` is relative to `origin`.
void expect_moved(Span<const Vec3> far, Vec3d origin, Span<const Vec3> near, Vec3d place) {
    ASSERT_EQ(far.size(), near.size());
    for (std::size_t i = 0; i < far.size(); ++i) {
        const Vec3d error = origin + to_double(far[i]) - place - to_double(near[i]);
        EXPECT_LT(std::sqrt(dot(error, error)), millimetre) << "vertex " << i;
    }
}

void expect_moved(const Model& far, const Model& near, Vec3d place) {
    EXPECT_EQ(near.origin, zero);
    EXPECT_EQ(far.mesh.triangles, near.mesh.triangles);
    expect_moved(far.mesh.positions, far.origin, near.mesh.positions, place);
}

class Origin : public FormatsFixture {
protected:
    void expect_precise(const std::string& name, const std::function<std::string(Vec3d)>& file_at) const {
        expect_moved(read(name, file_at(site)), read(name, file_at(zero)), site);
    }
};

TEST_F(Origin, TextFilesKeepTheirMillimetres) {
    expect_precise("plot.obj", obj_at);
    expect_precise("plot.ply", text_ply_at);
    expect_precise("plot.stl", text_stl_at);
}

TEST_F(Origin, BinaryPlyKeepsItsDoublesAndIntegers) {
    for (const char* format : {"binary_little_endian", "binary_big_endian"}) {
        expect_precise("plot.ply",
                       [&](Vec3d place) { return binary_ply_at<double>(place, format, "double"); });
        const auto in_centimetres = [&](Vec3d place) {
            return read("plot.ply", binary_ply_at<std::int32_t>(place, format, "int", 100));
        };
        const Vec3d whole{500001, 0, -5000001};
        expect_moved(in_centimetres(whole), in_centimetres(zero), whole * 100);
    }
}

TEST_F(Origin, BinaryFloatsStayWhereTheyAre) {
    const std::vector<Vec3> corners{{500000, 0, 5e6}, {500004, 0, 5e6}, {500000, 2, 5000000.5}};
    const Model stl = read(
        "plot.stl", std::string(80, ' ') + bytes_of<std::uint32_t>({1, 0, 0, 0}) + bytes_of(corners) + "  ");
    EXPECT_NE(stl.origin, zero);
    expect_moved(corners_of(stl), stl.origin, corners, zero);

    const Model ply = read("plot.ply", binary_ply_at<float>(site, "binary_little_endian", "float"));
    EXPECT_EQ(ply.origin + to_double(ply.mesh.positions.at(3)), to_double(to_float(points_at(site)[3])));
}

TEST_F(Origin, IsRoundAndOnlyOnAxesThatAreFarAgainstTheSize) {
    const auto origin_of = [&](Vec3d corner, double size) {
        return read("plot.obj",
                    fmt::format("v {}\nv {}\nv {}\nf 1 2 3\n", text_of(corner),
                                text_of(corner + Vec3d{size, 0, 0}), text_of(corner + Vec3d{0, size, 0})))
            .origin;
    };
    EXPECT_EQ(origin_of({4000, -4000, 4000}, 1), zero);
    EXPECT_EQ(origin_of({4200.2, 300, -4200.2}, 0.1), (Vec3d{4200, 0, -4200}));
    EXPECT_EQ(origin_of({30000, 0, 30000}, 10000), zero);
    EXPECT_EQ(origin_of({512345, 812, 5012345}, 200), (Vec3d{512400, 0, 5012300}));
    EXPECT_THAT([&] { origin_of({2e12, 0, 0}, 1); }, fails_with("must be finite and within"));
}

TEST_F(Origin, AFarFileThatIsDamagedIsAnError) {
    expect_error("plot.obj", obj_at(site) + "v nan 0 0\nf 1 7 2\n", "must be finite");
    std::string stl = text_stl_at(site);
    expect_error("plot.stl", stl.insert(stl.find("endloop"), "vertex 1 2 3\n"),
                 "it lists 10 vertices, but 9 were read");
}

TEST_F(Origin, FramesShareTheFirstOnesOrigin) {
    const auto sequence_at = [&](Vec3d place) {
        std::filesystem::path path;
        for (int frame = 0; frame < 3; ++frame)
            path = folder.write(fmt::format("walk{}.obj", frame),
                                obj_at(place + Vec3d{33.3, 0.1, 70.7} * frame));
        return load(path.replace_filename("walk#.obj"));
    };
    const Model far = sequence_at(site);
    const Model near = sequence_at(zero);
    expect_moved(far, near, site);
    for (int frame = 0; frame < 3; ++frame) {
        expect_moved(far.clips.at(0).frames.at(frame).positions, far.origin,
                     near.clips.at(0).frames.at(frame).positions, site);
    }
}

class GltfOrigin : public GltfFixture {
protected:
    static std::vector<Vec3> posed(const Model& model, std::optional<double> time) {
        Scene scene;
        Copies copies = scene.add(bake(model, {.deform = Deform::exact}));
        if (time) copies.set_clip(0, *time);
        scene.commit();
        const Mesh mesh = copies.posed_mesh(0);
        return corners_of(mesh, mesh.positions);
    }

    /// `move_to` puts the file's scene at a place.
    void expect_precise(const std::function<void(Vec3d)>& move_to, Vec3d place = site) {
        move_to(zero);
        const Model near = load_glb();
        move_to(place);
        Model far = load_glb();
        EXPECT_EQ(near.origin, zero);
        const Vec3d origin = std::exchange(far.origin, zero);
        expect_moved(posed(far, {}), origin, posed(near, {}), place);
        if (near.clips.empty()) return;
        for (const double time : {0.0, 0.3, 0.9})
            expect_moved(posed(far, time), origin, posed(near, time), place);
    }

    void translate(int node, Vec3d to) {
        set(fmt::format("/nodes/{}/translation", node), fmt::format("[{}]", text_of(to, ",")));
    }

    void spin(int node) { animate(0, node, "rotation", {0, 1}, {0, 0, 0, 1, 0.6F, 0, 0, 0.8F}); }

    /// Node 0 turns z up into y up, in centimetres. Gives a place in its space.
    Vec3d under_turned_root(Vec3d place) {
        set("/nodes/0/matrix", "[0.01, 0, 0, 0, 0, 0, -0.01, 0, 0, 0.01, 0, 0, 0, 0, 0, 1]");
        return Vec3d{place.x, -place.z, place.y} * 100;
    }
};

TEST_F(GltfOrigin, StillNodesMayHoldThePlaceAtAnyDepth) {
    set("/nodes", R"([{"children": [1, 2]}, {"mesh": 0}, {"mesh": 0, "translation": [3.21, 0, 0.07]}])");
    expect_precise([&](Vec3d place) {
        set("/nodes/0/matrix",
            fmt::format("[0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, {}, 1]", text_of(place, ",")));
    });
    expect_precise([&](Vec3d place) {
        translate(1, under_turned_root(place));
        translate(2, under_turned_root(place + Vec3d{0.11, 0.2, 9.3}));
    });
}

TEST_F(GltfOrigin, MovingAndStillNodesStayTogether) {
    set("/nodes",
        R"([{"children": [1, 2]}, {"mesh": 0, "scale": [90, 90, 90]}, {"children": [3]}, {"mesh": 0, "scale": [70, 70, 70]}])");
    spin(3);
    expect_precise([&](Vec3d place) {
        translate(1, under_turned_root(place));
        translate(3, under_turned_root(place + Vec3d{0.11, 0.2, 9.3}));
    });
}

TEST_F(GltfOrigin, ARootThatAClipSlidesCarriesItsOwnMeshAndItsFarChildren) {
    set("/nodes", R"([{"children": [1], "mesh": 1, "translation": [1, 2, 3]}, {"mesh": 0}])");
    set("/meshes/1", R"({"primitives": [{}]})");
    const Vec3d whole{500000, 0, 5000000};
    expect_precise(
        [&](Vec3d place) {
            const auto [x, y, z] = to_float(place);
            set_accessor("/meshes/1/primitives/0/attributes/POSITION", "VEC3",
                         {x, y, z, x + 1, y, z, x, y + 1, z});
            set("/animations", "[]");
            animate(0, 0, "translation", {0, 1}, {1, 2, 3, 1, 4.37F, 3});
            translate(1, place + Vec3d{0.11, 0.2, 9.3});
        },
        whole);
}

TEST_F(GltfOrigin, TranslationKeysMoveAndTheirTangentsDoNot) {
    for (const std::string interpolation : {"LINEAR", "CUBICSPLINE"}) {
        const auto move_to = [&](Vec3d place) {
            const auto [x, y, z] = to_float(place);
            translate(0, place + Vec3d{0.11, 0.2, 0.3});
            set("/animations", "[]");
            animate(0, 0, "translation", {0, 1},
                    interpolation == "LINEAR"
                        ? std::vector{x, y, z, x + 1, y, z + 2}
                        : std::vector<float>{0, 0, 0, x, y, z, 1, 2, 3, 3, 2, 1, x + 1, y, z + 2, 0, 0, 0},
                    interpolation);
            spin(0);
        };
        expect_precise(move_to, {500000, 0, 5000000});
    }
}

TEST_F(GltfOrigin, ASkinFollowsItsJointsAndNotItsNode) {
    set("/nodes",
        R"([{"children": [1]}, {"children": [2]}, {"translation": [0, 1, 0]}, {"mesh": 0, "skin": 0, "translation": [9e6, 0, 0]}])");
    set("/scenes/0/nodes", "[0, 3]");
    set("/skins/0/joints", "[1, 2]");
    set_accessor("/skins/0/inverseBindMatrices", "MAT4",
                 std::vector<float>{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,  0, 1,
                                    1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1});
    set_accessor<std::uint8_t>("attributes/JOINTS_0", "VEC4", {0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0});
    set_accessor("attributes/WEIGHTS_0", "VEC4", {1, 0, 0, 0, 0.5F, 0.5F, 0, 0, 0, 1, 0, 0});
    spin(2);
    expect_precise([&](Vec3d place) { translate(0, place); });
    translate(0, zero);
    expect_precise([&](Vec3d place) { translate(1, place); });
}

TEST_F(GltfOrigin, ItSurvivesNewClipsAndTheBakedFile) {
    translate(0, site);
    spin(0);
    Model model = load_glb();
    model.origin.y = 0.1;
    const Asset asset = bake(model).with_clip(model.clips.at(0));
    const std::filesystem::path path = folder.write("plot.tetray", "");
    save(asset, path);
    EXPECT_NE(model.origin.z, 0);
    EXPECT_EQ(load(path).origin, model.origin);
}

TEST_F(GltfOrigin, BakingChecksIt) {
    Model model = load_glb();
    for (const double bad : {std::nan(""), double{infinity}, -2e12, 1e300}) {
        model.origin.z = bad;
        EXPECT_THAT([&] { bake(model); },
                    fails_with(fmt::format("model.glb: the origin is (0, 0, {})", bad)));
    }
}

}  // namespace
}  // namespace tetray::test
