package exec

import (
	"slices"
	"sync"
	"unsafe"

	"github.com/ravel-go/ravel/arrays/internal/tensor"
	"github.com/ravel-go/ravel/internal/graph"
)

const (
	minReused = 16 << 10 // bytes; the allocator is as quick for less
	maxKept   = 64 << 20 // bytes of one buffer that outlasts its run
	maxSpare  = 8        // buffers
)

// buffer is memory that a run allocated, and that nothing outside the run has seen.
type buffer struct {
	data  unsafe.Pointer
	bytes int
	users int // the live values that lie in it
}

// ledger follows which values lie in which buffer, to reuse one once they are all dead.
// A graph's outputs never die, so memory that reaches the caller is never handed out again.
type ledger struct {
	owner []*buffer // by value
	spare []*buffer
}

// Ledgers carry their spare buffers, still warm in the cache, from one run to the next.
var ledgers = sync.Pool{New: func() any { return new(ledger) }}

func newLedger(values int) *ledger {
	l := ledgers.Get().(*ledger)
	l.owner = slices.Grow(l.owner[:0], values)[:values]
	return l
}

func (l *ledger) close() {
	clear(l.owner)
	l.spare = slices.DeleteFunc(l.spare, func(b *buffer) bool { return b.bytes > maxKept })
	ledgers.Put(l)
}

// allocate returns a contiguous tensor for one of a loop's results, whose elements the caller must all write.
// It lies where one of those leaves does, if nothing else needs that memory.
func (l *ledger) allocate(s *step, result int, leaves []int) *tensor.Tensor {
	v := s.out[result]
	typ := s.loop.graph.Values[v].Type
	for _, leaf := range leaves {
		if b := l.owner[s.in[leaf]]; b != nil && b.users == 1 && b.bytes == typ.Bytes() && slices.Contains(s.last, s.in[leaf]) {
			l.owner[v], b.users = b, 2
			return tensor.Over(b.data, typ.DType, typ.Shape)
		}
	}
	for i, b := range slices.Backward(l.spare) {
		if b.bytes == typ.Bytes() {
			l.spare = slices.Delete(l.spare, i, i+1)
			l.owner[v], b.users = b, 1
			return tensor.Over(b.data, typ.DType, typ.Shape)
		}
	}
	t := tensor.New(typ.DType, typ.Shape)
	l.adopt(v, t)
	return t
}

func (l *ledger) adopt(v graph.Value, fresh *tensor.Tensor) {
	if bytes := fresh.Type().Bytes(); bytes >= minReused {
		l.owner[v] = &buffer{fresh.Data(), bytes, 1}
	}
}

// track notes the results of a kernel. It goes by their addresses, since any kernel may return a view of an operand.
func (l *ledger) track(s *step, results []*tensor.Tensor) {
	if s.node.Prim == graph.Matmul && results[0].IsContiguous() {
		l.adopt(s.out[0], results[0])
		return
	}
	for _, operand := range s.in {
		b := l.owner[operand]
		if b == nil {
			continue
		}
		for i, v := range s.out {
			if l.owner[v] == nil && uintptr(results[i].Data())-uintptr(b.data) < uintptr(b.bytes) {
				l.owner[v] = b
				b.users++
			}
		}
	}
}

func (l *ledger) release(v graph.Value) {
	b := l.owner[v]
	if b == nil {
		return
	}
	l.owner[v] = nil
	if b.users--; b.users > 0 {
		return
	}
	// A huge buffer is kept alone, so that spare memory adds little to a run's peak.
	if l.spare = slices.DeleteFunc(l.spare, func(b *buffer) bool { return b.bytes > maxKept }); len(l.spare) == maxSpare {
		l.spare = slices.Delete(l.spare, 0, 1)
	}
	l.spare = append(l.spare, b)
}
