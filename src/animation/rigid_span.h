// A copy's transform from one key to the next. It travels in a straight line, turns at an even rate about one
// axis, and changes its shape linearly, so a rotation stays a rotation.
#pragma once

#include "core/linear.h"

namespace tetray {

/// At a fraction f of the way, the linear part is Turn(f) * First * (1 + f * stretch).
struct alignas(16) RigidSpan {
    InverseTransform first;
    Vec3 travel;
    Vec3 axis;
    float half_angle;             ///< Up to a quarter turn. NaN if one key mirrors the other.
    std::array<Vec3, 3> stretch;  ///< It starts with NaN if there is none.

    RigidSpan() = default;

    /// For a last key.
    TETRAY_HD explicit RigidSpan(const Transform& only)
        : first(only), travel{0, 0, 0}, axis{0, 0, 0}, half_angle(0) {
        stretch[0].x = none;
    }

    TETRAY_HD RigidSpan(const Transform& from, const Transform& to) : RigidSpan(from) {
        travel = to.translation() - from.translation();
        const Matrix undo = inverse(linear_part(from));
        const Matrix change = product(linear_part(to), undo);
        const auto less_one = [](const Matrix& m) { return m - Matrix{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}; };
        // Two rotations in floats differ in shape by a few roundings.
        const bool only_turns =
            square(less_one(product(change, transposed(change)))) <= 256 * roundoff * roundoff;
        const Matrix turn = only_turns ? change : nearest_rotation(change);
        find_axis(turn);
        if (!(determinant(change) > 0)) half_angle = none;
        if (only_turns) return;
        const Matrix shape = less_one(product(undo, product(transposed(turn), linear_part(to))));
        stretch = {to_float(shape.x), to_float(shape.y), to_float(shape.z)};
    }

    TETRAY_HD bool is_usable() const { return first.is_usable() && half_angle >= 0; }
    TETRAY_HD bool has_stretch() const { return !std::isnan(stretch[0].x); }

    /// Takes vectors from world to object space. At the fraction 0 that is exactly what `first` does.
    template <class F, std::size_t Count>
    TETRAY_HD void undo(F fraction, std::array<Vector3<F>, Count>& vectors) const {
        if (half_angle != 0) {
            const F half = F(half_angle) * fraction, quarter = half * F(0.5F);
            const F quarter_sine = quarter * sinc(quarter);
            const F cosine = F(1) - F(2) * quarter_sine * quarter_sine;
            const Vector3<F> spin = broadcast<F>(axis) * (half * sinc(half));
            for (Vector3<F>& v : vectors) {
                const Vector3<F> twice = cross(spin, v) * F(2);
                v = v - twice * cosine + cross(spin, twice);
            }
        }
        for (Vector3<F>& v : vectors) v = first.vector(v);
        if (!has_stretch()) return;
        const auto row = [&](int i, Vec3 unit) {
            return broadcast<F>(unit) + broadcast<F>(stretch[i]) * fraction;
        };
        const Vector3<F> x = row(0, {1, 0, 0}), y = row(1, {0, 1, 0}), z = row(2, {0, 0, 1});
        const Vector3<F> yz = cross(y, z), zx = cross(z, x), xy = cross(x, y);
        const F scale = F(1) / dot(x, yz);
        for (Vector3<F>& v : vectors) v = (yz * v.x + zx * v.y + xy * v.z) * scale;
    }

    /// Turns an origin and a direction.
    template <class F>
    TETRAY_HD std::array<Vector3<F>, 2> undo_ray(F fraction, Vector3<F> origin, Vector3<F> direction) const {
        std::array ray{origin - broadcast<F>(first.origin) - broadcast<F>(travel) * fraction, direction};
        undo(fraction, ray);
        return ray;
    }

    TETRAY_HD InverseTransform at(float fraction) const {
        std::array<Vec3, 3> columns{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
        undo(fraction, columns);
        InverseTransform result;
        for (int i = 0; i < 3; ++i) result.rows[i] = {columns[0][i], columns[1][i], columns[2][i]};
        result.origin = first.origin + travel * fraction;
        return result;
    }

    /// The rate at which a point of the object moves in the world, in units a span.
    TETRAY_HD Vec3 velocity(float fraction, Vec3 point) const {
        const Transform to_world = at(fraction).forward();
        const Vec3 rigid = travel + cross(axis, to_world.vector(point)) * (2 * half_angle);
        if (!has_stretch()) return rigid;
        const Matrix rate{to_double(stretch[0]), to_double(stretch[1]), to_double(stretch[2])};
        const double f = fraction;
        const Matrix m = product(
            inverse(Matrix{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}} + Matrix{rate.x * f, rate.y * f, rate.z * f}),
            rate);
        const Vec3d p = to_double(point);
        return rigid + to_world.vector(to_float({dot(m.x, p), dot(m.y, p), dot(m.z, p)}));
    }

    /// How far a point may stray from the straight line between its two ends: an eighth of its largest
    /// acceleration. It lies within `radius` of the object's origin, in world units, at both ends.
    TETRAY_HD float bulge(float radius) const {
        const float angle = 2 * half_angle;
        return (angle * angle + (has_stretch() ? 4 * angle : 0)) * radius / 8;
    }

private:
    static constexpr float none = not_a_number;

    static TETRAY_HD double square(const Matrix& a) { return dot(a.x, a.x) + dot(a.y, a.y) + dot(a.z, a.z); }

    /// The orthogonal factor, by Newton's iteration (Higham, "Computing the Polar Decomposition", 1986).
    static TETRAY_HD Matrix nearest_rotation(Matrix m) {
        // With the scaling, ten steps suffice for any matrix that can be inverted in doubles.
        for (int step = 0; step < 12; ++step) {
            const Matrix other = transposed(inverse(m));
            const double scale = sqrt(sqrt(square(other) / square(m))), a = scale / 2, b = 1 / (2 * scale);
            const Matrix next{m.x * a + other.x * b, m.y * a + other.y * b, m.z * a + other.z * b};
            const double change = square(next - m);
            m = next;
            if (change < 1e-10) break;  // The error is about this square of the step.
        }
        return m;
    }

    TETRAY_HD void find_axis(const Matrix& r) {
        // Each row of this is the quaternion times one of its parts. The largest is the most exact.
        const Vec3d skew{r.z.y - r.y.z, r.x.z - r.z.x, r.y.x - r.x.y};
        const double trace = r.x.x + r.y.y + r.z.z;
        Vec3d vector = skew;
        double real = 1 + trace, largest = real;
        for (int i = 0; i < 3 && trace < 1; ++i) {
            const Vec3d unit{i == 0 ? 1.0 : 0.0, i == 1 ? 1.0 : 0.0, i == 2 ? 1.0 : 0.0};
            const Vec3d row = r[i] + transposed(r)[i] + unit * (1 - trace);
            if (!(row[i] > largest)) continue;
            largest = row[i];
            vector = skew[i] < 0 ? -row : row;
            real = fabs(skew[i]);
        }
        const double sine = sqrt(dot(vector, vector)), tangent = sine / real, s = tangent * tangent;
        // Most turns are small, and there the series is exact to a float.
        const double angle =
            s < 0.01 ? tangent * (1 - s * (1.0 / 3 - s * (1.0 / 5 - s * (1.0 / 7)))) : atan2(sine, real);
        if (!(angle > roundoff / 4)) return;
        axis = to_float(vector * (1 / sine));
        half_angle = static_cast<float>(angle);
    }
};

}  // namespace tetray
