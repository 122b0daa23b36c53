// Values as bytes, between ranks that run the same program.
#pragma once

#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

namespace mcsim {

template <class T>
concept PlainBytes = std::is_trivially_copyable_v<T>;

class Packer {
 public:
  template <class... Values>
  Packer& operator()(const Values&... values) {
    (put(values), ...);
    return *this;
  }
  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  template <PlainBytes T>
  void put(const T& value) {
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof(T));
  }
  template <class List>
  requires(!PlainBytes<List>) void put(const List& list) {
    put(list.size());
    if constexpr (PlainBytes<typename List::value_type>) {
      bytes_.append(reinterpret_cast<const char*>(list.data()), list.size() * sizeof(list[0]));
    } else {
      for (const auto& item : list) put(item);
    }
  }

  std::string bytes_;
};

class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : bytes_(bytes) {}

  template <class... Values>
  void operator()(Values&... values) {
    (get(values), ...);
  }
  template <class T>
  T next() {
    T value{};
    get(value);
    return value;
  }

 private:
  void copy_to(void* target, std::size_t count) {
    if (count > bytes_.size()) throw std::runtime_error("a rank's message is cut short");
    if (count > 0) std::memcpy(target, bytes_.data(), count);
    bytes_.remove_prefix(count);
  }
  template <PlainBytes T>
  void get(T& value) {
    copy_to(&value, sizeof(T));
  }
  template <class List>
  requires(!PlainBytes<List>) void get(List& list) {
    list.resize(next<std::size_t>());
    if constexpr (PlainBytes<typename List::value_type>) {
      copy_to(list.data(), list.size() * sizeof(list[0]));
    } else {
      for (auto& item : list) get(item);
    }
  }

  std::string_view bytes_;
};

}  // namespace mcsim
