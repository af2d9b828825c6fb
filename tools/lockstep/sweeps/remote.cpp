#include <fstream>
#include <lockstep/cli/interruption.hpp>
#include <lockstep/schema/file/temporary_folder.hpp>
#include <lockstep/sweeps/remote.hpp>
#include <thread>

namespace lockstep {

namespace schema {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SweepPlace, arm, replicate, digest)
}
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, arm, place, id)

namespace {

// An empty message ends a file, or the sweep.
constexpr int coordinator = 0;

std::string packed(const Json& value) {
  std::string bytes;
  Json::to_msgpack(value, bytes);
  return bytes;
}

class RemoteHand final : public Hand {
 public:
  RemoteHand(Cluster& cluster, int rank) : cluster_(cluster), rank_(rank) {}

  void assign(const std::vector<Job>& jobs, const std::string& file) override {
    file_ = file;
    cluster_.send(rank_, packed(jobs));
  }

  std::optional<std::size_t> collect() override {
    const std::optional<std::string> done = cluster_.try_receive(rank_);
    if (!done) return std::nullopt;
    std::ofstream out(file_, std::ios::binary);
    for (std::string piece; !(piece = cluster_.receive(rank_)).empty();) out << piece;
    if (!out.flush()) throw std::runtime_error("cannot write " + file_);
    return std::stoull(*done);
  }

  // mpirun passes a signal to every rank itself.
  void interrupt(int /*signal*/) override {}

 private:
  Cluster& cluster_;
  int rank_;
  std::string file_;
};

void send_file(Cluster& cluster, const std::string& file) {
  std::ifstream in(file, std::ios::binary);
  std::string piece(std::min<std::size_t>(std::filesystem::file_size(file), std::size_t{16} << 20),
                    '\0');
  do {
    in.read(piece.data(), std::ssize(piece));
    cluster.send(coordinator, std::string_view(piece).substr(0, in.gcount()));
  } while (in.gcount() > 0);
  if (!in.eof()) throw std::runtime_error("cannot read " + file);
}

}  // namespace

InputFiles::Source preferring(FileCopies copies, InputFiles::Source otherwise) {
  return [kept = std::make_shared<const FileCopies>(std::move(copies)),
          otherwise = std::move(otherwise)](const std::string& path) {
    return kept->contains(path) ? kept->at(path) : otherwise(path);
  };
}

std::unique_ptr<Hand> enlist(Cluster& cluster, int rank, const Json& document,
                             const FileCopies& files) {
  cluster.send(rank, packed(Json::array({document, files.size()})));
  for (const auto& [path, content] : files) {
    cluster.send(rank, path);
    cluster.send(rank, content);
  }
  return std::make_unique<RemoteHand>(cluster, rank);
}

void dismiss(Cluster& cluster) {
  for (int rank = 1; rank < cluster.size(); ++rank) cluster.send(rank, "");
}

void serve(Cluster& cluster, const Catalog& catalog, const schema::Provenance& provenance) {
  const std::string brief = cluster.receive(coordinator);
  if (brief.empty()) return;
  const Json contents = Json::from_msgpack(brief);
  Plan plan(contents[0], catalog);
  FileCopies files;
  while (files.size() < contents[1].get<std::size_t>()) {
    const std::string path = cluster.receive(coordinator);
    files[path] = cluster.receive(coordinator);
  }
  plan.files = preferring(std::move(files), InputFiles().source);

  LocalHand hand(plan, provenance);
  for (std::string jobs; !(jobs = cluster.receive(coordinator)).empty();) {
    const schema::TemporaryFolder folder;
    hand.assign(Json::from_msgpack(jobs), folder / "runs.db");
    std::optional<std::size_t> done;
    for (bool interrupted = false; !(done = hand.collect());
         std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
      if (Interruption::signal() != 0 && !std::exchange(interrupted, true))
        hand.interrupt(Interruption::signal());
    }
    cluster.send(coordinator, std::to_string(*done));
    send_file(cluster, folder / "runs.db");
  }
}

}  // namespace lockstep
