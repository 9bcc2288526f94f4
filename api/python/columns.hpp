// A table that is filled without the GIL, and becomes a dict of NumPy arrays without a copy.
#pragma once

#include <deque>
#include <unordered_map>
#include <variant>

#include <helixgrad/api/python/convert.hpp>

namespace helixgrad::python {

/// Each different text is kept once, and becomes one Python string.
class TextColumn {
 public:
  void push_back(std::string_view text);

  /// Quicker, for a few texts that are known beforehand.
  std::int32_t number_of(std::string_view text);
  void push_number(std::int32_t number) { rows_.push_back(number); }

  nb::object release();

 private:
  std::vector<std::string> texts_;
  std::unordered_map<std::string, std::int32_t> numbers_;
  std::vector<std::int32_t> rows_;
};

class Columns {
 public:
  /// Each adds a column, which stays where it is.
  std::vector<std::int64_t>& integers(const char* name) { return add<std::vector<std::int64_t>>(name); }
  std::vector<float>& floats(const char* name) { return add<std::vector<float>>(name); }
  std::vector<std::uint8_t>& flags(const char* name) { return add<std::vector<std::uint8_t>>(name); }
  TextColumn& texts(const char* name) { return add<TextColumn>(name); }

  nb::dict release();

 private:
  using Column = std::variant<std::vector<std::int64_t>, std::vector<float>, std::vector<std::uint8_t>, TextColumn>;

  template <class Kind>
  Kind& add(const char* name) {
    return std::get<Kind>(columns_.emplace_back(name, Kind()).second);
  }

  std::deque<std::pair<const char*, Column>> columns_;
};

}  // namespace helixgrad::python
