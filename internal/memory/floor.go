package memory

// floor counts as live heap, so that the collector waits for that much garbage instead of
// running after every large array. Nothing touches it, so it takes no physical memory.
var floor []byte

// RaiseFloor makes the collector run less often. It is for a command to call, once, and never for a library.
func RaiseFloor() { floor = make([]byte, min(96<<20, Limit()/16)) }

// Floor returns the bytes of the live heap that hold nothing.
func Floor() int { return len(floor) }
