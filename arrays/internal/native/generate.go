package native

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/ravel-go/ravel/internal/graph"
)

// The registers with a fixed use. Values get those after them.
const (
	signs register = iota
	tailMask
	scratch
	firstFree
)

// instructions says how each primitive sets r, which is neither x nor y.
var instructions = [graph.NumPrims]func(a *assembler, r, x, y register){
	graph.Add:   binaryOp(vadd),
	graph.Sub:   binaryOp(vsub),
	graph.Mul:   binaryOp(vmul),
	graph.Div:   binaryOp(vdiv),
	graph.Min:   minimum,
	graph.Max:   maximum,
	graph.Neg:   func(a *assembler, r, x, _ register) { a.negate(r, x) },
	graph.Abs:   func(a *assembler, r, x, _ register) { a.vector(vandn, r, signs, x.operand()) },
	graph.Sqrt:  func(a *assembler, r, x, _ register) { a.vector(vsqrt, r, 0, x.operand()) },
	graph.Round: rounding(0),
	graph.Floor: rounding(1),
	graph.Ceil:  rounding(2),
	graph.Trunc: rounding(3),
}

func binaryOp(op opcode) func(a *assembler, r, x, y register) {
	return func(a *assembler, r, x, y register) { a.vector(op, r, x, y.operand()) }
}

func rounding(direction byte) func(a *assembler, r, x, y register) {
	return func(a *assembler, r, x, _ register) {
		a.vector(vround, r, 0, x.operand())
		a.bytes(direction)
	}
}

// The processor's minimum is its second operand where one is NaN or both are zero.
// Merging the bits of both orders keeps a NaN, and prefers -0.
func minimum(a *assembler, r, x, y register) {
	a.vector(vmin, scratch, x, y.operand())
	a.vector(vmin, r, scratch, x.operand())
	a.vector(vor, r, r, scratch.operand())
}

func maximum(a *assembler, r, x, y register) {
	a.negate(r, x)
	a.negate(scratch, y)
	minimum(a, r, r, scratch)
	a.negate(r, r)
}

func (a *assembler) negate(r, x register) { a.vector(vxor, r, x, signs.operand()) }

// generator assigns registers to a chain's values as it writes their instructions.
type generator struct {
	assembler
	Chain
	lastUse   []int      // by value: the last op that reads it
	held      []register // by value; 0 while it has none
	free      uint32     // a bit for each register
	exhausted bool
}

// generate returns the code of a routine for vectors of width bytes.
func generate(c Chain, width int) (code []byte, ok bool) {
	values := len(c.Varies) + len(c.Ops)
	g := generator{Chain: c, lastUse: make([]int, values), held: make([]register, values)}
	g.avx512, g.double = width == 64, c.DType == graph.Float64
	g.free = uint32(1<<(width/2) - 1<<firstFree)
	for i, op := range c.Ops {
		g.lastUse[op.X], g.lastUse[op.Y] = i, i
	}
	var frame Frame
	g.vector(vbroadcast, signs, 0, inFrame(unsafe.Offsetof(frame.signBit)))
	if g.avx512 {
		g.instruction(1, inFrame(unsafe.Offsetof(frame.tailBits)), 0xc5, 0xf8, 0x90) // kmovw k1, tailBits
	} else {
		g.vector(vload, tailMask, 0, inFrame(unsafe.Offsetof(frame.tailMask)))
	}
	g.instruction(1, inFrame(unsafe.Offsetof(frame.wholeSpan)), 0x48, 0x8b) // mov rcx, wholeSpan
	start := len(g.code)
	g.line(width)
	for i := range len(c.Varies) + len(c.Results) {
		g.instruction(rdx, placeField(i, unsafe.Offsetof(place{}.pitch)), 0x48, 0x8b) // mov rdx, pitch
		g.instruction(rdx, placeField(i, 0), 0x48, 0x01)                              // add address, rdx
	}
	g.instruction(1, inFrame(unsafe.Offsetof(frame.lines)), 0x48, 0xff) // dec lines
	g.jumpBack(ifNotZero, start)
	g.bytes(0xc3) // ret
	return g.code, !g.exhausted && len(c.Varies)+len(c.Results) <= MaxPlaces
}

func placeField(i int, field uintptr) operand {
	return inFrame(unsafe.Offsetof(Frame{}.places) + uintptr(i)*unsafe.Sizeof(place{}) + field)
}

// line writes the loop over one line's whole vectors, and then its tail. rax is the offset in the line.
func (g *generator) line(width int) {
	room := bits.OnesCount32(g.free) / 2
	for v, varies := range g.Varies {
		if !varies && room > 0 { // such a number stays in its register for the whole line
			g.read(v, false)
			g.lastUse[v], room = len(g.Ops), room-1
		}
	}
	compareWithSpan := []byte{0x48, 0x39, 0xc8} // cmp rax, rcx
	g.bytes(0x31, 0xc0)                         // xor eax, eax
	g.bytes(compareWithSpan...)
	g.skip(ifNotBelow, func() {
		start := len(g.code)
		g.body(false)
		g.bytes(0x48, 0x83, 0xc0, byte(width)) // add rax, width
		g.bytes(compareWithSpan...)
		g.jumpBack(ifBelow, start)
	})
	g.instruction(7, inFrame(unsafe.Offsetof(Frame{}.tailBits)), 0x48, 0x83) // cmp tailBits, 0
	g.bytes(0)
	g.skip(ifZero, func() { g.body(true) })
}

// body writes the chain for one vector.
func (g *generator) body(tail bool) {
	for i, op := range g.Ops {
		x, y, result := g.read(op.X, tail), g.read(op.Y, tail), len(g.Varies)+i
		instructions[op.Prim](&g.assembler, g.allocate(result), x, y)
		if at := slices.Index(g.Results, result); at >= 0 {
			g.store(len(g.Varies)+at, g.held[result], tail)
		}
		for _, v := range [...]int{op.X, op.Y, result} {
			if g.lastUse[v] <= i && g.held[v] != 0 {
				g.free, g.held[v] = g.free|1<<g.held[v], 0
			}
		}
	}
}

func (g *generator) allocate(v int) register {
	g.exhausted = g.exhausted || g.free == 0
	g.held[v] = register(bits.TrailingZeros32(g.free))
	g.free &= g.free - 1
	return g.held[v]
}

// read returns the register of a value, and loads it first if it is an input that has none.
func (g *generator) read(v int, tail bool) register {
	if g.held[v] != 0 {
		return g.held[v]
	}
	r := g.allocate(v)
	g.point(v)
	switch {
	case !g.Varies[v]:
		g.vector(vbroadcast, r, 0, lineStart)
	case !tail:
		g.vector(vload, r, 0, inLine)
	case g.avx512:
		g.masked(vload, r, 0, inLine, underK1|zeroing)
	default:
		g.vector(vmaskLoad, r, tailMask, inLine)
	}
	return r
}

func (g *generator) store(place int, r register, tail bool) {
	g.point(place)
	switch {
	case !tail:
		g.vector(vstore, r, 0, inLine)
	case g.avx512:
		g.masked(vstore, r, 0, inLine, underK1)
	default:
		g.vector(vmaskStore, r, tailMask, inLine)
	}
}

// point sets rdx to the current line of a place.
func (g *generator) point(place int) { g.instruction(rdx, placeField(place, 0), 0x48, 0x8b) }
