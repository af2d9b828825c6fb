// Copies whole runs from other files. Each run arrives in one transaction, and only once.
#pragma once

#include <lockstep/schema/store.hpp>
#include <vector>

namespace lockstep::schema {

class ReadableFile;

class Merger {
 public:
  struct Tally {
    std::int64_t added = 0;
    std::int64_t present = 0;  ///< Were in the file before.
    std::int64_t running = 0;  ///< Left for later, because they are still being written.
  };

  enum class Ids : std::uint8_t { fresh, kept };

  /// A process that is to fork must not let it use a second thread.
  Merger(Store store, bool use_thread);

  /// Ids can be `kept` if they were reserved.
  void merge(const std::filesystem::path& source, Ids ids = Ids::fresh);

  /// What has been merged is on disk on return.
  void sync() { store_.sync(); }

  [[nodiscard]] const Tally& tally() const { return tally_; }

 private:
  void merge_attached(ReadableFile& reader, Ids ids);
  void copy(ReadableFile& reader, const std::vector<std::int64_t>& runs, Ids ids);

  Store store_;
  Tally tally_;
};

}  // namespace lockstep::schema
