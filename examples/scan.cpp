// Scans a sequence for m5C with the bundled model. No file is needed.
#include <iostream>

#include <helixgrad/models/rna/scanner.hpp>
#include <helixgrad/models/store/bundled.hpp>

using namespace helixgrad;

int main() {
  const rna::Model model = rna_model_from(bundled_model("human"));
  const Real threshold = model.threshold(0.95);
  int called = 0;
  for (const rna::Site& site : rna::scan(model, parse_bases("AUGACCUUCGCCCCGUGCCUGCGGGGGCAGUGGCUACAUCCUAA"))) {
    if (site.probability <= threshold) continue;
    std::cout << "C" << site.position + 1 << ": " << site.probability << '\n';
    ++called;
  }
  return called > 0 ? 0 : 1;
}
