// Prints what llvm_judge.py must know of LLVM's AMDGPU opcodes, a line for each, with tabs between the fields:
// name, results, operands, implicit results, implicit sources, the operand that each is tied to, and its encodings.
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/TargetParser/Triple.h>

#include <memory>

extern "C" void LLVMInitializeAMDGPUTargetInfo();
extern "C" void LLVMInitializeAMDGPUTargetMC();

// No installed header declares it, and only the static library has it.
namespace llvm::AMDGPU {
int getMCOpcode(uint16_t pseudo, unsigned encoding_family);
}

int main() {
  constexpr unsigned kFamiliesThroughGfx12 = 12;  // of SIEncodingFamily
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTargetMC();
  const llvm::Triple triple("amdgcn-amd-amdhsa");
  std::string error;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, error);
  if (target == nullptr) {
    llvm::errs() << error << '\n';
    return 1;
  }
  const std::unique_ptr<llvm::MCInstrInfo> instructions(target->createMCInstrInfo());
  const std::unique_ptr<llvm::MCRegisterInfo> registers(target->createMCRegInfo(triple));
  llvm::raw_ostream& out = llvm::outs();
  for (unsigned opcode = 0; opcode < instructions->getNumOpcodes(); ++opcode) {
    const llvm::MCInstrDesc& row = instructions->get(opcode);
    out << instructions->getName(opcode) << '\t' << row.getNumDefs() << '\t' << row.getNumOperands() << '\t';
    for (const llvm::MCPhysReg written : row.implicit_defs()) out << registers->getName(written) << ' ';
    out << '\t';
    for (const llvm::MCPhysReg read : row.implicit_uses()) out << registers->getName(read) << ' ';
    out << '\t';
    for (unsigned operand = 0; operand < row.getNumOperands(); ++operand)
      out << row.getOperandConstraint(operand, llvm::MCOI::TIED_TO) << ' ';
    out << '\t';
    for (unsigned family = 0; family < kFamiliesThroughGfx12; ++family) {
      const int encoding = llvm::AMDGPU::getMCOpcode(opcode, family);
      if (encoding > 0 && encoding != UINT16_MAX) out << instructions->getName(encoding) << ' ';
    }
    out << '\n';
  }
}
