// assimp fills in what a short PLY or STL file lacks, and trusts its counts. These checks come first.
#pragma once

#include <string_view>

namespace tetray::assimp {

/// Throws unless the file holds every element that its header promises.
void check_whole_ply(std::string_view file);

/// Throws unless a binary file has the size that its header promises, or a text file has its last line.
void check_whole_stl(std::string_view file);

}  // namespace tetray::assimp
