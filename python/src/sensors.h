// What cameras and lidars share as arguments.
#pragma once

#include <numeric>

#include "records.h"
#include "tetray/sensors.h"

namespace tetray::python {

template <class Sensor>
std::vector<Sensor> read_sensors(nb::handle value, Name name) {
    if (nb::isinstance<Sensor>(value)) return {read<Sensor>(value, name)};
    if (!nb::isinstance<nb::iterable>(value))
        refuse(value, name, fmt::format("a tetray.{} or a sequence of them", class_name(nb::type<Sensor>())));
    return read<std::vector<Sensor>>(value, name);
}

/// The one shape of their images, after an axis over the sensors if a sequence was `given`.
template <class Sensor>
Shape shape_of(const std::vector<Sensor>& sensors, nb::handle given, Name name, Shape (*own)(const Sensor&)) {
    Shape shape = own(sensors.empty() ? Sensor{} : sensors.front());
    for (const Sensor& sensor : sensors) {
        if (own(sensor) != shape)
            wrong_value("{} must have one shape, but have {} and {}", name, to_text(shape),
                        to_text(own(sensor)));
    }
    if (!nb::isinstance<Sensor>(given)) shape.insert(shape.begin(), sensors.size());
    const auto size = std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies());
    if (size > max_readings)
        wrong_value("{} have {} readings, but the limit is {}", name, size, max_readings);
    return shape;
}

template <class Sensor>
Record<Sensor>& mask_field(Record<Sensor>& record) {
    return record.field(
        "mask", "int", "int",
        [](const Sensor& sensor, nb::handle) { return get(static_cast<std::int32_t>(sensor.mask)); },
        [](Sensor& sensor, nb::handle value, Name name) { sensor.mask = read_mask(value, name); },
        "It sees the copies whose mask shares a bit with this.");
}

}  // namespace tetray::python
