package session

import (
	"runtime"
	"runtime/metrics"

	"github.com/ravel-go/ravel/internal/memory"
)

const (
	// collectAfter is how many bytes cells allocate before their garbage is collected between them.
	collectAfter = 64 << 20
	// smallHeap is left alone, since the runtime would give its free pages back, and the next cell would pay for new ones.
	smallHeap = 224 << 20
)

// collectAfterLargeCells lets the next cell reuse the memory of the arrays that this one has rebound. Left
// alone, the collector measures the heap while a cell holds its old and its new arrays, and allows twice that.
func (s *Session) collectAfterLargeCells() {
	allocated := heapBytes("/gc/heap/allocs:bytes")
	if allocated-s.collected < collectAfter || heapBytes("/memory/classes/heap/objects:bytes")-memory.Floor() < smallHeap {
		return
	}
	// Arrays hold no pointers, so a collection is quick unless other data fills the heap.
	if s.collected = allocated; heapBytes("/gc/scan/heap:bytes") < collectAfter {
		runtime.GC()
	}
}

func heapBytes(metric string) int {
	sample := []metrics.Sample{{Name: metric}}
	metrics.Read(sample)
	return int(sample[0].Value.Uint64())
}
