#include <utility>

#include "io/builtin/modelling.h"
#include "io/builtin/models.h"
#include "render/blend.h"

namespace tetray::builtin {
namespace {

constexpr int twig_level = 6;
constexpr int forks_per_branch = 4;
constexpr int leaves_per_twig = 43;
constexpr std::uint32_t branch_sides = 8;
constexpr std::uint32_t bark_material = 0;
constexpr std::uint32_t leaf_material = 1;

/// Decides the crown's size, and with it how many tetrahedra of the cage are occupied.
constexpr std::uint32_t shape_seed = 7;

struct Branch {
    Vec3 base{0, 0, 0};
    Vec3 direction{0, 1, 0};
    float length = 3.6F;
    float radius = 0.3F;
    int level = 0;
    float ripeness = 0.4F;  ///< From green leaves at 0 to golden ones at 1. Forks inherit most of it.

    Vec3 at(float share) const { return base + direction * (length * share); }
};

class TreeGrower {
public:
    Mesh grow() && {
        add_branch({});
        return std::move(mesh_);
    }

private:
    void add_branch(const Branch& branch) {
        add_wood(branch);
        if (branch.level == twig_level) {
            for (int leaf = 0; leaf < leaves_per_twig; ++leaf) add_leaf(branch);
        } else {
            for (int index = 0; index < forks_per_branch; ++index) add_branch(fork(branch));
        }
    }

    Branch fork(const Branch& parent) {
        constexpr Vec3 toward_light{0, 0.1F, 0};
        return {.base = parent.at(shape_.uniform(0.6F, 1)),
                .direction = normalize(parent.direction + shape_.direction() * 0.95F + toward_light),
                .length = parent.length * 0.68F,
                .radius = parent.radius / 2,
                .level = parent.level + 1,
                .ripeness = parent.ripeness + paint_.uniform(-0.15F, 0.15F)};
    }

    void add_wood(const Branch& branch) {
        const Vec3 first = shape_.across(branch.direction);
        const Vec3 second = cross(branch.direction, first);
        add_grid(mesh_, branch_sides, 2, [&](std::uint32_t side, std::uint32_t ring) {
            const float angle = full_turn * static_cast<float>(side % branch_sides) / branch_sides;
            const float along = static_cast<float>(ring) / 2;
            const Vec3 outward = first * std::cos(angle) + second * std::sin(angle);
            const Vec3 bark = Vec3{0.17F, 0.135F, 0.1F} * (side % 2 == 0 ? 1 : 0.7F);
            return Vertex{branch.at(along) + outward * (branch.radius * (1 - 0.4F * along)), bark, outward};
        });
        mesh_.materials.resize(mesh_.triangles.size(), bark_material);
    }

    void add_leaf(const Branch& twig) {
        Vec3 stalk = twig.at(shape_.uniform());
        const float reach = shape_.uniform(0, 0.3F);
        stalk += shape_.direction() * reach;
        const Vec3 midrib = shape_.direction();
        const Vec3 sideways = shape_.across(midrib);
        const Vec3 fold = cross(midrib, sideways) * 0.005F;
        const float ripeness = saturate(twig.ripeness + paint_.uniform(-0.2F, 0.2F));
        const Vec3 color = mix(Vec3{0.13F, 0.36F, 0.04F}, Vec3{0.6F, 0.58F, 0.06F}, ripeness);

        add_grid(mesh_, 2, 2, [&](std::uint32_t column, std::uint32_t row) {
            const float half_width = row == 1 ? 0.022F : 0.008F;
            const Vec3 offset = column == 1 ? fold : sideways * (column == 0 ? -half_width : half_width);
            return Vertex{stalk + midrib * (0.035F * static_cast<float>(row)) + offset, color};
        });
        mesh_.materials.resize(mesh_.triangles.size(), leaf_material);
    }

    Mesh mesh_;
    Random shape_{shape_seed};
    Random paint_{0};
};

}  // namespace

Model tree() {
    return {.name = "tree",
            .mesh = TreeGrower().grow(),
            .materials = {{.name = "bark", .base_color = {1, 1, 1, 1}},
                          {.name = "leaf", .base_color = {1, 1, 1, 1}, .translucency = 0.5F}}};
}

}  // namespace tetray::builtin
