// The axis of a sweep that is the rows of a table. Its columns set keys, or label the rows.
#pragma once

#include "core/io/yaml/sweep_axes.hpp"

namespace mcsim::scenario_io {

/// Whether a column of this name sets a key.
bool names_key(std::string_view heading);

/// `node` names a CSV file.
GivenAxis read_table_file(const Node& node, Document& document);

/// `node` is a list of maps.
GivenAxis read_table_rows(const Node& node);

}  // namespace mcsim::scenario_io
