#pragma once

#include "io/tables/ray_table.h"
#include "io/tables/text_table.h"

namespace tetray {

/// Reads rays from delimited text, in the forms that docs/command-line.md lists. Of several faulty rows, the
/// error names the first.
RayTable parse_ray_text(TextFile file);

}  // namespace tetray
