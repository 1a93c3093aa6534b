// libpng compresses on one thread, which takes longer than a GPU takes to render the frame. Here bands of
// rows are compressed side by side, and joined into one deflate stream.
#include <tbb/parallel_for.h>
#include <zlib.h>

#include <algorithm>
#include <string>
#include <string_view>

#include "core/fail.h"
#include "io/files.h"
#include "tetray/io.h"

namespace tetray {
namespace {

/// Bands do not depend on the thread count, so neither does the file.
constexpr std::size_t pixels_per_band = 1 << 15;

struct Band {
    std::string compressed;
    std::size_t filtered_size = 0;
    uLong checksum = 0;  ///< Adler-32 of the filtered rows.
};

std::string big_endian(std::uint32_t value) {
    return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
            static_cast<char>(value)};
}

/// Applies PNG's filter "Up", which stores each row's difference from the row above.
template <int Channels>
std::vector<Bytef> filter_rows(const Image& image, std::size_t first_row, std::size_t end_row) {
    constexpr Bytef no_filter = 0;
    constexpr Bytef up_filter = 2;
    const std::size_t width = image.width;
    std::vector<Bytef> filtered((end_row - first_row) * (1 + width * Channels));
    Bytef* next = filtered.data();
    for (std::size_t row = first_row; row < end_row; ++row) {
        const auto* pixels = &image.pixels[row * width];
        *next++ = row == 0 ? no_filter : up_filter;
        for (const auto* pixel = pixels; pixel < pixels + width; ++pixel) {
            const auto above = row == 0 ? std::array<std::uint8_t, 4>{} : *(pixel - width);
            for (int channel = 0; channel < Channels; ++channel) *next++ = (*pixel)[channel] - above[channel];
        }
    }
    return filtered;
}

/// Each band ends on a byte boundary, and only the last one ends the stream.
Band compress_band(std::vector<Bytef> filtered, bool is_last) {
    constexpr int memory_level = 8;
    constexpr std::size_t flush_bytes = 16;  // `deflateBound` leaves no room for the marker of a flush.
    z_stream stream{};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, memory_level, Z_RLE) != Z_OK) {
        throw std::bad_alloc();
    }
    std::string compressed(deflateBound(&stream, filtered.size()) + flush_bytes, '\0');
    stream.next_in = filtered.data();
    stream.avail_in = filtered.size();
    stream.next_out = reinterpret_cast<Bytef*>(compressed.data());
    stream.avail_out = compressed.size();
    deflate(&stream, is_last ? Z_FINISH : Z_SYNC_FLUSH);
    compressed.resize(stream.total_out);
    deflateEnd(&stream);
    return {std::move(compressed), filtered.size(), adler32_z(1, filtered.data(), filtered.size())};
}

std::vector<Band> compress_bands(const Image& image, bool is_opaque) {
    const std::size_t rows_per_band = std::max<std::size_t>(1, pixels_per_band / image.width);
    std::vector<Band> bands((image.height + rows_per_band - 1) / rows_per_band);
    tbb::parallel_for(std::size_t{0}, bands.size(), [&](std::size_t index) {
        const std::size_t first = index * rows_per_band;
        const std::size_t end = std::min<std::size_t>(first + rows_per_band, image.height);
        bands[index] =
            compress_band(is_opaque ? filter_rows<3>(image, first, end) : filter_rows<4>(image, first, end),
                          end == image.height);
    });
    return bands;
}

void write_chunk(std::ostream& stream, const char* type, const std::string& data) {
    const std::string body = type + data;
    stream << big_endian(data.size()) << body
           << big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

}  // namespace

void save_png(const Image& image, const std::filesystem::path& path) {
    const std::size_t count = image.pixels.size();
    if (count != std::size_t{image.width} * image.height) {
        fail("{}: an image of {} x {} cannot have {} pixels", path.string(), image.width, image.height,
             count);
    }
    if (count == 0 || count > max_image_pixels) {
        fail("{}: the image has {} pixels, but may have 1 to {}", path.string(), count, max_image_pixels);
    }
    OutputFile file(path);
    const bool is_opaque =
        std::ranges::all_of(image.pixels, [](const auto& pixel) { return pixel[3] == 0xFF; });

    constexpr char bit_depth = 8;
    constexpr char rgb = 2;
    constexpr char rgba = 6;
    constexpr const char* zlib_header = "\x78\x01";
    const std::string format{bit_depth, is_opaque ? rgb : rgba, 0, 0, 0};
    file.stream() << "\x89PNG\r\n\x1A\n";
    write_chunk(file.stream(), "IHDR", big_endian(image.width) + big_endian(image.height) + format);
    write_chunk(file.stream(), "IDAT", zlib_header);
    uLong checksum = 1;
    for (const Band& band : compress_bands(image, is_opaque)) {
        write_chunk(file.stream(), "IDAT", band.compressed);
        checksum = adler32_combine(checksum, band.checksum, static_cast<z_off_t>(band.filtered_size));
    }
    write_chunk(file.stream(), "IDAT", big_endian(checksum));
    write_chunk(file.stream(), "IEND", "");
    file.finish();
}

}  // namespace tetray
