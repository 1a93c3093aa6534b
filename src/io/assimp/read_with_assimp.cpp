#include "io/assimp/read_with_assimp.h"

#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>

#include <assimp/Importer.hpp>

#include "core/fail.h"
#include "io/assimp/clips.h"
#include "io/assimp/obj_text.h"
#include "io/assimp/ply_file.h"
#include "io/assimp/recenter.h"
#include "io/assimp/stl_file.h"
#include "io/assimp/words.h"
#include "io/files.h"

namespace tetray::assimp {
namespace {

constexpr const char* library_name = "library.mtl";

/// Files by name. They are all that assimp can open.
struct MemoryFiles : Assimp::IOSystem {
    bool Exists(const char* name) const override { return files.contains(name); }
    char getOsSeparator() const override { return '/'; }
    void Close(Assimp::IOStream* stream) override { delete stream; }
    Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
        if (!Exists(name)) return nullptr;
        const std::string& bytes = files[name];
        return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
    }

    std::map<std::string, std::string> files;
};

std::string without_byte_order_mark(std::string bytes) {
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    if (bytes.starts_with(mark)) bytes.erase(0, mark.size());
    return bytes;
}

/// All material libraries as one. `base` becomes the folder of the last.
std::string read_libraries(Span<const std::string> lines, SideFiles& files, std::filesystem::path& base) {
    std::string text = "# assimp refuses a library of under 8 bytes.\n";
    const auto add = [&](std::string_view name) {
        const auto file = files.find(std::string(name));
        if (!file) return false;
        const std::string bytes = without_byte_order_mark(files.read(*file));
        for (std::string_view rest = bytes; !rest.empty();) text.append(trim(take_line(rest))).append("\n");
        base = file->parent_path();
        return true;
    };
    for (const std::string& line : lines) {
        // A line is one name with spaces, or several names.
        bool is_found = add(line);
        std::string_view rest = is_found ? std::string_view() : line;
        while (!rest.empty()) is_found |= add(take_word(rest));
        if (!is_found)
            files.warn(fmt::format("the material library {:?} is missing, so its materials are grey", line));
    }
    return text;
}

/// Checks the indices, which assimp's triangulation trusts.
FileTopology read_topology(const aiScene& scene, Purpose purpose) {
    FileTopology topology;
    for (const aiMesh* mesh : Span(scene.mMeshes, scene.mNumMeshes)) {
        topology.vertex_count += mesh->mNumVertices;
        for (const aiFace& face : Span(mesh->mFaces, mesh->mNumFaces)) {
            const Span<const std::uint32_t> corners(face.mIndices, face.mNumIndices);
            if (corners.empty()) fail("a face has no corners");
            if (const std::uint32_t highest = std::ranges::max(corners); highest >= mesh->mNumVertices) {
                fail("a face uses vertex {}, but there are only {}", highest, mesh->mNumVertices);
            }
            if (purpose != Purpose::model) topology.add_face(corners);
        }
    }
    return topology;
}

const aiScene& checked(const aiScene* scene, const Assimp::Importer& importer) {
    if (scene != nullptr) return *scene;
    constexpr std::size_t longest_reason = 200;
    std::string reason(trim(std::string_view(importer.GetErrorString()).substr(0, longest_reason)));
    std::ranges::replace_if(reason, [](char c) { return c < ' ' || c > '~'; }, ' ');
    fail("the file is cut short or damaged: {}", reason);
}

ModelFile read_bytes(std::string bytes, const std::string& extension, SideFiles& files, Purpose purpose) {
    if (trim(bytes).empty()) fail("the file is empty");
    const Format format = extension == ".obj"   ? Format::obj
                          : extension == ".ply" ? Format::ply
                          : extension == ".stl" ? Format::stl
                                                : Format::fbx;
    auto memory = std::make_unique<MemoryFiles>();
    ObjText obj;
    std::filesystem::path texture_base;
    if (format == Format::obj) {
        obj = read_obj_text(bytes, purpose);
        memory->files[library_name] = read_libraries(obj.libraries, files, texture_base);
        bytes = std::move(obj.text.insert(0, fmt::format("mtllib {}\n", library_name)));
    }
    PlyFile ply;
    if (format == Format::ply) {
        ply = read_ply_file(bytes);
        bytes = std::move(ply.bytes);
    }
    if (format == Format::stl) check_whole_stl(bytes);
    const std::string name = "model" + extension;
    const std::string& stored = memory->files[name] = std::move(bytes);

    Assimp::Importer importer;
    importer.SetIOHandler(memory.release());
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_IGNORE_UP_DIRECTION, true);
    const aiScene& scene = checked(importer.ReadFile(name, 0), importer);
    ModelFile file{.topology = read_topology(scene, purpose)};
    if (format != Format::fbx) {
        file.model.origin = recenter(scene, [&] {
            if (format == Format::stl) return read_stl_corners(stored);
            return format == Format::obj ? obj.corner_positions() : std::move(ply.positions);
        });
    }
    if (format == Format::obj) file.topology = std::move(obj.topology);

    const Source source{checked(importer.ApplyPostProcessing(aiProcess_Triangulate), importer), format,
                        purpose, ply.corner_uvs};
    MaterialTable materials(source, files, texture_base);
    file.model.clips = read_clips(source.scene, flatten(source, materials, file.model));
    materials.move_into(file.model);
    file.model.files = files.files();
    return file;
}

}  // namespace

ModelFile read_with_assimp(const std::filesystem::path& path, const LoadOptions& options, Purpose purpose) {
    std::string bytes = without_byte_order_mark(read_file(path));
    SideFiles files(path, options);
    return within(path.string(),
                  [&] { return read_bytes(std::move(bytes), lower_case_extension(path), files, purpose); });
}

}  // namespace tetray::assimp
