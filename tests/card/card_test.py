"""The runtime on what it takes for a card: the emulator at its most faithful, loaded as ROCr."""
import tempfile
import unittest
from pathlib import Path

from tools.programs import BUILD, WAVECC, all_targets, succeed

TARGETS = "gfx1100,gfx906,gfx942"

# Attributes of an HSA agent.
COMPUTE_UNITS = 0xA002
COOPERATING_COMPUTE_UNITS = 0xA014
AVAILABLE_MEMORY = 0xA015
MEMORY_PROPERTIES = 0xA114


class OnACard(unittest.TestCase):
    """Each subclass has the scenarios of one program."""

    source: str
    program: Path

    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.program = Path(folder.name) / "program"
        succeed([WAVECC, f"-arch={TARGETS}", f"tests/card/{cls.source}", "-lcuda", "-o", cls.program])

    def play(self, scenario: str, gpus: str = "gfx1100", own: dict[str, str] | None = None, **machine: str) -> str:
        variables = {f"STAND_IN_{name.upper()}": value for name, value in machine.items()} | (own or {})
        variables |= {"WAVECC_DEVICE": "hsa", "ROCM_PATH": str(BUILD / "stand_in"), "STAND_IN_GPUS": gpus}
        result = succeed([self.program, scenario], variables)
        return result.stdout + result.stderr

    def play_on_the_emulator(self, scenario: str, gpus: str = "gfx1100") -> None:
        succeed([self.program, scenario], {"WAVECC_DEVICE": f"emu:{gpus}", "WAVECC_CHECK": "1"})


class Transfers(OnACard):
    source = "transfers.cu"

    def test_the_runtimes_kernels_pass_the_checks_on_every_target(self) -> None:
        for target in all_targets():
            with self.subTest(target):
                self.assertEqual(self.play("boxes_on_one_gpu", target, check="1"), "")

    def test_boxes_between_all_kinds_of_memory(self) -> None:
        for scenario in ("boxes_anywhere", "boxes_among_peers", "larger_than_the_staging_buffer"):
            with self.subTest(scenario):
                self.play(scenario, "gfx1100,gfx906")
                self.play_on_the_emulator(scenario, "gfx1100,gfx906")
        self.play("boxes_anywhere", "gfx942,gfx942", svm="1")

    def test_from_read_only_pages(self) -> None:
        self.play("from_read_only_pages")

    def test_a_box_is_one_operation(self) -> None:
        self.play("a_box_is_one_operation")

    def test_a_prefetch_moves_pages_if_the_kernel_can(self) -> None:
        self.play("a_prefetch_moves_pages")
        self.play("a_prefetch_moves_pages", svm="1")


class Streams(OnACard):
    source = "streams.cu"

    def test_everything_is_a_packet(self) -> None:
        self.play("everything_is_a_packet")
        self.play("everything_is_a_packet", "gfx942")

    def test_a_waiting_copy_holds_up_no_other(self) -> None:
        self.play("a_waiting_copy_holds_up_no_other")

    def test_many_streams_share_few_queues(self) -> None:
        self.play("many_streams_share_few_queues")

    def test_a_page_fault_is_for_good(self) -> None:
        self.assertIn("only a new process can", self.play("a_page_fault_is_for_good", "gfx1100,gfx906"))

    def test_a_page_fault_while_code_loads(self) -> None:
        self.play("a_page_fault_while_code_loads")

    def test_a_reset_recovers_from_a_trap(self) -> None:
        self.play("a_reset_recovers_from_a_trap")
        self.play_on_the_emulator("a_reset_recovers_from_a_trap")

    def test_a_forked_child_gets_errors_and_exits(self) -> None:
        self.play("a_forked_child_gets_errors_and_exits")
        self.play_on_the_emulator("a_forked_child_gets_errors_and_exits")


