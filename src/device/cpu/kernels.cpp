// Compiled once for each instruction set, with TETRAY_KERNELS naming the table to define.
//
// The linker keeps one copy of any inline function that is not inlined, and that copy could come from here
// and use instructions that the machine lacks. Flattening leaves no such function; a test checks that.
#include "device/cpu/kernels.h"

#include "device/cpu/packet_tracer.h"
#include "device/cpu/ray_tracer.h"
#include "trace/probes.h"

namespace tetray::HWY_NAMESPACE {
namespace {

struct Workspace {
    CageSearch cage_search;
    Packets packets;
    RayList singles;
    Walks walks;
};

__attribute__((flatten)) void* create_workspace() {
    return new Workspace;
}

__attribute__((flatten)) void destroy_workspace(void* workspace) {
    delete static_cast<Workspace*>(workspace);
}

template <class Query>
__attribute__((flatten, noinline)) void trace_packets(const SceneView& scene, const Query& query,
                                                      Workspace& room) {
    PacketTracer<Query>(scene, query, room.packets, room.cage_search, room.singles).run();
}

template <class Query>
__attribute__((flatten, noinline)) void trace_singles(const SceneView& scene, const Query& query,
                                                      Workspace& room) {
    RayTracer<Query>(scene, query, room.walks, room.cage_search)
        .run({room.singles.indices.data(), room.singles.size});
}

__attribute__((flatten)) void trace(const SceneView& scene, const Query& query, void* workspace) {
    Workspace& room = *static_cast<Workspace*>(workspace);

    room.singles.size = 0;
    std::visit(
        [&]<class Chosen>(const Chosen& chosen) {
            // Work is counted ray by ray.
            if (counts_work<Chosen> || chosen.rays.size() < wide_count) {
                for (std::uint32_t i = 0; i < chosen.rays.size(); ++i)
                    room.singles.indices[room.singles.size++] = i;
            } else if constexpr (!counts_work<Chosen>) {
                trace_packets(scene, chosen, room);
            }
            trace_singles(scene, chosen, room);
        },
        query);
}

__attribute__((flatten)) void probe(const AnswerProbes& stage, std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) stage(i);
}

}  // namespace
}  // namespace tetray::HWY_NAMESPACE

const tetray::cpu::Kernels tetray::cpu::TETRAY_KERNELS{HWY_STATIC_TARGET, HWY_NAMESPACE::create_workspace,
                                                       HWY_NAMESPACE::destroy_workspace, HWY_NAMESPACE::trace,
                                                       HWY_NAMESPACE::probe};
