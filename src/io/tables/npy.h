// NumPy's .npy format, for plain arrays of numbers.
#pragma once

#include <cstddef>
#include <filesystem>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "tetray/math.h"

namespace tetray {

/// An array of 32- or 64-bit floats or signed integers, of either byte order.
class NpyArray {
public:
    explicit NpyArray(const std::filesystem::path& path);

    const std::vector<std::size_t>& shape() const { return shape_; }
    std::size_t size() const { return size_; }

    /// Whether the first index runs fastest in the file, and not the last.
    bool is_fortran_order() const { return fortran_order_; }

    /// An element, by its place in the file.
    double operator[](std::size_t index) const;

private:
    void read_type(std::string_view type, const std::string& file);
    void read_shape(std::string_view tuple, const std::string& file);

    std::string bytes_;
    std::size_t data_offset_ = 0;
    std::vector<std::size_t> shape_;
    std::size_t size_ = 1;
    std::size_t element_bytes_ = 0;
    bool fortran_order_ = false;
    bool big_endian_ = false;
    bool integer_ = false;
};

/// Starts a file whose elements follow in row-major order. `type` is NumPy's, such as "<f4".
void write_npy_header(std::ostream& stream, std::string_view type, const std::vector<std::size_t>& shape);

/// Writes an array, whole or not at all.
void save_npy(Span<const std::byte> elements, std::string_view type, const std::vector<std::size_t>& shape,
              const std::filesystem::path& path);

/// Writes float32 of shape (height, width, 3).
inline void save_npy(Span<const Vec3> pixels, std::size_t width, std::size_t height,
                     const std::filesystem::path& path) {
    save_npy(std::as_bytes(pixels), "<f4", {height, width, 3}, path);
}

}  // namespace tetray
