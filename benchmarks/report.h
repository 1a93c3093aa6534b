#pragma once

#include <string>

#include "race.h"

namespace tetray::bench {

void print_table(const std::string& benchmark, const TetrayContender& tetray, Span<const Result> results);
void print_json(const std::string& benchmark, const TetrayContender& tetray, Span<const Result> results);

}  // namespace tetray::bench
