// Lanes on Highway vectors, for the instruction set that this translation unit is compiled for. Where a
// vector holds too few, each value is two of them.
#pragma once

#include <hwy/highway.h>

#include <cstdint>

#include "core/lanes.h"

namespace tetray::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr int native_lanes = HWY_MAX_BYTES >= 64 ? 16 : HWY_MAX_BYTES >= 32 ? 8 : 4;

/// The children of a node and the elements of a leaf take eight lanes; rays take as many as there are.
inline constexpr int lane_count = 8;
inline constexpr int wide_count = native_lanes > lane_count ? native_lanes : lane_count;

inline constexpr int part_count = wide_count / native_lanes;

template <class T, int Count = lane_count>
using Tag = hn::FixedTag<T, Count / part_count>;

/// A value whose parts are `make(0)` and, if there are two, `make(1)`.
template <class Result, class Make>
TETRAY_HD Result by_part(const Make& make) {
    Result result;
    result.part[0] = make(0);
    if constexpr (part_count == 2) result.part[1] = make(1);
    return result;
}

template <int Count>
struct LaneMask {
    using Floats = Tag<float, Count>;

    hn::Mask<Floats> part[part_count];

    /// Bit i is lane i.
    TETRAY_HD unsigned bits() const {
        unsigned result = 0;
        for (int p = 0; p < part_count; ++p)
            result |= hn::BitsFromMask(Floats(), part[p]) << p * native_lanes;
        return result;
    }
    static TETRAY_HD LaneMask from_bits(unsigned bits) {
        return by_part<LaneMask>([&](int p) {
            const std::uint64_t word = bits >> p * native_lanes;
            return hn::LoadMaskBits(Floats(), reinterpret_cast<const std::uint8_t*>(&word));
        });
    }

    friend TETRAY_HD LaneMask operator&&(LaneMask a, LaneMask b) {
        return by_part<LaneMask>([&](int p) { return hn::And(a.part[p], b.part[p]); });
    }
    friend TETRAY_HD LaneMask operator||(LaneMask a, LaneMask b) {
        return by_part<LaneMask>([&](int p) { return hn::Or(a.part[p], b.part[p]); });
    }
    friend TETRAY_HD LaneMask operator!(LaneMask a) {
        return by_part<LaneMask>([&](int p) { return hn::Not(a.part[p]); });
    }
};

/// `T` is `float` or `std::int32_t`.
template <class T, int Count>
struct Lanes {
    using Mask = LaneMask<Count>;
    template <class U>
    using Of = Tag<U, Count>;

    hn::Vec<Of<T>> part[part_count];

    Lanes() = default;
    TETRAY_HD Lanes(T value) {
        for (auto& p : part) p = hn::Set(Of<T>(), value);
    }

    /// Reads 32-bit values.
    template <class Word>
    static TETRAY_HD Lanes load(const Word* values) {
        return by_part<Lanes>(
            [&](int p) { return hn::BitCast(Of<T>(), hn::LoadU(Of<Word>(), values + p * native_lanes)); });
    }

    template <class Word>
    TETRAY_HD void store(Word* values) const {
        for (int p = 0; p < part_count; ++p) {
            hn::StoreU(hn::BitCast(Of<Word>(), part[p]), Of<Word>(), values + p * native_lanes);
        }
    }

    /// Writes the chosen lanes side by side and returns how many they are. It may write all lanes.
    template <class Word>
    TETRAY_HD unsigned store_chosen(Mask chosen, Word* values) const {
        const Of<Word> tag;
        unsigned count = 0;
        for (int p = 0; p < part_count; ++p) {
            const auto mask = hn::RebindMask(tag, chosen.part[p]);
            hn::StoreU(hn::Compress(hn::BitCast(tag, part[p]), mask), tag, values + count);
            count += hn::CountTrue(tag, mask);
        }
        return count;
    }

    TETRAY_HD T operator[](unsigned lane) const {
        T value;
        memcpy(&value, reinterpret_cast<const char*>(part) + lane * sizeof(T), sizeof value);
        return value;
    }

    /// Lane i of the result is lane `indices[i]` of this.
    TETRAY_HD Lanes permute(Lanes<std::int32_t, Count> indices) const {
        return by_part<Lanes>([&](int p) {
            const auto lookup = hn::IndicesFromVec(Of<T>(), indices.part[p]);
            if constexpr (part_count == 1) {
                return hn::TableLookupLanes(part[0], lookup);
            } else {
                return hn::TwoTablesLookupLanes(Of<T>(), part[0], part[1], lookup);
            }
        });
    }

