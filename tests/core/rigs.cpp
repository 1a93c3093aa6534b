#include "core/rigs.h"

#include <Eigen/Geometry>
#include <algorithm>

namespace tetray::test {
namespace {

using Eigen::Affine3d;
using Eigen::Quaterniond;
using Eigen::Vector3d;

Vector3d to_eigen(Vec3 v) {
    return {v.x, v.y, v.z};
}

Affine3d to_eigen(const Transform& transform) {
    Affine3d result = Affine3d::Identity();
    result.matrix().topRows<3>() =
        Eigen::Matrix<float, 3, 4, Eigen::RowMajor>(&transform.rows[0].x).cast<double>();
    return result;
}

struct Between {
    std::size_t before = 0, after = 0;
    double share = 0;

    Between(const std::vector<float>& times, double time) {
        while (after + 1 < times.size() && times[after] <= time) before = after++;
        if (times[after] <= time) before = after;
        if (before != after) share = (time - times[before]) / (times[after] - times[before]);
    }
};

struct Skeleton {
    std::vector<Affine3d> joints;
    std::vector<double> weights;

    Skeleton(const Rig& rig, const Clip& clip, double time)
        : weights(rig.morph_weights.begin(), rig.morph_weights.end()) {
        std::vector<Affine3d> nodes;
        for (const Node& node : rig.nodes) {
            Vector3d translation = to_eigen(node.translation), scale = to_eigen(node.scale);
            Quaterniond rotation(node.rotation.w, node.rotation.x, node.rotation.y, node.rotation.z);
            for (const Channel& channel : clip.channels) {
                if (channel.target != nodes.size() || channel.property == Channel::Property::morph_weights)
                    continue;
                const auto [from, to, share] = keys_of(channel, time);
                if (channel.property == Channel::Property::rotation) {
                    rotation = Quaterniond(from.data())
                                   .normalized()
                                   .slerp(share, Quaterniond(to.data()).normalized());
                } else {
                    (channel.property == Channel::Property::scale ? scale : translation) =
                        from + (to - from) * share;
                }
            }
            const Affine3d local = to_eigen(node.matrix.value_or(Transform{})) *
                                   (node.matrix ? Affine3d::Identity()
                                                : Eigen::Translation3d(translation) * rotation.normalized() *
                                                      Eigen::Scaling(scale));
            nodes.push_back(node.parent ? nodes[node.parent.value_or(0)] * local : local);
        }
        for (const Joint& joint : rig.joints)
            joints.push_back(nodes[joint.node] * to_eigen(joint.inverse_bind));
        for (const Channel& channel : clip.channels) {
            if (channel.property != Channel::Property::morph_weights) continue;
            const auto [from, to, share] = keys_of(channel, time);
            for (int i = 0; i < from.size(); ++i)
                weights[channel.target + i] = std::lerp(from[i], to[i], share);
        }
    }

