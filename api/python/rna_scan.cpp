// Scans and variants, as columns with the names of the program's tables.
#include <cmath>

#include <helixgrad/api/python/columns.hpp>
#include <helixgrad/api/python/rna.hpp>
#include <helixgrad/formats/annotation.hpp>
#include <helixgrad/formats/bed.hpp>
#include <helixgrad/formats/coordinates.hpp>
#include <helixgrad/formats/sequence_pieces.hpp>
#include <helixgrad/formats/sorted_sites.hpp>
#include <helixgrad/formats/transcript_files.hpp>
#include <helixgrad/formats/vcf.hpp>
#include <helixgrad/models/rna/site_scan.hpp>
#include <helixgrad/models/rna/variants.hpp>

namespace helixgrad::python {
namespace {

using formats::Input;

std::optional<genome::Annotation> annotation_from(const std::string& path, formats::Notes& notes) {
  if (path.empty()) return std::nullopt;
  Input input(path);
  return read_annotation(input, notes);
}

/// With annotation, sites come out at the end, sorted along the genome, and once each.
class SiteColumns {
 public:
  SiteColumns(Columns& table, const rna::Model& model, const genome::Annotation* annotation)
      : table_(table), model_(model), annotation_(annotation) {
    for (const std::string& kind : model.kinds) kinds_.push_back(classes_.number_of(kind));
  }

  void add(const rna::ScannedSite& scanned) {
    const rna::Site& site = scanned.site;
    if (annotation_ == nullptr) return add_row(scanned.id, site.position, site.reverse, site.score(), scanned.called);
    for (const auto& [locus, transcript] : scanned.loci) {
      sorted_.add({.position = locus.position,
                   .chromosome = static_cast<std::int32_t>(annotation_->rank_of(locus.chromosome)),
                   .probability = site.probability,
                   .transcript = static_cast<std::int32_t>(transcript),
                   .offset = static_cast<std::int32_t>(site.position),
                   .reverse = locus.reverse,
                   .called = scanned.called,
                   .kind = static_cast<std::uint8_t>(site.kind)});
    }
  }

  void finish() {
    if (annotation_ == nullptr) return;
    auto& transcripts = table_.texts("transcript");
    auto& offsets = table_.integers("transcript_position");
    auto &genes = table_.texts("gene"), &regions = table_.texts("region");
    sorted_.drain([&](const formats::GenomeSite& site) {
      const genome::Transcript& transcript = annotation_->transcripts[site.transcript];
      add_row(annotation_->chromosomes[annotation_->sorted_chromosomes()[site.chromosome]], site.position, site.reverse,
              {site.probability, site.kind}, site.called);
      transcripts.push_back(transcript.id);
      offsets.push_back(site.offset + 1);
      genes.push_back(transcript.gene);
      regions.push_back(genome::region_of(transcript.coding, site.offset));
    });
  }

 private:
  void add_row(std::string_view sequence, Index position, bool reverse, rna::Score score, bool called) {
    sequences_.push_back(sequence);
    positions_.push_back(position + 1);
    strands_.push_number(reverse ? minus_ : plus_);
    probabilities_.push_back(score.probability);
    calls_.push_back(static_cast<std::uint8_t>(called));
    precisions_.push_back(model_.calibration.precision(score.probability).value_or(NAN));
    classes_.push_number(kinds_[score.kind]);
  }

  Columns& table_;
  const rna::Model& model_;
  const genome::Annotation* annotation_;
  formats::SortedSites sorted_;

