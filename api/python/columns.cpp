#include <helixgrad/api/python/columns.hpp>

namespace helixgrad::python {
namespace {

template <class T>
nb::object released(std::vector<T>& values) {
  const Shape shape{std::ssize(values)};
  const auto type = std::is_same_v<T, std::uint8_t> ? nb::dtype<bool>() : nb::dtype<T>();
  return to_array(std::move(values), shape, type).cast();
}

nb::object released(TextColumn& column) { return column.release(); }

}  // namespace

void TextColumn::push_back(std::string_view text) {
  push_number(!rows_.empty() && texts_[rows_.back()] == text ? rows_.back() : number_of(text));
}

std::int32_t TextColumn::number_of(std::string_view text) {
  const auto [entry, added] = numbers_.try_emplace(std::string(text), texts_.size());
  if (added) texts_.emplace_back(text);
  return entry->second;
}

nb::object TextColumn::release() { return converter("text_column")(to_list(texts_), released(rows_)); }

nb::dict Columns::release() {
  nb::dict table;
  for (auto& [name, column] : columns_) table[name] = std::visit([](auto& one) { return released(one); }, column);
  return table;
}

}  // namespace helixgrad::python
