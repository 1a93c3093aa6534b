#include "io/gltf/document.h"

#include <bit>
#include <cstring>

#include "io/gltf/meshopt.h"
#include "io/gltf/uri.h"

namespace tetray::gltf {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF's numbers are copied as they are");

constexpr std::size_t glb_header_size = 12;
constexpr std::size_t chunk_header_size = 8;

struct Chunks {
    std::string_view json;
    std::optional<std::string_view> binary;
};

std::uint32_t word_at(std::string_view bytes, std::size_t offset) {
    std::uint32_t word = 0;
    std::memcpy(&word, &bytes[offset], sizeof word);
    return word;
}

Chunks split_glb(std::string_view file) {
    if (file.size() < glb_header_size) fail("truncated: the file has only {} bytes", file.size());
    const std::uint32_t version = word_at(file, 4);
    const std::uint32_t length = word_at(file, 8);
    if (version != 2) fail("the GLB version is {}, but only 2 is supported", version);
    if (length > file.size()) fail("truncated: the file has {} of its {} bytes", file.size(), length);

    Chunks chunks;
    for (std::size_t offset = glb_header_size; offset + chunk_header_size <= length;) {
        const std::size_t size = word_at(file, offset);
        const std::string_view type = file.substr(offset + 4, 4);
        offset += chunk_header_size;
        if (size > length - offset)
            fail("a chunk claims {} bytes, but only {} remain", size, length - offset);
        if (type == "JSON" && chunks.json.empty()) chunks.json = file.substr(offset, size);
        if (type == std::string_view("BIN\0", 4) && !chunks.binary) chunks.binary = file.substr(offset, size);
        offset += size;
    }
    if (chunks.json.empty()) fail("the GLB file has no JSON chunk");
    return chunks;
}

void check_version(const Json& asset) {
    const std::string_view version = asset["version"].text();
    if (!version.starts_with("2.") && version != "2") {
        fail("the glTF version is {:?}, but only 2.0 is supported", version);
    }
    const std::string_view needed = asset["minVersion"].text_or("2.0");
    if (needed != "2.0") fail("the file needs glTF {:?}, but only 2.0 is supported", needed);
}

}  // namespace

Document::Document(std::string_view file, std::filesystem::path folder, const LoadOptions& options)
    : folder_(std::move(folder)), options_(options) {
    if (file.empty()) fail("the file is empty");
    const Chunks chunks = file.starts_with("glTF") ? split_glb(file) : Chunks{.json = file};
    tree_ = parse_json(chunks.json);
    binary_chunk_ = chunks.binary;
    check_version((*this)["asset"]);
    buffers_ = std::vector<LazyBytes>((*this)["buffers"].size());
    decoded_views_ = std::vector<LazyBytes>((*this)["bufferViews"].size());
}

std::string_view Document::buffer_view(const Json& reference) const {
    const Json view = reference.follow("bufferViews");
    for (const std::string_view name : {"KHR_meshopt_compression", "EXT_meshopt_compression"}) {
        if (const Json compression = view.extension(name)) {
            return decoded_views_[reference.integer()].get(
                [&] { return decode_meshopt(compression, slice(compression)); });
        }
    }
    return slice(view);
}

std::string Document::read(const Json& uri) const {
    return read_uri(uri, folder_, options_);
}

std::string_view Document::buffer(const Json& reference) const {
    const Json buffer = reference.follow("buffers");
    const std::size_t index = reference.integer();
    const Json uri = buffer["uri"];
    const std::string_view bytes =
        !uri && index == 0 && binary_chunk_ ? *binary_chunk_ : buffers_[index].get([&] { return read(uri); });
    const std::size_t length = buffer["byteLength"].integer();
    if (length > bytes.size()) buffer.fail("is truncated: it has {} of its {} bytes", bytes.size(), length);
    return bytes.substr(0, length);
}

std::string_view Document::slice(const Json& range) const {
    const std::string_view bytes = buffer(range["buffer"]);
    const std::size_t offset = range["byteOffset"].integer_or(0);
    const std::size_t length = range["byteLength"].integer();
    if (offset + length > bytes.size()) {
        range.fail("ends at byte {}, but its buffer has only {}", offset + length, bytes.size());
    }
    return bytes.substr(offset, length);
}

}  // namespace tetray::gltf
