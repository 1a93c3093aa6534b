// `tetray scan`, lidars in scene files, beam tables, and `render --channel`.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <cstring>

#include "cli/command.h"
#include "support/devices.h"
#include "support/errors.h"
#include "tetray/scene_description.h"

namespace tetray::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::FloatNear;
using testing::HasSubstr;

struct Row {
    double x, y, z, intensity, range, time, ring, column, return_number, return_count, instance, id, lidar;
};

/// From 5 above the square, all of its pulses hit.
constexpr const char* narrow = "beams = 4, elevation = [-2, 2], columns = 500, azimuth = [2, -2]";

std::vector<Row> scan(const Workshop& shop, const std::string& arguments) {
    shop.succeed("scan -o cloud.npy " + arguments);
    return npy_elements<Row>(shop.read("cloud.npy"));
}

template <class T>
T take(const char*& bytes) {
    T value{};
    std::memcpy(&value, std::exchange(bytes, bytes + sizeof(T)), sizeof(T));
    return value;
}

TETRAY_SUITE_ON_EACH_DEVICE(Scan);

TEST_P(Scan, EachPulseSeesItsOwnTimeOverLongSweepsAndJumps) {
    const Workshop shop(GetParam());
    for (const char* pattern : {"spinning", "Zigzag"}) {
        shop.write("beams.csv", "elevation,delay (ms)\n1,0\n-1,30\n0,0.1\n2,30\n");
        shop.write("scene.toml",
                   fmt::format("object = {{ model = 'moving.gltf' }}\nlidar = {{ position = [0.5, 0.5, 5], "
                               "beams = 'beams.csv', "
                               "columns = 500, azimuth = [2, -2], period = 0.7, pattern = '{}' }}",
                               pattern));
        const std::vector<Row> rows = scan(shop, "scene.toml --time 1700000001.7001");
        ASSERT_EQ(rows.size(), 2000);
        for (const Row& row : rows) {
            ASSERT_NEAR(row.z, std::fmod(1.7001 + row.time, 2), 1e-3) << row.time;
            ASSERT_NEAR(row.intensity * row.range * row.range, 0.5, 1e-3);
        }
    }
}

TEST_P(Scan, PlyHoldsTheSamePointsWithDoublesAtMapCoordinates) {
    const Workshop shop(GetParam());
    for (const double east : {0.0, 5e6}) {
        shop.write(
            "scene.toml",
            fmt::format("object = [{{ model = 'square.gltf' }}, {{ model = 'square.gltf', position = [{0}, "
                        "9, 0.123] }}]\n"
                        "lidar = [{{ position = [0.5, 0.5, 5], {2} }}, {{ position = [{1}, 9.5, 5], {2} }}]",
                        east, east + 0.5, narrow));
        const std::vector<Row> rows = scan(shop, "scene.toml");
        ASSERT_EQ(rows.size(), 4000);
        EXPECT_NEAR(rows[2250].x, east + 0.5, 1e-4);
        EXPECT_NEAR(rows[2250].z, 0.123, 1e-4);
        shop.succeed("scan scene.toml -o cloud.PLY");
        const std::string ply = shop.read("cloud.PLY"), end = "property ushort lidar\nend_header\n";
        EXPECT_THAT(ply, testing::StartsWith(fmt::format(
                             "ply\nformat binary_little_endian 1.0\nelement vertex 4000\nproperty {} x\n",
                             east == 0 ? "float" : "double")));
        const char* bytes = ply.data() + ply.find(end) + end.size();
        ASSERT_EQ(ply.data() + ply.size() - bytes, rows.size() * (east == 0 ? 42 : 54));
        for (const Row& row : rows) {
            for (const double value : {row.x, row.y, row.z})
                ASSERT_NEAR(east == 0 ? take<float>(bytes) : take<double>(bytes), value, 1e-6);
            for (const double value : {row.intensity, row.range, row.time})
                ASSERT_EQ(take<float>(bytes), value);
            ASSERT_EQ(take<std::uint16_t>(bytes), row.ring);
            ASSERT_EQ(take<std::uint32_t>(bytes), row.column);
            for (const double value : {row.return_number, row.return_count})
                ASSERT_EQ(take<std::uint8_t>(bytes), value);
            for (const double value : {row.instance, row.id}) ASSERT_EQ(take<std::uint32_t>(bytes), value);
            ASSERT_EQ(take<std::uint16_t>(bytes), row.lidar);
            ASSERT_EQ(row.lidar, row.instance);
        }
    }
}

