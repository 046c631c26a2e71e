//go:build unix

package terminal

import (
	"os"
	"os/signal"
	"time"

	"golang.org/x/sys/unix"
)

// raw makes keys arrive one by one, without echo or signals. Unlike term.MakeRaw it keeps the
// translation of Enter to a newline, so that lines typed ahead are lines for a cell too.
func (k *keyboard) raw() error {
	modes, err := unix.IoctlGetTermios(k.fd, getTermios)
	if err != nil {
		return err
	}
	modes.Iflag &^= unix.IXON | unix.ISTRIP
	modes.Lflag &^= unix.ECHO | unix.ECHONL | unix.ICANON | unix.ISIG | unix.IEXTEN
	modes.Cc[unix.VMIN], modes.Cc[unix.VTIME] = 1, 0
	return unix.IoctlSetTermios(k.fd, setTermios, modes)
}

// pending reports whether input arrives within the timeout. It selects, because macOS cannot poll a terminal.
func (k *keyboard) pending(timeout time.Duration) bool {
	for {
		var readable unix.FdSet
		readable.Set(k.fd)
		limit := unix.NsecToTimeval(timeout.Nanoseconds())
		if n, err := unix.Select(k.fd+1, &readable, nil, nil, &limit); err != unix.EINTR {
			return n != 0
		}
	}
}

// suspend stops the process group, as Ctrl-Z does, and returns once it continues.
func suspend() {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, unix.SIGCONT)
	defer signal.Stop(continued)
	if unix.Kill(0, unix.SIGTSTP) != nil {
		return
	}
	select {
	case <-continued:
	case <-time.After(200 * time.Millisecond): // With no shell to return to, the signal is dropped.
	}
}
