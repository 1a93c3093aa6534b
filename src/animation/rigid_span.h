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
    float half_angle;  ///< Up to a quarter turn. NaN if one key mirrors the other.
    std::array<Vec3, 3> stretch;

    RigidSpan() = default;

    /// For a last key.
    TETRAY_HD explicit RigidSpan(const Transform& only)
        : first(only), travel{}, axis{}, half_angle(0), stretch{} {}

    TETRAY_HD RigidSpan(const Transform& from, const Transform& to)
        : first(from), travel(to.translation() - from.translation()) {
        const Matrix undo = inverse(linear_part(from));
        const Matrix change = product(linear_part(to), undo);
        const Matrix turn = nearest_rotation(change);
        find_axis(turn);
        if (!(determinant(change) > 0)) half_angle = std::numeric_limits<float>::quiet_NaN();

        const Matrix shape = product(undo, product(transposed(turn), linear_part(to)));
        stretch = {to_float(shape.x - Vec3d{1, 0, 0}), to_float(shape.y - Vec3d{0, 1, 0}),
                   to_float(shape.z - Vec3d{0, 0, 1})};
        // Rotations in floats differ in shape by this much.
        if (stretch_size() <= 4 * roundoff) stretch = {};
    }

    TETRAY_HD bool is_usable() const { return first.is_usable() && half_angle >= 0; }
    TETRAY_HD float stretch_size() const {
        return max(max_abs(stretch[0]), max(max_abs(stretch[1]), max_abs(stretch[2])));
    }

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
        if (stretch_size() == 0) return;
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

    /// How far a point may stray from the straight line between its two ends: an eighth of its largest
    /// acceleration. It lies within `radius` of the object's origin, in world units, at both ends.
    TETRAY_HD float bulge(float radius) const {
        const float angle = 2 * half_angle;
        return (angle * angle + (stretch_size() > 0 ? 4 * angle : 0)) * radius / 8;
    }

private:
    /// The orthogonal factor, by Newton's iteration (Higham, "Computing the Polar Decomposition", 1986).
    static TETRAY_HD Matrix nearest_rotation(Matrix m) {
        const auto size = [](const Matrix& a) { return dot(a.x, a.x) + dot(a.y, a.y) + dot(a.z, a.z); };
        // With the scaling, ten steps suffice for any matrix that can be inverted in doubles.
        for (int step = 0; step < 12; ++step) {
            const Matrix other = transposed(inverse(m));
            const double scale = sqrt(sqrt(size(other) / size(m))), a = scale / 2, b = 1 / (2 * scale);
            const Matrix next{m.x * a + other.x * b, m.y * a + other.y * b, m.z * a + other.z * b};
            const double change = size(next - m);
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
        for (int i = 0; i < 3; ++i) {
            const Vec3d unit{i == 0 ? 1.0 : 0.0, i == 1 ? 1.0 : 0.0, i == 2 ? 1.0 : 0.0};
            const Vec3d row = r[i] + transposed(r)[i] + unit * (1 - trace);
            if (!(row[i] > largest)) continue;
            largest = row[i];
            vector = skew[i] < 0 ? -row : row;
            real = fabs(skew[i]);
        }
        axis = normalize(to_float(vector));
        half_angle = static_cast<float>(atan2(sqrt(dot(vector, vector)), real));
        if (half_angle <= roundoff / 4) half_angle = 0;
    }
};

}  // namespace tetray
