// A skill is a name with a type of arguments and a type of result. Requests and answers are
// ordinary messages that carry it.
#pragma once

#include <lockstep/fields/hashing.hpp>
#include <lockstep/fields/json_text.hpp>
#include <lockstep/fields/reading.hpp>
#include <lockstep/post/message.hpp>
#include <lockstep/tasks/skill_data.hpp>
#include <string>

namespace lockstep {

/// The arguments or the result of a skill that has none.
struct Nothing {};

/// What a skill takes or gives: any value that a field can have, or a payload.
template <class T>
concept SkillValue =
    std::copyable<T> && std::default_initializable<T> && (is_field_value<T>() || Payload<T>);

/// What the kernel can do with such a value without knowing its type.
struct ValueCodec {
  void (*hash)(const SkillData& value, Hasher& hasher);
  void (*write_json)(const SkillData& value, std::string& out);
  SkillData (*read_json)(const Input& input);
};

template <SkillValue T>
inline constexpr ValueCodec codec_of{
    [](const SkillData& value, Hasher& hasher) { hash_value(value.template as<T>(), hasher); },
    [](const SkillData& value, std::string& out) { append_json(value.template as<T>(), out); },
    [](const Input& input) { return pack(read_field_value<T>(input)); }};

struct SkillRecord {
  std::string name;
  std::uint64_t key = 0;  ///< Stands for the name in digests.
  const ValueCodec* arguments = nullptr;
  const ValueCodec* result = nullptr;
};

/// A handle from sim.skill<Arguments, Result>(name). It is cheap to copy.
template <SkillValue Arguments = Nothing, SkillValue Result = Nothing>
class Skill {
 public:
  Skill() = default;
  explicit Skill(const SkillRecord& record) : record_(&record) {}

  [[nodiscard]] const std::string& name() const { return record().name; }

  [[nodiscard]] const SkillRecord& record() const {
    if (record_ == nullptr) throw std::logic_error("a Skill was used before sim.skill() named it");
    return *record_;
  }

 private:
  const SkillRecord* record_ = nullptr;
};

/// What requests and answers share: a skill, and its arguments or its result.
template <const ValueCodec* SkillRecord::* Codec>
struct SkillPayload {
  const SkillRecord* skill = nullptr;
  SkillData value{};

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

struct Request : SkillPayload<&SkillRecord::arguments> {
  static constexpr std::string_view kind = "request";
  static constexpr std::string_view type_name = kind;

  MessageId parent = 0;  ///< The task that this is a subtask of, or 0.

  template <class A, class R>
  [[nodiscard]] const A& arguments(Skill<A, R> expected) const {
    return value_for<A>(expected);
  }
};

struct Answer : SkillPayload<&SkillRecord::result> {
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