    template <class To>
    TETRAY_HD Lanes<To, Count> bits_as() const {
        return by_part<Lanes<To, Count>>([&](int p) { return hn::BitCast(Of<To>(), part[p]); });
    }

#define TETRAY_LANEWISE(name, operation)                                                   \
    friend TETRAY_HD Lanes name(Lanes a, Lanes b) {                                        \
        return by_part<Lanes>([&](int p) { return hn::operation(a.part[p], b.part[p]); }); \
    }
    TETRAY_LANEWISE(operator+, Add)
    TETRAY_LANEWISE(operator-, Sub)
    TETRAY_LANEWISE(operator*, Mul)
    TETRAY_LANEWISE(operator/, Div)
    TETRAY_LANEWISE(operator&, And)
    TETRAY_LANEWISE(operator|, Or)
    TETRAY_LANEWISE(min, Min)
    TETRAY_LANEWISE(max, Max)
    TETRAY_LANEWISE(copy_sign, CopySign)
#undef TETRAY_LANEWISE

    friend TETRAY_HD Mask operator<(Lanes a, Lanes b) {
        return by_part<Mask>(
            [&](int p) { return hn::RebindMask(Of<float>(), hn::Lt(a.part[p], b.part[p])); });
    }
    friend TETRAY_HD Mask operator<=(Lanes a, Lanes b) {
        return by_part<Mask>(
            [&](int p) { return hn::RebindMask(Of<float>(), hn::Le(a.part[p], b.part[p])); });
    }
    friend TETRAY_HD Mask operator==(Lanes a, Lanes b) {
        return by_part<Mask>(
            [&](int p) { return hn::RebindMask(Of<float>(), hn::Eq(a.part[p], b.part[p])); });
    }
    friend TETRAY_HD Mask operator>(Lanes a, Lanes b) { return b < a; }
    friend TETRAY_HD Mask operator>=(Lanes a, Lanes b) { return b <= a; }

    friend TETRAY_HD Lanes operator>>(Lanes a, int bits) {
        return by_part<Lanes>([&](int p) { return hn::ShiftRightSame(a.part[p], bits); });
    }
    friend TETRAY_HD Lanes operator<<(Lanes a, int bits) {
        return by_part<Lanes>([&](int p) { return hn::ShiftLeftSame(a.part[p], bits); });
    }
    friend TETRAY_HD Lanes operator-(Lanes a) {
        return by_part<Lanes>([&](int p) { return hn::Neg(a.part[p]); });
    }
    friend TETRAY_HD Lanes abs(Lanes a) {
        return by_part<Lanes>([&](int p) { return hn::Abs(a.part[p]); });
    }
    friend TETRAY_HD Lanes select(Mask condition, Lanes yes, Lanes no) {
        return by_part<Lanes>([&](int p) {
            return hn::IfThenElse(hn::RebindMask(Of<T>(), condition.part[p]), yes.part[p], no.part[p]);
        });
    }
    friend TETRAY_HD Lanes fast_mul_add(Lanes a, Lanes b, Lanes c) {
        return by_part<Lanes>([&](int p) { return hn::MulAdd(a.part[p], b.part[p], c.part[p]); });
    }
    friend TETRAY_HD Lanes power_of_two_in(Lanes a) { return a & Lanes(infinity); }
    friend TETRAY_HD Lanes fast_reciprocal(Lanes a) { return Lanes(1) / a; }
    friend TETRAY_HD Lanes fast_inverse_sqrt(Lanes a) {
        return Lanes(1) / by_part<Lanes>([&](int p) { return hn::Sqrt(a.part[p]); });
    }
};

using Float8 = Lanes<float, lane_count>;
using Int8 = Lanes<std::int32_t, lane_count>;
using Mask8 = LaneMask<lane_count>;
using WideFloat = Lanes<float, wide_count>;
using WideInt = Lanes<std::int32_t, wide_count>;
using WideMask = LaneMask<wide_count>;

/// `first`, and the numbers after it.
template <int Count = lane_count>
TETRAY_HD Lanes<std::int32_t, Count> lane_indices(std::uint32_t first = 0) {
    using Result = Lanes<std::int32_t, Count>;
    return by_part<Result>([](int p) { return hn::Iota(Tag<std::int32_t, Count>(), p * native_lanes); }) +
           Result(static_cast<std::int32_t>(first));
}

TETRAY_HD Int8 load_widened(const std::uint16_t* values) {
    return by_part<Int8>([&](int p) {
        return hn::PromoteTo(Tag<std::int32_t>(), hn::LoadU(Tag<std::uint16_t>(), values + p * native_lanes));
    });
}

