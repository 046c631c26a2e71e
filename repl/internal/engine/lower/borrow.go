package lower

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// maxLive is the most arrays that a sweep looks at. Where more are live, there is none.
const maxLive = 32

// arrayUses is what a function does with its arrays, so that the run-time system can tell when one is dead.
type arrayUses struct {
	escapes map[ssa.Instruction][]ssa.Value // those that an instruction puts out of sight
	packed  map[ssa.Instruction][]ssa.Value // those that a call gets inside an interface or a list
	live    map[ssa.Instruction][]ssa.Value // those that a call or a return, or what follows it, uses
}

// followArrays sorts the uses of each array. Any that is not known to be harmless is an escape.
func (b *body) followArrays() {
	b.arrays = arrayUses{map[ssa.Instruction][]ssa.Value{}, map[ssa.Instruction][]ssa.Value{}, map[ssa.Instruction][]ssa.Value{}}
	order := map[ssa.Instruction]int{}
	var values []ssa.Value
	for _, v := range b.fn.source.Params {
		values = append(values, v)
	}
	for _, v := range b.fn.source.FreeVars {
		values = append(values, v)
	}
	for _, k := range b.fn.source.Blocks {
		for i, instr := range k.Instrs {
			if order[instr] = i; isArray(valueType(instr)) {
				values = append(values, instr.(ssa.Value))
			}
		}
	}
	for _, v := range values {
		if isArray(v.Type()) {
			b.arrays.markLive(v, b.arrays.sortUses(v), order)
		}
	}
}

func valueType(instr ssa.Instruction) types.Type {
	if v, ok := instr.(ssa.Value); ok {
		return v.Type()
	}
	return types.Typ[types.Invalid]
}

func isArray(t types.Type) bool {
	pointer, ok := t.Underlying().(*types.Pointer)
	if !ok {
		return false
	}
	named, ok := types.Unalias(pointer.Elem()).(*types.Named)
	return ok && named.Obj().Name() == "Array" && named.Obj().Pkg().Path() == arraysPath
}

// sortUses notes where an array escapes or is passed packed, and returns all the instructions that need it.
func (u arrayUses) sortUses(v ssa.Value) []ssa.Instruction {
	uses := slices.Clone(*v.Referrers())
	for _, use := range *v.Referrers() {
		if staysInSight(v, use) {
			continue
		}
		calls, ok := packedFor(use)
		if !ok {
			u.escapes[use] = append(u.escapes[use], v)
			continue
		}
		for _, call := range calls {
			u.packed[call] = append(u.packed[call], v)
		}
		uses = append(uses, calls...)
	}
	return uses
}

// staysInSight reports whether a use leaves an array only in slots that are followed, or in a global.
// What a call does with its arguments is settled when the call is lowered.
func staysInSight(v ssa.Value, use ssa.Instruction) bool {
	switch use := use.(type) {
	case *ssa.Phi, *ssa.BinOp, *ssa.Return:
		return true
	case *ssa.Call:
		_, builtin := use.Call.Value.(*ssa.Builtin)
		return !builtin && !use.Call.IsInvoke()
	case *ssa.Store:
		_, global := use.Addr.(*ssa.Global)
		return global && use.Addr != v
	}
	return false
}

// packedFor returns the calls for whose arguments a use puts its operand in an interface or a list, if that is all that it does.
func packedFor(use ssa.Instruction) (calls []ssa.Instruction, ok bool) {
	var packed ssa.Value
	switch use := use.(type) {
	case *ssa.MakeInterface:
		packed = use
	case *ssa.Store:
		packed = listAround(use.Addr)
	}
	if packed == nil {
		return nil, false
	}
	for _, next := range *packed.Referrers() {
		if call, isCall := next.(*ssa.Call); isCall && staysInSight(packed, call) && call.Call.Value != packed {
			calls = append(calls, call)
			continue
		}
		further, ok := packedFor(next)
		if !ok {
			return nil, false
		}
		calls = append(calls, further...)
	}
	return calls, true
}

// listAround returns the slice that an address is an element of, if that is a literal or a call's variadic arguments.
func listAround(address ssa.Value) ssa.Value {
	element, ok := address.(*ssa.IndexAddr)
	if !ok {
		return nil
	}
	if array, ok := element.X.(*ssa.Alloc); ok && (array.Comment == "varargs" || array.Comment == "slicelit") {
		for _, use := range *array.Referrers() {
			if list, ok := use.(*ssa.Slice); ok {
				return list
			}
		}
	}
	return nil
}

// markLive adds v to the calls and returns that lie between its definition and one of its uses.
func (u arrayUses) markLive(v ssa.Value, uses []ssa.Instruction, order map[ssa.Instruction]int) {
	definition, _ := v.(ssa.Instruction)
	reached := map[*ssa.BasicBlock]int{} // how many of its first instructions have been visited
	var visit func(k *ssa.BasicBlock, count int)
	visit = func(k *ssa.BasicBlock, count int) {
		from, defines := reached[k], definition != nil && definition.Block() == k
		if count <= from {
			return
		}
		if reached[k] = count; defines {
			from = max(from, order[definition]+1)
		}
		for _, instr := range k.Instrs[min(from, count):count] {
			if sweepsAt(instr) && len(u.live[instr]) <= maxLive {
				u.live[instr] = append(u.live[instr], v)
			}
		}
		if from == 0 {
			for _, before := range k.Preds {
				visit(before, len(before.Instrs))
			}
		}
	}
	for _, use := range uses {
		phi, ok := use.(*ssa.Phi)
		if !ok {
			visit(use.Block(), order[use]+1)
			continue
		}
		for edge, before := range phi.Block().Preds {
			if phi.Edges[edge] == v {
				visit(before, len(before.Instrs))
			}
		}
	}
}

func sweepsAt(instr ssa.Instruction) bool {
	switch instr.(type) {
	case *ssa.Call, *ssa.Return:
		return true
	}
	return false
}

// meetsOthers reports whether an instruction can let compiled code on another goroutine read a global.
func meetsOthers(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.Send, *ssa.Select:
		return true
	case *ssa.UnOp:
		return instr.Op == token.ARROW
	}
	return false
}

// borrows reports whether a compiled function is known to read no global, and to keep its arguments only in the arrays that it returns.
func borrows(fn *ssa.Function) bool {
	if path := pathOf(fn); path != arraysPath && path != OperatorsPath && path != "math" {
		return false
	}
	for result := range fn.Signature.Results().Variables() {
		t := result.Type().Underlying()
		if list, ok := t.(*types.Slice); ok {
			t = list.Elem()
		} else if isArray(t) {
			continue
		}
		if _, basic := t.(*types.Basic); !basic {
			return false
		}
	}
	return true
}
