#include "animation/clip.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_transform.hpp>

#include "core/glm_bridge.h"

namespace tetray {
namespace {

/// A channel at one time: between two keys, or on one.
class Sampler {
public:
    Sampler(const Channel& channel, double time) : channel_(channel), width_(values_per_key(channel)) {
        const auto& times = channel.times;
        const auto later = std::ranges::upper_bound(times, static_cast<float>(time)) - times.begin();
        before_ = std::max<std::ptrdiff_t>(later - 1, 0);
        after_ = std::min<std::size_t>(later, times.size() - 1);
        span_ = double{times[after_]} - times[before_];
        if (span_ > 0 && channel.interpolation != Interpolation::step) {
            fraction_ = std::clamp((time - times[before_]) / span_, 0.0, 1.0);
        }
    }

    std::size_t width() const { return width_; }

    double number(std::size_t component) const {
        const auto at = [&](std::size_t set) { return double{channel_.values[set * width_ + component]}; };
        const double s = fraction_;
        if (channel_.interpolation != Interpolation::cubic_spline)
            return std::lerp(at(before_), at(after_), s);
        const double eased = s * s * (3 - 2 * s);
        const double tangents = (1 - s) * at(3 * before_ + 2) - s * at(3 * after_);
        return std::lerp(at(3 * before_ + 1), at(3 * after_ + 1), eased) + span_ * s * (1 - s) * tangents;
    }

    glm::dvec3 vector() const { return {number(0), number(1), number(2)}; }

    glm::dquat rotation() const {
        if (channel_.interpolation == Interpolation::cubic_spline) {
            return glm::dquat::wxyz(number(3), number(0), number(1), number(2));
        }
        const auto key = [&](std::size_t index) {
            const float* q = &channel_.values[4 * index];
            return glm::normalize(to_quaternion({q[0], q[1], q[2], q[3]}));
        };
        return glm::slerp(key(before_), key(after_), fraction_);
    }

private:
    const Channel& channel_;
    std::size_t width_;
    std::size_t before_, after_;
    double span_;
    double fraction_ = 0;
};

struct NodePose {
    glm::dvec3 translation;
    glm::dquat rotation;
    glm::dvec3 scale;

    glm::dmat4 matrix() const {
        glm::dmat4 result = glm::scale(glm::mat4_cast(glm::normalize(rotation)), scale);
        result[3] = glm::dvec4(translation, 1);
        return result;
    }
};

}  // namespace

float Clip::duration() const {
    float last = 0;
    for (const Channel& channel : channels) {
        if (!channel.times.empty()) last = std::max(last, channel.times.back());
    }
    return last;
}

std::size_t values_per_key(const Channel& channel) {
    if (channel.property == Channel::Property::rotation) return 4;
    if (channel.property != Channel::Property::morph_weights) return 3;
    const std::size_t sets = channel.interpolation == Interpolation::cubic_spline ? 3 : 1;
    return channel.values.size() / (channel.times.size() * sets);
}

void sample_clip(const Rig& rig, const Clip& clip, double time, Span<Transform> joints,
                 Span<float> morph_weights) {
    const double duration = clip.duration();
    const double looped = duration > 0 ? time - duration * std::floor(time / duration) : 0;

    std::vector<NodePose> poses(rig.nodes.size());
    std::ranges::transform(rig.nodes, poses.begin(), [](const Node& node) {
        return NodePose{to_glm(node.translation), to_quaternion(node.rotation), to_glm(node.scale)};
    });
    std::ranges::copy(rig.morph_weights, morph_weights.begin());
    for (const Channel& channel : clip.channels) {
        const Sampler sampler(channel, looped);
        switch (channel.property) {
            case Channel::Property::translation:
                poses[channel.target].translation = sampler.vector();
                break;
            case Channel::Property::rotation:
                poses[channel.target].rotation = sampler.rotation();
                break;
            case Channel::Property::scale:
                poses[channel.target].scale = sampler.vector();
                break;
            case Channel::Property::morph_weights:
                for (std::size_t i = 0; i < sampler.width(); ++i) {
                    morph_weights[channel.target + i] = static_cast<float>(sampler.number(i));
                }
                break;
        }
    }

    std::vector<glm::dmat4> to_model(rig.nodes.size());
    for (std::size_t i = 0; i < rig.nodes.size(); ++i) {
        const Node& node = rig.nodes[i];
        const glm::dmat4 local = node.matrix ? to_glm(*node.matrix) : poses[i].matrix();
        to_model[i] = node.parent ? to_model[*node.parent] * local : local;
    }
    std::ranges::transform(rig.joints, joints.begin(), [&](const Joint& joint) {
        return from_glm(to_model[joint.node] * to_glm(joint.inverse_bind));
    });
}

}  // namespace tetray
