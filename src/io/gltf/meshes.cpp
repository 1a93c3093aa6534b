#include "io/gltf/meshes.h"

#include "io/gltf/instances.h"
#include "io/parallel.h"
#include "io/parts/scene_size.h"

namespace tetray::gltf {
namespace {

/// One primitive on its way from the file to its mesh.
struct Job {
    FileMesh* mesh;
    Json json;
    std::unique_ptr<PrimitiveSource> source;
    MaterialUse material;
    Primitive primitive;
};

/// Fills in the labels and instance counts of `meshes`.
std::vector<Job> list_primitives(const Document& document, const Hierarchy& hierarchy, FileMeshes& meshes) {
    std::vector<Job> jobs;
    for (const std::uint32_t index : hierarchy.scene) {
        const Json& node = hierarchy.nodes[index].json;
        if (!node["mesh"]) continue;
        const auto [entry, is_new] = meshes.try_emplace(node["mesh"].integer());
        FileMesh& mesh = entry->second;
        mesh.instance_count += count_instances(document, node);
        if (!is_new) continue;
        const Json json = node["mesh"].follow("meshes");
        mesh.label = label("mesh", json, entry->first);
        for (const Json& primitive : json["primitives"].elements()) jobs.push_back({&mesh, primitive});
    }
    return jobs;
}

void check_size(const std::vector<Job>& jobs) {
    SceneSize size;
    for (const Job& job : jobs) {
        const PrimitiveSource& source = *job.source;
        size.add({.triangles = source.triangle_count(),
                  .vertices = std::min(source.vertex_count(), 3 * source.triangle_count()),
                  .morph_targets = job.json["targets"].size(),
                  .joint_sets = source.joint_set_count()},
                 job.mesh->instance_count);
    }
    size.check();
}

template <class Work>
void for_each_job(std::vector<Job>& jobs, const Work& work) {
    for_each_in_parallel(
        jobs.size(), [&](std::size_t index) { within(jobs[index].mesh->label, [&] { work(jobs[index]); }); });
}

}  // namespace

FileMeshes read_scene_meshes(const Document& document, const Hierarchy& hierarchy, MaterialTable& materials) {
    FileMeshes meshes;
    std::vector<Job> jobs = list_primitives(document, hierarchy, meshes);
    for_each_job(jobs, [&](Job& job) { job.source = std::make_unique<PrimitiveSource>(document, job.json); });
    std::erase_if(jobs, [](const Job& job) {
        return job.source->triangle_count() == 0 || job.mesh->instance_count == 0;
    });
    check_size(jobs);

    for (Job& job : jobs) job.material = materials.use(job.json["material"]);
    for_each_job(jobs, [&](Job& job) {
        job.primitive = read_primitive(document, *job.source, job.material.uv_set);
        job.primitive.material = job.material.material;
        job.source.reset();
    });
    for (Job& job : jobs) {
        job.mesh->morph_weight_count = std::max(job.mesh->morph_weight_count, job.json["targets"].size());
        job.mesh->primitives.push_back(std::move(job.primitive));
    }
    return meshes;
}

}  // namespace tetray::gltf
