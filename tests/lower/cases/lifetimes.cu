// The order of constructors and destructors on every path, and objects with virtual bases.
#include <new>

#include "agree.cuh"

struct Noisy {
  Log& log;
  int id;
  BOTH Noisy(Log& to, int number) : log(to), id(number) { log(id); }
  BOTH Noisy(const Noisy& other) : log(other.log), id(other.id + 1000) { log(id); }
  BOTH ~Noisy() { log(-id); }
  BOTH explicit operator bool() const { return id % 2; }
};

BOTH int take(Noisy noisy) { return noisy.id; }
BOTH Noisy named(Log& log, int id) {
  Noisy result(log, id);
  result.id += 1;
  return result;
}

CASE(exits) {
  Noisy outer(log, 1);
  int rounds = 0;
again:
  for (int i = 0; Noisy(log, 10 + 2 * i + (i < 3)); ++i) {
    Noisy body(log, 20 + i);
    if (i == seed) continue;
    Noisy later[2] = {{log, 30}, {log, 31}};
    if (i + 2 == seed) break;
    if (i + 4 == seed) goto done;
    if (i + 6 == seed) return;
    if (++rounds == 2) goto again;
  }
  {
    Noisy skipped(log, 40);
    if (seed == 3) goto done;
    log(41);
  }
done:
  log(50);
}

CASE(temporaries) {
  for (int i = 0; i < 3; ++i) {
    log((seed + i) & 1 && Noisy(log, 1) && Noisy(log, 2 + seed / 2));
    log((seed + i) & 2 ? take(Noisy(log, 7)) : Noisy(log, 8).id);
  }
  const Noisy& kept = seed & 1 ? Noisy(log, 11) : Noisy(log, 12);
  const int& member = Noisy(log, 13).id;
  log(take(kept) + member);
  log(named(log, 60).id);
}

struct Root {
  Log& log;
  BOTH Root(Log& to) : log(to) { log(who()); }
  BOTH virtual ~Root() { log(-who()); }
  BOTH virtual int who() const { return 1; }
  BOTH virtual Root* self() { return this; }
};
struct Left : virtual Root {
  int left = 2;
  BOTH Left(Log& to) : Root(to) { log(static_cast<Root*>(this)->who()); }
  BOTH ~Left() { log(-static_cast<Root*>(this)->who()); }
  BOTH int who() const override { return left; }
};
struct Right : virtual Root {
  Noisy right;
  BOTH Right(Log& to) : Root(to), right(to, 3) { log(static_cast<Root*>(this)->who()); }
  BOTH Right* self() override { return this; }
};
struct Diamond : Left, Right {
  int own = 4;
  BOTH Diamond(Log& to) : Diamond(to, 0) { log(who()); }
  BOTH Diamond(Log& to, int) : Root(to), Left(to), Right(to) {}
  BOTH int who() const override { return own; }
  BOTH Diamond* self() override { return this; }
};

CASE(virtual_bases) {
  Root* root = seed % 3 == 0 ? static_cast<Root*>(new Diamond(log)) : seed % 3 == 1 ? static_cast<Root*>(new Left(log)) : new Right(log);
  log(root->self()->who());
  delete root;
}

struct Padded {
  long wide;
  char narrow;
  BOTH Padded() : wide(0), narrow(0) {}
};
struct InPadding : Padded {
  char tucked = 7;
};
struct Counter {
  int value = 5;
  int next = value + 1;
  BOTH ~Counter() { value = 0; }
};

CASE(arrays_and_padding) {
  InPadding object;
  static_cast<Padded&>(object) = Padded();
  log(object.tucked);
  Counter* counters = new Counter[seed + 1]{{seed}};
  log(counters[0].next * 100 + counters[seed].next);
  delete[] counters;
  alignas(Noisy) char storage[sizeof(Noisy)];
  (new (storage) Noisy(log, 9))->~Noisy();
}
