// A cache of costly set-up, which the cases of a study share.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <typeindex>
#include <utility>

namespace mcsim {

/// Lets the cases of a study share costly set-up, such as the tables of a voxel grid. It holds the
/// latest value of each type with the key that it was made from, so its memory does not grow with
/// the cases. Copies share their contents, and any thread may use them.
class SetupCache {
 public:
  /// Returns make(), which runs only if `key` differs from the last one for that type of value. The
  /// key must hold everything that `make` reads.
  template <class Key, class Make>
  auto remembered(const Key& key, Make make) const {
    using Value = decltype(make());
    struct Kept {
      explicit Kept(Key made_from) : key(std::move(made_from)) {}

      Key key;
      std::once_flag made;
      std::optional<Value> value;
    };
    std::shared_ptr<Kept> entry;
    {
      const std::scoped_lock lock(contents_->mutex);
      std::shared_ptr<void>& latest = contents_->entries[typeid(Kept)];
      if (!latest || !(static_cast<Kept*>(latest.get())->key == key))
        latest = std::make_shared<Kept>(key);
      entry = std::static_pointer_cast<Kept>(latest);
    }
    // Outside the lock, so that threads can set up different geometries at once.
    std::call_once(entry->made, [&] { entry->value = make(); });
    return std::shared_ptr<const Value>(entry, &entry->value.value());
  }

  // A move would leave one without contents, so it copies too.
  SetupCache() = default;
  SetupCache(const SetupCache&) = default;
  SetupCache& operator=(const SetupCache&) = default;
  ~SetupCache() = default;

 private:
  struct Contents {
    std::mutex mutex;
    std::map<std::type_index, std::shared_ptr<void>> entries;
  };
  std::shared_ptr<Contents> contents_ = std::make_shared<Contents>();
};

}  // namespace mcsim
