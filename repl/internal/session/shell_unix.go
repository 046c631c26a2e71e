//go:build unix

package session

import (
	"context"
	"os/exec"
	"syscall"
)

// shellCommand gives the command a process group, so that an interrupt reaches all that it has started.
func shellCommand(ctx context.Context, line string) *exec.Cmd {
	command := exec.CommandContext(ctx, "/bin/sh", "-c", line)
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGINT) }
	return command
}
