#include <gmock/gmock.h>
#include <xxhash.h>

#include <cstring>

#include "bake/asset_data.h"
#include "baked_fixture.h"
#include "io/files.h"
#include "support/files.h"
#include "tetray/error.h"
#include "tetray/io.h"

namespace tetray::test {
namespace {

using testing::HasSubstr;

constexpr std::size_t version_at = 8, checksum_at = 24, header_size = 32;

class BadBakedFile : public testing::Test {
protected:
    std::string bytes_of(const Asset& asset) const {
        save(asset, folder.path() / "good.tetray");
        return read_file(folder.path() / "good.tetray");
    }

    void expect_error(const std::string& bytes, const std::string& text) const {
        EXPECT_THAT(
            [&] { load_asset(folder.write("bad.tetray", bytes)); },
            testing::ThrowsMessage<Error>(testing::AllOf(HasSubstr("bad.tetray: "), HasSubstr(text))));
    }

    /// Saves a spoilt cage under a right checksum.
    void expect_refusal(const std::function<void(Cage&)>& spoil, const std::string& text) const {
        Cage cage = *caged.data().cage({.rig = true});
        spoil(cage);
        const auto data = std::make_shared<AssetData>(caged.model(), caged.options());
        data->adopt({.rig = true}, cage);
        expect_error(bytes_of(Asset(data)), text);
    }

    ScratchFolder folder;
    Asset caged = bake(skinned_sphere(3), {.deform = Deform::cage, .cage_resolution = {{2, 1, 1}}});
};

TEST_F(BadBakedFile, SaysWhatIsWrong) {
    const std::string good = bytes_of(caged);
    for (const std::size_t size : {0UL, 5UL, 31UL, 32UL, good.size() / 2, good.size() - 1})
        expect_error(good.substr(0, size), "cut short");
    expect_error("glTF", "not a baked file");
    expect_error(std::string(100, 'x'), "not a baked file");
    expect_error(good + "x", "damaged");
    expect_error(std::string(good).replace(version_at, 1, "\2"),
                 "newer version 2, but this Tetray reads version 1");
    expect_error(std::string(good).replace(header_size, 8, 8, '\xFF'), "lists 18446744073709551615 items");
    EXPECT_THAT([&] { load_asset(folder.path() / "absent.tetray"); },
                testing::ThrowsMessage<Error>(HasSubstr("absent.tetray: cannot read")));
}

TEST_F(BadBakedFile, AnyFlippedBitIsNoticed) {
    const std::string good = bytes_of(caged);
    for (std::size_t at = 0; at < good.size(); at += at < header_size ? 1 : 37) {
        std::string bad = good;
        bad[at] ^= 1 << at % 8;
        expect_error(bad, at < checksum_at ? "" : "damaged");
    }
}

TEST_F(BadBakedFile, WrongIndicesAreRefused) {
    expect_refusal([](Cage& cage) { cage.groups[0].vertices[7] = 99; }, "vertex 99 is used");
    expect_refusal([](Cage& cage) { cage.trees.source_triangles[3] = 108; }, "triangle 108 is used");
    expect_refusal([](Cage& cage) { cage.binding.terms[0].joint = 2; }, "joint 2 is used");
    expect_refusal([](Cage& cage) { cage.binding = {}; }, "terms of the binding");
    expect_refusal([](Cage& cage) { cage.topology.nodes[0].children[0] = 0; }, "node 0 is reached twice");
    expect_refusal([](Cage& cage) { cage.trees.nodes[0].leaf_base += 1000; }, "is used, but there are only");
    expect_refusal([](Cage& cage) { cage.trees.leaves[0].corners[0] |= masked_flag; }, "corners");
}

TEST_F(BadBakedFile, TreesThatAreTooDeepAreRefused) {
    expect_refusal(
        [](Cage& cage) {
            std::vector<StaticNode>& nodes = cage.trees.nodes;
            StaticNode link = nodes[0];
            link.inner_count = 1;
            for (auto& [lower, upper] : link.planes) lower.fill(0x7BFF), upper.fill(0xFBFF);
            for (std::size_t level = 0, last = 0; level < max_tree_depth; ++level, last = link.node_base) {
                link.node_base = nodes.size();
                nodes.push_back(std::exchange(nodes[last], link));
            }
        },
        "the depth of a tree is 17");
}

/// A build with sanitizers makes the most of this.
TEST_F(BadBakedFile, WrongContentsUnderARightChecksumAreRefusedOrSafe) {
    const BakeOptions lattice{.deform = Deform::cage, .cage_resolution = {{1, 2, 1}}};
    Random random(3);
    int refused = 0, traced = 0;
    for (const Asset& asset : {caged, bake(masked_sphere(2), lattice), bake(cached_sphere(2), lattice),
                               bake(morphing_sphere(2), {Deform::exact})}) {
        const std::string good = bytes_of(asset);
        for (int trial = 0; trial < 400; ++trial) {
            std::string bad = good;
            bad[header_size + random.below(bad.size() - header_size)] ^= 1 + random.below(255);
            const std::uint64_t checksum = XXH3_64bits(&bad[header_size], bad.size() - header_size);
            std::memcpy(&bad[checksum_at], &checksum, sizeof checksum);
            try {
                hits_of(load_asset(folder.write("bad.tetray", bad)), 0.1F, 64);
                ++traced;
            } catch (const Error&) {
                ++refused;
            }
        }
    }
    EXPECT_GT(refused, 100);
    EXPECT_GT(traced, 100);
}

}  // namespace
}  // namespace tetray::test
