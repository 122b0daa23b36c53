#include "core/io/meshes/tokens.hpp"

#include <cmath>

#include "core/io/arrays/text_cells.hpp"
#include "core/io/common/reading.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim::mesh_io {
namespace {

constexpr std::uint64_t max_file_bytes = 16'000'000'000;
constexpr std::string_view blanks = " \t,;", line_ends = "\r\n";

bool parts_words(char letter) {
  return static_cast<unsigned char>(letter) <= ' ' || letter == ',' || letter == ';';
}

}  // namespace

Tokens::Tokens(const std::filesystem::path& file)
    : file_(file.string()), text_(read_whole_file(file, max_file_bytes, file_)) {
  drop_byte_order_mark(text_);
}

bool Tokens::is_at_end() {
  while (place_ < text_.size() && (parts_words(text_[place_]) || text_[place_] == '#')) {
    if (text_[place_] == '#' || text_[place_] == '\n' || text_[place_] == '\r') {
      line();
    } else {
      ++place_;
    }
  }
  return place_ == text_.size();
}

std::string_view Tokens::line() {
  const std::string_view found = rest().substr(0, rest().find_first_of(line_ends));
  place_ += found.size();
  if (place_ < text_.size()) ++line_number_;
  place_ = std::min(place_ + (rest().starts_with("\r\n") ? 2 : 1), text_.size());
  commas_part_line_ = blanks_part_line_ = false;
  return found;
}

std::string_view Tokens::word() {
  if (is_at_end()) fail("the file ends too soon");
  const std::size_t start = place_;
  while (place_ < text_.size() && !parts_words(text_[place_])) ++place_;
  return std::string_view(text_).substr(start, place_ - start);
}

bool Tokens::is_at_line_end() const {
  const std::size_t next = text_.find_first_not_of(blanks, place_);
  return next == std::string::npos || text_[next] == '#' ||
         line_ends.find(text_[next]) != std::string::npos;
}

void Tokens::refuse_decimal_comma() {
  const std::size_t gap = rest().find_first_not_of(blanks);
  if (gap == std::string_view::npos) return;
  const char next = rest()[gap];
  if (next != '-' && (next < '0' || next > '9')) return;
  const std::string_view separator = rest().substr(0, gap);
  commas_part_line_ = commas_part_line_ || separator == ",";
  blanks_part_line_ = blanks_part_line_ || separator.find(',') == std::string_view::npos;
  if (commas_part_line_ && blanks_part_line_)
    fail("this line has a comma within a number; write numbers with a point and no commas");
}

double Tokens::number() {
  const std::string_view text = word();
  const std::optional<double> value = volume_io::number_in(text);
  if (!value) fail("expected a number, not " + volume_io::shown(text));
  refuse_decimal_comma();
  return *value;
}

std::int64_t Tokens::whole() {
  const double value = number();
  if (value != std::floor(value) || std::abs(value) > 0x1p53) fail("expected a whole number");
  return static_cast<std::int64_t>(value);
}

std::size_t Tokens::checked_count(std::int64_t count, std::size_t least_bytes_each) const {
  if (count < 0 || static_cast<std::size_t>(count) > rest().size() / least_bytes_each)
    fail("the file is too short for the " + std::to_string(count) + " items that it announces");
  return static_cast<std::size_t>(count);
}

void Tokens::skip_past(std::string_view mark) {
  const std::size_t place = text_.find(mark, place_);
  if (place == std::string::npos) fail("the file ends before " + std::string(mark));
  while (rest().substr(0, place - place_).find_first_of(line_ends) != std::string::npos) line();
  place_ = place + mark.size();
}

void Tokens::skip(std::size_t bytes) {
  if (bytes > rest().size()) fail("the file ends too soon");
  place_ += bytes;
}

void Tokens::fail(const std::string& cause) const {
  throw InputError(has_lines_ ? file_ + ":" + std::to_string(line_number()) : file_, cause);
}

}  // namespace mcsim::mesh_io
