#include <algorithm>
#include <charconv>

#include <helixgrad/tools/commands/codon.hpp>

namespace helixgrad::tools {
namespace {

/// Writes ",value", in the fewest digits that read back to the same number.
char* append_cell(char* at, Real value) {
  constexpr int kLongest = 20;
  *at++ = ',';
  const auto whole = static_cast<int>(value);
  if (static_cast<Real>(whole) != value) return std::to_chars(at, at + kLongest, value).ptr;
  if (whole >= 100) return std::to_chars(at, at + kLongest, whole).ptr;
  // Most counts have one digit or two, in no pattern that a branch could learn.
  *at = static_cast<char>('0' + whole / 10);
  at += static_cast<int>(whole >= 10);
  *at = static_cast<char>('0' + whole % 10);
  return at + 1;
}

}  // namespace

void codon_count(const Common& common, const CodonArguments& arguments) {
  check_outputs({common.out, arguments.stats}, arguments.files.paths());
  const auto code = codon::GeneticCode::numbered(arguments.files.genetic_code);
  OutputFile output(common.out);
  std::string lines = "Species,Label,Sequence_ID,Group";
  for (Index codon = 0; codon < codon::kCodons; ++codon) lines.append(",").append(codon::name_of(codon));
  lines += '\n';

  GeneReader reader(arguments.files, Purpose::kLearning);
  std::string species, start;
  std::array<char, 24 * codon::kCodons> cells{};
  reader.read([&](const GeneRecord& record) {
    if (record.species != species) {
      species = record.species;
      const auto label = std::ranges::find(reader.attrition(), species, [](const auto& entry) { return entry.first; });
      start = text(text_cell(species, ','), ',', label - reader.attrition().begin(), ',');
    }
    char* end = cells.data();
    for (const Real value : arguments.rscu ? codon::rscu(record.gene.counts, code) : record.gene.counts)
      end = append_cell(end, value);
    lines.append(start).append(text_cell(record.id, ',')).append(",");
    lines.append(record.group.empty() ? "none" : text_cell(record.group, ',')).append(cells.data(), end).append("\n");
    if (lines.size() < 65536) return;
    output.write(lines);
    lines.clear();
  });
  output.write(lines);
  output.commit();

  if (arguments.stats.empty()) return note(aligned(reader.attrition_table()));
  write_file(arguments.stats, delimited(reader.attrition_table(), arguments.stats.ends_with(".csv") ? ',' : '\t'));
}

}  // namespace helixgrad::tools
