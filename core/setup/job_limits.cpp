// The files are those of proc(5), and of cgroup-v1/ and cgroup-v2.rst in Linux's admin guide.
#include "core/setup/job_limits.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <fstream>
#include <limits>
#include <optional>
#include <sstream>
#include <vector>

namespace mcsim {
namespace {

namespace fs = std::filesystem;

constexpr double no_limit = std::numeric_limits<double>::infinity();

/// The number after `key`, on the first line that starts with it. Nothing for a word such as "max".
std::optional<double> number_in(const fs::path& file, const std::string& key = "") {
  std::ifstream stream(file);
  for (std::string line; std::getline(stream, line);) {
    if (!line.starts_with(key)) continue;
    double number = 0;
    if (std::istringstream rest(line.substr(key.size())); rest >> number) return number;
    break;
  }
  return std::nullopt;
}

bool is_listed(const std::string& word, const std::string& list) {
  return ("," + list + ",").find("," + word + ",") != std::string::npos;
}

/// The path of the process's group in the hierarchy of a version 1 controller, or for "" in that of
/// version 2. Lines read NUMBER:CONTROLLERS:PATH.
std::optional<fs::path> own_group(const fs::path& root, const std::string& controller) {
  std::ifstream stream(root / "proc/self/cgroup");
  for (std::string number, controllers, path; std::getline(stream, number, ':') &&
                                              std::getline(stream, controllers, ':') &&
                                              std::getline(stream, path);) {
    if (is_listed(controller, controllers)) return path;
  }
  return std::nullopt;
}

/// The folders of that group and of those above it, as far up as they are mounted.
std::vector<fs::path> group_folders(const fs::path& root, const std::string& controller) {
  const std::optional<fs::path> group = own_group(root, controller);
  std::vector<fs::path> folders;
  std::ifstream mounts(root / "proc/self/mountinfo");
  for (std::string line; group && std::getline(mounts, line);) {
    std::string other, top, mount_point, type, options;
    std::istringstream fields(line);
    fields >> other >> other >> other >> top >> mount_point;
    while (fields >> other && other != "-") continue;
    fields >> type >> other >> options;
    if (controller.empty() ? type != "cgroup2"
                           : type != "cgroup" || !is_listed(controller, options))
      continue;
    // A container mounts only its own branch, whose top is then not "/".
    const fs::path below = group->lexically_relative(top);
    if (below.empty() || *below.begin() == "..") continue;
    folders.push_back(root / fs::path(mount_point).relative_path());
    for (const fs::path& name : below) {
      if (name != ".") folders.push_back(folders.back() / name);
    }
  }
  return folders;
}

/// What a group uses includes its cache of files, which the system gives up on demand.
double room_in_group(const fs::path& folder, double limit, const std::string& usage_file,
                     const std::string& prefix) {
  if (limit == no_limit) return no_limit;
  double used = number_in(folder / usage_file).value_or(0);
  for (const char* cache : {"active_file ", "inactive_file "})
    used -= number_in(folder / "memory.stat", prefix + cache).value_or(0);
  return limit - std::max(used, 0.0);
}

}  // namespace

MemoryRoom memory_room(const fs::path& root) {
  MemoryRoom room{1024 * number_in(root / "proc/meminfo", "MemAvailable:").value_or(no_limit), ""};
  const auto lower_to = [&](double bytes, const char* limit) {
    if (bytes < room.bytes) room = {std::max(bytes, 0.0), limit};
  };
  const auto left_of = [&](const char* limit, const char* use) {
    return number_in(root / "proc/self/limits", limit).value_or(no_limit) -
           1024 * number_in(root / "proc/self/status", use).value_or(0);
  };
  lower_to(left_of("Max address space", "VmSize:"), "`ulimit -v`");
  lower_to(left_of("Max data size", "VmData:"), "`ulimit -d`");

  constexpr const char* job = "the job's cgroup, as from Slurm's --mem or a container";
  for (const fs::path& folder : group_folders(root, "")) {
    const double limit = number_in(folder / "memory.max").value_or(no_limit);
    lower_to(room_in_group(folder, limit, "memory.current", ""), job);
  }
  for (const fs::path& folder : group_folders(root, "memory")) {
    // The second also knows of groups above those that are mounted.
    const double limit = std::min(
        number_in(folder / "memory.limit_in_bytes").value_or(no_limit),
        number_in(folder / "memory.stat", "hierarchical_memory_limit ").value_or(no_limit));
    lower_to(room_in_group(folder, limit, "memory.usage_in_bytes", "total_"), job);
  }
  return room;
}

double cpu_quota(const fs::path& root) {
  double cores = no_limit;
  const auto lower_to = [&](double quota, double period) {
    if (quota > 0 && period > 0) cores = std::min(cores, quota / period);
  };
  for (const fs::path& folder : group_folders(root, "")) {
    double quota = 0, period = 0;
    std::ifstream(folder / "cpu.max") >> quota >> period;
    lower_to(quota, period);
  }
  for (const fs::path& folder : group_folders(root, "cpu")) {
    lower_to(number_in(folder / "cpu.cfs_quota_us").value_or(0),
             number_in(folder / "cpu.cfs_period_us").value_or(0));
  }
  return cores;
}

std::string memory_limit_note() {
  const std::string limit = memory_room().limit;
  return limit.empty() ? "" : "; the limit is that of " + limit;
}

double free_memory() { return memory_room().bytes; }

std::string format_bytes(double bytes) {
  constexpr std::array units{"bytes", "kB", "MB", "GB", "TB", "PB", "EB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) bytes /= 1000;
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.3g %s", bytes, units[unit]);
  return text.data();
}

}  // namespace mcsim
