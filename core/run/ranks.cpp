#include "core/run/ranks.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <thread>
#include <type_traits>
#include <utility>

#include "core/run/case_queue.hpp"
#include "core/scenario/errors.hpp"
#include "core/scenario/study.hpp"

namespace mcsim {
namespace {

template <class T>
concept PlainBytes = std::is_trivially_copyable_v<T>;

/// Writes values and lists as the bytes of a message. All ranks run the same program, so plain
/// values are copied as they lie in memory.
class Packer {
 public:
  template <class... Values>
  Packer& operator()(const Values&... values) {
    (put(values), ...);
    return *this;
  }
  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  template <PlainBytes T>
  void put(const T& value) {
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof(T));
  }
  template <class List>
  requires(!PlainBytes<List>) void put(const List& list) {
    put(list.size());
    if constexpr (PlainBytes<typename List::value_type>) {
      bytes_.append(reinterpret_cast<const char*>(list.data()), list.size() * sizeof(list[0]));
    } else {
      for (const auto& item : list) put(item);
    }
  }

  std::string bytes_;
};

/// Reads them back, in the same order.
class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : bytes_(bytes) {}

  template <class... Values>
  void operator()(Values&... values) {
    (get(values), ...);
  }
  template <class T>
  T next() {
    T value{};
    get(value);
    return value;
  }

 private:
  void copy_to(void* target, std::size_t count) {
    if (count > bytes_.size()) throw std::runtime_error("a rank's message is cut short");
    if (count > 0) std::memcpy(target, bytes_.data(), count);
    bytes_.remove_prefix(count);
  }
  template <PlainBytes T>
  void get(T& value) {
    copy_to(&value, sizeof(T));
  }
  template <class List>
  requires(!PlainBytes<List>) void get(List& list) {
    list.resize(next<std::size_t>());
    if constexpr (PlainBytes<typename List::value_type>) {
      copy_to(list.data(), list.size() * sizeof(list[0]));
    } else {
      for (auto& item : list) get(item);
    }
  }

  std::string_view bytes_;
};

enum class MessageKind { study, work, shutdown };
enum class ReplyStatus { done, bad_input, failed };

Cluster::Message wait_for_message() {
  // MPI's own waiting would spin on a core that another rank may need.
  for (std::chrono::microseconds pause(20);;
       pause = std::min(2 * pause, std::chrono::microseconds(500))) {
    if (std::optional<Cluster::Message> message = Cluster::receive()) return std::move(*message);
    std::this_thread::sleep_for(pause);
  }
}

/// Returns what follows the status of a reply. If that status is a failure, it is thrown.
Unpacker body_of(const Cluster::Message& message) {
  Unpacker from(message.bytes);
  const auto status = from.next<ReplyStatus>();
  if (status == ReplyStatus::done) return from;
  const std::string cause =
      "rank " + std::to_string(message.sender) + ": " + from.next<std::string>();
  if (status == ReplyStatus::bad_input) throw InputError(cause);
  throw std::runtime_error(cause);
}

/// Only the entries that are not empty travel, each after its index plus one.
template <class T>
void pack_sparse(Packer& to, const BinArray<T>& array) {
  array.for_each([&](std::uint64_t index, const T& entry) { to(index + 1, entry); });
  to(std::uint64_t{0});
}

template <class T, class Take>
void unpack_sparse(Unpacker& from, Take take) {
  while (const auto place = from.next<std::uint64_t>()) take(place - 1, from.next<T>());
}

void pack_sums(Packer& to, const Sums& sums) {
  to(sums.done, sums.partial.size());
  pack_sparse(to, sums.moments);
  for (const auto& [number, batch] : sums.partial)
    pack_sparse(to(number, batch.histories), batch.scores);
}

void add_packed_sums(Unpacker& from, Sums& sums) {
  for (const HistoryRange range : from.next<std::vector<HistoryRange>>()) sums.mark_done(range);
  const auto partial_batches = from.next<std::size_t>();
  unpack_sparse<Moments>(
      from, [&](std::uint64_t index, const Moments& more) { sums.moments[index].add(more); });
  for (std::size_t i = 0; i < partial_batches; ++i) {
    const auto number = from.next<std::uint64_t>();
    PartialBatch batch{from.next<std::uint64_t>(), sums.empty_scores()};
    unpack_sparse<std::int64_t>(
        from, [&](std::uint64_t bin, std::int64_t score) { batch.scores[bin] = score; });
    sums.add_to_batch(number, std::move(batch));
  }
}

/// The same list serves packing and unpacking.
template <class Archive, class AnyReply>
void transfer_reply(Archive& archive, AnyReply& reply) {
  archive(reply.seconds, reply.least_launch_size, reply.ran_away, reply.was_signalled,
          reply.yield.range, reply.yield.lost, reply.yield.children, reply.yield.kernel);
}
template <class Archive, class Block>
void transfer_block(Archive& archive, Block& block) {
  archive(block.case_number, block.range, block.records, block.paths, block.scatterings);
}

