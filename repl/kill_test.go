package repl_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// killWhileSaving kills a command as soon as its file changes in size or another appears beside it.
func (h home) killWhileSaving(name string, args []string) {
	before, err := os.Stat(h.path(name))
	h.check(err)
	cmd, ended := h.ravelCommand(args...), make(chan struct{})
	h.check(cmd.Start())
	go func() { _ = cmd.Wait(); close(ended) }()
	for {
		select {
		case <-ended:
			return
		default:
		}
		if now, err := os.Stat(h.path(name)); err != nil || now.Size() != before.Size() || h.hasFileBeside(name) {
			_ = cmd.Process.Kill() // it may have ended
		}
	}
}

func (h home) hasFileBeside(name string) bool {
	files, _ := os.ReadDir(filepath.Dir(h.path(name)))
	return len(files) > 1
}

func TestAKillDuringASaveLeavesTheOldFile(t *testing.T) {
	padded := explodingScript + "// " + strings.Repeat("long ", 200_000) + "\n"
	for _, c := range []struct {
		name, old string
		args      []string
	}{
		{"d/a.npy", "old", []string{"-e", `arrayio.Save("d/a.npy", arrays.Ones(1000, 1000))`}},
		{"d/a.csv", "1,2\n", []string{"-e", `arrayio.SaveTable("d/a.csv", arrays.Ones(1000, 200))`}},
		{"d/a.ravel", padded, []string{"explain", "--fix", "-w", "d/a.ravel"}},
		{"d/a.ipynb", notebookOf(padded), []string{"run", "-w", "d/a.ipynb"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			h := newHome(t)
			h.write(c.name, c.old)
			h.succeeds(h.ravel(c.args...))
			saved := h.read(c.name)
			h.eventually(func() string { return "a kill in the middle of the save" }, func() bool {
				h.write(c.name, c.old)
				h.killWhileSaving(c.name, c.args)
				left := h.read(c.name)
				if left != c.old && left != saved || saved == c.old {
					t.Fatalf("%d bytes are left of %d old and %d new ones", len(left), len(c.old), len(saved))
				}
				return left == c.old && h.hasFileBeside(c.name)
			})
		})
	}
}
