// The polygon file format, as text or binary. Assimp's reader of it hangs on a file that is cut
// short, and aborts on a sound one whose data begin with the byte of a line feed.
#include <cmath>

#include "core/io/arrays/text_cells.hpp"
#include "core/io/common/reading.hpp"
#include "core/io/meshes/surface_file.hpp"

namespace mcsim::mesh_io {
namespace {

using Polygon = std::vector<std::uint32_t>;

/// Most files count a face's corners in one byte.
constexpr double most_corners = 255;

/// Cuts off one ear after another, which suits a concave polygon too.
void add_triangles(Polygon polygon, TriangleSoup& soup) {
  const auto corner = [&](std::size_t place) {
    return soup.vertices[polygon[place % polygon.size()]];
  };
  Point normal{};
  for (std::size_t place = 2; place < polygon.size(); ++place)
    normal = normal + cross(corner(place - 1) - corner(0), corner(place) - corner(0));
  const auto turn = [&](const Point& from, const Point& to, const Point& point) {
    return dot(cross(to - from, point - from), normal);
  };
  const auto is_ear = [&](std::size_t first) {
    const Point a = corner(first), b = corner(first + 1), c = corner(first + 2);
    for (std::size_t other = 3; other < polygon.size(); ++other) {
      const Point point = corner(first + other);
      if (std::min({turn(a, b, point), turn(b, c, point), turn(c, a, point)}) >= 0) return false;
    }
    return turn(a, b, c) > 0;
  };
  while (polygon.size() >= 3) {
    const std::size_t size = polygon.size();
    std::size_t first = 0;
    // A polygon of no area has no ear, and any cut will do.
    while (first < size && !is_ear(first)) ++first;
    const std::size_t tip = (first + 1) % size;
    soup.triangles.push_back({polygon[first % size], polygon[tip], polygon[(first + 2) % size]});
    polygon.erase(polygon.begin() + static_cast<std::ptrdiff_t>(tip));
  }
}

class PlyReader {
 public:
  explicit PlyReader(Tokens& tokens) : tokens_(tokens) {}

  TriangleSoup read() && {
    read_header();
    for (const Element& element : elements_) {
      for (std::size_t item = 0; item < element.count && !element.properties.empty(); ++item) {
        if (element.name == "vertex") soup_.vertices.emplace_back();
        for (const Property& property : element.properties) read_property(property);
      }
    }
    for (Polygon& polygon : polygons_) add_triangles(std::move(polygon), soup_);
    return std::move(soup_);
  }

 private:
  using ReadBinary = double (*)(Tokens&, std::endian);

  struct Property {
    ReadBinary length = nullptr;  ///< Only a list has one.
    ReadBinary value = nullptr;
    std::size_t axis = volume_io::npos;  ///< Only a vertex's coordinate has one.
    bool holds_corners = false;
  };

  struct Element {
    std::string name;
    std::size_t count;
    std::vector<Property> properties{};
  };

  template <class Value>
  static double read_binary(Tokens& tokens, std::endian order) {
    return tokens.binary<Value>(order);
  }

  std::string keyword() { return lower_case(tokens_.word()); }

  [[nodiscard]] ReadBinary type_named(const std::string& name) const {
    if (name == "char" || name == "int8") return read_binary<std::int8_t>;
    if (name == "uchar" || name == "uint8") return read_binary<std::uint8_t>;
    if (name == "short" || name == "int16") return read_binary<std::int16_t>;
    if (name == "ushort" || name == "uint16") return read_binary<std::uint16_t>;
    if (name == "int" || name == "int32") return read_binary<std::int32_t>;
    if (name == "uint" || name == "uint32") return read_binary<std::uint32_t>;
    if (name == "float" || name == "float32") return read_binary<float>;
    if (name == "double" || name == "float64") return read_binary<double>;
    tokens_.fail(volume_io::shown(name) + " is not one of PLY's types");
  }

  void read_format() {
    const std::string format = keyword();
    if (format == "binary_little_endian") order_ = std::endian::little;
    if (format == "binary_big_endian") order_ = std::endian::big;
    if (!order_ && format != "ascii")
      tokens_.fail(volume_io::shown(format) + " is not one of PLY's formats");
  }

  void declare_element() {
    const std::string name = keyword();
    const std::size_t count = tokens_.checked_count(tokens_.whole(), 1);
    if (name == "face") check_triangle_count(tokens_.file(), count);
    if (name == "vertex") vertices_ += count;
    elements_.push_back({name, count});
  }

  void declare_property() {
    if (elements_.empty()) tokens_.fail("a property must follow its element");
    Element& element = elements_.back();
    Property& property = element.properties.emplace_back();
    std::string type = keyword();
    if (type == "list") {
      property.length = type_named(keyword());
      type = keyword();
    }
    property.value = type_named(type);
    const std::string name = keyword();
    if (element.name == "vertex" && name.size() == 1)
      property.axis = std::string_view("xyz").find(name);
    property.holds_corners = element.name == "face" && name.starts_with("vertex_ind");
  }

  void read_header() {
    if (keyword() != "ply") tokens_.fail("this is no PLY file, since it does not begin with 'ply'");
    for (std::string word; word != "end_header"; tokens_.line()) {
      word = keyword();
      if (word == "format") read_format();
      if (word == "element") declare_element();
      if (word == "property") declare_property();
    }
    for (const Element& element : elements_) {
      const auto is_coordinate = [](const Property& one) { return one.axis != volume_io::npos; };
      if (element.name == "vertex" && std::ranges::count_if(element.properties, is_coordinate) != 3)
        tokens_.fail("a vertex needs the properties x, y and z");
    }
  }

  double number(ReadBinary type) { return order_ ? type(tokens_, *order_) : tokens_.number(); }

  std::uint32_t whole_below(double end, ReadBinary type, const char* fault) {
    const double value = number(type);
    if (!(value >= 0 && value < end && value == std::floor(value))) tokens_.fail(fault);
    return static_cast<std::uint32_t>(value);
  }

  void read_face(const Property& property, std::size_t corners) {
    Polygon polygon(corners);
    for (std::uint32_t& corner : polygon)
      corner = whole_below(static_cast<double>(vertices_), property.value,
                           "a face has a vertex that does not exist");
    if (corners == 3) {
      soup_.triangles.push_back({polygon[0], polygon[1], polygon[2]});
    } else {
      polygons_.push_back(std::move(polygon));
    }
  }

  void read_property(const Property& property) {
    const std::size_t length =
        property.length == nullptr
            ? 1
            : whole_below(most_corners + 1, property.length, "a list must have 0 to 255 values");
    if (property.holds_corners) return read_face(property, length);
    for (std::size_t item = 0; item < length; ++item) {
      if (property.axis != volume_io::npos) {
        soup_.vertices.back()[property.axis] = number(property.value);
      } else if (order_) {
        number(property.value);
      } else {
        tokens_.word();  // A normal may be written as "nan".
      }
    }
  }

  Tokens& tokens_;
  std::optional<std::endian> order_;  ///< Text has none.
  std::vector<Element> elements_;
  std::size_t vertices_ = 0;
  std::vector<Polygon> polygons_;  ///< The faces that are not triangles.
  TriangleSoup soup_;
};

}  // namespace

TriangleSoup read_ply(Tokens& tokens) { return PlyReader(tokens).read(); }

}  // namespace mcsim::mesh_io
