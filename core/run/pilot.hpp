// Programs that were written for earlier releases find `resolve_splitting` by this header.
#pragma once

#include "core/importance/search.hpp"
