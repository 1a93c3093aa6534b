// The settings of lidars.
#include "scenes.h"
#include "sensors.h"

namespace tetray::python {

template <>
inline constexpr std::array words_of<ScanPattern>{"spinning", "raster", "zigzag"};
template <>
inline constexpr std::array words_of<KeptEchoes>{"first", "strongest", "last"};

/// Rows of floats, of which the later ones may be left out.
template <class Row>
    requires std::same_as<Row, Beam> || std::same_as<Row, Pulse>
struct Codec<std::vector<Row>> {
    static constexpr std::size_t least = std::same_as<Row, Beam> ? 1 : 3, most = sizeof(Row) / sizeof(float);

    static std::string annotation(bool is_given) { return array_annotation(is_given); }
    static nb::object get(const std::vector<Row>& rows, nb::handle owner) {
        return host_array(rows.data(), {rows.size()}, {Number::float32, most}, owner);
    }
    static std::vector<Row> read(nb::handle value, Name name) {
        const Array array = Call().compact(value, name, Number::float32);
        const Shape shape = array.shape();
        if (shape == Shape{0}) return {};
        const std::size_t width = shape.size() == 1 ? 1 : shape.size() == 2 ? shape[1] : 0;
        if (width < least || width > most)
            array.refuse_shape(least == 1 ? "(N,), (N, 2) or (N, 3)" : "(N, 3) or (N, 4)");
        std::vector<Row> rows(shape[0]);
        for (std::size_t i = 0; i < rows.size(); ++i) {
            std::array<float, most> numbers{};
            std::copy_n(&array.span<float>()[i * width], width, numbers.begin());
            rows[i] = std::bit_cast<Row>(numbers);
        }
        return rows;
    }
};

void bind_lidars(nb::module_& module) {
    Record<SensorPose>(module, "SensorPose",
                       "Where a lidar is. Its own frame has x forward, y to the left and z up.")
        .field("position", &SensorPose::position, "In the world.")
        .field("forward", &SensorPose::forward, "Its x axis.")
        .field("up", &SensorPose::up, "Only its part across `forward` counts.")
        .positional()
        .field("time", &SensorPose::time, "Seconds, on the clock of `scan`.")
        .finish();
    mask_field(
        Record<Lidar>(module, "Lidar", "A spinning or scanning lidar.")
            .field(
                "poses", "SensorPose | collections.abc.Sequence[SensorPose]", "tuple[SensorPose, ...]",
                [](const Lidar& lidar, nb::handle owner) { return get(lidar.poses, owner); },
                [](Lidar& lidar, nb::handle value, Name name) {
                    lidar.poses = read_sensors<SensorPose>(value, name);
                },
                "One pose, or keys at ascending times that span the sweep.")
            .positional()
            .field("velocity", &Lidar::velocity, "Moves a lone pose, from its time on: world units a second.")
            .field("spin", &Lidar::spin,
                   "Turns it: degrees a second, right-handed, about this axis of the world.")
            .field("pattern", &Lidar::pattern,
                   "Pulses fire column by column, beam by beam, or so with every second beam going back.")
            .field(
                "beams", &Lidar::beams,
                "A row for each: degrees up and, if given, degrees left of its column and seconds after it.")
            .field("columns", &Lidar::columns, "The pulses of each beam.")
            .field("azimuth_from", &Lidar::azimuth_from,
                   "Degrees to the left of forward, of the first column.")
            .field("azimuth_to", &Lidar::azimuth_to, "The same for one past the last.")
            .field("period", &Lidar::period, "The seconds that a sweep takes. At 0 all columns fire at once.")
            .field("pulses", &Lidar::pulses,
                   "In place of beams and columns: directions in its own frame and, if given, seconds into "
                   "the sweep.")
            .field("start", &Lidar::start, "Seconds into the frame at which the sweep begins.")
            .field("min_range", &Lidar::min_range, "Nearer surfaces let pulses through.")
            .field("max_range", &Lidar::max_range, "Farther surfaces give no echo.")
            .field("divergence", &Lidar::divergence,
                   "The full angle of a Gaussian beam at 1/e^2, in degrees. At 0 a pulse is one ray.")
            .field("subrays", &Lidar::subrays, "Rays of equal power that stand for a divergent pulse.")
            .field("range_resolution", &Lidar::range_resolution,
                   "Sub-rays make one echo while their gaps are no more than this.")
            .field("threshold", &Lidar::threshold, "Echoes of a lower intensity are lost.")
            .field("returns", &Lidar::returns, "The most echoes that a pulse reports, nearest first.")
            .field("keep", &Lidar::keep, "Which those are, if it has more."))
        .finish();
    define(
        module, "even_beams",
        [](std::uint32_t count, float lowest, float highest) -> HostArray {
            return get(even_beams(count, lowest, highest));
        },
        "count"_a, "lowest"_a, "highest"_a,
        "`Lidar.beams` at even steps, from the highest elevation down, in degrees.");
    define(
        module, "load_beams",
        [](const Path& path) -> HostArray {
            return get(interruptibly(
                [file = read<std::filesystem::path>(path, "path")] { return load_beams(file); }));
        },
        "path"_a,
        "Reads `Lidar.beams` from a table with the columns elevation and, optionally, azimuth and delay.");
}

}  // namespace tetray::python