/// Reads a row of eight values for each eight lanes, from `address(row)`.
template <int Count, class Address>
TETRAY_HD Lanes<std::int32_t, Count> load_rows(const Address& address) {
    if constexpr (Count == lane_count) {
        return load_widened(address(0));
    } else {
        const Tag<std::uint16_t, lane_count> row;
        const auto both =
            hn::Combine(Tag<std::uint16_t, Count>(), hn::LoadU(row, address(1)), hn::LoadU(row, address(0)));
        return by_part<Lanes<std::int32_t, Count>>(
            [&](int) { return hn::PromoteTo(Tag<std::int32_t, Count>(), both); });
    }
}

/// The largest lane, in every lane.
TETRAY_HD Float8 largest(Float8 a) {
    const auto most = hn::MaxOfLanes(Tag<float>(), hn::Max(a.part[0], a.part[part_count - 1]));
    return by_part<Float8>([&](int) { return most; });
}

template <int Count>
TETRAY_HD Lanes<float, Count> to_float(Lanes<std::int32_t, Count> a) {
    return by_part<Lanes<float, Count>>([&](int p) { return hn::ConvertTo(Tag<float, Count>(), a.part[p]); });
}

/// Reads eight finite IEEE half-precision numbers.
TETRAY_HD Float8 load_halves(const std::uint16_t* bits) {
    return by_part<Float8>([&](int p) {
        const auto words = hn::LoadU(Tag<std::uint16_t>(), bits + p * native_lanes);
        return hn::PromoteTo(Tag<float>(), hn::BitCast(Tag<hwy::float16_t>(), words));
    });
}

/// Reads four floats at `address(lane)` for each lane. Result i holds the i-th float of each.
template <int Count, class Address>
TETRAY_HD std::array<Lanes<float, Count>, 4> load_transposed(const Address& address) {
    const Tag<float, Count> tag;
    const hn::Repartition<double, Tag<float, Count>> pairs;
    // Every fourth lane's floats, side by side.
    const auto row = [&]<class D>(const auto& self, D whole, int lane) {
        if constexpr (hn::MaxLanes(whole) == 4) {
            return hn::LoadU(whole, address(lane));
        } else {
            const hn::Half<D> half;
            return hn::Combine(whole, self(self, half, lane + hn::MaxLanes(half)), self(self, half, lane));
        }
    };
    std::array<Lanes<float, Count>, 4> result;
    for (int p = 0; p < part_count; ++p) {
        const int first = p * native_lanes;
        const auto a = row(row, tag, first), b = row(row, tag, first + 1);
        const auto c = row(row, tag, first + 2), d = row(row, tag, first + 3);
        const auto low_ab = hn::BitCast(pairs, hn::InterleaveLower(tag, a, b));
        const auto low_cd = hn::BitCast(pairs, hn::InterleaveLower(tag, c, d));
        const auto high_ab = hn::BitCast(pairs, hn::InterleaveUpper(tag, a, b));
        const auto high_cd = hn::BitCast(pairs, hn::InterleaveUpper(tag, c, d));
        result[0].part[p] = hn::BitCast(tag, hn::InterleaveLower(pairs, low_ab, low_cd));
        result[1].part[p] = hn::BitCast(tag, hn::InterleaveUpper(pairs, low_ab, low_cd));
        result[2].part[p] = hn::BitCast(tag, hn::InterleaveLower(pairs, high_ab, high_cd));
        result[3].part[p] = hn::BitCast(tag, hn::InterleaveUpper(pairs, high_ab, high_cd));
    }
    return result;
}

/// Largest first, by Batcher's bitonic network.
TETRAY_HD Int8 sort_descending(Int8 keys) {
    const auto exchange = [&keys](Int8 other, unsigned larger_lanes) {
        keys = select(Mask8::from_bits(larger_lanes), max(keys, other), min(keys, other));
    };
    // Shuffles within four lanes are the quickest.
    const Tag<std::int32_t> tag;
    const auto in_pairs = [&] {
        exchange(by_part<Int8>([&](int p) { return hn::Reverse2(tag, keys.part[p]); }), 0x55);
    };
    in_pairs();
    exchange(by_part<Int8>([&](int p) { return hn::Reverse4(tag, keys.part[p]); }), 0x33);
    in_pairs();
    exchange(by_part<Int8>([&](int p) { return hn::Reverse(tag, keys.part[part_count - 1 - p]); }), 0x0F);
    exchange(by_part<Int8>([&](int p) { return hn::Shuffle1032(keys.part[p]); }), 0x33);
    in_pairs();
    return keys;
}

}  // namespace tetray::HWY_NAMESPACE
