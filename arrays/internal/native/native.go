// Package native turns a chain of float arithmetic into AVX2 or AVX-512 machine code at run
// time, so that its intermediate values stay in registers. It rounds after each op, as the
// separate loops do, and those serve wherever there is no routine.
package native

import (
	"sync"
	"unsafe"

	"github.com/ravel-go/ravel/internal/graph"
)

// Chain is straight-line arithmetic on one dtype. Its values are numbered: the inputs, then each op's result.
type Chain struct {
	DType   graph.DType
	Varies  []bool // for each input: whether it has an element for each place of a line, or one for the whole line
	Ops     []Op
	Results []int // the values to store
}

// Op applies a primitive to values. One of a single operand has it as both X and Y.
type Op struct {
	Prim graph.Prim
	X, Y int
}

// Supports reports whether a chain can hold the primitive on that dtype.
func Supports(prim graph.Prim, dtype graph.DType) bool {
	return dtype.IsFloat() && instructions[prim] != nil
}

// Routine is a compiled chain.
type Routine struct {
	entry uintptr
	lanes int
	size  int // of an element
}

// Code is never unmapped, as another goroutine may be running it, so its amount is bounded.
const maxRoutines = 2048

var routines = struct {
	sync.Mutex
	byCode map[string]*Routine
}{byCode: map[string]*Routine{}}

// Compile returns nil where the processor or the system does not allow a routine,
// or the chain needs more registers than there are.
func Compile(c Chain) *Routine {
	width := vectorBytes()
	if width == 0 {
		return nil
	}
	code, ok := generate(c, width)
	if !ok {
		return nil
	}
	routines.Lock()
	defer routines.Unlock()
	r, known := routines.byCode[string(code)]
	if !known && len(routines.byCode) < maxRoutines {
		if entry := install(code); entry != 0 {
			r = &Routine{entry, width / c.DType.Size(), c.DType.Size()}
		}
		routines.byCode[string(code)] = r
	}
	return r
}

// MaxPlaces is the most inputs and results that a chain has together.
const MaxPlaces = 32

// Frame holds a routine's arguments.
type Frame struct {
	lines     int
	wholeSpan int       // bytes of a line that whole vectors cover
	tailBits  uint64    // a bit for each element after those
	tailMask  [32]uint8 // the same as a vector, for AVX2
	signBit   uint64
	places    [MaxPlaces]place
}

// A place is a number because the routine steps it past the end of the memory.
type place struct {
	address uintptr
	pitch   int
}

// Place says where the i-th of the inputs and then the results lies, and how many bytes
// apart its lines are. It holds for one Run, during which the caller keeps the memory alive.
func (f *Frame) Place(i int, first unsafe.Pointer, pitch int) {
	f.places[i] = place{uintptr(first), pitch}
}

// ramp holds the masks of all tails, each starting further from its end.
var ramp = func() (bytes [64]uint8) {
	for i := range 32 {
		bytes[i] = 0xff
	}
	return bytes
}()

// Run computes at least one line of width elements. No result may overlap an input.
func (r *Routine) Run(f *Frame, lines, width int) {
	tail := width & (r.lanes - 1)
	f.lines, f.wholeSpan, f.tailBits = lines, (width-tail)*r.size, 1<<tail-1
	f.tailMask = [32]uint8(ramp[max(32-tail*r.size, 0):])
	f.signBit = 1 << (8*r.size - 1)
	call(r.entry, f)
}
