#pragma once

#include <functional>
#include <span>
#include <vector>

#include <helixgrad/models/rna/model.hpp>

namespace helixgrad::rna {

struct Site {
  Index record;    ///< from 0
  Index position;  ///< from 0, along the record as given
  bool reverse;    ///< on the opposite strand
  Real probability = 0;
  std::span<const Base> window{};  ///< valid during the call that receives it
};

/// Scores every candidate base of sequences that arrive in pieces, in memory that does not depend on their length.
/// Sites come out in order, some time after their bases went in. Windows are padded past a record's ends.
class Scanner {
 public:
  struct Options {
    bool both_strands = false;
    std::function<bool(const Site&)> wanted{};  ///< if set, other candidates are not scored
  };

  Scanner(const Model& model, Options options, std::function<void(const Site&)> receive);

  void append(std::span<const Base> bases);
  void end_record();

  /// Scores the candidates that are waiting. Call it at the end.
  void flush();

 private:
  void collect(Index end);

  const Model& model_;
  Options options_;
  std::function<void(const Site&)> receive_;
  std::vector<Base> bases_;  // of the current record, from `start_` on
  Index record_ = 0, start_ = 0, next_ = 0;
  Windows windows_;
  std::vector<Site> sites_;
};

/// Every candidate site of one sequence.
std::vector<Site> scan(const Model& model, std::span<const Base> sequence, bool both_strands = false);

}  // namespace helixgrad::rna
