// Compiled once for each instruction set, with TETRAY_KERNELS naming the table to define.
//
// The linker keeps one copy of any inline function that is not inlined, and that copy could come from here
// and use instructions that the machine lacks. Flattening leaves no such function; a test checks that.
#include "device/cpu/kernels.h"

#include "device/cpu/tracer.h"

namespace tetray::HWY_NAMESPACE {
namespace {

/// A tracer is too large for a thread's stack, so each thread keeps one.
template <class Query>
struct OwnedTracer {
    Tracer<Query>* tracer = new Tracer<Query>;

    OwnedTracer() = default;
    OwnedTracer(const OwnedTracer&) = delete;
    OwnedTracer& operator=(const OwnedTracer&) = delete;
    ~OwnedTracer() { delete tracer; }
};

template <class Query>
__attribute__((flatten, noinline)) void trace_range(const SceneView& scene, const Query& query,
                                                    std::size_t begin, std::size_t end) {
    static thread_local const OwnedTracer<Query> owned;
    owned.tracer->run(scene, query, begin, end);
}

__attribute__((flatten)) void trace(const SceneView& scene, const Query& query, std::size_t begin,
                                    std::size_t end) {
    std::visit([&](const auto& chosen) { trace_range(scene, chosen, begin, end); }, query);
}

}  // namespace
}  // namespace tetray::HWY_NAMESPACE

const tetray::cpu::Kernels tetray::cpu::TETRAY_KERNELS{HWY_STATIC_TARGET, HWY_NAMESPACE::trace};
