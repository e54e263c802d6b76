// provides: __wavecc_has_instruction __wavecc_has_mfma __wavecc_mfma_flushes_denormals __wavecc_wave_size
// Questions about the target. They stay in the IR until one is chosen, so they are no constant expressions. An arm that
// they rule out may use instructions that the target lacks.
__device__ bool __wavecc_has_instruction(const char* name) __WAVECC_OP("has_instruction");

// The numbers are those of src/ir/target_facts.h.
__device__ unsigned __wavecc_wave_size() __WAVECC_OP("target_fact", 0);
__device__ unsigned __wavecc_has_mfma() __WAVECC_OP("target_fact", 1);
__device__ unsigned __wavecc_mfma_flushes_denormals() __WAVECC_OP("target_fact", 2);
