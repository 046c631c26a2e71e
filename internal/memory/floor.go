package memory

import (
	"runtime"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

// floor counts as live heap, so that the collector waits for that much garbage instead of
// running after every large array. Nothing touches it, so it takes no physical memory.
var floor []byte

// RaiseFloor makes the collector run less often. It is for a command to call, once, and never for a library.
func RaiseFloor() { floor = make([]byte, min(128<<20, Limit()/16)) }

// Floor returns the bytes of the live heap that hold nothing.
func Floor() int { return len(floor) }

var (
	// unchecked counts the bytes of arrays made since MakeRoom last looked at the heap.
	unchecked atomic.Int64
	// restedAt is when MakeRoom's last collection will have taken a small share of the time since it began.
	restedAt atomic.Pointer[time.Time]
)

// MakeRoom precedes the allocation of a large array. Once the floor is raised, it collects and waits where the array
// would otherwise need new pages, which cost several times an op: when the runtime is about to
// collect concurrently, or when the heap has no free room and the last collection is long enough ago.
func MakeRoom(bytes int) {
	const (
		interval = 2 << 20
		quick    = 16 << 20 // the most memory with pointers that is worth waiting for
		rest     = 8        // times the length of a collection
	)
	if floor == nil || unchecked.Add(int64(bytes)) < interval {
		return
	}
	unchecked.Store(0)
	samples := []metrics.Sample{
		{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/gc/scan/heap:bytes"}, {Name: "/memory/classes/heap/free:bytes"},
	}
	metrics.Read(samples)
	figure := func(i int) int { return int(samples[i].Value.Uint64()) }
	live, held, scanned, free := max(figure(0), Floor()), figure(1), figure(2), figure(3)
	grown, start, rested := held-live, time.Now(), restedAt.Load()
	isDue := grown+bytes > live/3*2 // the runtime starts when the heap has grown by 70% at the earliest
	isFull := free < bytes+interval && (rested == nil || start.After(*rested))
	if grown > interval && scanned < quick && (isDue || isFull) {
		runtime.GC()
		restedAt.Store(new(start.Add(rest * time.Since(start))))
	}
}
