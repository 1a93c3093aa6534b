// Eight lanes on Highway vectors, for the instruction set that this translation unit is compiled for. Where
// vectors hold only four floats, each value is two of them.
#pragma once

#include <hwy/highway.h>

#include <cstdint>

#include "core/lanes.h"

namespace tetray::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr int lane_count = 8;
inline constexpr int part_lanes = HWY_MAX_BYTES >= 32 ? 8 : 4;
inline constexpr int part_count = lane_count / part_lanes;

template <class T>
using Tag = hn::FixedTag<T, part_lanes>;

/// A value whose parts are `make(0)` and, if there are two, `make(1)`.
template <class Result, class Make>
TETRAY_HD Result by_part(const Make& make) {
    Result result;
    result.part[0] = make(0);
    if constexpr (part_count == 2) result.part[1] = make(1);
    return result;
}

struct Mask8 {
    hn::Mask<Tag<float>> part[part_count];

    /// Bit i is lane i.
    TETRAY_HD unsigned bits() const {
        unsigned result = 0;
        for (int p = 0; p < part_count; ++p)
            result |= hn::BitsFromMask(Tag<float>(), part[p]) << p * part_lanes;
        return result;
    }
    friend TETRAY_HD Mask8 operator&&(Mask8 a, Mask8 b) {
        return by_part<Mask8>([&](int p) { return hn::And(a.part[p], b.part[p]); });
    }
    friend TETRAY_HD Mask8 operator||(Mask8 a, Mask8 b) {
        return by_part<Mask8>([&](int p) { return hn::Or(a.part[p], b.part[p]); });
    }
    friend TETRAY_HD Mask8 operator!(Mask8 a) {
        return by_part<Mask8>([&](int p) { return hn::Not(a.part[p]); });
    }
};

/// `T` is `float` or `std::int32_t`.
template <class T>
struct Lanes {
    hn::Vec<Tag<T>> part[part_count];

    Lanes() = default;
    TETRAY_HD Lanes(T value) {
        for (auto& p : part) p = hn::Set(Tag<T>(), value);
    }

    /// Reads eight 32-bit values.
    template <class Word>
    static TETRAY_HD Lanes load(const Word* values) {
        return by_part<Lanes>(
            [&](int p) { return hn::BitCast(Tag<T>(), hn::LoadU(Tag<Word>(), values + p * part_lanes)); });
    }

    template <class Word>
    TETRAY_HD void store(Word* values) const {
        for (int p = 0; p < part_count; ++p) {
            hn::StoreU(hn::BitCast(Tag<Word>(), part[p]), Tag<Word>(), values + p * part_lanes);
        }
    }

