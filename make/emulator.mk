# These files hold the emulator's loops over 32 lanes, which g++ unrolls only at -O3.
EMULATOR_LANE_LOOPS := alu/bit_rules alu/conversion_rules alu/float_rules alu/integer_rules alu/vector_execution \
                       memory/addressing memory/transfer
$(EMULATOR_LANE_LOOPS:%=$(BUILD)/obj/runtime/emu/%.o): FILE_FLAGS = -O3
