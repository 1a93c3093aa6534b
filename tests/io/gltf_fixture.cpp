#include "gltf_fixture.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace tetray::test {
namespace {

std::string padded(std::string bytes, char filler) {
    bytes.resize((bytes.size() + 3) / 4 * 4, filler);
    return bytes;
}

std::string word(std::size_t value) {
    return bytes_of<std::uint32_t>({static_cast<std::uint32_t>(value)});
}

}  // namespace

GltfFixture::GltfFixture()
    : json_(std::make_shared<nlohmann::json>(nlohmann::json::parse(
          R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
              "meshes": [{"name": "leaves"}], "accessors": [], "bufferViews": []})"))) {
    set_accessor("attributes/POSITION", "VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0});
}

void GltfFixture::set(const std::string& pointer, const std::string& json) {
    const nlohmann::json::json_pointer place(pointer.starts_with('/') ? pointer
                                                                      : "/meshes/0/primitives/0/" + pointer);
    if (json.empty()) {
        (*json_)[place.parent_pointer()].erase(place.back());
    } else {
        (*json_)[place] = nlohmann::json::parse(json);
    }
}

void GltfFixture::set_view(const std::string& pointer, const std::string& bytes) {
    set(pointer, std::to_string(json_->at("bufferViews").size()));
    set("/bufferViews/-",
        fmt::format(R"({{"buffer": 0, "byteOffset": {}, "byteLength": {}}})", buffer.size(), bytes.size()));
    buffer += padded(bytes, 0);
    set("/buffers/0/byteLength", std::to_string(buffer.size()));
}

std::string GltfFixture::set_accessor(const std::string& pointer, const std::string& type, int component,
                                      std::size_t numbers, const std::string& bytes) {
    const std::string index = std::to_string(json_->at("accessors").size());
    const std::size_t width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
    std::string accessor = "/accessors/" + index;
    set(accessor, fmt::format(R"({{"type": "{}", "componentType": {}, "count": {}}})", type, component,
                              numbers / width));
    set_view(accessor + "/bufferView", bytes);
    set(pointer, index);
    return accessor;
}

void GltfFixture::animate(int animation, int node, const std::string& path, const std::vector<float>& times,
                          const std::vector<float>& values, const std::string& interpolation) {
    const std::string base = fmt::format("/animations/{}", animation);
    const std::size_t index = (*json_)["animations"][animation]["samplers"].size();
    const std::string sampler = fmt::format("{}/samplers/{}", base, index);
    set(sampler + "/interpolation", '"' + interpolation + '"');
    set_accessor(sampler + "/input", "SCALAR", times);
    set_accessor(sampler + "/output",
                 path == "weights"    ? "SCALAR"
                 : path == "rotation" ? "VEC4"
                                      : "VEC3",
                 values);
    set(base + "/channels/-",
        fmt::format(R"({{"sampler": {}, "target": {{"node": {}, "path": "{}"}}}})", index, node, path));
}

std::vector<std::string> GltfFixture::leaves() const {
    const nlohmann::json flat = json_->flatten();
    std::vector<std::string> pointers;
    for (const auto& item : flat.items()) pointers.push_back(item.key());
    return pointers;
}

std::string GltfFixture::gltf() const {
    return json_->dump();
}

std::string GltfFixture::glb() const {
    const std::string text = padded(gltf(), ' ');
    const std::string chunks =
        word(text.size()) + "JSON" + text + word(buffer.size()) + "BIN" + '\0' + buffer;
    return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
}

std::string GltfFixture::glb_with(const std::string& pointer, const std::string& json) {
    const nlohmann::json before = *json_;
    set(pointer, json);
    std::string bytes = glb();
    *json_ = before;
    return bytes;
}

void GltfFixture::expect_error(const std::string& text) const {
    EXPECT_THAT([&] { load_glb(); }, fails_with(text));
}

void GltfFixture::expect_error_with(const std::string& pointer, const std::string& json,
                                    const std::string& text) {
    EXPECT_THAT([&] { load(folder.write("model.glb", glb_with(pointer, json))); }, fails_with(text));
}

}  // namespace tetray::test