    static std::tuple<Eigen::VectorXd, Eigen::VectorXd, double> keys_of(const Channel& channel, double time) {
        const Between keys(channel.times, time);
        const auto width = std::ssize(channel.values) / std::ssize(channel.times);
        const auto key = [&](std::size_t i) -> Eigen::VectorXd {
            return Eigen::Map<const Eigen::VectorXf>(&channel.values[i * width], width).cast<double>();
        };
        return {key(keys.before), key(keys.after),
                channel.interpolation == Interpolation::step ? 0 : keys.share};
    }
};

}  // namespace

Model puppet(int steps) {
    Model model = sphere(steps);
    Rig& rig = model.rig;
    rig.nodes = {{}, {.parent = 0, .translation = {0, 1, 0}}};
    rig.joints = {{0, {}}, {1, Transform::place({0, -1, 0})}};
    rig.influences_per_vertex = 2;
    rig.morph_weights = {0};
    MorphTarget& stretch = rig.morph_targets.emplace_back();
    for (const Vec3 p : model.mesh.positions) {
        // These sum to 2, and baking must scale them.
        rig.influences.insert(rig.influences.end(), {{0, 1 - p.y}, {1, 1 + p.y}});
        stretch.position_offsets.push_back({p.x, 0, 0});
    }
    const float half = std::sqrt(0.5F);
    model.clips = {
        {"bow",
         {{Channel::Property::rotation, 1, Interpolation::linear, {0, 2}, {0, 0, 0, 1, 0, 0, half, half}},
          {Channel::Property::morph_weights, 0, Interpolation::linear, {0, 2}, {0, 1}}}}};
    return model;
}

Bend puppet_pose(float degrees, float stretch, float lift) {
    const Transform joint =
        Transform::place({0, 1 + lift, 0}, {0, 0, degrees}) * Transform::place({0, -1, 0});
    return [joint, stretch](Vec3 p) {
        const Vec3 morphed{p.x * (1 + stretch), p.y, p.z};
        return morphed * ((1 - p.y) / 2) + joint.point(morphed) * ((1 + p.y) / 2);
    };
}

Model wobbling_sphere(int steps) {
    Model model = sphere(steps);
    Clip& clip = model.clips.emplace_back();
    for (int i = 0; i <= 10; ++i) {
        const float time = static_cast<float>(i) / 10;
        clip.frames.push_back({time, bent(model.mesh.positions, [&](Vec3 p) {
                                   return p * (1 + 0.2F * std::sin(3 * p.y + 6 * time));
                               })});
    }
    return model;
}

Model with_loose_triangles(const Model& model) {
    Model loose = model;
    loose.mesh = {};
    loose.rig.influences.clear();
    for (MorphTarget& target : loose.rig.morph_targets) target.position_offsets.clear();
    for (const Triangle& triangle : model.mesh.triangles) {
        const auto first = static_cast<std::uint32_t>(loose.mesh.positions.size());
        loose.mesh.triangles.push_back({first, first + 1, first + 2});
        for (const std::size_t vertex : triangle) {
            loose.mesh.positions.push_back(model.mesh.positions[vertex]);
            const std::size_t width = model.rig.influences_per_vertex;
            std::ranges::copy(Span(model.rig.influences).subspan(vertex * width, width),
                              std::back_inserter(loose.rig.influences));
            for (std::size_t i = 0; i < model.rig.morph_targets.size(); ++i)
                loose.rig.morph_targets[i].position_offsets.push_back(
                    model.rig.morph_targets[i].position_offsets[vertex]);
        }
    }
    return loose;
}

Model puppet_with_props() {
    Model model = puppet(30);
    model.mesh.normals.clear();
    Random random(3);
    for (const bool is_rigid : {true, false}) {
        const auto first = static_cast<std::uint32_t>(model.mesh.positions.size());
        const Mesh prop = cube().mesh;
        for (const auto& [a, b, c] : prop.triangles)
            model.mesh.triangles.push_back({first + a, first + b, first + c});
        for (const Vec3 p : prop.positions) {
            model.mesh.positions.push_back(p * 0.2F + Vec3{is_rigid ? 0.75F : -0.75F, 0.3F, 0.7F});
            const float share = is_rigid ? 1 : random.uniform();
            model.rig.influences.insert(model.rig.influences.end(), {{0, 1 - share}, {1, share}});
        }
    }
    return model;
}

std::vector<Vec3> pose_slowly(const Model& model, std::size_t clip, double time) {
    const Rig& rig = model.rig;
    const Skeleton skeleton(rig, model.clips[clip], time);
    std::vector<Vec3> points = model.mesh.positions;
    if (const std::vector<Frame>& frames = model.clips[clip].frames; !frames.empty()) {
        std::vector<float> times(frames.size());
        std::ranges::transform(frames, times.begin(), &Frame::time);
        const Between keys(times, time);
        std::ranges::transform(frames[keys.before].positions, frames[keys.after].positions, points.begin(),
                               [&](Vec3 a, Vec3 b) { return a + (b - a) * static_cast<float>(keys.share); });
    }
    for (const MorphTarget& target : rig.morph_targets) {
        for (std::size_t i = 0; i < target.position_offsets.size(); ++i)
            points[target.first_vertex + i] +=
                target.position_offsets[i] * static_cast<float>(skeleton.weights[target.weight]);
    }
    for (std::size_t i = 0; i < points.size(); ++i) {
        Vector3d sum = Vector3d::Zero();
        double total = 0;
        for (const auto& [joint, weight] :
             Span(rig.influences).subspan(i * rig.influences_per_vertex, rig.influences_per_vertex)) {
            if (weight != 0) sum += skeleton.joints[joint] * to_eigen(points[i]) * weight;
            total += weight;
        }
        const Eigen::Vector3f mean = (sum / total).cast<float>();
        if (total != 0) points[i] = {mean.x(), mean.y(), mean.z()};
    }
    return points;
}

}  // namespace tetray::test
