#include "io/tables/npy.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstring>

#include "core/fail.h"
#include "io/files.h"

namespace tetray {
namespace {

static_assert(std::endian::native == std::endian::little);

/// A file is this, two bytes of version, the header's length, the header (a Python dict), and the elements.
constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t length_offset = magic.size() + 2;
constexpr int newest_version = 3;
constexpr std::size_t data_alignment = 64;

template <class T>
T load_element(const char* source, bool big_endian) {
    std::array<char, sizeof(T)> bytes{};
    std::memcpy(bytes.data(), source, sizeof(T));
    if (big_endian) std::ranges::reverse(bytes);
    return std::bit_cast<T>(bytes);
}

/// The header from the start of a key's value on.
std::string_view find_value(std::string_view header, std::string_view key, const std::string& file) {
    const std::size_t colon = header.find(':', header.find(key));
    const std::size_t start = header.find_first_not_of(": ", colon);
    if (start == std::string_view::npos) fail("{}: the NumPy header has no \"{}\"", file, key);
    return header.substr(start);
}

}  // namespace

NpyArray::NpyArray(const std::filesystem::path& path) : bytes_(read_file(path)) {
    const std::string file = path.string();
    if (!bytes_.starts_with(magic) || bytes_.size() < length_offset + sizeof(std::uint32_t)) {
        fail("{}: not a NumPy .npy file", file);
    }
    const int version = static_cast<unsigned char>(bytes_[magic.size()]);
    if (version < 1 || version > newest_version) {
        fail("{}: NumPy format version {} is not one of 1 to {}", file, version, newest_version);
    }
    const std::size_t length_bytes = version == 1 ? sizeof(std::uint16_t) : sizeof(std::uint32_t);
    std::uint32_t length = 0;
    std::memcpy(&length, bytes_.data() + length_offset, length_bytes);
    data_offset_ = length_offset + length_bytes + length;
    if (data_offset_ > bytes_.size()) fail("{}: truncated within the NumPy header", file);

    const std::string_view header(bytes_.data() + data_offset_ - length, length);
    read_type(find_value(header, "descr", file), file);
    fortran_order_ = find_value(header, "fortran_order", file).starts_with("True");
    read_shape(find_value(header, "shape", file), file);
}

void NpyArray::read_type(std::string_view type, const std::string& file) {
    if (type.starts_with('[')) fail("{}: holds a structured array; save a plain array of numbers", file);
    type = type.substr(1, type.find(type[0], 1) - 1);
    const auto is_among = [&](std::size_t i, std::string_view letters) {
        return letters.find(type[i]) != std::string_view::npos;
    };
    if (type.size() != 3 || !is_among(0, "<>") || !is_among(1, "fi") || !is_among(2, "48")) {
        fail("{}: the element type is {:?}, but must be float32, float64, int32 or int64", file,
             type.substr(0, data_alignment));
    }
    big_endian_ = type[0] == '>';
    integer_ = type[1] == 'i';
    element_bytes_ = type[2] - '0';
}

void NpyArray::read_shape(std::string_view tuple, const std::string& file) {
    bool overflow = false;
    while (true) {
        tuple.remove_prefix(std::min(tuple.find_first_not_of("(, "), tuple.size()));
        if (tuple.starts_with(')')) break;
        const auto [end, error] =
            std::from_chars(tuple.data(), tuple.data() + tuple.size(), shape_.emplace_back());
        if (error != std::errc()) fail("{}: the NumPy header has a damaged shape", file);
        tuple.remove_prefix(end - tuple.data());
        overflow |= __builtin_mul_overflow(size_, shape_.back(), &size_);
    }
    const std::size_t held = (bytes_.size() - data_offset_) / element_bytes_;
    if (overflow || size_ != held) {
        fail("{}: the shape is ({}), but the file holds {} numbers", file, fmt::join(shape_, ", "), held);
    }
}

double NpyArray::operator[](std::size_t index) const {
    const char* source = bytes_.data() + data_offset_ + index * element_bytes_;
    if (element_bytes_ == sizeof(float)) {
        if (integer_) return load_element<std::int32_t>(source, big_endian_);
        return load_element<float>(source, big_endian_);
    }
    if (integer_) return static_cast<double>(load_element<std::int64_t>(source, big_endian_));
    return load_element<double>(source, big_endian_);
}

void write_npy_header(std::ostream& stream, std::string_view type, const std::vector<std::size_t>& shape) {
    std::string header = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({},), }}", type,
                                     fmt::join(shape, ", "));
    const std::size_t unpadded = length_offset + sizeof(std::uint16_t) + header.size();
    header.append(data_alignment - 1 - unpadded % data_alignment, ' ').push_back('\n');
    const auto length = std::bit_cast<std::array<char, 2>>(static_cast<std::uint16_t>(header.size()));
    stream << magic << '\1' << '\0' << length[0] << length[1] << header;
}

void save_npy(Span<const std::byte> elements, std::string_view type, const std::vector<std::size_t>& shape,
              const std::filesystem::path& path) {
    OutputFile file(path);
    write_npy_header(file.stream(), type, shape);
    file.stream().write(reinterpret_cast<const char*>(elements.data()),
                        static_cast<std::streamsize>(elements.size()));
    file.finish();
}

}  // namespace tetray
