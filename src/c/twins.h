// The C types that are laid out as their C++ twins are, and so pass through with no copy.
#pragma once

#include <cstddef>
#include <type_traits>

#include "tetray/sensors.h"
#include "tetray/tetray.h"

namespace tetray::c {

/// `Twin<C>::Cpp` is the C++ type that a C type stands for. A number is its own twin.
template <class C>
struct Twin {
    static_assert(std::is_arithmetic_v<C>);
    using Cpp = C;
};

template <class CType, class CppType>
struct SameLayout {
    using C = CType;
    using Cpp = CppType;
    static_assert(sizeof(C) == sizeof(Cpp) && alignof(C) == alignof(Cpp) &&
                  std::is_trivially_copyable_v<Cpp>);
};

#define SAME(field) (offsetof(C, field) == offsetof(Cpp, field) && sizeof(C::field) == sizeof(Cpp::field))
#define TETRAY_TWIN(Name, fields_match)                          \
    template <>                                                  \
    struct Twin<Tetray##Name> : SameLayout<Tetray##Name, Name> { \
        static_assert(fields_match);                             \
    }

TETRAY_TWIN(Vec2, SAME(x) && SAME(y));
TETRAY_TWIN(Vec3, SAME(x) && SAME(y) && SAME(z));
TETRAY_TWIN(Vec3d, SAME(x) && SAME(y) && SAME(z));
TETRAY_TWIN(Vec4, SAME(x) && SAME(y) && SAME(z) && SAME(w));
TETRAY_TWIN(Box, SAME(lower) && SAME(upper));
TETRAY_TWIN(Transform, SAME(rows));
TETRAY_TWIN(PreciseTransform, SAME(rows));
TETRAY_TWIN(Joint, SAME(node) && SAME(inverse_bind));
TETRAY_TWIN(Influence, SAME(joint) && SAME(weight));
TETRAY_TWIN(Playback, SAME(clip) && SAME(weight) && SAME(offset) && SAME(speed));
TETRAY_TWIN(Ray, SAME(origin) && SAME(direction) && SAME(tmin) && SAME(tmax) && SAME(time) && SAME(mask));
TETRAY_TWIN(PreciseRay,
            SAME(origin) && SAME(direction) && SAME(tmin) && SAME(tmax) && SAME(time) && SAME(mask));
TETRAY_TWIN(Hit, SAME(t) && SAME(instance) && SAME(triangle) && SAME(u) && SAME(v) && SAME(piece) &&
                     SAME(piece_u) && SAME(piece_v) && SAME(time) && SAME(id));
TETRAY_TWIN(Strided, SAME(data) && SAME(stride) && SAME(axis_stride) && SAME(is_double));
TETRAY_TWIN(RayCost, SAME(nodes) && SAME(tetrahedra) && SAME(static_nodes) && SAME(triangles));
TETRAY_TWIN(Probe, SAME(position) && SAME(radius) && SAME(time) && SAME(mask));
TETRAY_TWIN(ClosestPoint, SAME(hit) && SAME(position));
TETRAY_TWIN(SurfacePoint, SAME(position) && SAME(normal) && SAME(shading_normal) && SAME(uv) && SAME(color) &&
                              SAME(copies) && SAME(asset) && SAME(material) && SAME(material_override) &&
                              SAME(departure) && SAME(clearance) && SAME(time));
TETRAY_TWIN(Viewpoint,
            SAME(eye) && SAME(pixel_size) && SAME(max_pixels) && SAME(forward) && SAME(half_diagonal));
TETRAY_TWIN(SensorPose, SAME(position) && SAME(forward) && SAME(up) && SAME(time));
TETRAY_TWIN(Beam, SAME(elevation) && SAME(azimuth) && SAME(delay));
TETRAY_TWIN(Pulse, SAME(direction) && SAME(time));
TETRAY_TWIN(LidarPoint, SAME(position) && SAME(range) && SAME(intensity) && SAME(time) && SAME(instance) &&
                            SAME(id) && SAME(column) && SAME(beam) && SAME(lidar) && SAME(return_number) &&
                            SAME(return_count));

#undef SAME

/// An enumeration, by its last value in each language.
#define TETRAY_ENUM_TWIN(CType, c_last, cpp_last)          \
    template <>                                            \
    struct Twin<CType> {                                   \
        using Cpp = decltype(cpp_last);                    \
        static constexpr const char* name = #CType;        \
        static constexpr int last = c_last;                \
        static_assert(last == static_cast<int>(cpp_last)); \
    }

TETRAY_ENUM_TWIN(TetrayDeviceKind, TETRAY_DEVICE_CUDA, DeviceKind::cuda);
TETRAY_ENUM_TWIN(TetrayWrap, TETRAY_WRAP_MIRROR, Wrap::mirror);
TETRAY_ENUM_TWIN(TetrayProperty, TETRAY_PROPERTY_MORPH_WEIGHTS, Channel::Property::morph_weights);
TETRAY_ENUM_TWIN(TetrayInterpolation, TETRAY_INTERPOLATION_CUBIC_SPLINE, Interpolation::cubic_spline);
TETRAY_ENUM_TWIN(TetrayDeform, TETRAY_DEFORM_EXACT, Deform::exact);
TETRAY_ENUM_TWIN(TetrayCageWeights, TETRAY_WEIGHTS_NEAREST_VERTEX, CageWeights::nearest_vertex);
TETRAY_ENUM_TWIN(TetrayForm, TETRAY_FORM_CAGE, Form::cage);
TETRAY_ENUM_TWIN(TetrayCulling, TETRAY_CULLING_FRONT, Culling::front);
TETRAY_ENUM_TWIN(TetrayScanPattern, TETRAY_PATTERN_ZIGZAG, ScanPattern::zigzag);
TETRAY_ENUM_TWIN(TetrayKeptEchoes, TETRAY_KEEP_LAST, KeptEchoes::last);
TETRAY_ENUM_TWIN(TetrayPointFrame, TETRAY_FRAME_SWEEP, PointFrame::sweep);

static_assert(TETRAY_NO_ID == no_id);

}  // namespace tetray::c
