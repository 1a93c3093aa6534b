#include "io/tables/hit_table.h"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <string>
#include <utility>

#include "io/files.h"
#include "io/tables/npy.h"

namespace tetray {
namespace {

constexpr std::size_t column_count = 6;
constexpr std::size_t rows_per_block = 16384;

/// Room for the longest row of text: a 20-digit ray, two 10-digit ids, three 15-letter floats, separators.
constexpr std::size_t max_row_bytes = 128;

std::int64_t signed_id(std::uint32_t id) {
    return id == no_id ? -1 : std::int64_t{id};
}

char* put_text_row(char* out, std::size_t ray, const Hit& hit) {
    char* const end = out + max_row_bytes;
    const auto put = [&](auto... values) {
        ((out = std::to_chars(out, end, values).ptr, *out++ = ','), ...);
    };
    put(ray, hit.t, signed_id(hit.instance), signed_id(hit.triangle), hit.u, hit.v);
    out[-1] = '\n';
    return out;
}

char* put_binary_row(char* out, std::size_t ray, const Hit& hit) {
    const std::array<double, column_count> row{static_cast<double>(ray),
                                               hit.t,
                                               static_cast<double>(signed_id(hit.instance)),
                                               static_cast<double>(signed_id(hit.triangle)),
                                               hit.u,
                                               hit.v};
    return std::copy_n(reinterpret_cast<const char*>(row.data()), sizeof(row), out);
}

/// The bytes of the block of rows that starts at `first`.
std::string encode_block(const Crossings& crossings, std::size_t first, bool binary) {
    const auto& [offsets, hits] = crossings;
    const std::size_t end = std::min(first + rows_per_block, hits.size());
    std::string bytes((end - first) * max_row_bytes, '\0');
    char* out = bytes.data();
    std::size_t ray = offsets.empty() ? 0 : std::ranges::upper_bound(offsets, first) - offsets.begin() - 1;
    for (std::size_t row = first; row < end; ++row) {
        if (offsets.empty()) ray = row;
        while (!offsets.empty() && offsets[ray + 1] <= row) ++ray;
        out = binary ? put_binary_row(out, ray, hits[row]) : put_text_row(out, ray, hits[row]);
    }
    bytes.resize(out - bytes.data());
    return bytes;
}

}  // namespace

void write_hits(const Crossings& crossings, const std::filesystem::path& path) {
    const bool binary = lower_case_extension(path) == ".npy";
    OutputFile file(path);
    if (binary) {
        write_npy_header(file.stream(), "<f8", {crossings.hits.size(), column_count});
    } else {
        file.stream() << "ray,t,instance,triangle,u,v\n";
    }
    std::size_t next_row = 0;
    const auto start = [&](tbb::flow_control& flow) {
        if (next_row >= crossings.hits.size()) flow.stop();
        return std::exchange(next_row, next_row + rows_per_block);
    };
    const auto encode = [&](std::size_t first) { return encode_block(crossings, first, binary); };
    const auto write = [&](const std::string& bytes) { file.stream() << bytes; };
    tbb::parallel_pipeline(
        2 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()),
        tbb::make_filter<void, std::size_t>(tbb::filter_mode::serial_in_order, start) &
            tbb::make_filter<std::size_t, std::string>(tbb::filter_mode::parallel, encode) &
            tbb::make_filter<std::string, void>(tbb::filter_mode::serial_in_order, write));
    file.finish();
}

}  // namespace tetray
