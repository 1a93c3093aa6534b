// The benchmarks whose copies play a clip.
#pragma once

#include "workload.h"

namespace tetray::bench {

/// Copies of a model file, each one unit high and one unit from the next, without their rays.
Workload crowd_workload(const WorkloadOptions& options);

/// Copies of the skinned creature, placed as in the built-in `creatures`, without their rays.
Workload creatures_workload(const WorkloadOptions& options);

/// The same rays over only the copies that most of `view_hits` name, to be deformed exactly. They are few
/// enough to fit in memory beside the whole crowd.
Workload exact_sample(const Workload& crowd, Span<const Hit> view_hits);

}  // namespace tetray::bench
