// The `messages` watcher: a row for each message, made when its fate is known.
#include <lockstep/watchers/watcher_type.hpp>
#include <set>

namespace lockstep::detail {
namespace {

struct Params {
  std::vector<std::string> subjects;
  std::string group;
  std::string role;
  std::string sender_role;
  std::string receiver_role;

  static constexpr auto params = lockstep::params(
      param("subjects", &Params::subjects, "Only messages with one of these subjects"),
      param("group", &Params::group, "The roles' group; alone, only messages from or to a member"),
      param("role", &Params::role, "Only messages from or to a player of this role"),
      param("sender_role", &Params::sender_role, "Only messages from a player of this role"),
      param("receiver_role", &Params::receiver_role, "Only messages to a player of this role"));
};

struct Filter {
  Schedule schedule;
  std::vector<std::string> subjects;
  Role either;
  Role sender;
  Role receiver;

  [[nodiscard]] bool takes_all() const {
    return subjects.empty() && !either && !sender && !receiver && schedule.every == 1 &&
           schedule.from == 0 && schedule.to == never;
  }

  [[nodiscard]] bool takes(const MessageView& message) const {
    return schedule.next(message.sent) == message.sent &&
           (subjects.empty() || std::ranges::count(subjects, message.subject) > 0) &&
           (!either || either.played_by(message.sender) || either.played_by(message.receiver)) &&
           (!sender || sender.played_by(message.sender)) &&
           (!receiver || receiver.played_by(message.receiver));
  }
};

// One serves all of a run's filters, so that a message which passes several gets one row.
class Messages final : public Watcher, public MessageListener {
 public:
  explicit Messages(Recorder& recorder)
      : recorder_(recorder),
        table_(recorder.table("messages",
                              {{"id", ValueType::integer},
                               {"sent", ValueType::integer},
                               {"delivered", ValueType::integer},
                               {"sender", ValueType::address},
                               {"receiver", ValueType::address},
                               {"kind", ValueType::text},
                               {"subject", ValueType::text},
                               {"reply_to", ValueType::integer},
                               {"fate", ValueType::text},
                               {"payload", ValueType::text}},
                              schema::Destination::builtin_series)) {}

  void include(const Filter& filter) {
    takes_all_ = takes_all_ || filter.takes_all();
    filters_subjects_ = filters_subjects_ || !filter.subjects.empty();
    filters_.push_back(filter);
    sim().for_each_pending([&](const MessageView& message) { on_send(message); });
  }

  // Roles are judged now: by its arrival, either end of a message may be dead.
  void on_send(const MessageView& message) override {
    if (filters_subjects_ && !subjects_.contains(message.subject))
      subjects_.emplace(message.subject);
    const auto takes = [&](const Filter& filter) { return filter.takes(message); };
    if (!takes_all_ && std::ranges::any_of(filters_, takes)) taken_.insert(message.id);
  }

  void on_arrival(const MessageView& message, Fate fate) override {
    if (!takes_all_ && !taken_.erase(message.id)) return;
    payload_.clear();
    message.append_payload(payload_);
    table_.add(message.id, message.sent,
               fate == Fate::delivered ? std::optional(sim().now()) : std::nullopt, message.sender,
               message.receiver != anyone ? std::optional(message.receiver) : std::nullopt,
               message.kind, message.subject,
               message.reply_to != 0 ? std::optional(message.reply_to) : std::nullopt, fate,
               payload_);
  }

  void on_delivery_done() override { recorder_.keep_rows(); }

  void end() {
    sim().for_each_pending([&](const MessageView& message) { on_arrival(message, Fate::pending); });
    warn_of_unused_subjects();
  }

 private:
  // A model need not declare its subjects, so a misspelt one shows only now.
  void warn_of_unused_subjects() const {
    for (const Filter& filter : filters_) {
      for (const std::string& subject : filter.subjects) {
        if (subjects_.contains(subject)) continue;
        LOCKSTEP_LOG(sim(), warning, "no message was sent with the {}",
                     unknown_name("subject", subject, {subjects_.begin(), subjects_.end()}));
      }
    }
  }

  Recorder& recorder_;
  Table& table_;
  std::vector<Filter> filters_;
  bool takes_all_ = false;
  bool filters_subjects_ = false;
  std::set<std::string, std::less<>> subjects_;
  IdSet taken_;  // Of the messages in flight.
  std::string payload_;
};

void attach(Watching& watching, const Params& params) {
  const auto role = [&](const std::string& name) {
    return name.empty() ? Role() : watching.role(params.group, name);
  };
  Filter filter{watching.schedule, params.subjects, role(params.role), role(params.sender_role),
                role(params.receiver_role)};
  if (!params.group.empty() && !filter.either && !filter.sender && !filter.receiver) {
    filter.either = watching.group(params.group).members();
  }

  Messages*& messages = watching.shared<Messages*>();
  if (messages == nullptr) messages = &watching.listen(Messages(watching.recorder));
  messages->include(filter);
}

}  // namespace

WatcherType messages_watcher() {
  return {"messages", "Each message with its fate, in the view messages", attach};
}

}  // namespace lockstep::detail
