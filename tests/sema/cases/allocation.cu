// Which allocation functions new and delete call, and with what.
#include <cstdlib>
#include <new>

#include "../../lower/cases/agree.cuh"

struct alignas(256) Line {
  int value = 7;
};

CASE(over_aligned) {
  // More than the heap would hold, if these were not freed.
  for (int trip = 0; trip < 40; ++trip) {
    char* gap = new char[16 * seed + 1];
    Line* one = new Line;
    Line* many = new Line[120];
    Line* quiet = new (std::nothrow) Line;
    log(((size_t)one | (size_t)many | (size_t)quiet) % 256), log(many != nullptr && many[119].value == one->value);
    delete quiet, delete[] many, delete one, delete[] gap;
  }
}

// Each block starts with its size and where to say whether `delete` was told the same.
struct Ledger {
  size_t bytes;
  Log* log;
};
struct Sized {
  int value;
  BOTH static void* operator new[](size_t bytes, Log& log) {
    return ::new (malloc(sizeof(Ledger) + bytes)) Ledger{bytes, &log} + 1;
  }
  BOTH static void operator delete[](void* address, size_t bytes) {
    Ledger* ledger = (Ledger*)address - 1;
    (*ledger->log)(ledger->bytes), (*ledger->log)(bytes);
    free(ledger);
  }
};
struct Handle {
  int* pointer;
  BOTH operator int*() const { return pointer; }
};

CASE(sizes) {
  delete[] new (log) Sized[seed + 2];
  delete Handle{new int(3)};
}

// Deleting through the base is allowed as long as the call is the same for the derived class.
struct Shape {
  BOTH virtual ~Shape() {}
  BOTH static void* operator new(size_t bytes) { return malloc(bytes); }
  BOTH static void operator delete(void* address, size_t) { free(address); }
};
struct Circle : Shape {
  Log* log;
  BOTH explicit Circle(Log& to) : log(&to) {}
  BOTH ~Circle() override { (*log)(9); }
};

CASE(through_base) { delete static_cast<Shape*>(new Circle(log)); }
