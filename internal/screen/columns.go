package screen

import (
	"cmp"
	"os"
	"sync/atomic"

	"golang.org/x/term"
)

var measured atomic.Pointer[os.File]

// MeasureOn names the terminal, for a face that has put a pipe behind os.Stdout.
func MeasureOn(terminal *os.File) { measured.Store(terminal) }

// Columns returns the terminal's present width, or 0 where output goes to none.
func Columns() (columns int) {
	// File.Fd would change the file's blocking mode.
	if raw, err := cmp.Or(measured.Load(), os.Stdout).SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { columns, _, _ = term.GetSize(int(fd)) })
	}
	return max(columns, 0)
}