  TextColumn& sequences_ = table_.texts(annotation_ != nullptr ? "chromosome" : "id");
  std::vector<std::int64_t>& positions_ = table_.integers("position");
  TextColumn& strands_ = table_.texts("strand");
  std::vector<float>& probabilities_ = table_.floats("probability");
  std::vector<std::uint8_t>& calls_ = table_.flags("call");
  std::vector<float>& precisions_ = table_.floats("precision");
  TextColumn& classes_ = table_.texts("class");
  std::int32_t plus_ = strands_.number_of("+"), minus_ = strands_.number_of("-");
  std::vector<std::int32_t> kinds_;
};

void scan_letters(rna::SiteScan& scan, const std::string& id, std::string_view letters) {
  constexpr std::size_t kPiece = 65536;
  scan.start_record(id);
  std::vector<Base> bases;
  for (std::size_t first = 0; first < letters.size(); first += kPiece) {
    fail_if_stopped();
    try {
      bases = parse_bases(letters.substr(first, kPiece));
    } catch (const Error& error) {
      fail("sequence ", formats::shown(id), ": ", error.what());
    }
    scan.append(bases);
  }
  scan.end_record();
}

void scan_file(rna::SiteScan& scan, const std::string& path, const genome::Annotation* annotation,
               formats::Notes& notes) {
  Input input(path);
  if (annotation != nullptr) {
    const auto add = [&](auto id, auto bases, auto placements) { scan.add_transcript(id, bases, placements); };
    return read_transcripts(input, annotation, add, notes);
  }
  read_pieces(input,
              {[&](std::string_view id) { scan.start_record(id); },
               [&](std::span<const Base> bases) { scan.append(bases); }, [&] { scan.end_record(); }},
              notes);
}

void add_variant_columns(Columns& table, const genome::ByName<genome::Variant>& variants,
                         std::span<const rna::VariantSite> sites) {
  auto& chromosomes = table.texts("chromosome");
  auto& positions = table.integers("position");
  auto &refs = table.texts("ref"), &alts = table.texts("alt");
  auto& places = table.integers("site");
  auto& strands = table.texts("strand");
  auto &before = table.floats("ref_probability"), &after = table.floats("alt_probability");
  auto& effects = table.texts("effect");
  auto& inserted = table.integers("inserted");
  for (const rna::VariantSite& site : sites) {
    const genome::Variant& variant = variants.lists[site.sequence][site.variant];
    chromosomes.push_back(variants.names[site.sequence]);
    positions.push_back(variant.position + 1);
    refs.push_back(variant.ref);
    alts.push_back(variant.alt);
    places.push_back(site.position + 1);
    strands.push_back(site.reverse ? "-" : "+");
    before.push_back(site.probability[0]);
    after.push_back(site.probability[1]);
    effects.push_back(site.effect());
    inserted.push_back(site.inserted);
  }
}

}  // namespace

nb::dict scan_rna(const HeldRna& self, const Paths& files, const std::vector<std::string>& ids,
                  const nb::list& sequences, const nb::dict& options) {
  const rna::Model& model = self.model.core();
  Keywords keywords(options);
  rna::ScanOptions settings{.thresholds = thresholds_from(keywords, model),
                            .both_strands = keywords.flag("both_strands")};
  const bool called_only = keywords.flag("called_only");
  const std::string gtf = keywords.path("gtf"), bed = keywords.path("regions");
  keywords.finish();
  const std::vector<std::string> paths = to_strings(files);
  const Letters letters(sequences);
  if (ids.size() != letters.views().size() || (!gtf.empty() && !ids.empty())) fail("these sequences cannot be scanned");

  Columns table;
  Call::run([&](Call& call) {
    std::optional<genome::Regions> regions;
    if (!bed.empty()) {
      Input input(bed);
      settings.regions = &regions.emplace(read_bed(input));
    }
    const auto annotation = annotation_from(gtf, call.notes);
    settings.annotation = annotation ? &*annotation : nullptr;
    SiteColumns columns(table, model, settings.annotation);
    rna::SiteScan scan(model, settings, [&](const rna::ScannedSite& site) {
      if (site.called || !called_only) columns.add(site);
    });
    for (const std::string& path : paths) scan_file(scan, path, settings.annotation, call.notes);
    for (std::size_t i = 0; i < ids.size(); ++i) scan_letters(scan, ids[i], letters.views()[i]);
    if (const Index count = scan.finish().past_exons; count > 0)
      call.notes.loss(count, " candidate(s) lie past their transcript's exons, and were skipped");
    columns.finish();
    if (!regions) return;
    note_loss(call.notes, regions->unmet(), "name(s) among the regions match no sequence");
    if (!regions->any_met()) fail("no region lies on these sequences (regions on the genome need 'gtf')");
  });
  return table.release();
}

nb::dict score_variants(const HeldRna& self, const Paths& files, const nb::dict& options) {
  const rna::Model& model = self.model.core();
  Keywords keywords(options);
  rna::VariantOptions settings{.thresholds = thresholds_from(keywords, model),
                               .all = keywords.flag("all"),
                               .both_strands = keywords.flag("both_strands")};
  const std::string gtf = keywords.path("gtf"), vcf = keywords.path("vcf");
  keywords.finish();
  const std::vector<std::string> paths = to_strings(files);

  Columns table;
  Call::run([&](Call& call) {
    const auto annotation = annotation_from(gtf, call.notes);
    settings.annotation = annotation ? &*annotation : nullptr;
    Input variants(vcf);
    rna::VariantScorer scorer(model, read_vcf(variants, call.notes), settings);
    const auto add = [&](auto id, auto bases, auto placements) { scorer.add(id, bases, placements); };
    for (const std::string& path : paths) {
      Input input(path);
      read_transcripts(input, settings.annotation, add, call.notes);
    }
    const std::vector<rna::VariantSite> sites = scorer.finish();
    const rna::VariantLosses losses = scorer.losses();
    if (!annotation && losses.scored + losses.wrong_ref.count() == 0 && losses.outside.count() > 0)
      fail("no variant lies on these sequences (variants on the genome need 'gtf' to be found in transcripts)");
    note_loss(call.notes, losses.wrong_ref, "allele(s) skipped, as their REF disagrees with the sequence");
    note_loss(call.notes, losses.outside, "allele(s) skipped, as they lie in no sequence or exon, or cross its edge");
    add_variant_columns(table, scorer.variants(), sites);
  });
  return table.release();
}

}  // namespace helixgrad::python
