// A skill is a name with a type of arguments and a type of result. Requests and answers are
// ordinary messages that carry it.
#pragma once

#include <lockstep/values/input/codec.hpp>
#include <lockstep/world/post/message.hpp>
#include <string>

namespace lockstep {

namespace detail {

struct SkillRecord {
  std::string name;
  std::uint64_t key = 0;  ///< Stands for the name in digests.
  const ValueCodec* arguments = nullptr;
  const ValueCodec* result = nullptr;
};

}  // namespace detail

/// A handle from sim.skill<Arguments, Result>(name). It is cheap to copy.
template <detail::Boxable Arguments = Nothing, detail::Boxable Result = Nothing>
class Skill {
 public:
  Skill() = default;
  explicit Skill(const detail::SkillRecord& record) : record_(&record) {}

  [[nodiscard]] const std::string& name() const { return record().name; }

  [[nodiscard]] const detail::SkillRecord& record() const {
    if (record_ == nullptr) throw std::logic_error("a Skill was used before sim.skill() named it");
    return *record_;
  }

 private:
  const detail::SkillRecord* record_ = nullptr;
};

namespace detail {

/// What requests and answers share: a skill, and its arguments or its result.
template <const ValueCodec* SkillRecord::* Codec>
struct SkillPayload {
  const SkillRecord* skill = nullptr;
  Boxed value{};

  template <class A, class R>
  [[nodiscard]] bool is(Skill<A, R> other) const {
    return skill == &other.record();
  }

  [[nodiscard]] std::string_view subject() const { return skill->name; }
  void write_json(std::string& out) const { (skill->*Codec)->write_json(value, out); }

  void hash(Hasher& hasher) const {
    hasher.add(skill->key);
    (skill->*Codec)->hash(value, hasher);
  }

 protected:
  template <class T, class A, class R>
  [[nodiscard]] const T& value_for(Skill<A, R> expected) const {
    if (!is(expected)) {
      throw std::logic_error("this is for the skill '" + skill->name + "', not '" +
                             expected.name() + "'");
    }
    return value.template as<T>();
  }
};

}  // namespace detail

struct Request : detail::SkillPayload<&detail::SkillRecord::arguments> {
  static constexpr std::string_view kind = "request";
  static constexpr std::string_view type_name = kind;

  MessageId parent = 0;  ///< The task that this is a subtask of, or 0.

  template <class A, class R>
  [[nodiscard]] const A& arguments(Skill<A, R> expected) const {
    return value_for<A>(expected);
  }
};

struct Answer : detail::SkillPayload<&detail::SkillRecord::result> {
  static constexpr std::string_view kind = "answer";
  static constexpr std::string_view type_name = kind;

  template <class A, class R>
  [[nodiscard]] const R& result(Skill<A, R> expected) const {
    return value_for<R>(expected);
  }
};

/// Tells an agent that was called for a bid that it did not get the contract. It replies to the
/// call.
struct NotAwarded {};

}  // namespace lockstep
