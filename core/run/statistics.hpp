// Part of the library's interface, at the path that programs know it by.
#pragma once

#include "core/results/statistics.hpp"  // IWYU pragma: export
