package lower

import (
	"slices"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"github.com/ravel-go/ravel/repl/internal/engine/abi"
	"github.com/ravel-go/ravel/repl/internal/engine/vm"
)

// OperatorsPath is the package through which a session evaluates array operators. It treats arrays as their own package does.
const OperatorsPath = "ravel/operators"

// beforeInstruction adds the steps that tell the run-time system where arrays go; see vm.Frame.Sweep.
func (b *body) beforeInstruction(instr ssa.Instruction) {
	if escaping := b.slotsOf(b.arrays.escapes[instr]); len(escaping) > 0 {
		b.leaseStep(func(f *vm.Frame) { f.Escape(escaping) })
	}
	if meetsOthers(instr) {
		b.leaseStep((*vm.Frame).Share)
	}
	if _, returns := instr.(*ssa.Return); returns && b.lends {
		if live, ok := b.liveAt(instr); ok {
			b.leaseStep(func(f *vm.Frame) { f.Sweep(live) })
		}
	}
}

// noteGlobal follows a store.
func (b *body) noteGlobal(s *ssa.Store) {
	if _, global := s.Addr.(*ssa.Global); global && isArray(s.Val.Type()) {
		address := b.slot(s.Addr)
		b.leaseStep(func(f *vm.Frame) { f.Stored((*unsafe.Pointer)(pointer(f, address))) })
	}
}

func (b *body) leaseStep(step vm.Step) {
	b.step(func(f *vm.Frame) {
		if f.HasLeases() {
			step(f)
		}
	})
}

func (b *body) slotsOf(values []ssa.Value) (slots []int) {
	for _, v := range values {
		slots = append(slots, b.slot(v))
	}
	return slots
}

func (b *body) liveAt(instr ssa.Instruction) (slots []int, ok bool) {
	if live := b.arrays.live[instr]; len(live) <= maxLive {
		return b.slotsOf(live), true
	}
	return nil, false
}

// leasingCall is callStep for a call that is made at once. It first frees dead arrays for the callee's use.
func (b *body) leasingCall(v *ssa.Call, c operands) vm.Step {
	if v.Call.IsInvoke() {
		return b.callStep(&v.Call, c)
	}
	live, sweeps := b.liveAt(v)
	packed := b.slotsOf(b.arrays.packed[v])
	all := slices.Concat(packed, b.slotsOf(slices.DeleteFunc(slices.Clone(v.Call.Args), func(arg ssa.Value) bool { return !isArray(arg.Type()) })))
	prepare := func(f *vm.Frame, escaping []int) {
		if f.Escape(escaping); sweeps {
			f.Sweep(live)
		}
	}
	result := -1
	if isArray(v.Type()) {
		result = c.out[0].Slot
	}

	static, ok := v.Call.Value.(*ssa.Function)
	if !ok {
		value, in := c.in[0].Slot, c.in[1:]
		caller := abi.NewCaller(in, c.out)
		b.lends = b.lends || result >= 0
		return func(f *vm.Frame) {
			switch fn := abi.Func(deref(f, value)); {
			case result >= 0 && vm.IsJitted(fn):
				if f.HasLeases() {
					prepare(f, nil)
				}
				f.Lend(fn, caller, result)
				return
			case !f.HasLeases():
			case abi.Forwarded(fn) != nil:
				prepare(f, packed)
			default:
				prepare(f, all)
			}
			f.CallValue(abi.Func(pointer(f, value)), caller, in, c.out)
		}
	}

	fn, escaping := b.callee(static), all
	call := staticCall(fn, c)
	switch {
	case fn.interpreted != nil:
		escaping = packed
	case fn.compiled != nil && borrows(static):
		caller := abi.NewCaller(c.in, c.out)
		b.lends = b.lends || result >= 0
		return func(f *vm.Frame) {
			if f.HasLeases() {
				prepare(f, nil)
			}
			f.Lend(fn.compiled, caller, result)
		}
	case fn.compiled != nil && pathOf(static) == arraysPath:
		caller := abi.NewCaller(c.in, c.out)
		call = func(f *vm.Frame) { f.Lend(fn.compiled, caller, -1) }
	}
	return func(f *vm.Frame) {
		if f.HasLeases() {
			prepare(f, escaping)
		}
		call(f)
	}
}
