#include "io/tables/ray_table.h"

#include <fmt/ranges.h>
#include <tbb/parallel_for.h>

#include "core/fail.h"
#include "io/files.h"
#include "io/tables/npy.h"
#include "io/tables/ray_text.h"

namespace tetray {
namespace {

RayTable read_ray_array(const std::filesystem::path& path) {
    const NpyArray array(path);
    if (array.size() == 0) return {};
    const std::vector<std::size_t>& shape = array.shape();
    const std::size_t columns = shape.size() == 1 || shape.size() == 2 ? shape.back() : 0;
    if (columns != time_column && columns != ray_columns.size()) {
        fail("{}: the shape is ({}), but rays need (N, 6), or (N, 7) with a time", path.string(),
             fmt::join(shape, ", "));
    }
    const std::size_t rows = array.size() / columns;
    RayTable table{.rays = std::vector<PreciseRay>(rows),
                   .times = std::vector<double>(columns > time_column ? rows : 0)};
    tbb::parallel_for(std::size_t{0}, rows, [&](std::size_t ray) {
        RayRow row{};
        for (std::size_t column = 0; column < columns; ++column) {
            row[column] = array[array.is_fortran_order() ? column * rows + ray : ray * columns + column];
        }
        table.rays[ray] = to_ray(row);
        if (!table.times.empty()) table.times[ray] = row[time_column];
    });
    return table;
}

}  // namespace

RayTable read_rays(const std::filesystem::path& path) {
    if (lower_case_extension(path) == ".npy") return read_ray_array(path);
    const std::string text = read_file(path);
    return parse_ray_text({path.string(), text});
}

}  // namespace tetray
