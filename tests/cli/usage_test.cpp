#include <gmock/gmock.h>

#include <algorithm>

#include "cli/command.h"

namespace tetray::test {
namespace {

using testing::HasSubstr;

struct Refusal {
    const char* arguments;
    const char* message;
};

/// Each gives the status and one line, and leaves the folder as it was.
void expect_refusals(const Workshop& shop, int status, const std::vector<Refusal>& refusals) {
    const auto before = shop.listing();
    for (const auto& [arguments, message] : refusals) {
        SCOPED_TRACE(arguments);
        const Outcome outcome = shop.run(arguments);
        EXPECT_EQ(outcome.status, status);
        EXPECT_THAT(outcome.messages, HasSubstr(message));
        EXPECT_EQ(std::ranges::count(outcome.messages, '\n'), 1);
        EXPECT_EQ(outcome.output, "");
        EXPECT_EQ(shop.listing(), before);
    }
}

TEST(Usage, WrongArgumentsGiveStatusTwo) {
    expect_refusals(Workshop(), 2,
                    {{"", "--help"},
                     {"rendre square.gltf", "unknown command \"rendre\""},
                     {"render square.gltf", "--output"},
                     {"render square.gltf -o a.png --colour", "--colour"},
                     {"render square.gltf -o a.jpg", "must end in .png or .npy"},
                     {"render square.gltf -o a.png --size 1280", "1280x720"},
                     {"render square.gltf -o a.png --size 0x720", "from 1 to 16384"},
                     {"render square.gltf -o a.png --samples -1", "--samples"},
                     {"render square.gltf -o a.png --samples 1.5", "whole number"},
                     {"render square.gltf -o a.png --time nan", "--time"},
                     {"render square.gltf -o a.png --integrator path", "direct"},
                     {"render square.gltf -o a.png --frames 1-2", "frame_####.png"},
                     {"render square.gltf -o a.png --fps 24", "--frames"},
                     {"render square.gltf -o a##.png", "needs --frames"},
                     {"render square.gltf -o a##.png --frames 3-2", "ends before it starts"},
                     {"render square.gltf -o a##.png --frames 1-2 --time 1", "excludes"},
                     {"render square.gltf -o a.png --lod=-1", "--lod"},
                     {"render square.gltf -o a.png --show normals", "error"},
                     {"render square.gltf -o a.png --show error --lod", "excludes"},
                     {"export square.gltf -o a.stl", "must end in .ply or .obj"},
                     {"export square.gltf -o a.ply --lod", "--lod"},
                     {"cast square.gltf -o a.csv", "--rays"},
                     {"info square.gltf --device tpu", "tpu"},
                     {"info square.gltf --deform soft", "soft"},
                     {"info square.gltf --tolerance 0", "--tolerance"}});
}

TEST(Usage, FailuresGiveStatusOneAndNoOutput) {
    const Workshop shop;
    shop.write("cut.gltf", shop.read("square.gltf").substr(0, 100));
    shop.write("typo.toml", "[camera]\nfvo = 40");
    shop.write("short.csv", "0,0,5,0,0,-1\n0,0,5,0,0\n");
    std::filesystem::create_directory(shop.path() / "f2.png");
    expect_refusals(shop, 1,
                    {{"render absent.glb -o a.png", "absent.glb"},
                     {"render medow -o a.png", "meadow"},
                     {"render cut.gltf -o a.png", "cut.gltf"},
                     {"render typo.toml -o a.png", "line 2"},
                     {"render absent.glb -o nowhere/a.png", "nowhere/a.png"},
                     {"render square.gltf -o f#.png --frames 1-3", "f2.png"},
                     {"export moving.gltf -o a.ply --cage", "--deform cage"},
                     {"export square.gltf -o nowhere/a.ply", "nowhere/a.ply"},
                     {"cast square.gltf --rays absent.csv -o a.csv", "absent.csv"},
                     {"cast square.gltf --rays short.csv -o a.csv", "line 2"},
                     {"info square.gltf --device vulkan", "no such back end"}});
}

TEST(Usage, AnOutputCannotReplaceAnInput) {
    const Workshop shop;
    const std::string rays = "0,0,5,0,0,-1\n";
    shop.write("rays.csv", rays);
    std::filesystem::create_symlink("rays.csv", shop.path() / "alias.csv");
    std::filesystem::create_symlink("square.gltf", shop.path() / "alias.png");
    shop.write("scene.toml", "object.model = 'square.gltf'");
    shop.write("flat.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    shop.write("bark.png", "an image that no material uses");
    shop.write("barked.gltf", shop.read("square.gltf").insert(1, R"("images": [{"uri": "bark.png"}], )"));
    expect_refusals(shop, 2,
                    {{"cast square.gltf --rays rays.csv -o ./rays.csv", "would replace the input"},
                     {"cast square.gltf --rays rays.csv -o alias.csv", "would replace the input"},
                     {"export flat.obj -o flat.obj", "would replace the input"},
                     {"render barked.gltf -o bark.png", "would replace the input"},
                     {"render scene.toml -o alias.png", "would replace the input"}});
    EXPECT_EQ(shop.read("rays.csv"), rays);
}

TEST(Usage, AModelReadsOutsideItsFolderOnlyIfAllowed) {
    const Workshop shop;
    std::string model = shop.read("square.gltf");
    std::filesystem::create_directory(shop.path() / "inner");
    shop.write("inner/square.gltf", model.insert(model.find("square.bin"), "../"));
    shop.write("inner/scene.toml", "object.model = 'square.gltf'");
    for (const std::string scene : {"inner/square.gltf", "inner/scene.toml"}) {
        EXPECT_THAT(shop.run("info " + scene).messages, HasSubstr("outside"));
        EXPECT_EQ(shop.run("info --allow-outside-files " + scene).status, 0);
    }
}

TEST(Usage, OnlyAutoFallsBackAndItSaysSo) {
    const Workshop shop;
    const DeviceInfo cuda = list_devices().back();
    EXPECT_THAT(shop.run("devices").output,
                testing::AllOf(testing::StartsWith("cpu"), HasSubstr(cuda.description)));
    const Outcome automatic = shop.run("info square.gltf");
    EXPECT_EQ(automatic.status, 0);
    EXPECT_THAT(automatic.messages, HasSubstr(cuda.available ? " cuda (" : " cpu ("));
    EXPECT_THAT(automatic.messages, HasSubstr(cuda.description));
    EXPECT_EQ(shop.run("info square.gltf --device cuda").status, cuda.available ? 0 : 1);
}

TEST(Usage, HelpAndVersionGoToStandardOutput) {
    const Workshop shop;
    for (const auto& [arguments, text] :
         {std::pair{"--version", "tetray 0."}, {"--help", "devices"}, {"cast -h", "--rays"}}) {
        const Outcome outcome = shop.run(arguments);
        EXPECT_EQ(outcome.status, 0);
        EXPECT_THAT(outcome.output, HasSubstr(text));
    }
}

}  // namespace
}  // namespace tetray::test
