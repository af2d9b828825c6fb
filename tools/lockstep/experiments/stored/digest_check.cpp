#include <fmt/format.h>

#include <lockstep/experiments/stored/digest_check.hpp>
#include <lockstep/kernel.hpp>

namespace lockstep::detail {

struct DigestCheck::Listener final : Watcher, TickListener {
  explicit Listener(DigestCheck& owner) : owner(owner) {}
  void on_tick_done() override { owner.check(sim()); }

  DigestCheck& owner;
};

DigestCheck::DigestCheck(const StoredRun& run, bool name_parts)
    : name_(run.name()), file_(run.file()), run_(run.id()), name_parts_(name_parts) {
  for (schema::Rows rows = run.archive().digests(run_); rows.next();) {
    stored_.push_back({rows.integer(0), std::stoull(std::string(rows.text(1)), nullptr, 16),
                       rows.cell(2).index() == 0 ? std::nullopt : std::optional(rows.integer(2))});
  }
}

void DigestCheck::attach(Simulation& sim) { sim.watch(Listener(*this)); }

std::vector<Tick> DigestCheck::ticks() const {
  std::vector<Tick> all;
  std::ranges::transform(stored_, std::back_inserter(all), &Stored::tick);
  return all;
}

void DigestCheck::check(const Simulation& sim) {
  if (checked == stored_.size()) return;
  const auto& [tick, hash, history] = stored_[checked];
  if (tick != sim.now()) {
    if (history) history_.add(sim.now(), sim.state_hash().hash);
    return;
  }
  const Digest digest = sim.digest();
  history_.add(tick, digest.state);
  if (digest.hash != hash) {
    if (!name_parts_) depart(tick, "its digest differs", Divergence::Reason::digest);
    const auto parts =
        differing_keys(schema::Archive(file_).digest_parts(run_, tick), parts_as_json(digest));
    depart(tick, fmt::format("it differs in {}", fmt::join(parts, ", ")),
           Divergence::Reason::digest, parts);
  }
  if (history && history != history_.hash())
    depart(tick, "it has differed since the digest before", Divergence::Reason::digest);
  ++checked;
}

void DigestCheck::depart(Tick tick, const std::string& how, Divergence::Reason reason,
                         const std::vector<std::string>& parts) {
  divergence = {reason, tick, checked == 0 ? -1 : stored_[checked - 1].tick, parts};
  departure = fmt::format("this program does not reproduce {} {} tick {}: {}", name_,
                          divergence->exact() ? "at" : "by", tick, how);
  throw std::runtime_error(departure);
}

}  // namespace lockstep::detail
