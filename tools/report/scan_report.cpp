#include <numeric>

#include <helixgrad/models/rna/explain.hpp>
#include <helixgrad/tools/report/scan_report.hpp>

namespace helixgrad::tools {
namespace {

constexpr std::size_t kMostTracks = 12, kMostSites = 4000;

}  // namespace

void ScanReport::add(const std::string& id, const rna::Site& site, bool called) {
  ++histogram_[std::min(static_cast<std::size_t>(site.probability * static_cast<Real>(histogram_.size())),
                        histogram_.size() - 1)];
  if (called) base_counts_.resize(4 * site.window.size());
  for (std::size_t i = 0; called && i < site.window.size(); ++i) {
    if (site.window[i] != kUnknown) ++base_counts_[4 * i + site.window[i]];
  }
  if (tracks_.size() < kMostTracks && (tracks_.empty() || tracks_.back().record != site.record))
    tracks_.push_back({id, site.record});
  Track& track = tracks_.back();
  if (track.record != site.record || (track.cut = track.others.x.size() == kMostSites)) return;
  for (Series* series : {&track.others, &track.called}) {
    if (series == &track.called && !called) break;
    series->x.push_back(static_cast<double>(site.position + 1));
    series->y.push_back(site.probability);
  }
}

Page ScanReport::page(const std::string& summary, double threshold) const {
  Page page("Scan for modified sites");
  page.paragraph(summary);
  const double total = std::reduce(histogram_.begin(), histogram_.end());
  if (total == 0) return page;
  Series above;
  for (std::size_t bin = 0; bin < histogram_.size(); ++bin) {
    above.x.push_back(static_cast<double>(bin) / static_cast<double>(histogram_.size()));
    above.y.push_back(100 * std::reduce(histogram_.begin() + bin, histogram_.end()) / total);
  }
  page.figure(Plot{"Candidates at or above each probability",
                   {"Probability", std::pair(0.0, 1.0)},
                   {"% of candidates", std::pair(0.0, 100.0)},
                   {above, {"threshold", {threshold, threshold}, {0, 100}, Mark::kDashes}},
                   true});
  if (!base_counts_.empty()) {
    page.figure(logo_of(
        "Bases around the called sites",
        Tensor({std::ssize(base_counts_) / 4, 4}, std::vector<Real>(base_counts_.begin(), base_counts_.end()))));
  }
  page.heading(tracks_.size() < kMostTracks ? "Sites along each sequence"
                                            : text("Sites along the first ", kMostTracks, " sequences"));
  for (const Track& track : tracks_) {
    const Series line{
        "threshold", {track.others.x.front(), track.others.x.back()}, {threshold, threshold}, Mark::kDashes};
    page.figure(Plot{track.id + (track.cut ? text(" (first ", kMostSites, " candidates)") : ""),
                     {"Position"},
                     {"Probability", std::pair(0.0, 1.0)},
                     {track.others, track.called, line},
                     true});
  }
  return page;
}

Logo logo_of(const std::string& title, const Tensor& counts) {
  const Tensor heights = rna::logo_heights(counts);
  Logo logo{title, "Bits (centre left out)", std::vector<std::array<double, 4>>(heights.rows())};
  for (Index i = 0; i < heights.size(); ++i) logo.heights[i / 4][i % 4] = i / 4 == heights.rows() / 2 ? 0 : heights[i];
  return logo;
}

}  // namespace helixgrad::tools
