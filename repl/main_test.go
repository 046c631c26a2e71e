package repl_test

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ravel-go/ravel/repl"
)

// patience is how long a test waits for something that should happen at once.
const patience = time.Minute

// asRavel makes the test binary act as the ravel command.
const asRavel = "RAVEL_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asRavel) != "" {
		repl.Main()
	}
	os.Exit(m.Run())
}

// home is a user's folder, with its own history and Jupyter settings.
type home struct {
	testing.TB
	dir string
}

func newHome(t testing.TB) home {
	if test, ok := t.(*testing.T); ok {
		test.Parallel()
	}
	return home{t, t.TempDir()}
}

func (h home) path(name string) string { return filepath.Join(h.dir, name) }

func (h home) write(name, text string) {
	h.Helper()
	h.check(os.MkdirAll(filepath.Dir(h.path(name)), 0o700))
	h.check(os.WriteFile(h.path(name), []byte(text), 0o600))
}

func (h home) read(name string) string {
	h.Helper()
	text, err := os.ReadFile(h.path(name))
	h.check(err)
	return string(text)
}

func (h home) check(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h home) contains(text string, parts ...string) {
	h.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			h.Errorf("missing %q in:\n%s", part, text)
		}
	}
}

func (h home) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(h.Context(), 8*patience)
	h.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.WaitDelay = h.dir, time.Second
	cmd.Env = append(os.Environ(), asRavel+"=1", "TERM=xterm", "RAVEL_HINTS=off", "NO_COLOR=", "GORACE=atexit_sleep_ms=0 halt_on_error=1",
		"XDG_STATE_HOME="+h.dir, "IPYTHONDIR="+h.path("ipython"), "JUPYTER_DATA_DIR="+h.path("data"),
		"JUPYTER_CONFIG_DIR="+h.path("config"), "JUPYTER_RUNTIME_DIR="+h.path("runtime"))
	return cmd
}

func (h home) ravelCommand(args ...string) *exec.Cmd {
	binary, err := os.Executable()
	h.check(err)
	return h.command(binary, args...)
}

// outcome is what a finished command gave.
type outcome struct {
	stdout, stderr string
	code           int
}

func (h home) finish(cmd *exec.Cmd) outcome {
	h.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		h.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func (h home) ravel(args ...string) outcome {
	h.Helper()
	return h.finish(h.ravelCommand(args...))
}

// succeeds returns the stdout of a command that must exit with 0.
func (h home) succeeds(got outcome) string {
	h.Helper()
	if got.code != 0 {
		h.Fatalf("exit code %d\n%s%s", got.code, got.stdout, got.stderr)
	}
	return got.stdout
}

func (h home) eventually(what func() string, holds func() bool) {
	h.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			h.Fatal("waited in vain for ", what())
		}
	}
}