/// Serves the requests for one study on a rank other than 0. Its sums are sent at each flush, and
/// then begin again from empty.
class RankServer {
 public:
  explicit RankServer(RankSetup setup)
      : study_(std::move(setup.study)), executor_(std::move(setup.device)) {}

  void execute(Unpacker& from, Packer& to, const std::function<bool()>& was_signalled) {
    WorkRequest request;
    from(request.kind, request.range, request.cases, request.parents, request.last_k);
    const bool flushes = request.kind == WorkRequest::Kind::flush;
    if (request.kind == WorkRequest::Kind::open) {
      std::vector<CaseResult> cases;
      cases.reserve(request.cases.size());
      for (const std::uint64_t number : request.cases)
        cases.push_back(start_case(number, cases_[number]));
      request.workload = workload_ = join_cases(std::move(cases));
    }
    WorkReply reply = executor_.execute(std::move(request));
    reply.was_signalled = was_signalled();
    transfer_reply(to, reply);
    to(reply.yield.records.size());
    for (const RecordBlock& block : reply.yield.records) transfer_block(to, block);
    to(flushes);
    if (!flushes) return;
    Sums& sums = workload_->sums;
    pack_sums(to, sums);
    sums = empty_sums(workload_->outputs, sums.batch_size);
  }

 private:
  Scenario study_;
  Cases cases_{study_};
  Executor executor_;
  std::shared_ptr<Workload> workload_;
};

}  // namespace

std::vector<Hardware> OtherRanks::start_study(const std::vector<std::string>& run_description) {
  const std::string bytes = Packer()(MessageKind::study, run_description).bytes();
  for (std::size_t executor = 0; executor < count(); ++executor)
    Cluster::send(static_cast<int>(executor) + 1, bytes);
  std::vector<Hardware> all(count());
  for (Hardware& hardware : all) {
    const Cluster::Message message = wait_for_message();
    body_of(message)(hardware.backend, hardware.math, hardware.device, hardware.arithmetic);
  }
  return all;
}

void OtherRanks::submit(std::size_t executor, WorkRequest request) {
  if (request.kind == WorkRequest::Kind::open) workloads_[executor] = std::move(request.workload);
  Cluster::send(static_cast<int>(executor) + 1,
                Packer()(MessageKind::work, request.kind, request.range, request.cases,
                         request.parents, request.last_k)
                    .bytes());
}

std::optional<WorkReply> OtherRanks::poll() {
  const std::optional<Cluster::Message> message = Cluster::receive();
  if (!message) return std::nullopt;
  Unpacker from = body_of(*message);
  WorkReply reply{static_cast<std::size_t>(message->sender - 1)};
  transfer_reply(from, reply);
  reply.yield.records.resize(from.next<std::size_t>());
  for (RecordBlock& block : reply.yield.records) transfer_block(from, block);
  if (from.next<bool>()) {
    Workload& workload = *workloads_[reply.station];
    const std::scoped_lock lock(workload.sums_mutex);
    add_packed_sums(from, workload.sums);
  }
  return reply;
}

void OtherRanks::shut_down() const {
  for (std::size_t executor = 0; executor < count(); ++executor) {
    Cluster::send(static_cast<int>(executor) + 1, Packer()(MessageKind::shutdown).bytes());
  }
}

void serve_first_rank(const std::function<RankSetup(const std::vector<std::string>&)>& read_study,
                      const std::function<bool()>& was_signalled) {
  for (std::unique_ptr<RankServer> server;;) {
    const Cluster::Message message = wait_for_message();
    Unpacker from(message.bytes);
    const auto kind = from.next<MessageKind>();
    if (kind == MessageKind::shutdown) return;
    Packer to;
    try {
      to(ReplyStatus::done);
      if (kind == MessageKind::study) {
        server.reset();
        RankSetup setup = read_study(from.next<std::vector<std::string>>());
        const Hardware hardware = hardware_of(setup.device);
        to(hardware.backend, hardware.math, hardware.device, hardware.arithmetic);
        server = std::make_unique<RankServer>(std::move(setup));
      } else {
        server->execute(from, to, was_signalled);
      }
    } catch (const InputError& error) {
      to = Packer()(ReplyStatus::bad_input, std::string(error.what()));
    } catch (const std::exception& error) {
      to = Packer()(ReplyStatus::failed, std::string(error.what()));
    }
    Cluster::send(0, to.bytes());
  }
}

Device device_of_rank(RunOptions options, const Cluster::RankInfo& info) {
  if (options.threads == 0) options.threads = usable_cores(info.sharing_cores);
  return choose_devices(options, info.local_rank).front();
}

}  // namespace mcsim
