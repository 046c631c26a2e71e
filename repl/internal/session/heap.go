package session

import (
	"runtime"
	"runtime/metrics"
	"sync/atomic"
	"time"

	"github.com/ravel-go/ravel/internal/memory"
)

const (
	// collectAfter is how many bytes cells allocate before their garbage is collected between them.
	collectAfter = 6 << 20
	// largeHeap is the size from which the next cell must wait for that, if they have allocated a quarter as much.
	largeHeap = 224 << 20
	// quickHeap is the most memory with pointers that a quick collection covers. Arrays hold none.
	quickHeap = 32 << 20
	// idleAfter lets the reply go first, and is longer than the gap between queued cells.
	idleAfter = 3 * time.Millisecond
)

// collector frees the garbage of cells between them, so that the next one finds memory that needs no new pages.
// Left alone, the runtime measures the heap while a cell holds its old and its new arrays, and allows twice that.
type collector struct {
	collected atomic.Int64 // the bytes that had been allocated by the last collection
	idle      *time.Timer
}

func (c *collector) cellStarts() {
	if c.idle != nil {
		c.idle.Stop()
	}
}

func (c *collector) cellEnded() {
	allocated := heapBytes("/gc/heap/allocs:bytes")
	collect := func() {
		c.collected.Store(int64(allocated))
		runtime.GC()
	}
	switch garbage := allocated - int(c.collected.Load()); {
	case garbage < collectAfter || heapBytes("/gc/scan/heap:bytes") > quickHeap:
	case garbage > largeHeap/4 && heapBytes("/memory/classes/heap/objects:bytes")-memory.Floor() > largeHeap:
		collect()
	default:
		c.idle = time.AfterFunc(idleAfter, collect)
	}
}

func heapBytes(metric string) int {
	sample := []metrics.Sample{{Name: metric}}
	metrics.Read(sample)
	return int(sample[0].Value.Uint64())
}
