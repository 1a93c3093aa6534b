#include "embree_trace.h"

#include <algorithm>

namespace tetray::bench {
namespace {

/// Embree lays out single rays and packets alike, as arrays of N, which its RTCRayN accessors index.
template <class RayHit, unsigned N>
struct Packet {
    RayHit data;
    alignas(64) std::array<int, N> valid{};

    explicit Packet(Span<const Ray> rays) {
        RTCRayN* out = ray();
        for (unsigned i = 0; i < N; ++i) {
            const Ray& in = rays[std::min<std::size_t>(i, rays.size() - 1)];
            valid[i] = i < rays.size() && in.tmin < in.tmax ? -1 : 0;
            RTCRayN_org_x(out, N, i) = in.origin.x;
            RTCRayN_org_y(out, N, i) = in.origin.y;
            RTCRayN_org_z(out, N, i) = in.origin.z;
            RTCRayN_dir_x(out, N, i) = in.direction.x;
            RTCRayN_dir_y(out, N, i) = in.direction.y;
            RTCRayN_dir_z(out, N, i) = in.direction.z;
            RTCRayN_tnear(out, N, i) = in.tmin;
            RTCRayN_tfar(out, N, i) = in.tmax;
            RTCRayN_time(out, N, i) = 0;
            RTCRayN_mask(out, N, i) = in.mask;
            RTCRayN_flags(out, N, i) = 0;
            RTCHitN_geomID(hit(), N, i) = RTC_INVALID_GEOMETRY_ID;
        }
    }

    bool is_empty() const { return std::ranges::count(valid, 0) == N; }
    RTCRayN* ray() { return reinterpret_cast<RTCRayN*>(&data.ray); }
    RTCHitN* hit() { return reinterpret_cast<RTCHitN*>(&data.hit); }
};

constexpr RTCRayQueryFlags flags_for(unsigned size) {
    return size == 1 ? RTC_RAY_QUERY_FLAG_INCOHERENT : RTC_RAY_QUERY_FLAG_COHERENT;
}

template <class RayHit, unsigned N, class Call>
void intersect(Span<const Ray> rays, Span<Hit> hits, const Call& call) {
    RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.flags = flags_for(N);
    for (std::size_t first = 0; first < rays.size(); first += N) {
        const std::size_t count = std::min<std::size_t>(N, rays.size() - first);
        Packet<RayHit, N> packet(rays.subspan(first, count));
        if (!packet.is_empty()) call(packet.valid.data(), &packet.data, &arguments);
        for (unsigned i = 0; i < count; ++i) {
            RTCHitN* hit = packet.hit();
            hits[first + i] =
                RTCHitN_geomID(hit, N, i) == RTC_INVALID_GEOMETRY_ID
                    ? Hit{}
                    : Hit{RTCRayN_tfar(packet.ray(), N, i), RTCHitN_geomID(hit, N, i),
                          RTCHitN_primID(hit, N, i), RTCHitN_u(hit, N, i), RTCHitN_v(hit, N, i)};
        }
    }
}

template <class RayHit, unsigned N, class Call>
void occluded(Span<const Ray> rays, Span<std::uint8_t> results, const Call& call) {
    RTCOccludedArguments arguments;
    rtcInitOccludedArguments(&arguments);
    arguments.flags = flags_for(N);
    for (std::size_t first = 0; first < rays.size(); first += N) {
        const std::size_t count = std::min<std::size_t>(N, rays.size() - first);
        Packet<RayHit, N> packet(rays.subspan(first, count));
        if (!packet.is_empty()) call(packet.valid.data(), &packet.data.ray, &arguments);
        for (unsigned i = 0; i < count; ++i)
            results[first + i] = RTCRayN_tfar(packet.ray(), N, i) < 0 ? 1 : 0;
    }
}

}  // namespace

void embree_intersect(RTCScene scene, int packet_size, Span<const Ray> rays, Span<Hit> hits) {
    if (packet_size == 16) {
        intersect<RTCRayHit16, 16>(
            rays, hits, [&](auto* valid, auto* ray, auto* how) { rtcIntersect16(valid, scene, ray, how); });
    } else if (packet_size == 8) {
        intersect<RTCRayHit8, 8>(
            rays, hits, [&](auto* valid, auto* ray, auto* how) { rtcIntersect8(valid, scene, ray, how); });
    } else {
        intersect<RTCRayHit, 1>(rays, hits,
                                [&](auto*, auto* ray, auto* how) { rtcIntersect1(scene, ray, how); });
    }
}

void embree_occluded(RTCScene scene, int packet_size, Span<const Ray> rays, Span<std::uint8_t> results) {
    if (packet_size == 16) {
        occluded<RTCRayHit16, 16>(
            rays, results, [&](auto* valid, auto* ray, auto* how) { rtcOccluded16(valid, scene, ray, how); });
    } else if (packet_size == 8) {
        occluded<RTCRayHit8, 8>(
            rays, results, [&](auto* valid, auto* ray, auto* how) { rtcOccluded8(valid, scene, ray, how); });
    } else {
        occluded<RTCRayHit, 1>(rays, results,
                               [&](auto*, auto* ray, auto* how) { rtcOccluded1(scene, ray, how); });
    }
}

}  // namespace tetray::bench
