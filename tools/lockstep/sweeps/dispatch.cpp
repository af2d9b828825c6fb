#include <fmt/core.h>
#include <unistd.h>

#include <iostream>
#include <lockstep/cli/interruption.hpp>
#include <lockstep/cli/progress.hpp>
#include <lockstep/schema/archive.hpp>
#include <lockstep/schema/file/temporary_folder.hpp>
#include <lockstep/schema/merger.hpp>
#include <lockstep/sweeps/dispatch.hpp>
#include <thread>

namespace lockstep {
namespace {

class Dispatcher {
 public:
  Dispatcher(std::vector<Job> jobs, const std::vector<std::unique_ptr<Hand>>& hands,
             schema::Store store)
      : store_(std::move(store)), progress_("run", std::ssize(jobs)) {
    for (std::int64_t id = store_.reserve_ids(std::ssize(jobs)); Job & job : jobs) {
      job.id = id++;
      waiting_.emplace_hint(waiting_.end(), job.id, std::move(job));
    }
    for (const auto& hand : hands) posts_.push_back({hand.get()});
  }

  StatusCounts run() {
    const auto is_busy = [](const Post& post) { return !post.jobs.empty(); };
    for (bool interrupted = false;
         std::ranges::any_of(posts_, is_busy) || (!waiting_.empty() && !interrupted);) {
      if (!interrupted && Interruption::signal() != 0) {
        interrupted = true;
        for (const Post& post : posts_) post.hand->interrupt(Interruption::signal());
      }
      std::vector<std::string> files;
      for (Post& post : posts_) {
        if (is_busy(post) && take_back(post)) files.push_back(post.file);
      }
      // Before the merging, so that no hand waits for it.
      for (Post& post : posts_) {
        if (!is_busy(post) && !waiting_.empty() && !interrupted) assign(post);
      }
      for (const std::string& file : files) merge(file);
      if (files.empty()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
      if (on_terminal_) progress_.show(done_);
    }
    progress_.erase();
    merger_.sync();
    return counts_;
  }

 private:
  struct Post {
    Hand* hand;
    std::vector<Job> jobs{};
    std::string file{};
  };

  void assign(Post& post) {
    constexpr std::size_t most_at_once = 1000;
    const auto idle =
        std::ranges::count_if(posts_, [](const Post& other) { return other.jobs.empty(); });
    const std::size_t sharers = std::min(posts_.size(), static_cast<std::size_t>(idle) + 1);
    for (std::size_t count = std::clamp<std::size_t>(waiting_.size() / sharers, 1, most_at_once);
         count > 0; --count) {
      post.jobs.push_back(std::move(waiting_.extract(waiting_.begin()).mapped()));
    }
    post.file = folder_ / fmt::format("{}.db", ++files_made_);
    post.hand->assign(post.jobs, post.file);
  }

  bool take_back(Post& post) {
    const std::optional<std::size_t> done = post.hand->collect();
    if (!done) return false;
    for (const Job& job : std::span(post.jobs).subspan(*done)) waiting_.emplace(job.id, job);
    post.jobs.clear();
    done_ += static_cast<std::int64_t>(*done);
    return true;
  }

  void merge(const std::string& file) {
    constexpr std::size_t most_reported = 10;
    merger_.merge(file, schema::Merger::Ids::kept);
    const schema::Archive archive(file);
    for (schema::Rows rows = archive.endings(); rows.next();) {
      if (++counts_[std::string(rows.text(1))] > most_reported || rows.text(2).empty()) continue;
      progress_.erase();
      std::cerr << fmt::format("run {} {}: {}\n", rows.integer(0), rows.text(1), rows.text(2));
    }
    for (const char* ending : {"", "-wal", "-shm"}) std::filesystem::remove(file + ending);
  }

  schema::Store store_;
  schema::Merger merger_{store_, false};
  schema::TemporaryFolder folder_;
  ProgressLine progress_;
  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  std::map<std::int64_t, Job> waiting_;
  std::vector<Post> posts_;
  StatusCounts counts_;
  std::int64_t done_ = 0;
  std::size_t files_made_ = 0;
};

}  // namespace

StatusCounts dispatch(std::vector<Job> jobs, const std::vector<std::unique_ptr<Hand>>& hands,
                      const schema::Store& store) {
  return Dispatcher(std::move(jobs), hands, store).run();
}

}  // namespace lockstep
