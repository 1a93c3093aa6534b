// A scene that has been edited for long answers as one that was just made.
#include <algorithm>
#include <map>

#include "core/oracle.h"
#include "core/rigs.h"
#include "support/devices.h"
#include "support/errors.h"

namespace tetray::test {
namespace {

TETRAY_SUITE_ON_EACH_DEVICE(Living);

/// All that edits can say of one copy.
struct Record {
    std::size_t asset = 0;
    std::array<Transform, 2> keys;
    std::uint32_t mask = ~0U, material = no_id;
    Culling culling = Culling::none;
    std::optional<double> clip_time;
};

/// Makes random edits, and keeps its own account of them by custom id.
class Editor {
public:
    Editor(const Device& device, std::uint32_t seed) : scene(device), random_(seed) {
        scene.add_material({});
    }

    Scene scene;

    void edit() {
        std::erase_if(handles_, [](const Handle& handle) { return handle.copies.is_stale(); });
        if (handles_.empty() || random_.below(8) == 0) return add();
        const Handle& whole = handles_[random_.below(handles_.size())];
        const bool is_whole = random_.below(3) == 0;
        const std::size_t first = is_whole ? 0 : random_.below(whole.copies.size());
        const std::size_t count =
            is_whole ? whole.copies.size() : 1 + random_.below(whole.copies.size() - first);
        Handle part{whole.copies.slice(first, count), static_cast<std::uint32_t>(whole.first_id + first)};
        if (!part.copies.is_stale()) change(part, random_.below(is_whole ? 8 : 9));
    }

    /// The same copies, each added on its own.
    Scene fresh(const CommitOptions& options) const {
        Scene result(Device({.kind = DeviceKind::cpu}));
        result.add_material({});
        for (const auto& [id, record] : records_) {
            Copies copy = result.add(assets_[record.asset]);
            copy.set_transforms(Span(record.keys).first(record.keys[0].rows == record.keys[1].rows ? 1 : 2),
                                record.keys[0].rows == record.keys[1].rows ? 1 : 2);
            copy.set_ids({&id, 1});
            copy.set_masks({&record.mask, 1});
            copy.set_materials({&record.material, 1});
            copy.set_culling(record.culling);
            if (record.clip_time) copy.set_clip(0, *record.clip_time);
        }
        result.commit(options);
        return result;
    }

    std::size_t size() const { return records_.size(); }

private:
    struct Handle {
        Copies copies;
        std::uint32_t first_id;
    };

    Transform anywhere() { return Transform::place(random_.in_cube(12), random_.in_cube(90)); }

    /// Half of the arrays go through the device's memory.
    template <class T, class Call>
    void give(const std::vector<T>& values, const Call& call) {
        const Buffer<T> buffer(scene.device(), values);
        call(random_.below(2) == 0 ? buffer.span() : Span(values));
    }

    void add() {
        const std::size_t asset = random_.below(assets_.size());
        std::vector<Transform> transforms(1 + random_.below(40));
        std::vector<std::uint32_t> ids;
        for (Transform& transform : transforms) {
            transform = anywhere();
            records_[ids.emplace_back(next_id_++)] = {asset, {transform, transform}};
        }
        handles_.push_back({scene.add(assets_[asset], transforms), ids.front()});
        give(ids, [&](Span<const std::uint32_t> given) { handles_.back().copies.set_ids(given); });
    }

    /// Lets `draw` change each copy's record, and returns what it gives for each.
    template <class Draw>
    auto for_each_copy(const Handle& handle, const Draw& draw) {
        std::vector<std::invoke_result_t<Draw, Record&>> values;
        for (std::uint32_t i = 0; i < handle.copies.size(); ++i) {
            Record removed;
            const auto found = records_.find(handle.first_id + i);
            values.push_back(draw(found != records_.end() ? found->second : removed));
        }
        return values;
    }

