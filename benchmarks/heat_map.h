#pragma once

#include <filesystem>

#include "workload.h"

namespace tetray::bench {

/// Prints the mean work of the view rays, and saves a picture of where it goes: from black for none, through
/// red and yellow, to white for as many nodes as the costliest hundredth of the rays visit.
void save_heat_map(const Workload& workload, const Scene& scene, const std::filesystem::path& path);

}  // namespace tetray::bench