class Limits(OnACard):
    source = "limits.cu"

    def test_the_largest_cooperative_grid_is_resident(self) -> None:
        self.play("a_block_that_needs_a_whole_processor")
        self.play("blocks_with_part_of_a_wave", "gfx906")

    def test_a_grid_without_scratch_for_all_is_refused(self) -> None:
        self.play("a_grid_without_scratch_for_all_is_refused", "gfx906")

    def test_the_default_stack_needs_no_loan_on_the_largest_radeon(self) -> None:
        self.play("the_default_stack_needs_no_loan", answers=f"{COMPUTE_UNITS}=96")

    def test_the_largest_stack_is_granted(self) -> None:
        self.play("the_largest_stack_is_granted")
        self.play("the_largest_stack_is_granted", "gfx906")

    def test_properties_follow_rocr(self) -> None:
        self.assertEqual(self.play("describe"), "integrated 0, 16 multiprocessors, 8192 MiB free")
        self.assertIn("integrated 1", self.play("describe", "gfx1103"))
        answers = f"{MEMORY_PROPERTIES}==2,{COOPERATING_COMPUTE_UNITS}=8,{AVAILABLE_MEMORY}=={3 << 20}"
        self.assertEqual(self.play("describe", "gfx942", answers=answers),
                         "integrated 1, 8 multiprocessors, 3 MiB free")


class Processes(OnACard):
    source = "processes.cu"

    def test_memory_and_events(self) -> None:
        for scenario in ("memory_of_another_gpu", "memory_that_is_gone", "asking_holds_nothing_up"):
            with self.subTest(scenario):
                self.assertEqual(self.play(scenario, "gfx1100,gfx906"), "")
                self.play_on_the_emulator(scenario, "gfx1100,gfx906")

    def test_a_recorder_that_dies_leaves_nobody_waiting(self) -> None:
        self.assertIn("ended before the event", self.play("a_recorder_that_dies"))


class BusAtomics(OnACard):
    source = "bus_atomics.cu"

    def check_refusal(self, scenario: str, refusal: str, success: str, gpus: str = "gfx1100") -> None:
        self.assertEqual(self.play(scenario, gpus), success)
        self.assertRegex(self.play(scenario, gpus, no_atomics="1"), refusal)
        self.assertEqual(self.play(scenario, gpus, own={"WAVECC_PCIE_ATOMICS": "0"}, no_atomics="1"), success)

    def test_a_slot_without_atomics_shares_no_memory_unasked(self) -> None:
        self.check_refusal("share_host_memory", "^(cudaErrorNotSupported ){3}.*PCIe atomics", "cudaSuccess " * 3)

    def test_no_atomic_gets_to_pinned_memory(self) -> None:
        for scenario in ("as_argument", "registered", "in_a_structure", "in_a_callee", "stored_by_a_kernel",
                         "in_a_large_table", "uploaded_after_the_graph_is_made"):
            for gpu in ("gfx1100", "gfx803"):
                with self.subTest(scenario=scenario, gpu=gpu):
                    self.check_refusal(scenario, "^cudaErrorNotSupported .*add.*may use atomics", "cudaSuccess ", gpu)

    def test_an_address_that_is_missed_is_a_fault(self) -> None:
        for scenario in ("encoded", "encoded_and_registered", "encoded_and_then_shown",
                         "written_after_the_copy_is_enqueued"):
            with self.subTest(scenario):
                self.check_refusal(scenario, "(?s)^cudaErrorIllegalAddress .*WAVECC_PCIE_ATOMICS=0", "cudaSuccess ")

    def test_withheld_memory_is_copied_in_order(self) -> None:
        self.play("fill_and_copy_in_order", no_atomics="1")

    def test_pinned_memory_serves_copies_and_kernels_without_atomics(self) -> None:
        for gpu in TARGETS.split(","):
            self.assertEqual(self.play("use_pinned_memory_safely", gpu, no_atomics="1", check="1"), "cudaSuccess ")

    def test_peers_only_copy(self) -> None:
        self.check_refusal("reach_a_peer", "^0 cudaErrorPeerAccessUnsupported $", "1 cudaSuccess ", "gfx1100,gfx906")


if __name__ == "__main__":
    unittest.main()