    void change(Handle& handle, std::size_t kind) {
        Copies& copies = handle.copies;
        if (kind == 0) {
            give(for_each_copy(handle, [&](Record& r) { return r.keys[0] = r.keys[1] = anywhere(); }),
                 [&](Span<const Transform> given) { copies.set_transforms(given); });
        } else if (kind == 1) {
            std::vector<Transform> keys;
            for (const auto& pair : for_each_copy(handle, [&](Record& r) {
                     return r.keys = {r.keys[1],
                                      r.keys[1] * Transform::place(random_.in_cube(1), random_.in_cube(40))};
                 }))
                keys.insert(keys.end(), pair.begin(), pair.end());
            give(keys, [&](Span<const Transform> given) { copies.set_transforms(given, 2); });
        } else if (kind == 2) {
            give(for_each_copy(handle, [&](Record& r) { return r.mask = 1 + random_.below(3); }),
                 [&](Span<const std::uint32_t> given) { copies.set_masks(given); });
        } else if (kind == 3) {
            const auto culling = static_cast<Culling>(random_.below(3));
            copies.set_culling(culling);
            copies.set_materials(for_each_copy(handle, [&](Record& r) {
                r.culling = culling;
                return r.material = random_.below(2) == 0 ? 0 : no_id;
            }));
        } else if (kind == 4 || kind == 5) {
            copies.set_clip(0, for_each_copy(handle, [&](Record& r) {
                                return r.clip_time.emplace(random_.uniform(0, 0.8F));
                            }));
        } else if (kind == 6) {
            const std::size_t asset = random_.below(assets_.size());
            for_each_copy(handle, [&](Record& r) { return r.clip_time.reset(), r.asset = asset; });
            copies.set_asset(assets_[asset]);
        } else if (kind == 7) {
            for_each_copy(handle, [&](Record& r) { return r.clip_time = std::nullopt; });
            copies.set_still();
        } else {
            for (std::uint32_t i = 0; i < copies.size(); ++i) records_.erase(handle.first_id + i);
            copies.remove();
        }
    }

