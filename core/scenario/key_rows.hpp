// What a row of the table of scenario keys can say. The rows themselves are in keys*.cpp.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <typeinfo>
#include <variant>
#include <vector>

#include "core/kernel/math/features.hpp"

namespace mcsim::keys {

enum class Dimension {
  none,
  length,
  inverse_length,
  time,
  angle,
  power,
  energy,
  photon_energy,
  density,
  wavelength,
  frequency,
  diffusivity,
  speed,
  irradiance,
  duration,
  charge,
  activity,
  rate,
  voltage,
  number_density,
  molarity
};

/// Kernels work in floats, where the squares and cubes of these magnitudes still fit.
inline constexpr double largest_magnitude = 1e12;
inline constexpr double smallest_size = 1e-12;

/// The limits of a number, in the scenario's own units.
struct Range {
  double least = -largest_magnitude;
  double most = largest_magnitude;
  bool or_infinite = false;
  bool excludes_least = false, excludes_most = false;

  bool operator==(const Range&) const = default;
};

inline constexpr Range not_negative{.least = 0};
inline constexpr Range positive{.least = smallest_size};
inline constexpr Range positive_or_infinite{.least = smallest_size, .or_infinite = true};

inline constexpr std::size_t max_name_bytes = 255;

/// A regular expression for a number as a user may write it.
inline constexpr std::string_view number_pattern =
    R"([-+−]?(\d[\d_]*\.?[\d_]*|\.\d[\d_]*)([eE][-+−]?\d+)?)";

class Section;

using Names = std::vector<std::string_view>;

inline constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

/// The values that a key takes. A type is a tree: a list has the type of its items as a part, and a
/// section has rows with types of their own. Make one with the functions below it.
struct Type {
  enum class Kind {
    number,
    count,
    flag,
    word,
    text,
    null,
    never,        ///< No value will do.
    list,         ///< Of its one part.
    nested_list,  ///< Its one part, or lists of it to any depth.
    map,          ///< From names of its first part to values of its second.
    section,      ///< A map of our keys.
    volume_file,  ///< Its keys bind a struct of core/io, so they are listed there.
    either,       ///< Any of its parts.
    by_particle   ///< It has a part for each particle.
  };

  Kind kind;
  Dimension dimension = Dimension::none;
  Range range{};
  /// The limits of a count, or of the length of a text, a list or a map.
  std::uint64_t least = 0, most = unlimited;
  bool is_vector = false;     ///< It is a list of the components along x, y and z.
  bool is_direction = false;  ///< It is a vector that cannot be zero.

  Names words{};
  Names aliases{};                      ///< Other spellings of the words.
  std::vector<std::string> meanings{};  ///< Empty, or a sentence for each word.

  std::string_view noun{};     ///< What a text is, such as "a path".
  std::string_view pattern{};  ///< A regular expression that a text matches.
  /// What an editor says of a text that does not match. If it is empty, the noun is used.
  std::string complaint{};
  Names examples{};
  /// Whether a text may look like these. YAML reads a name such as 1 or true as another type.
  bool may_be_number = false, may_be_flag = false;

  std::vector<Type> parts{};
  const Section* section = nullptr;
  Names narrowed{};  ///< Keys of the section that here take only the types in `parts`.
  /// If not empty, the schema defines the type once, under this name.
  std::string_view shared_as{};

  [[nodiscard]] const Type& item() const { return parts.back(); }
};

Type number(Range range);
Type quantity(Dimension dimension, Range range = {});
Type count(std::uint64_t least, std::uint64_t most);
Type flag();
Type word(Names choices);
/// The words of an enumeration that overloads `words`.
template <class Enum>
Type word() {
  const auto choices = words(Enum{});
  return word(Names(choices.begin(), choices.end()));
}
/// Any single value, such as a name.
Type text(std::string_view noun);
/// A value that YAML must read as a string, and not as a number or a flag.
Type string(std::string_view noun, std::string_view pattern = {});
Type path();
Type list(Type item, std::uint64_t least = 1, std::uint64_t most = unlimited);
Type point(Range range = {});
Type direction();
Type section(const Section& rows);
/// A map from the user's own names.
Type named(Type item, std::uint64_t least, std::uint64_t most);
Type map(Type names, Type item, std::uint64_t least = 0);
Type either(std::vector<Type> forms);
Type shared(std::string_view name, Type type);
/// A section in which `key` takes only values of `type`.
Type narrow(Type whole, std::string_view key, Type type);

/// The value of a plain key, or nothing. A flag is 0 or 1, and an enumerator is its number.
using Value = std::variant<std::monostate, double, std::uint64_t, std::vector<double>, std::string>;

/// A reference to a struct of any type. It keeps the type, so that a row that is applied to the
/// wrong struct throws.
struct Object {
  template <class T>
  explicit Object(const T& object) : address(const_cast<T*>(&object)), type(&typeid(T)) {}

  void* address;
  const std::type_info* type;
};

/// What the table can do with members of one C++ type. A member has items: a vector has its
/// elements, an optional has none or one, and anything else is its own item.
struct Access {
  Type::Kind kind;  ///< The kind of key that such a member can hold.
  Value (*get)(const void* member);
  void (*set)(void* member, const Value& value);
  bool (*same)(const void* one, const void* other);  ///< Null if its items have no ==.
  std::size_t (*size)(const void* member);
  Object (*item)(const void* member, std::size_t index);
  bool is_optional;
};

/// Some of the words of a section's selector, such as the types of source, as bits.
using Types = std::uint64_t;
inline constexpr Types all_types = ~Types{0};
template <class... Enum>
constexpr Types types(Enum... each) {
  return ((Types{1} << static_cast<int>(each)) | ...);
}

/// Where a source's key stands if the source is a mix.
enum class InMix { parts, beside, both };

/// One row: all that is known of a key. The reader, the resolved text, a run's identity, the
/// sharing of launches, the JSON Schema and docs/reference/keys.md all take it from here.
///
/// `key` makes the row of a plain key, which needs no other code. `custom` makes the row of a key
/// that the functions for its section, in core/io/yaml, read and write themselves. Then chain the
/// methods below. With none, a key is safe: it is written whenever it is not at its default, so old
/// checkpoints still resume and changed ones do not, and cases that differ in it share no launch.
struct Key {
  std::string_view name;
  Type type;
  std::string sentence;

