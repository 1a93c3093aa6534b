// A lidar's settings.
#include "core/fail.h"
#include "render/sensors/sweep.h"

namespace tetray {
namespace {

void check_beams(const Lidar& lidar) {
    check_between<std::size_t>("the lidar's number of beams", lidar.beams.size(), 1, max_beams);
    check_between<std::size_t>("the lidar's number of columns", lidar.columns, 1, max_readings);
    check_between("the lidar's azimuth_from", lidar.azimuth_from, -max_azimuth, max_azimuth);
    check_between("the lidar's azimuth_to", lidar.azimuth_to, -max_azimuth, max_azimuth);
    check_between("the lidar's period", lidar.period, 0.0, longest_sweep);
    check_between("the lidar's pattern", static_cast<int>(lidar.pattern), 0,
                  static_cast<int>(ScanPattern::zigzag));
    for (const Beam& beam : lidar.beams) {
        try {
            check_between("elevation", beam.elevation, -90.0F, 90.0F);
            check_between("azimuth", beam.azimuth, -max_azimuth, max_azimuth);
            check_between<float>("delay", beam.delay, 0, longest_sweep);
        } catch (const Error& error) {
            fail("the lidar's beam {}: {}", &beam - lidar.beams.data(), error.what());
        }
    }
}

}  // namespace

std::vector<Beam> even_beams(std::uint32_t count, float lowest, float highest) {
    check_between("the number of beams", count, 1U, max_beams);
    check_between("the lowest elevation", lowest, -90.0F, 90.0F);
    check_between("the highest elevation", highest, lowest, 90.0F);
    std::vector<Beam> beams(count);
    for (std::uint32_t i = 0; i < count; ++i) {
        const double share = count == 1 ? 0.5 : static_cast<double>(i) / (count - 1);
        beams[i].elevation = static_cast<float>(std::lerp(double{highest}, double{lowest}, share));
    }
    return beams;
}

void check_lidar(const Lidar& lidar) {
    if (lidar.pulses.empty()) check_beams(lidar);
    check_between("the lidar's start", lidar.start, 0.0, longest_sweep);
    check_between("the lidar's min_range", lidar.min_range, 0.0F, max_coordinate);
    if (!(lidar.max_range > lidar.min_range)) {
        fail("the lidar's max_range is {}, but must be above its min_range, {}", lidar.max_range,
             lidar.min_range);
    }
    check_between("the lidar's divergence", lidar.divergence, 0.0F, max_divergence);
    check_between("the lidar's number of subrays", lidar.subrays, 1U, max_subrays);
    check_between("the lidar's range_resolution", lidar.range_resolution, 0.0F, infinity);
    check_between("the lidar's threshold", lidar.threshold, 0.0F, infinity);
    check_between("the lidar's number of returns", lidar.returns, 1U, max_returns);
    check_between("the lidar's keep", static_cast<int>(lidar.keep), 0, static_cast<int>(KeptEchoes::last));
    if (lidar.size() > max_readings) {
        fail("the lidar has {} x {} x {} slots for returns, but the limit is {}", lidar.rows(),
             lidar.row_size(), lidar.returns, max_readings);
    }
}

}  // namespace tetray