    const std::array<Asset, 3> assets_{bake(puppet(3)),
                                       bake(puppet(4), {.deform = Deform::cage, .tolerance = 0.05F}),
                                       bake(wobbling_sphere(3))};
    Random random_;
    std::vector<Handle> handles_;
    std::map<std::uint32_t, Record> records_;
    std::uint32_t next_id_ = 1000;
};

void expect_alike(const Queries& edited, const Queries& fresh, Span<const Ray> rays) {
    const std::vector<Hit> hits = edited.intersect(rays), expected = fresh.intersect(rays);
    std::vector<SurfacePoint> points(rays.size()), expected_points(rays.size());
    edited.surfaces(hits, points);
    fresh.surfaces(expected, expected_points);
    for (std::size_t i = 0; i < rays.size(); ++i) {
        ASSERT_EQ(std::tuple(hits[i].t, hits[i].id, hits[i].triangle, points[i].material_override),
                  std::tuple(expected[i].t, expected[i].id, expected[i].triangle,
                             expected_points[i].material_override));
        if (!hits[i]) continue;
        ASSERT_LT(length(points[i].position - expected_points[i].position), 1e-4F);
        ASSERT_LT(length(points[i].shading_normal - expected_points[i].shading_normal), 1e-4F);
    }
}

TEST_P(Living, AnyEditsGiveTheHitsOfAFreshSceneAndLeaveSnapshotsAlone) {
    for (std::uint32_t seed = 1; seed <= 3; ++seed) {
        Editor editor(device(), seed);
        Random random(seed);
        std::vector<Ray> rays = rays_through({{-12, -12, -12}, {12, 12, 12}}, 600, seed);
        for (Ray& ray : rays) ray.mask = 1 + random.below(3), ray.time = random.uniform(0, 0.1F);
        std::vector<std::pair<Snapshot, Scene>> held;
        for (int frame = 0; frame < 60; ++frame) {
            for (std::size_t edits = random.below(6); edits-- > 0;) editor.edit();
            const CommitOptions options{.duration = frame / 7 % 2 * 0.1, .keys = 3};
            const CommitStats stats = random.below(3) == 0 ? editor.scene.commit_async(options).get()
                                                           : editor.scene.commit(options);
            ASSERT_EQ(stats.instances, editor.size());
            Scene fresh = editor.fresh(options);
            ASSERT_NO_FATAL_FAILURE(expect_alike(editor.scene, fresh, rays)) << seed << ", " << frame;
            for (const auto& [snapshot, then] : held)
                ASSERT_NO_FATAL_FAILURE(expect_alike(snapshot, then, rays));
            if (random.below(3) == 0 && !held.empty()) held.erase(held.begin());
            if (random.below(5) == 0) held.emplace_back(editor.scene.snapshot(), std::move(fresh));
        }
    }
}

TEST_P(Living, AHandleOutlivesOtherCopiesAndIsAnErrorOnceItsOwnAreGone) {
    Scene scene(device());
    const Asset asset = bake(cube());
    Copies first = scene.add(asset, row_of(3));
    Copies second = scene.add(asset, Transform::place({40, 0, 0}));
    first[1].remove();
    EXPECT_THAT([&] { first[1].set_still(); }, fails_with("is stale"));
    EXPECT_THAT([&] { first.slice(2, 2); }, fails_with("there are only 3"));

    const Copies heir = scene.add(asset, Transform::place({60, 0, 0}));
    EXPECT_EQ(heir.first_instance(), 1);
    EXPECT_TRUE(first[1].is_stale());
    first.set_transforms(row_of(3));
    EXPECT_EQ(scene.commit().instances, 4);
    EXPECT_EQ(instance_at(scene, 4), no_id);
    EXPECT_EQ(instance_at(scene, 60), 1);

    const Hit hit = scene.intersect(Ray{{8, 0, 5}, {0, 0, -1}});
    first.remove();
    scene.commit();
    EXPECT_EQ(scene.surface(hit).copies, no_id);
    scene.add(asset);
    EXPECT_THAT([&] { first.remove(); }, fails_with("is stale"));
    EXPECT_THAT([&] { first.form(); }, fails_with("is stale"));
    EXPECT_THAT([&] { first.slice(0, 0).remove(); }, fails_with("is stale"));
    EXPECT_THAT([&] { second.set_materials(std::array{0U}); }, fails_with("the scene has only 0"));
    second.set_transforms(std::array{Transform::place({80, 0, 0})});
    scene.commit();
    EXPECT_EQ(instance_at(scene, 80), 3);
}

TEST_P(Living, RemovingAnAssetsLastCopyFreesIt) {
    Scene scene(device());
    scene.add(bake(cube()));
    const std::size_t before = scene.commit().bytes;
    Copies large = scene.add(bake(sphere(60)));
    large.set_wind({}, 0);
    EXPECT_GT(scene.commit().bytes, before + 1'000'000);
    large.remove();
    EXPECT_LT(scene.commit().bytes, before + 2'000);
}

TEST_P(Living, CullingHidesOneSideOfEachFormEvenInAMirror) {
    for (const Form form : all_forms) {
        for (const float mirror : {1.0F, -1.0F}) {
            Posed posed = pose_as(form, device(), sphere(6), twist,
                                  Transform::place({0, 0, 0}, {10, 20, 30}, {mirror, 1, 1}));
            std::vector<Ray> rays = rays_through({{-0.2F, -0.2F, -0.2F}, {0.2F, 0.2F, 0.2F}}, 300, 1);
            for (Ray& ray : rays) ray.origin += normalize(ray.direction) * -5;
            rays.resize(rays.size() + 64, rays.front());  // These go as packets.
            const Crossings both = posed.scene.intersect_all(rays);
            for (const Culling culling : {Culling::back, Culling::front}) {
                posed.scene.copies().front().set_culling(culling);
                posed.scene.commit();
                const std::vector<Hit> hits = posed.scene.intersect(rays);
                for (std::size_t i = 0; i < rays.size(); ++i)
                    ASSERT_EQ(hits[i].t, both.hits[both.offsets[i] + (culling == Culling::back ? 0 : 1)].t);
            }
        }
    }
}

}  // namespace
}  // namespace tetray::test
