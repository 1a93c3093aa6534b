// The stages that pack the slots with an echo into a list of points.
#pragma once

#include "render/sensors/echoes.h"

namespace tetray {

/// A run of slots.
struct SlotBlock {
    static constexpr std::uint32_t size = 32;

    std::uint32_t filled;       ///< A bit for each.
    std::uint32_t first_point;  ///< The host fills this in, between the stages.

    /// The points in the first `count` slots.
    TETRAY_HD std::uint32_t points_in(std::uint32_t count) const {
        const auto bits = static_cast<std::uint32_t>(filled & ((std::uint64_t{1} << count) - 1));
#ifdef __CUDA_ARCH__
        return __popc(bits);
#else
        return __builtin_popcount(bits);
#endif
    }
};

struct MarkEchoes {
    Span<const Echo> echoes;
    Span<SlotBlock> blocks;

    TETRAY_HD void operator()(std::size_t block) const {
        std::uint32_t filled = 0;
        const std::size_t first = block * SlotBlock::size;
        for (std::uint32_t bit = 0; bit < SlotBlock::size && first + bit < echoes.size(); ++bit)
            filled |= (echoes[first + bit] ? 1U : 0U) << bit;
        blocks[block] = {filled, 0};
    }
};

/// For each slot: its point, if it has one.
struct WritePoints {
    Span<const LidarView> lidars;
    Span<const Echo> echoes;
    Span<const SlotBlock> blocks;
    PointFrame frame;
    bool intensities;
    Span<LidarPoint> points;

    TETRAY_HD void operator()(std::size_t slot) const {
        const Echo echo = echoes[slot];
        if (!echo) return;
        const std::size_t index =
            section_of(lidars, slot, [](const LidarView& own) { return own.first_slot; });
        const LidarView& lidar = lidars[index];
        const auto own_slot = static_cast<std::uint32_t>(slot - lidar.first_slot);
        const std::uint32_t pulse = own_slot / lidar.returns, earlier = own_slot % lidar.returns;
        const Pixel pixel{pulse % lidar.timing.columns, pulse / lidar.timing.columns};
        std::uint32_t count = earlier + 1;
        while (count < lidar.returns && echoes[slot - earlier + count]) ++count;
        const SlotBlock block = blocks[slot / SlotBlock::size];
        points[block.first_point + block.points_in(slot % SlotBlock::size)] = {
            .position = lidar.point(pixel, echo.range, frame),
            .range = echo.range,
            .intensity = intensities ? echo.intensity : 0,
            .time = static_cast<float>(lidar.time(pixel)),
            .instance = echo.instance,
            .id = echo.id,
            .column = pixel.x,
            .beam = static_cast<std::uint16_t>(pixel.y),
            .lidar = static_cast<std::uint16_t>(index),
            .return_number = static_cast<std::uint16_t>(earlier + 1),
            .return_count = static_cast<std::uint16_t>(count)};
    }
};

}  // namespace tetray
