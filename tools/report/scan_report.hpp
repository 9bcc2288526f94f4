#pragma once

#include <helixgrad/models/rna/scanner.hpp>
#include <helixgrad/tools/report/page.hpp>

namespace helixgrad::tools {

/// Gathers a scan's report in bounded memory: the first records' sites, all scores' spread, and the calls' bases.
class ScanReport {
 public:
  void add(const std::string& id, const rna::Site& site, bool called);
  Page page(const std::string& summary, double threshold) const;

 private:
  struct Track {
    std::string id;
    Index record;
    Series others{"candidate", {}, {}, Mark::kStems}, called{"called", {}, {}, Mark::kDots};
    bool cut = false;
  };

  std::vector<Track> tracks_;
  std::array<double, 50> histogram_{};
  std::vector<double> base_counts_;  // [width, 4]
};

/// Base counts [width, 4] as a logo. The centre is left out, as it is always the same and would dwarf the rest.
Logo logo_of(const std::string& title, const Tensor& counts);

}  // namespace helixgrad::tools
