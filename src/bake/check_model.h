#pragma once

#include "tetray/asset.h"

namespace tetray {

/// Throws for anything that later code would trip over: a bad index, size or number.
void check_model(const Model& model);

/// All but its texture.
void check_material(const Material& material, std::size_t index);

void check_options(const Model& model, const BakeOptions& options);

}  // namespace tetray
