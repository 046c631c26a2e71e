// Ravel is a REPL, a Jupyter kernel and a script runner for Go with arrays. Run "ravel help" for its commands.
package main

import (
	"os"

	"github.com/ravel-go/ravel/repl"
)

// heapFloor counts as live heap, so the collector waits for that much garbage instead of
// running after every large array. Nothing touches it, so it takes no physical memory.
var heapFloor []byte

func main() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		heapFloor = make([]byte, 32<<20)
	}
	repl.Main()
}
