// Ravel is a REPL, a Jupyter kernel and a script runner for Go with arrays. Run "ravel help" for its commands.
package main

import (
	"os"
	"runtime"

	"github.com/ravel-go/ravel/repl"
)

// heapFloor is the size of a block that counts as live heap, so that the collector waits for that much
// garbage instead of running after every large array. Nothing touches it, so it takes no physical memory.
const heapFloor = 32 << 20

func main() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		defer runtime.KeepAlive(make([]byte, heapFloor))
	}
	repl.Main()
}
