#include <fmt/format.h>
#include <hwy/targets.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_sort.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

#ifdef __linux__
#include <sys/mman.h>
#endif

#include "device/backends.h"
#include "device/cpu/kernels.h"

namespace tetray {
namespace {

const cpu::Kernels& best_kernels() {
#ifdef TETRAY_WIDE_KERNELS
    const std::int64_t supported = hwy::SupportedTargets();
    for (const cpu::Kernels* kernels : {&cpu::avx512_kernels, &cpu::avx2_kernels}) {
        if ((supported & kernels->highway_target) != 0) return *kernels;
    }
#endif
    return cpu::baseline_kernels;
}

DeviceInfo describe(const cpu::Kernels& kernels, int threads) {
    const char* instructions =
        kernels.highway_target == HWY_AVX3 ? "AVX-512" : hwy::TargetName(kernels.highway_target);
    return {DeviceKind::cpu, true,
            fmt::format("{} thread{}, {}", threads, threads == 1 ? "" : "s", instructions)};
}

class CpuBackend final : public Backend {
public:
    CpuBackend(const cpu::Kernels& kernels, int threads)
        : Backend(describe(kernels, threads), threads), kernels_(kernels), threads_(threads) {}

    bool is_device_only(const void* /*pointer*/) const override { return false; }

    std::shared_ptr<void> allocate(std::size_t bytes) const override {
        // Large arrays are read all over, and then small pages cost more in address lookups than the reading.
        constexpr std::size_t huge_page = 2 << 20;
        const std::align_val_t alignment{bytes >= 2 * huge_page ? huge_page : 128};
        std::shared_ptr<void> memory(::operator new(bytes, alignment),
                                     [alignment](void* block) { ::operator delete(block, alignment); });
#ifdef __linux__
        if (bytes >= 2 * huge_page) madvise(memory.get(), bytes, MADV_HUGEPAGE);
#endif
        return memory;
    }

    void copy(void* destination, const void* source, std::size_t bytes) const override {
        if (bytes != 0) std::memcpy(destination, source, bytes);
    }

    void fill(void* destination, std::uint8_t byte, std::size_t bytes) const override {
        if (bytes != 0) std::memset(destination, byte, bytes);
    }

    void sort(Span<std::uint64_t> keys, Span<std::uint32_t> values) const override {
        std::vector<std::pair<std::uint64_t, std::uint32_t>> pairs(keys.size());
        for_each_on_host(keys.size(), [&](std::size_t i) { pairs[i] = {keys[i], values[i]}; });
        on_host([&] {
            tbb::parallel_sort(pairs, [](const auto& a, const auto& b) { return a.first < b.first; });
        });
        for_each_on_host(keys.size(), [&](std::size_t i) { std::tie(keys[i], values[i]) = pairs[i]; });
    }

    void synchronize() const override {}

    void add_up(Span<const std::uint32_t> counts, std::size_t* sums) const override {
        std::inclusive_scan(counts.begin(), counts.end(), sums, std::plus(), std::size_t{0});
    }

    void trace(const SceneView& scene, const RayReader& rays, const Query& query) const override {
        in_tasks(rays.size(), least_rays_per_task, [&](std::size_t begin, std::size_t end) {
            // The thread gives it up meanwhile, since a filter may start another query, or throw.
            std::unique_ptr<Workspace>& home = workspaces_.local();
            auto workspace = home ? std::move(home) : std::make_unique<Workspace>(kernels_);
            const Span<Ray> gathered = Span(workspace->rays).first(end - begin);
            if (rays.packed == nullptr) rays.gather(begin, gathered);
            const Ray* first = rays.packed != nullptr ? rays.packed + begin : gathered.data();
            Query part = query;
            std::visit([&](auto& chosen) { chosen.aim(begin, {first, end - begin}); }, part);
            kernels_.trace(scene, part, workspace->lists.get());
            home = std::move(workspace);
        });
    }

    void probe(std::size_t count, const AnswerProbes& stage) const override {
        in_tasks(count, least_probes_per_task,
                 [&](std::size_t begin, std::size_t end) { kernels_.probe(stage, begin, end); });
    }

private:
    struct Workspace {
        std::unique_ptr<void, void (*)(void*)> lists;
        std::array<Ray, cpu::most_rays_per_task> rays;

        explicit Workspace(const cpu::Kernels& kernels)
            : lists(kernels.create_workspace(), kernels.destroy_workspace) {}
    };

    /// Tasks start at whole tiles of a picture, so that no packet straddles two.
    template <class Task>
    void in_tasks(std::size_t count, std::size_t least_per_task, const Task& task) const {
        const std::size_t per_task = std::clamp(std::bit_floor(count / (tasks_per_thread * threads_)),
                                                least_per_task, cpu::most_rays_per_task);
        if (count <= per_task) return task(0, count);
        on_host([&] {
            tbb::parallel_for(
                std::size_t{0}, count, per_task,
                [&](std::size_t begin) { task(begin, std::min(begin + per_task, count)); },
                tbb::simple_partitioner());
        });
    }

    /// A task ends with its lists running dry, so it should be long; but rays differ in cost, so each thread
    /// needs several.
    static constexpr std::size_t least_rays_per_task = 256;
    static constexpr std::size_t least_probes_per_task = 32;

    static constexpr std::size_t tasks_per_thread = 32;

    const cpu::Kernels& kernels_;
    std::size_t threads_;
    mutable tbb::enumerable_thread_specific<std::unique_ptr<Workspace>> workspaces_;
};

}  // namespace

std::shared_ptr<const Backend> make_cpu_backend(int threads) {
    return std::make_shared<CpuBackend>(best_kernels(), threads);
}

}  // namespace tetray