    /// Writes the chosen lanes side by side and returns how many they are. It may write eight values.
    template <class Word>
    TETRAY_HD unsigned store_chosen(Mask8 chosen, Word* values) const {
        const Tag<Word> tag;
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

    /// Lane i of the result is lane `indices[i]` of this. Indices run from 0 to 7.
    TETRAY_HD Lanes permute(Lanes<std::int32_t> indices) const {
        return by_part<Lanes>([&](int p) {
            const auto lookup = hn::IndicesFromVec(Tag<T>(), indices.part[p]);
            if constexpr (part_count == 1) {
                return hn::TableLookupLanes(part[0], lookup);
            } else {
                return hn::TwoTablesLookupLanes(Tag<T>(), part[0], part[1], lookup);
            }
        });
    }

    template <class To>
    TETRAY_HD Lanes<To> bits_as() const {
        return by_part<Lanes<To>>([&](int p) { return hn::BitCast(Tag<To>(), part[p]); });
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

    friend TETRAY_HD Mask8 operator<(Lanes a, Lanes b) {
        return by_part<Mask8>(
            [&](int p) { return hn::RebindMask(Tag<float>(), hn::Lt(a.part[p], b.part[p])); });
    }
    friend TETRAY_HD Mask8 operator<=(Lanes a, Lanes b) {
        return by_part<Mask8>(
            [&](int p) { return hn::RebindMask(Tag<float>(), hn::Le(a.part[p], b.part[p])); });
    }
    friend TETRAY_HD Mask8 operator>(Lanes a, Lanes b) { return b < a; }
    friend TETRAY_HD Mask8 operator>=(Lanes a, Lanes b) { return b <= a; }

    friend TETRAY_HD Lanes operator>>(Lanes a, int bits) {
        return by_part<Lanes>([&](int p) { return hn::ShiftRightSame(a.part[p], bits); });
    }
    friend TETRAY_HD Lanes operator-(Lanes a) {
        return by_part<Lanes>([&](int p) { return hn::Neg(a.part[p]); });
    }
    friend TETRAY_HD Lanes abs(Lanes a) {
        return by_part<Lanes>([&](int p) { return hn::Abs(a.part[p]); });
    }
    friend TETRAY_HD Lanes select(Mask8 condition, Lanes yes, Lanes no) {
        return by_part<Lanes>([&](int p) {
            return hn::IfThenElse(hn::RebindMask(Tag<T>(), condition.part[p]), yes.part[p], no.part[p]);
        });
    }
    friend TETRAY_HD Lanes fast_mul_add(Lanes a, Lanes b, Lanes c) {
        return by_part<Lanes>([&](int p) { return hn::MulAdd(a.part[p], b.part[p], c.part[p]); });
    }
    friend TETRAY_HD Lanes fast_reciprocal(Lanes a) { return Lanes(1) / a; }
    friend TETRAY_HD Lanes fast_inverse_sqrt(Lanes a) {
        return Lanes(1) / by_part<Lanes>([&](int p) { return hn::Sqrt(a.part[p]); });
    }
};

using Float8 = Lanes<float>;
using Int8 = Lanes<std::int32_t>;

/// 0, 1, ..., 7.
TETRAY_HD Int8 lane_indices() {
    return by_part<Int8>([](int p) { return hn::Iota(Tag<std::int32_t>(), p * part_lanes); });
}

TETRAY_HD Int8 load_widened(const std::uint16_t* values) {
    return by_part<Int8>([&](int p) {
        return hn::PromoteTo(Tag<std::int32_t>(), hn::LoadU(Tag<std::uint16_t>(), values + p * part_lanes));
    });
}

TETRAY_HD Float8 to_float(Int8 a) {
    return by_part<Float8>([&](int p) { return hn::ConvertTo(Tag<float>(), a.part[p]); });
}

/// Reads eight finite IEEE half-precision numbers.
TETRAY_HD Float8 load_halves(const std::uint16_t* bits) {
    return by_part<Float8>([&](int p) {
        const auto words = hn::LoadU(Tag<std::uint16_t>(), bits + p * part_lanes);
        return hn::PromoteTo(Tag<float>(), hn::BitCast(Tag<hwy::float16_t>(), words));
    });
}

/// Reads `points[indices[i]]` into lane i. The float after each point must be readable.
TETRAY_HD std::array<Float8, 3> gather(const Vec3* points, const std::uint32_t* indices) {
    const Tag<float> tag;
    const hn::Repartition<double, Tag<float>> pairs;
    std::array<Float8, 3> result;
    for (int p = 0; p < part_count; ++p) {
        const auto row = [&]<class D>(D whole, int i) {
            const auto point = [&](int lane) {
                return hn::LoadU(hn::Full128<float>(), &points[indices[lane]].x);
            };
            if constexpr (hn::MaxLanes(whole) == 8) {
                return hn::Combine(whole, point(i + 4), point(i));
            } else {
                return point(p * part_lanes + i);
            }
        };
        const auto a = row(tag, 0), b = row(tag, 1), c = row(tag, 2), d = row(tag, 3);
        const auto xy01 = hn::BitCast(pairs, hn::InterleaveLower(tag, a, b));
        const auto xy23 = hn::BitCast(pairs, hn::InterleaveLower(tag, c, d));
        const auto z01 = hn::BitCast(pairs, hn::InterleaveUpper(tag, a, b));
        const auto z23 = hn::BitCast(pairs, hn::InterleaveUpper(tag, c, d));
        result[0].part[p] = hn::BitCast(tag, hn::InterleaveLower(pairs, xy01, xy23));
        result[1].part[p] = hn::BitCast(tag, hn::InterleaveUpper(pairs, xy01, xy23));
        result[2].part[p] = hn::BitCast(tag, hn::InterleaveLower(pairs, z01, z23));
    }
    return result;
}

/// Largest first, by Batcher's bitonic network.
TETRAY_HD Int8 sort_descending(Int8 keys) {
    const auto exchange = [&keys]<int Partner>() {
        static constexpr std::int32_t partners[lane_count] = {0 ^ Partner, 1 ^ Partner, 2 ^ Partner,
                                                              3 ^ Partner, 4 ^ Partner, 5 ^ Partner,
                                                              6 ^ Partner, 7 ^ Partner};
        const Int8 other = keys.permute(Int8::load(partners));
        keys = select(lane_indices() < Int8::load(partners), max(keys, other), min(keys, other));
    };
    exchange.operator()<1>();
    exchange.operator()<3>();
    exchange.operator()<1>();
    exchange.operator()<7>();
    exchange.operator()<2>();
    exchange.operator()<1>();
    return keys;
}

}  // namespace tetray::HWY_NAMESPACE
