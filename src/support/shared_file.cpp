// The file has no name, so nothing is left behind after a crash. Others open it through /proc.
#include "support/shared_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <utility>

#include "support/format.h"

namespace wavecc {
namespace {

struct stat status_of_descriptor(int descriptor) {
  struct stat status = {};
  fstat(descriptor, &status);
  return status;
}

}  // namespace

std::optional<SharedFile> SharedFile::create(size_t size, const std::string& label) {
  SharedFile file(memfd_create(("wavecc " + label).c_str(), MFD_CLOEXEC));
  if (file.descriptor_ < 0 || ftruncate(file.descriptor_, static_cast<off_t>(size)) != 0) return std::nullopt;
  return file;
}

std::optional<SharedFile> SharedFile::open(const Ticket& ticket) {
  const std::string path = formatted("/proc/{}/fd/{}", ticket.process, ticket.descriptor);
  SharedFile file(::open(path.c_str(), O_RDWR | O_CLOEXEC | O_NONBLOCK));
  if (file.descriptor_ < 0 || file.ticket().inode != ticket.inode) return std::nullopt;
  return file;
}

std::optional<SharedFile> SharedFile::open(int descriptor) {
  SharedFile file(fcntl(descriptor, F_DUPFD_CLOEXEC, 0));
  if (file.descriptor_ < 0) return std::nullopt;
  return file;
}

SharedFile::SharedFile(SharedFile&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}

SharedFile& SharedFile::operator=(SharedFile&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  return *this;
}

SharedFile::~SharedFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

SharedFile::Ticket SharedFile::ticket() const {
  return {getpid(), descriptor_, status_of_descriptor(descriptor_).st_ino};
}

int SharedFile::new_descriptor() const { return fcntl(descriptor_, F_DUPFD_CLOEXEC, 0); }

// The form of the link is that of memfd_create(2).
bool SharedFile::has_label(const std::string& label) const {
  std::error_code error;
  return std::filesystem::read_symlink(formatted("/proc/self/fd/{}", descriptor_), error).native() ==
         formatted("/memfd:wavecc {} (deleted)", label);
}

size_t SharedFile::size() const { return status_of_descriptor(descriptor_).st_size; }

std::byte* SharedFile::map(void* address) const {
  const int placement = address != nullptr ? MAP_FIXED : 0;
  void* start = mmap(address, size(), PROT_READ | PROT_WRITE, MAP_SHARED | placement, descriptor_, 0);
  return start == MAP_FAILED ? nullptr : static_cast<std::byte*>(start);
}

}  // namespace wavecc
