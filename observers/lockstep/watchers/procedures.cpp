// The `procedures` watcher: each procedure's parent, start, end and outcome.
#include <lockstep/watchers/watcher_type.hpp>

namespace lockstep::detail {
namespace {

constexpr auto null = std::nullopt;

class Procedures final : public Watcher, public ProcedureListener {
 public:
  explicit Procedures(const Watching& watching)
      : window_(watching.schedule),
        table_(watching.recorder.table("procedures",
                                       {{"procedure", ValueType::integer},
                                        {"parent", ValueType::integer},
                                        {"agent", ValueType::address},
                                        {"name", ValueType::text},
                                        {"started", ValueType::integer},
                                        {"ended", ValueType::integer},
                                        {"outcome", ValueType::text},
                                        {"waiting_for", ValueType::text}},
                                       schema::Destination::events)) {}

  // Those that the set-up has started.
  void activate() {
    for_each_live([&](const ProcedureView& procedure, const std::string&) { on_start(procedure); });
  }

  void on_start(const ProcedureView& procedure) override {
    if (!window_.covers(sim().now())) return;
    first_ = std::min(first_, procedure.id);
    last_ = std::max(last_, procedure.id);
    table_.add(procedure.id, procedure.parent != 0 ? std::optional(procedure.parent) : null,
               procedure.agent, procedure.name, sim().now(), null, null, null);
  }

  void on_end(ProcedureId procedure, Ending ending) override {
    if (recorded(procedure))
      table_.add(procedure, null, null, null, null, sim().now(), ending, null);
  }

  void end() {
    // After a failure they stand as the broken tick left them, and that tick is not kept.
    if (sim().failed()) return;
    for_each_live([&](const ProcedureView& procedure, const std::string& waiting_for) {
      if (!recorded(procedure.id)) return;
      table_.add(procedure.id, null, null, null, null, null, std::string_view("waiting"),
                 waiting_for.empty() ? null : std::optional(waiting_for));
    });
  }

 private:
  // Ids grow with time, so those that started in the window are one range.
  [[nodiscard]] bool recorded(ProcedureId id) const { return first_ <= id && id <= last_; }

  void for_each_live(auto visit) const {
    if (sim().part<Runtime>() != nullptr) sim().part<Runtime>()->for_each(visit);
  }

  Schedule window_;
  Table& table_;
  ProcedureId first_ = std::numeric_limits<ProcedureId>::max();
  ProcedureId last_ = 0;
};

void attach(Watching& watching) { watching.listen_once(Procedures(watching)); }

}  // namespace

WatcherType procedures_watcher() {
  return {"procedures", "Each procedure's parent, start, end and outcome, in procedures", attach};
}

}  // namespace lockstep::detail
