#include "core/io/yaml/head.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace mcsim::scenario_io {
namespace {

std::string letters_and_digits(std::string_view name) {
  std::string kept = lower_case(name);
  std::erase_if(kept,
                [](char each) { return std::string_view(" _-.").find(each) != std::string::npos; });
  for (const std::string_view noun : {"point", "pt"}) {
    if (kept.ends_with(noun)) kept.erase(kept.size() - noun.size());
  }
  return kept;
}

std::map<std::string, std::string> landmark_synonyms() {
  std::map<std::string, std::string> usual;
  const auto add = [&](const std::string& name, std::string_view synonyms) {
    usual[lower_case(name)] = name;
    for (const std::string_view synonym : words_of(synonyms, " "))
      usual[std::string(synonym)] = name;
  };
  for (const std::string& name : scalp_names(ScalpSystem::ten_five)) add(name, "");
  add("Nz", "nasion nas nasio fidnz");
  add("Iz", "inion ini");
  add("Cz", "vertex");
  add("LPA", "al le lear leftear leftpreauricular preauricularleft leftauricular fidt9");
  add("RPA", "ar re rear rightear rightpreauricular preauricularright rightauricular fidt10");
  // Their names before the 10-10 system.
  add("T7", "t3");
  add("T8", "t4");
  add("P7", "t5");
  add("P8", "t6");
  return usual;
}

/// The 10-20 system has these on the ear lobes, but digitisers use them for the points before the
/// ears. They stand for those where nothing else does.
void take_ear_lobes(std::vector<Landmark>& landmarks) {
  for (const auto& [lobe, ear] : {std::pair("A1", "LPA"), std::pair("A2", "RPA")}) {
    for (Landmark& landmark : landmarks) {
      if (same_in_any_case(landmark.name, lobe) && !find_landmark(landmarks, ear))
        landmark.name = ear;
    }
  }
}

std::vector<Landmark> read_landmarks(const Node& node, const LengthUnit& unit) {
  std::vector<Landmark> landmarks;
  for (const Node* entry : named_entries(node, max_landmarks)) {
    if (entry->kind == Node::Kind::null && entry->location.line == 0) continue;  // By --set.
    const std::string name = usual_landmark_name(entry->key).value_or(entry->key);
    if (find_landmark(landmarks, name))
      entry->fail(entry->label() + " is the landmark " + name + ", which is given already");
    landmarks.push_back({name, read_point(*entry, Dimension::length, unit)});
  }
  take_ear_lobes(landmarks);
  return landmarks;
}

double default_max_move(const Scenario& scenario) {
  const double for_a_head = 30 / scenario.length_unit.in_mm;
  if (std::holds_alternative<LayerStack>(scenario.geometry.shape)) return for_a_head;
  return std::min(for_a_head, 0.15 * extent_of(scenario.geometry).whole);
}

}  // namespace

std::optional<std::string> usual_landmark_name(std::string_view name) {
  static const std::map<std::string, std::string> usual = landmark_synonyms();
  const auto found = usual.find(letters_and_digits(name));
  return found == usual.end() ? std::nullopt : std::optional(found->second);
}

std::vector<Landmark> with_usual_names(const std::vector<Landmark>& landmarks) {
  std::map<std::string, std::size_t> places;
  std::vector<Landmark> named;
  std::vector<double> counts;
  for (const auto& [given, position] : landmarks) {
    const std::string name = usual_landmark_name(given).value_or(given);
    const auto [place, is_new] = places.try_emplace(name, named.size());
    if (is_new) {
      named.push_back({name, position});
      counts.push_back(1);
    } else {  // It was digitised several times.
      Point& mean = named[place->second].position;
      mean = mean + (position - mean) * (1 / ++counts[place->second]);
    }
  }
  take_ear_lobes(named);
  return named;
}

std::shared_ptr<const Surface> surface_of(const Node& node, const Geometry& geometry,
                                          Context& context) {
  if (context.is_outline() && !has_known_surface(geometry)) return nullptr;
  return context.remembered(node, [&] { return std::make_shared<const Surface>(geometry); });
}

Head::Head(const Node* landmarks, const Scenario& scenario, std::shared_ptr<const Surface> surface,
           std::optional<double> max_move, Context& context)
    : node_(landmarks),
      geometry_(scenario.geometry),
      unit_(scenario.length_unit),
      surface_(std::move(surface)),
      max_move_(max_move.value_or(default_max_move(scenario))) {
  if (!node_) return;
  landmarks_ = read_landmarks(*node_, unit_);
  if (!context.is_outline()) check_landmarks(context);
}

void Head::check_landmarks(Context& context) const {
  for (const char* name : {"Nz", "Iz", "LPA", "RPA", "Cz"}) {
    const Point* const point = find_landmark(landmarks_, name);
    const double distance = point ? distance_to_surface(*point) : 0;
    const std::string fault =
        "the landmark " + std::string(name) + " is " + length_text(distance) +
        " from the surface; 'landmarks' are points of the geometry, in its frame and in " +
        unit_.name + ", and the air around a head must be null";
    if (distance > max_move_) node_->fail(fault);
    if (distance > max_move_ / 3) context.warn(node_->location, fault);
  }
  const Point* const vertex = find_landmark(landmarks_, "Cz");
  if (vertex && height_on_head(landmarks_, *vertex).value_or(0) < 0) {
    context.warn(node_->location,
                 "these landmarks are those of a mirrored head: either left and right (LPA and "
                 "RPA) are swapped, or the geometry is a mirror image. C3 lies on the side of LPA");
  }
}

std::string Head::length_text(double length) const {
  return rough_text(length, length < 1000 ? 3 : 6) + " " + unit_.name;
}

std::optional<Point> Head::find(std::string_view name) {
  const std::optional<std::string> usual = usual_landmark_name(name);
  const auto given = std::ranges::find_if(landmarks_, [&](const Landmark& landmark) {
    return same_in_any_case(landmark.name, usual ? std::string_view(*usual) : name);
  });
  if (given != landmarks_.end()) return given->position;
  if (!usual || !surface_ || !has_fiducials(landmarks_)) return std::nullopt;
  if (scalp_.empty())
    scalp_ =
        reading_file(*node_, [&] { return scalp_positions(geometry_, *surface_, landmarks_); });
  return *find_landmark(scalp_, *usual);
}

Point Head::read_place(const Node& node) {
  if (node.kind != Node::Kind::scalar) return read_point(node, Dimension::length, unit_);
  if (const std::optional<Point> place = find(node.text)) return *place;
  if (usual_landmark_name(node.text))
    node.fail(in_quotes(node.text) +
              " is found from the head's 'landmarks' Nz, Iz, LPA and RPA; give all four");
  node.fail_expecting(
      "[x, y, z], a 10-20, 10-10 or 10-5 position such as C3, or one of 'landmarks'");
}

SurfacePoint Head::nearest(const Point& point) const {
  const std::optional<SurfacePoint> found = surface_ ? surface_->nearest(point) : std::nullopt;
  return found.value_or(SurfacePoint{point, {0, 0, 1}});
}

double Head::distance_to_surface(const Point& point) const {
  return length_of(nearest(point).position - point);
}

std::string landmarks_text(const std::vector<Landmark>& landmarks) {
  std::string text;
  for (const auto& [name, position] : landmarks)
    text += entry_text(yaml_string(name), list_text(position));
  return text;
}

}  // namespace mcsim::scenario_io
