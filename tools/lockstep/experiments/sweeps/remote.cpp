#include <fmt/core.h>

#include <lockstep/experiments/processes/interruption.hpp>
#include <lockstep/experiments/sweeps/remote.hpp>
#include <thread>

namespace lockstep::detail {

namespace schema {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SweepPlace, arm, replicate, digest, study, last_try)
}
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, arm, place, id)

namespace {

// An empty message ends a spool, or the sweep.
constexpr int coordinator = 0;

std::string packed(const Json& value) {
  std::string bytes;
  Json::to_msgpack(value, bytes);
  return bytes;
}

class RemoteWorker final : public SweepWorker {
 public:
  RemoteWorker(Cluster& cluster, int rank) : cluster_(cluster), rank_(rank) {}

  void assign(const std::vector<Job>& jobs) override { cluster_.send(rank_, packed(jobs)); }

  std::optional<Delivery> collect() override {
    const std::optional<std::string> message = cluster_.try_receive(rank_);
    if (!message) return std::nullopt;
    const Json facts = Json::from_msgpack(*message);
    Delivery delivery{facts[0], facts[1]};
    for (std::string piece; !(piece = cluster_.receive(rank_)).empty();)
      delivery.spool.append(piece);
    return delivery;
  }

  // mpirun passes a signal to every rank itself.
  void interrupt(int /*signal*/) override {}

 private:
  Cluster& cluster_;
  int rank_;
};

void send_delivery(Cluster& cluster, const SweepWorker::Delivery& delivery) {
  cluster.send(coordinator, packed({delivery.done, delivery.keeps_state}));
  std::string piece(std::min(delivery.spool.size(), std::int64_t{16} << 20), '\0');
  std::int64_t sent = 0;
  do {
    delivery.spool.read(sent, piece);
    cluster.send(coordinator, piece);
    sent += std::ssize(piece);
  } while (!piece.empty());
}

}  // namespace

std::unique_ptr<SweepWorker> enlist(Cluster& cluster, int rank, const Json& document,
                                    const JobRules& rules, const FileCopies& files) {
  cluster.send(rank, packed({{"document", document},
                             {"build_id", rules.provenance.build_id},
                             {"file", rules.file},
                             {"timeout", rules.timeout},
                             {"stop_on_failure", rules.stop_on_failure},
                             {"files", files.size()}}));
  for (const auto& [path, content] : files) {
    cluster.send(rank, path);
    cluster.send(rank, content);
  }
  return std::make_unique<RemoteWorker>(cluster, rank);
}

void dismiss(Cluster& cluster) {
  for (int rank = 1; rank < cluster.size(); ++rank) cluster.send(rank, "");
}

void serve(Cluster& cluster, const Catalog& catalog, const schema::Provenance& provenance) {
  const std::string message = cluster.receive(coordinator);
  if (message.empty()) return;
  const Json brief = Json::from_msgpack(message);
  if (brief["build_id"] != Json(provenance.build_id))
    throw std::runtime_error(fmt::format("{} has another build than rank 0", provenance.host));
  const JobRules rules{provenance, brief["file"], brief["timeout"], brief["stop_on_failure"]};
  Plan plan(brief["document"], catalog);
  FileCopies files;
  while (files.size() < brief["files"].get<std::size_t>()) {
    const std::string path = cluster.receive(coordinator);
    files[path] = cluster.receive(coordinator);
  }
  plan.files = preferring(std::move(files), files_beside(rules.file));

  LocalWorker worker(plan, rules);
  for (std::string jobs; !(jobs = cluster.receive(coordinator)).empty();) {
    worker.assign(Json::from_msgpack(jobs));
    std::optional<SweepWorker::Delivery> delivery;
    for (bool interrupted = false; !(delivery = worker.collect());
         std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
      if (Interruption::signal() != 0 && !std::exchange(interrupted, true))
        worker.interrupt(Interruption::signal());
    }
    send_delivery(cluster, *delivery);
  }
}

}  // namespace lockstep::detail
