// Distances from the origin. Nothing here branches, so a loop over eight of them becomes one vector step.
#pragma once

#include "core/lanes.h"

namespace tetray {

/// Below any square length that matters, and still a normal float.
inline constexpr float least_square = 0x1p-120F;

struct TrianglePoint {
    float square;  ///< Of its distance.
    float u, v;    ///< The weights of the second and third corner.
};

/// Each candidate is a true point of the triangle, so a sliver, whose normal is noise, errs only by its
/// width.
TETRAY_HD TrianglePoint nearest_on_triangle(Vec3 a, Vec3 b, Vec3 c) {
    struct EdgePoint {
        float square, share;
    };
    const auto on_edge = [](Vec3 from, Vec3 edge) {
        const float share = min(max(-dot(from, edge) / max(dot(edge, edge), least_square), 0), 1);
        const Vec3 point = from + edge * share;
        return EdgePoint{dot(point, point), share};
    };
    const auto choose = [](bool condition, TrianglePoint yes, TrianglePoint no) {
        return TrianglePoint{select(condition, yes.square, no.square), select(condition, yes.u, no.u),
                             select(condition, yes.v, no.v)};
    };
    const Vec3 ab = b - a, ac = c - a;
    const EdgePoint first = on_edge(a, ab), second = on_edge(a, ac), third = on_edge(b, c - b);
    TrianglePoint best = choose(second.square < first.square, {second.square, 0, second.share},
                                {first.square, first.share, 0});
    best = choose(third.square < best.square, {third.square, 1 - third.share, third.share}, best);

    // Scaling keeps the fourth powers in range.
    const float scale = 1 / max(max(max_abs(ab), max_abs(ac)), least_square);
    const Vec3 x = ab * scale, y = ac * scale, normal = cross(x, y), turned = cross(normal, a);
    const float per_area = scale / max(dot(normal, normal), least_square);
    const float u = -dot(turned, y) * per_area, v = dot(turned, x) * per_area;
    const Vec3 point = a + (ab * u + ac * v);
    const float square = dot(point, point);
    // Distances cannot tell points apart near the minimum, so the foot wins whatever rounding leaves open.
    const float lead = min(min(min(u, v), 1 - u - v), best.square * (1 + 16 * roundoff) - square);
    return choose(lead >= 0, {square, u, v}, best);
}

/// An affine image of local space, which may be flat: the point f lies at `origin + x f.x + y f.y + z f.z`.
class LocalFrame {
public:
    /// Points are computed from numbers no larger than `size`.
    TETRAY_HD LocalFrame(Vec3 origin, Vec3 x, Vec3 y, Vec3 z, float size)
        : origin_(origin), x_(x), y_(y), z_(z), slack_(32 * roundoff * size) {
        per_square_ = {1 / max(dot(x, x), least_square), 1 / max(dot(y, y), least_square),
                       1 / max(dot(z, z), least_square)};
    }

    TETRAY_HD Vec3 point(Vec3 f) const { return origin_ + vector(f); }

    /// At most the square distance to the image of a box. It guesses the nearest point as if the axes were
    /// orthogonal, which is then exact, and measures to the plane that touches the box from that direction.
    TETRAY_HD float least_square_to(Vec3 lower, Vec3 upper) const {
        const Vec3 half = (upper - lower) * 0.5F, center = point(lower + half);
        const Vec3 toward = center - vector(min(max(along(center) * per_square_, -half), half));
        const Vec3 reach = along(toward) * half;
        const float gap = dot(toward, center) - abs(reach.x) - abs(reach.y) - abs(reach.z);
        const float distance = max(gap / sqrtf(max(dot(toward, toward), least_square)) - slack_, 0);
        return distance * distance;
    }

    /// Whether the axes are at right angles, but for rounding, as those of most copies are.
    TETRAY_HD bool is_orthogonal() const {
        const Vec3 products{dot(x_, y_), dot(y_, z_), dot(z_, x_)};
        const Vec3 cosines =
            (products * per_square_) * (products * Vec3{per_square_.y, per_square_.z, per_square_.x});
        return max_abs(cosines) <= 16 * roundoff * roundoff;
    }

    /// For such a frame, what gives the same bound in far fewer steps.
    struct Orthogonal {
        Vec3 place, lengths;  ///< The local coordinates of the origin, and the axes' lengths.
        float slack;

        TETRAY_HD float least_square_to(Vec3 lower, Vec3 upper) const {
            const Vec3 gap =
                max(max(lower - place, place - upper) * lengths - Vec3{slack, slack, slack}, Vec3{0, 0, 0});
            return dot(gap, gap) * (1 - 32 * roundoff);
        }
    };

    TETRAY_HD Orthogonal as_orthogonal() const {
        return {-along(origin_) * per_square_, {length(x_), length(y_), length(z_)}, slack_};
    }

private:
    TETRAY_HD Vec3 vector(Vec3 f) const { return x_ * f.x + y_ * f.y + z_ * f.z; }
    TETRAY_HD Vec3 along(Vec3 v) const { return {dot(v, x_), dot(v, y_), dot(v, z_)}; }

    Vec3 origin_, x_, y_, z_, per_square_;
    float slack_;
};

}  // namespace tetray