TEST_P(Scan, FramesFollowThePlatform) {
    const Workshop shop(GetParam());
    for (const char* platform :
         {"position = [0.5, 0.5, 5], velocity = [0, 0, -4]",
          "path = [{ time = 0, position = [0.5, 0.5, 5] }, { time = 1, position = [0.5, 0.5, 1] }]"}) {
        shop.write("scene.toml", fmt::format("object = {{ model = 'square.gltf' }}\nlidar = {{ {}, {} }}",
                                             platform, narrow));
        shop.succeed("scan scene.toml -o cloud_##.npy --frames 2-3 --fps 10 --coordinates sensor");
        const std::vector<Row> rows = npy_elements<Row>(shop.read("cloud_03.npy"));
        ASSERT_EQ(rows.size(), 2000);
        for (const Row& row : rows) ASSERT_NEAR(row.x, 5 - 4 * (0.2 + row.time), 1e-4);
    }
    const Outcome late = shop.run("scan scene.toml -o late.ply --time 2");
    EXPECT_EQ(late.status, 1);
    EXPECT_THAT(late.messages, HasSubstr("poses span only 0 to 1 s"));
    EXPECT_FALSE(std::filesystem::exists(shop.path() / "late.ply"));
}

TEST_P(Scan, ALoneModelIsSeenWhole) {
    const Workshop shop(GetParam());
    Box seen;
    for (const Row& row : scan(shop, "square.gltf")) seen.grow(to_float({row.x, row.y, row.z}));
    EXPECT_LT(max_abs(seen.lower) + max_abs(seen.upper - Vec3{1, 1, 0}), 0.01);
    EXPECT_TRUE(scan(shop, "ghost.gltf").empty());
    EXPECT_THAT(shop.read("cloud.npy"), HasSubstr("(0, 13,)"));
}

TEST_P(Scan, RenderWritesAChannel) {
    const Workshop shop(GetParam());
    shop.write("scene.toml",
               "camera = { eye = [0.5, 0.5, 2], target = [0.5, 0.5, 0], fov = 90 }\n"
               "object = { model = 'square.gltf', velocity = [3, 0, 0] }");
    EXPECT_THAT(shop.render("scene.toml --size 3x1 --channel depth"),
                ElementsAre(infinity, FloatNear(2, 1e-5F), infinity));
    EXPECT_THAT(shop.render("scene.toml --size 1x1 --channel motion"),
                ElementsAre(FloatNear(0.025F, 1e-5F), FloatNear(0, 1e-5F)));
    EXPECT_EQ(shop.run("render scene.toml -o a.png --channel depth").status, 2);
}

TEST(LidarTables, BeamsAreReadAsPeopleSaveThem) {
    const ScratchFolder folder;
    for (const char* text :
         {"-15.5,1,0.000002\n3,-1,0",
          "\xEF\xBB\xBFLaser ID;Azimuth (\xC2\xB0);\"Elevation\";Delay "
          "[\xC2\xB5s]\r\n1;1;-15,5;2\r\n2;-1;3;0\r\n;;;\r\n",
          "# Elevation of each beam\n# elevation azimuth delay_ns\n -15.5  1 2e3\n\n 3 -1 0\n",
          "Vertical angle\tHorizontal offset (rad)\tTime\r-15.5\t0.01745329\t2e-6\r+3\t-0.01745329\t0\r"}) {
        EXPECT_THAT(
            load_beams(folder.write("my beams.csv", text)),
            ElementsAre(FieldsAre(-15.5F, FloatNear(1, 1e-6F), 2e-6F), FieldsAre(3, FloatNear(-1, 1e-6F), 0)))
            << text;
    }
    for (const char* text : {"-15.5", "Elevation (deg)\n-15,5", "Vertical angle\n-15.5"})
        EXPECT_THAT(load_beams(folder.write("one.csv", text)), ElementsAre(FieldsAre(-15.5F, 0, 0))) << text;
    for (const auto& [text, message] :
         {std::pair("", "holds no beams"),
          {"pitch,yaw\n1,2", "line 1: beams need a header"},
          {"elevation\n1\n95", "line 3: elevation is \"95\", but must be a number from -90 to 90"},
          {"elevation,azimuth\n1", "line 2: azimuth is \"\""},
          {"elevation,azimuth\n1,5,2,5", "line 2: the row has 4 values"},
          {"elevation (mil)\n1", "must be one of deg"}}) {
        const auto path = folder.write("bad.csv", text);
        EXPECT_THAT([&] { load_beams(path); }, fails_with(message));
    }
}

