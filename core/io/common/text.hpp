#pragma once

#include "core/io/common/reading.hpp"  // IWYU pragma: export
