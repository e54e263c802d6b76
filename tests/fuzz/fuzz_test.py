"""A seeded few of the random programs. `make fuzz` runs thousands."""
import unittest

from tests.fuzz.run import fuzz


class RandomPrograms(unittest.TestCase):
    def check(self, generator: str, count: int) -> None:
        outcomes = fuzz(generator, range(count))
        self.assertEqual(outcomes["failed"], 0)
        self.assertGreater(outcomes["passed"], count // 2)

    def test_csmith(self) -> None:
        self.check("csmith", 50)

    def test_divergent(self) -> None:
        self.check("divergent", 100)

    def test_accesses(self) -> None:
        self.assertEqual(fuzz("accesses", range(200)), {"passed": 200})

    def test_loops(self) -> None:
        self.assertEqual(fuzz("loops", range(100)), {"passed": 100})

    def test_idioms(self) -> None:
        self.assertEqual(fuzz("idioms", range(100)), {"passed": 100})

    def test_atomics(self) -> None:
        self.assertEqual(fuzz("atomics", range(300, 350)), {"passed": 50})

    def test_lanes(self) -> None:
        self.assertEqual(fuzz("lanes", range(50)), {"passed": 50})

    def test_objects(self) -> None:
        self.assertEqual(fuzz("objects", range(100)), {"passed": 100})

    def test_waits(self) -> None:
        self.assertEqual(fuzz("waits", range(100)), {"passed": 100})


if __name__ == "__main__":
    unittest.main()
