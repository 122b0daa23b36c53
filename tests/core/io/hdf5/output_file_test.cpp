#include "core/io/hdf5/output_file.hpp"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include <barrier>

#include "core/scenario/errors.hpp"
#include "core/scenario/parallel.hpp"
#include "tests/core/io/hdf5/scratch_folder.hpp"

namespace mcsim::test {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::optional<fs::path> publish(const fs::path& path, IfExists if_exists, const std::string& text) {
  return OutputFile(path, if_exists).publish([&](const fs::path& file) { write_file(file, text); });
}

TEST(OutputFile, EarlierFilesMoveToTheNextFreeNumber) {
  const ScratchFolder folder;
  write_file(folder / "a.b.2.h5", "unrelated");
  EXPECT_EQ(publish(folder / "a.b.h5", IfExists::move_aside, "first"), std::nullopt);
  EXPECT_EQ(publish(folder / "a.b.h5", IfExists::move_aside, "second"), folder / "a.b.1.h5");
  EXPECT_EQ(publish(folder / "a.b.h5", IfExists::move_aside, "third"), folder / "a.b.3.h5");
  EXPECT_EQ(read_file(folder / "a.b.1.h5"), "first");
  EXPECT_EQ(read_file(folder / "a.b.2.h5"), "unrelated");
  EXPECT_EQ(read_file(folder / "a.b.3.h5"), "second");
  EXPECT_EQ(read_file(folder / "a.b.h5"), "third");
}

TEST(OutputFile, RunsThatEndTogetherAllKeepTheirFiles) {
  const ScratchFolder folder;
  constexpr std::size_t runs = 4, rounds = 10;
  std::barrier together(runs);
  parallel_for(runs, runs, [&](std::uint64_t run) {
    for (std::size_t round = 0; round < rounds; ++round) {
      OutputFile(folder / "a.h5", IfExists::move_aside).publish([&](const fs::path& file) {
        write_file(file, std::to_string(round * runs + run));
        together.arrive_and_wait();
      });
    }
  });
  std::set<std::string> texts;
  for (const std::string& name : folder.names()) texts.insert(read_file(folder / name));
  EXPECT_EQ(folder.names().size(), runs * rounds);
  EXPECT_EQ(texts.size(), runs * rounds);
}

TEST(OutputFile, ReplacesOnlyTheFileThatItHasSeen) {
  const ScratchFolder folder;
  write_file(folder / "a.h5", "old");
  const OutputFile slow(folder / "a.h5", IfExists::replace_unchanged);
  EXPECT_EQ(publish(folder / "a.h5", IfExists::replace_unchanged, "new"), std::nullopt);
  EXPECT_EQ(slow.publish([](const fs::path& file) { write_file(file, "late"); }),
            folder / "a.1.h5");
  EXPECT_EQ(read_file(folder / "a.1.h5"), "new");
}

TEST(OutputFile, FailedWriteLeavesTheFolderAsItWas) {
  const ScratchFolder folder;
  write_file(folder / "out.h5", "old");
  const auto fail = [](const fs::path& file) {
    write_file(file, "half");
    throw std::runtime_error("no space");
  };
  for (const IfExists if_exists : {IfExists::move_aside, IfExists::replace}) {
    EXPECT_THAT([&] { OutputFile(folder / "out.h5", if_exists).publish(fail); },
                ThrowsMessage<std::runtime_error>(HasSubstr("out.h5: no space")));
    EXPECT_THAT(folder.names(), ElementsAre("out.h5"));
    EXPECT_EQ(read_file(folder / "out.h5"), "old");
  }
}

TEST(OutputFile, CheckNamesTheCauseAndLeavesNothing) {
  const ScratchFolder folder;
  write_file(folder / "file", "");
  ASSERT_EQ(::mkfifo((folder / "pipe").c_str(), 0600), 0);
  const auto check = [&](const std::string& name) {
    return [path = folder / name] { OutputFile(path, IfExists::replace).check_writable(); };
  };
  EXPECT_NO_THROW(check("new.h5")());
  EXPECT_THAT(check("."), ThrowsMessage<InputError>(HasSubstr("names a folder")));
  EXPECT_THAT(check("new/"), ThrowsMessage<InputError>(HasSubstr("names a folder")));
  EXPECT_THAT(check("new/out.h5"), ThrowsMessage<InputError>(HasSubstr("there is no folder")));
  EXPECT_THAT(check("file/out.h5"), ThrowsMessage<InputError>(HasSubstr("Not a directory")));
  EXPECT_THAT(check("pipe"), ThrowsMessage<InputError>(HasSubstr("not a regular file")));
  EXPECT_THAT(check(std::string(300, 'a')), ThrowsMessage<InputError>(HasSubstr("too long")));
  EXPECT_THAT(folder.names(), ElementsAre("file", "pipe"));
}

}  // namespace
}  // namespace mcsim::test
