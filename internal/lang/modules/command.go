package modules

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/mod/module"

	"github.com/ravel-go/ravel/internal/output/screen"
)

// ErrNoGo is the error for whatever needs the go command where there is none.
var ErrNoGo = errors.New("modules are found and fetched by the go command, and there is none on the PATH")

// command is the go command, as it is run in one folder.
type command struct {
	folder string
	env    []string // what is added to the user's environment
}

// run returns what the command has printed, also if it fails.
func (c command) run(ctx context.Context, args ...string) ([]byte, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return nil, ErrNoGo
	}
	var messages progress
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Stderr = c.folder, &messages
	cmd.Env = append(cmd.Environ(), c.env...)
	printed, err := output(ctx, cmd)
	if ctx.Err() != nil || wasInterrupted(cmd.ProcessState) {
		return nil, context.Canceled
	}
	if err != nil {
		return printed, errors.New(cmp.Or(strings.TrimSpace(messages.kept+messages.partial), "go "+args[0]+": "+err.Error()))
	}
	return printed, nil
}

// pipeGrace is how long a child of an interrupted command, such as git, may keep its output open.
const pipeGrace = 100 * time.Millisecond

// output is cmd.Output, but gives up soon after an interrupt. Cmd.WaitDelay would also cut off a command
// that has succeeded, whenever a busy machine is slow to read its output.
func output(ctx context.Context, cmd *exec.Cmd) ([]byte, error) {
	var printed []byte
	ended := make(chan error, 1)
	go func() {
		var err error
		printed, err = cmd.Output()
		ended <- err
	}()
	select {
	case err := <-ended:
		return printed, err
	case <-ctx.Done():
	}
	select {
	case <-ended:
	case <-time.After(pipeGrace):
	}
	return nil, ctx.Err()
}

// wasInterrupted reports whether Ctrl-C has ended a process. A terminal tells it and the session at once, so it may hear first.
func wasInterrupted(state *os.ProcessState) bool {
	if state == nil {
		return false
	}
	status, ok := state.Sys().(syscall.WaitStatus)
	return ok && status.Signaled() && status.Signal() == syscall.SIGINT
}

// Standard is the path of the standard library's module.
const Standard = "std"

// GoRoot returns the folder that holds the source of the go command's standard library.
func GoRoot(ctx context.Context) (*Package, error) {
	printed, err := command{env: []string{"GOTOOLCHAIN=local"}}.run(ctx, "env", "-json", "GOROOT", "GOVERSION")
	if err != nil {
		return nil, err
	}
	var s struct{ GOROOT, GOVERSION string }
	if err := json.Unmarshal(printed, &s); err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	return &Package{Folder: filepath.Join(s.GOROOT, "src"), Module: module.Version{Path: Standard, Version: s.GOVERSION}}, nil
}

// progress shows the lines by which the go command tells what it fetches, and keeps the others for an error.
type progress struct {
	partial, kept string
	shown         []string // the go command repeats itself when a search fails
}

func (p *progress) Write(data []byte) (int, error) {
	p.partial += string(data)
	for {
		line, rest, whole := strings.Cut(p.partial, "\n")
		if !whole {
			return len(data), nil
		}
		p.partial = rest
		if !strings.HasPrefix(line, "go: downloading ") && !strings.HasPrefix(line, "go: finding ") {
			p.kept += line + "\n"
		} else if !slices.Contains(p.shown, line) {
			p.shown = append(p.shown, line)
			report("%s", line)
		}
	}
}

func report(format string, args ...any) {
	_, _ = fmt.Fprintln(os.Stderr, screen.Inert(fmt.Sprintf(format, args...), ""))
}

// patience is how long a download, of which the go command tells nothing, goes unmentioned.
const patience = 300 * time.Millisecond

// download puts MODULE@QUERY into the module cache, and returns its version.
func download(ctx context.Context, c command, wanted string) (string, error) {
	defer time.AfterFunc(patience, func() { report("go: downloading %s", wanted) }).Stop()
	printed, err := c.run(ctx, "mod", "download", "-json", "--", wanted)
	var result struct{ Version, Error string }
	if malformed := json.Unmarshal(printed, &result); result.Error == "" {
		return result.Version, cmp.Or(err, malformed)
	}
	return "", errors.New(result.Error)
}
