#include <new>

#include "io/baked/check_bakes.h"
#include "io/baked/encoding.h"
#include "tetray/io.h"

namespace tetray {
namespace {

/// All that follows the header, in order. Writing points to what reading owns.
template <class ModelPart, class Options, template <class> class Maybe>
struct Contents {
    ModelPart model;
    Options options;
    Maybe<MeshTree> mesh_tree;
    std::vector<std::pair<Need, Maybe<Cage>>> cages;  ///< Ascending; absent where declined.

    void for_each(const auto& visit) { visit(model), visit(options), visit(mesh_tree), visit(cages); }
};

template <class T>
using Pointer = const T*;

using LoadedContents = Contents<Model, BakeOptions, std::optional>;

Asset to_asset(LoadedContents contents) {
    const auto data = std::make_shared<AssetData>(std::move(contents.model), contents.options);
    if (contents.mesh_tree) {
        within("the mesh's tree", [&] { baked::check_mesh_tree(*contents.mesh_tree, *data); });
        data->adopt(std::move(*contents.mesh_tree));
    }
    for (std::size_t i = 0; i < contents.cages.size(); ++i) {
        auto& [need, cage] = contents.cages[i];
        within(fmt::format("cage {}", i), [&] { baked::check_cage(need, cage, *data); });
        data->adopt(need, std::move(cage));
    }
    return Asset(data);
}

Asset read_asset(const std::filesystem::path& path) {
    LoadedContents contents;
    baked::Source source(path);
    contents.for_each([&](auto& part) { baked::read(source, part); });
    source.finish();
    contents.model.name = path.filename().string();
    contents.model.files = {path};
    return within("the contents are not valid", [&] { return to_asset(std::move(contents)); });
}

}  // namespace

void save(const Asset& asset, const std::filesystem::path& path) {
    baked::Sink sink(path);
    const AssetData& data = asset.data();
    const BakeOptions& options = asset.options();
    // Once the function is gone, its cage can no longer be fitted.
    if (options.deformation.move && options.deform != Deform::exact) data.base_cage();
    Contents<const Model&, const BakeOptions&, Pointer> contents{
        asset.model(), options, options.deform != Deform::cage ? &data.mesh_tree() : nullptr,
        data.baked_cages()};
    contents.for_each([&](const auto& part) { baked::write(sink, part); });
    sink.finish();
}

Asset load_asset(const std::filesystem::path& path) {
    try {
        return within(path.string(), [&] { return read_asset(path); });
    } catch (const std::bad_alloc&) {
        fail("{}: there is not enough memory to read it", path.string());
    }
}

}  // namespace tetray
