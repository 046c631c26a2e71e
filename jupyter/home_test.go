//go:build unix

package jupyter_test

import (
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

// asRavel is the variable that makes the test binary the ravel command.
const asRavel = "RAVEL_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asRavel) != "" {
		repl.Main()
	}
	os.Exit(m.Run())
}

// home is a folder with its own Jupyter settings.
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

func (h home) write(name, text string) { h.check(os.WriteFile(h.path(name), []byte(text), 0o600)) }

func (h home) check(err error) {
	if err != nil {
		h.Helper()
		h.Fatal(err)
	}
}

func (h home) contains(text string, parts ...string) {
	for _, part := range parts {
		if !strings.Contains(text, part) {
			h.Helper()
			h.Errorf("missing %q in:\n%s", part, text)
		}
	}
}

func (h home) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(h.Context(), 8*patience)
	h.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.WaitDelay = h.dir, time.Second
	cmd.Env = append(os.Environ(), asRavel+"=1", "TERM=xterm", "RAVEL_HINTS=off", "GORACE=atexit_sleep_ms=0 halt_on_error=1",
		"IPYTHONDIR="+h.path("ipython"), "JUPYTER_DATA_DIR="+h.path("share/jupyter"),
		"JUPYTER_CONFIG_DIR="+h.path("config"), "JUPYTER_RUNTIME_DIR="+h.path("runtime"))
	return cmd
}

func (h home) ravelCommand(args ...string) *exec.Cmd {
	binary, err := os.Executable()
	h.check(err)
	return h.command(binary, args...)
}
