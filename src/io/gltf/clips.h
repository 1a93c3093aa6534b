// The file's animations.
#pragma once

#include <utility>
#include <vector>

#include "io/gltf/document.h"

namespace tetray::gltf {

class Skeleton;

/// The nodes whose translation, rotation or scale some animation sets, with that property; not each only
/// once.
std::vector<std::pair<std::size_t, Channel::Property>> animated_nodes(const Document& document);

/// One clip for each animation, without the channels that move no vertex. If those would have set a clip's
/// duration, the rig gets one more node, with no joint, whose only key does.
std::vector<Clip> read_clips(const Document& document, const Skeleton& skeleton, Rig& rig);

}  // namespace tetray::gltf
