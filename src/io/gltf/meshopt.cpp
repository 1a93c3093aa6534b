#include "io/gltf/meshopt.h"

#include <meshoptimizer.h>

namespace tetray::gltf {
namespace {

/// The best case of any mode: one byte for four constant bytes of each of 256 vertices.
constexpr std::size_t max_compression_ratio = 1024;

/// The library only asserts these, so they are checked here.
struct Strides {
    std::size_t step;
    std::size_t largest;
};
constexpr Strides vertex_strides{4, 256};
constexpr Strides index_strides{2, 4};

struct Mode {
    int (*decode)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
    Strides strides;
    std::size_t count_step = 1;
};

struct Filter {
    void (*apply)(void*, std::size_t, std::size_t) = nullptr;
    Strides strides{1, vertex_strides.largest};
};

Mode read_mode(const Json& mode) {
    return mode.choice<Mode>({{"ATTRIBUTES", {meshopt_decodeVertexBuffer, vertex_strides}},
                              {"TRIANGLES", {meshopt_decodeIndexBuffer, index_strides, 3}},
                              {"INDICES", {meshopt_decodeIndexSequence, index_strides}}});
}

Filter read_filter(const Json& filter) {
    if (!filter) return {};
    return filter.choice<Filter>({{"NONE", {}},
                                  {"OCTAHEDRAL", {meshopt_decodeFilterOct, {4, 8}}},
                                  {"QUATERNION", {meshopt_decodeFilterQuat, {8, 8}}},
                                  {"EXPONENTIAL", {meshopt_decodeFilterExp, vertex_strides}},
                                  {"COLOR", {meshopt_decodeFilterColor, {4, 8}}}});
}

}  // namespace

std::string decode_meshopt(const Json& compression, std::string_view compressed) {
    const Mode mode = read_mode(compression["mode"]);
    const Filter filter = read_filter(compression["filter"]);
    const std::size_t count = compression["count"].integer();
    const std::size_t stride = compression["byteStride"].integer();
    for (const auto [step, largest] : {mode.strides, filter.strides}) {
        if (stride == 0 || stride % step != 0 || stride > largest) {
            compression["byteStride"].fail("is {}, but must be a multiple of {} up to {}", stride, step,
                                           largest);
        }
    }
    if (count % mode.count_step != 0) {
        compression["count"].fail("is {}, but must be a multiple of {}", count, mode.count_step);
    }
    if (count * stride > compressed.size() * max_compression_ratio) {
        compression["count"].fail("is {}, more than {} compressed bytes can hold", count, compressed.size());
    }

    std::string bytes(count * stride, '\0');
    const auto* source = reinterpret_cast<const unsigned char*>(compressed.data());
    if (mode.decode(bytes.data(), count, stride, source, compressed.size()) != 0) {
        compression.fail("holds damaged data");
    }
    if (filter.apply != nullptr) filter.apply(bytes.data(), count, stride);
    return bytes;
}

}  // namespace tetray::gltf
