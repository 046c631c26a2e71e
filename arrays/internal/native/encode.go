package native

import "encoding/binary"

// register numbers a vector register.
type register uint8

// operand is the part of an instruction that may be in memory.
type operand struct {
	mode, base uint8 // the mod and r/m fields of the ModRM byte; base is a whole register number in mode 3
	extra      []byte
}

const rdx, rdi = 2, 7

func (r register) operand() operand { return operand{mode: 3, base: uint8(r)} }

// inFrame is [rdi+offset].
func inFrame(offset uintptr) operand {
	return operand{2, rdi, binary.LittleEndian.AppendUint32(nil, uint32(offset))}
}

var (
	lineStart = operand{0, rdx, nil}              // [rdx]
	inLine    = operand{0, 4, []byte{0<<3 | rdx}} // [rdx+rax], by a SIB byte
)

// opcode names a vector instruction in its float32 form.
type opcode struct {
	table, code uint8 // table 1 is 0F, 2 is 0F38 and 3 is 0F3A
}

var (
	vload      = opcode{1, 0x10}
	vstore     = opcode{1, 0x11}
	vsqrt      = opcode{1, 0x51}
	vandn      = opcode{1, 0x55}
	vor        = opcode{1, 0x56}
	vxor       = opcode{1, 0x57}
	vadd       = opcode{1, 0x58}
	vmul       = opcode{1, 0x59}
	vsub       = opcode{1, 0x5c}
	vmin       = opcode{1, 0x5d}
	vdiv       = opcode{1, 0x5e}
	vbroadcast = opcode{2, 0x18}
	vmaskLoad  = opcode{2, 0x2c}
	vmaskStore = opcode{2, 0x2e}
	vround     = opcode{3, 0x08}
)

// assembler encodes x86-64 instructions.
type assembler struct {
	code   []byte
	avx512 bool
	double bool // float64 elements
}

// The last EVEX byte's bits that limit an instruction to the lanes in K1, and that zero the others.
const underK1, zeroing = 0x01, 0x80

func (a *assembler) bytes(code ...byte) { a.code = append(a.code, code...) }

// vector encodes "op r, v, m". An instruction without a v takes 0 for it.
func (a *assembler) vector(op opcode, r, v register, m operand) { a.masked(op, r, v, m, 0) }

func (a *assembler) masked(op opcode, r, v register, m operand, masking uint8) {
	// Table 1 marks float64 by the prefix 66. The others always have that prefix, and use the next opcode.
	var prefix, wide uint8
	if a.double || op.table != 1 {
		prefix = 1
	}
	if a.double {
		if wide = 0x80; op.table != 1 {
			op.code++
		}
	}
	// Both encodings hold registers' upper bits inverted.
	reg, second, rm := ^uint8(r), ^uint8(v), ^m.base
	if a.avx512 {
		const zmm = 0x40
		a.bytes(0x62, reg&8<<4|rm&16<<2|rm&8<<2|reg&16|op.table, wide|second&15<<3|4|prefix, zmm|second&16>>1|masking)
	} else {
		const ymm = 4
		a.bytes(0xc4, reg&8<<4|0x40|rm&8<<2|op.table, second&15<<3|ymm|prefix)
	}
	a.instruction(uint8(r), m, op.code)
}

// instruction encodes the opcode bytes, then the operands r and m.
func (a *assembler) instruction(r uint8, m operand, opcode ...byte) {
	a.bytes(opcode...)
	a.bytes(m.mode<<6 | r&7<<3 | m.base&7)
	a.bytes(m.extra...)
}

// The conditions of jumps.
const ifBelow, ifNotBelow, ifZero, ifNotZero = 0x82, 0x83, 0x84, 0x85

// jumpBack jumps to an earlier offset in the code.
func (a *assembler) jumpBack(condition byte, target int) {
	a.bytes(0x0f, condition)
	a.code = binary.LittleEndian.AppendUint32(a.code, uint32(target-len(a.code)-4))
}

// skip jumps over the code that emit adds.
func (a *assembler) skip(condition byte, emit func()) {
	a.bytes(0x0f, condition, 0, 0, 0, 0)
	start := len(a.code)
	emit()
	binary.LittleEndian.PutUint32(a.code[start-4:], uint32(len(a.code)-start))
}