  bool is_plain = false;
  const std::type_info* owner = nullptr;  ///< Null if it binds no member.
  void* (*locate)(void* owner) = nullptr;
  const Access* access = nullptr;
  Value initial{};  ///< The default, which is the member's initial value.
  std::string_view default_note{};

  std::uint32_t particles = particles::all;
  std::string_view reason{};
  bool others_take_default = false;
  bool is_selector = false, has_any_name = false, is_choice = false, is_nullable = false;
  Types for_types = all_types, required_for = 0, one_of_for = 0, stricter_for = 0;
  std::optional<Type> stricter_type{};
  Names alternatives{}, needed{}, excluded{};
  std::string_view option{}, null_needs{}, advice{};
  InMix in_mix = InMix::parts;

  bool is_always_written = false, is_per_case = false;
  std::string_view follows{};

  /// The default of a key that no member holds: its first word, or false.
  Key&& first_by_default() &&;
  /// Describes a default that is worked out. "{}" stands for the member's initial value.
  Key&& by_default(std::string_view note) &&;
  /// A scenario of another particle may not have the key. Its message ends with `why`.
  Key&& only_for(std::uint32_t owners, std::string_view why = {}) &&;
  /// Such a scenario may still give the key its default value.
  Key&& or_at_default() &&;
  /// Its word says which of the section's other keys apply.
  Key&& selects() &&;
  /// The key applies only where the selector has one of these words.
  Key&& of_types(Types some) &&;
  /// With these words of the selector, it takes only the narrower type.
  Key&& stricter(Types some, Type narrower) &&;
  Key&& required(Types some = all_types) &&;
  Key&& required_unless(Names others) &&;
  /// A file may lack this required key, since the option can give it.
  Key&& or_option(std::string_view its_name) &&;
  /// Exactly one of the section's keys that say this must be given.
  Key&& one_of(Types some = all_types) &&;
  /// At most one of the section's keys that say this may be given.
  Key&& at_most_one() &&;
  Key&& needs(Names others) &&;
  Key&& excludes(Names others) &&;
  /// `null` is the same as no key; if `beside` is given, only where that key is there too.
  Key&& nullable(std::string_view beside = {}) &&;
  /// It stands for all the keys that the section does not list.
  Key&& any_name() &&;
  /// What to tell a user whose number lies outside an open range.
  Key&& advises(std::string_view what) &&;
  Key&& in_a_mix(InMix place) &&;
  /// The resolved text has it at its default too. Released checkpoints fix which keys do that, so
  /// no new key may.
  Key&& always_written() &&;
  /// Its place in the resolved text, if that is not its place in the table.
  Key&& written_after(std::string_view other) &&;
  /// In a launch that cases share, each reads its own value of it. See `share_launches`.
  Key&& per_case() &&;

  /// The member that the key binds. It is null if that lies in an alternative of a variant which
  /// the object does not hold.
  [[nodiscard]] void* member_of(Object object) const;
  [[nodiscard]] Value value_in(Object object) const;
  [[nodiscard]] bool suits(Particle particle) const {
    return (particles & particles::only(particle)) != 0;
  }
};

/// The rows of all the groups, in order.
std::vector<Key> concatenated(std::initializer_list<std::vector<Key>> groups);

/// "light", "X-rays" or "neutrons".
std::string_view plural_of(Particle particle);

/// Such as "For light. " or "Not for neutrons. "; empty if it is for all.
std::string particles_note(std::uint32_t owners);

/// The keys of one kind of map, in the order in which messages and the manual list them.
class Section {
 public:
  Section(std::string its_name, std::string its_title, std::vector<Key> rows);
  Section(const Section&) = delete;
  Section& operator=(const Section&) = delete;

  /// Throws std::logic_error if there is no such key.
  const Key& operator[](std::string_view key) const;
  [[nodiscard]] const std::vector<Key>& rows() const { return rows_; }
  [[nodiscard]] std::span<const std::string_view> names() const { return names_; }
  [[nodiscard]] Names names_for(Types some) const;
  /// The keys of which one is to be given.
  [[nodiscard]] Names choices(Types some = all_types) const;
  [[nodiscard]] const Key* selector() const { return selector_; }
  [[nodiscard]] const std::vector<const Key*>& written_order() const { return written_order_; }

  /// Whether two of its structs differ in nothing but keys that each case reads for itself.
  [[nodiscard]] bool differ_only_per_case(Object one, Object other, Particle particle) const;

  const std::string name;   ///< The name of its definition in the schema.
  const std::string title;  ///< Its heading in the manual.

 private:
  void add_to_written_order(std::string_view after);
  [[nodiscard]] static bool is_alike(const Key& row, Object one, Object other, Particle particle);

  std::vector<Key> rows_;
  Names names_;
  std::vector<const Key*> written_order_;
  const Key* selector_ = nullptr;
  bool has_per_case_ = false;  ///< Some key, here or in an inner section, is `per_case`.
};

}  // namespace mcsim::keys