TEST(LidarTables, HeadersAreUnderstoodOrRefused) {
    const ScratchFolder folder;
    const auto load = [&](const char* text) { return load_beams(folder.write("beams.csv", text)); };
    const auto is_beam = [](float delay) { return ElementsAre(FieldsAre(FloatNear(-15, 1e-4F), 0, delay)); };
    for (const char* text :
         {"# ring,elevation\n7,-15", "# A lidar\n# channel elevation azimuth\n7 -15 0",
          "# ring elevation\n7,-15", "# elevation_rad,range\n-0.2617994,100",
          "# ring elevation (rad)\n7 -0.2617994", "# Elevation in radians\n-0.2617994",
          "# Elevation of each beam\n-15", "# Elevation of each beam\n-15,0",
          "# ring,elevation\nelevation,ring\n-15,7", "elevationRad\n-0.2617994", "elevation/rad\n-0.2617994",
          "elevation radian\n-0.2617994", "elevation_mrad\n-261.7994", "elevation ring\n-15 7",
          "Laser ID,Vertical Angle,Vertical Correction (mm)\n7,-15,11.2",
          "Horizontal Angle (Azimuth),Vertical Angle (Elevation)\n0,-15", "Vertical Angle (°)\n-15°", "-15°"})
        EXPECT_THAT(load(text), is_beam(0)) << text;
    for (const char* text : {"elevation,delay_usec\n-15,2", "elevation,delayUs\n-15,2",
                             "elevations,delays_ms\n-15,0.002", "elevation,firing time microseconds\n-15,2"})
        EXPECT_THAT(load(text), is_beam(2e-6F)) << text;
    for (const auto& [text, message] :
         {std::pair("elevation_gon\n1", "line 1: the heading \"elevation_gon\" is unclear"),
          {"elevation arc minutes\n1", "must be one of deg, rad, mrad;"},
          {"# elevation gon\n1", "is unclear"},
          {"# ring,elevation_gon\n0,1", "is unclear"},
          {"elevation,delay_min\n1,1", "must be one of s, ms, us, ns;"},
          {"elevation,horizontal offset\n1,0.026", "is unclear"},
          {"elevation (rad)\n1°", "line 2: elevation is"},
          {"elevation (m)\n1", "beams need a header"},
          {R"({"beam_altitude_angles": [15, -15]})", "JSON, but a table is expected"}}) {
        const char* const table = text;
        EXPECT_THAT([&] { load(table); }, fails_with(message)) << text;
    }
}

TEST(LidarTables, SceneFilesListBeamsAndNameTheirMistakes) {
    const ScratchFolder folder;
    const auto load = [&](const std::string& keys) {
        return load_scene(folder.write("scene.toml", "[lidar]\n" + keys)).lidars.at(0);
    };
    EXPECT_THAT(load("beams = [2, -1.5]").beams, ElementsAre(FieldsAre(2, 0, 0), FieldsAre(-1.5F, 0, 0)));
    EXPECT_THAT(load("beams = [{ elevation = 1, azimuth = 2, delay = 3 }]").beams,
                ElementsAre(FieldsAre(1, 2, 3)));
    EXPECT_EQ(load("keep = 'last'").keep, KeptEchoes::last);
    for (const auto& [keys, message] :
         {std::pair("colums = 3", "line 2: unknown key \"colums\" in lidar"),
          {"beams = []", "must be a count"},
          {"beams = [1]\nelevation = [0, 1]", "line 3: lidar.elevation"},
          {"beams = 'absent.csv'", "absent.csv"},
          {"keep = 'all'", "must be one of \"first\", \"strongest\", \"last\""},
          {"forward = [1, 0, 0]", "needs a position"},
          {"path = [{ time = 1 }, { time = 1 }]", "must be above 1"},
          {"min_range = 5\nmax_range = 2", "line 1: the lidar's max_range is 2"}}) {
        const std::string text = keys;
        EXPECT_THAT([&] { load(text); }, fails_with(message));
    }
}

}  // namespace
}  // namespace tetray::test
