// Copies whole runs from other files. Each run arrives in one transaction, and only once.
#pragma once

#include <functional>
#include <lockstep/schema/store.hpp>
#include <vector>

namespace lockstep::detail::schema {

class ReadableFile;

class Merger {
 public:
  struct Tally {
    std::int64_t added = 0;
    std::int64_t present = 0;  ///< Were in the file before.
    std::int64_t running = 0;  ///< Left for later, because they are still being written.
  };

  explicit Merger(Store store);

  void merge(const std::filesystem::path& source);

  /// What has been merged is on disk on return.
  void sync() { store_.sync(); }

  [[nodiscard]] const Tally& tally() const { return tally_; }

 private:
  void merge_attached(ReadableFile& reader);
  void change(const std::function<void()>& work);
  void copy(ReadableFile& reader, const std::vector<std::int64_t>& runs);

  Store store_;
  Tally tally_;
};

}  // namespace lockstep::detail::schema
