//go:build unix

package repl_test

import (
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

const answer, savedAnswer = "6 * 7", `"42"`

func TestASaveGoesWhereItWasAskedToAfterAChangeOfFolder(t *testing.T) {
	for _, c := range []struct {
		args             []string
		text, saved, has string
	}{
		{[]string{"run", "-w", "a.ipynb"}, notebookOf("%cd sub", answer), "a.ipynb", savedAnswer},
		{[]string{"run", "-o", "out.ipynb", "a.ipynb"}, notebookOf(`os.Chdir("sub")`, answer), "out.ipynb", savedAnswer},
		{[]string{"explain", "--fix", "-w", "a.ravel"}, "os.Chdir(`sub`)\n" + explodingScript, "a.ravel", ".Sum("},
	} {
		t.Run(c.saved, func(t *testing.T) {
			h := newHome(t)
			h.write(c.args[len(c.args)-1], c.text)
			h.write("sub/"+c.saved, c.text)
			h.succeeds(h.ravel(c.args...))
			h.contains(h.read(c.saved), c.has)
			if h.read(c.saved) == c.text || h.read("sub/"+c.saved) != c.text {
				t.Error("the wrong file was written")
			}
		})
	}
}

func TestABadOutputIsFoundBeforeTheRun(t *testing.T) {
	h := newHome(t)
	h.write("in/book.ipynb", notebookOf(answer))
	for _, output := range []string{"missing/out.ipynb", "in", "in/book.ipynb/out.ipynb"} {
		got := h.ravel("run", "-o", output, "in/book.ipynb")
		h.contains(got.stderr, output, "nothing was run")
		if got.code != 1 || got.stdout != "" {
			t.Errorf("%s: got %+v", output, got)
		}
	}
}

func TestARunThatCannotBeSavedIsKeptElsewhere(t *testing.T) {
	for name, cell := range map[string]string{"edited": "!echo edit > in/book.ipynb", "removed": "!rm -r in"} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.write("in/book.ipynb", notebookOf(cell, answer))
			cmd := h.ravelCommand("run", "-w", "in/book.ipynb")
			cmd.Env = append(cmd.Env, "TMPDIR="+h.dir)
			got := h.finish(cmd)
			_, spare, _ := strings.Cut(strings.TrimSpace(got.stderr), "the run is saved in ")
			saved, err := os.ReadFile(spare)
			h.check(err)
			h.contains(string(saved), savedAnswer)
			if got.code != 1 || filepath.Ext(spare) != ".ipynb" || name == "edited" && h.read("in/book.ipynb") != "edit\n" {
				t.Errorf("got %+v, or the edit is lost", got)
			}
		})
	}
}

// waiting is a cell that makes the file "started", and ends once there is a file "go".
const waiting = `os.WriteFile("started", nil, 0o600)
for _, err := os.Stat("go"); err != nil; _, err = os.Stat("go") { time.Sleep(time.Millisecond) }`

func (h home) startWaiting(cmd *exec.Cmd) {
	h.check(cmd.Start())
	h.eventually(func() string { return "the cell to start" }, func() bool {
		_, err := os.Stat(h.path("started"))
		return err == nil
	})
}

func TestASignalStopsTheRunAndSavesIt(t *testing.T) {
	// If the tests run under nohup, a child would ignore SIGHUP too. It does not inherit a handler.
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	t.Cleanup(func() { signal.Stop(hangups) })
	for _, sent := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(sent.String(), func(t *testing.T) {
			h := newHome(t)
			tagged := strings.ReplaceAll(notebookOf(answer, waiting, "7 * 111"), `"metadata":{},"outputs"`, `"metadata":{"tags":["raises-exception"]},"outputs"`)
			h.write("book.ipynb", tagged)
			cmd := h.ravelCommand("run", "-w", "book.ipynb")
			h.startWaiting(cmd)
			h.check(cmd.Process.Signal(sent))
			_ = cmd.Wait()
			saved := h.read("book.ipynb")
			h.contains(saved, savedAnswer, `"ename": "Interrupt"`)
			if code := cmd.ProcessState.ExitCode(); code != 128+int(sent) || strings.Contains(saved, `"execution_count": 3`) {
				t.Errorf("exit code %d, and saved:\n%s", code, saved)
			}
		})
	}
}

func TestARunOutlivesItsTerminalUnderNohupAndItsReader(t *testing.T) {
	h := newHome(t)
	h.write("book.ipynb", notebookOf(waiting, `fmt.Println("unread")`, answer))
	cmd := h.command("nohup", h.ravelCommand("run", "-w", "book.ipynb").Args...)
	reader, err := cmd.StdoutPipe()
	h.check(err)
	h.startWaiting(cmd)
	h.check(reader.Close())
	h.check(cmd.Process.Signal(syscall.SIGHUP))
	h.write("go", "")
	_ = cmd.Wait()
	h.contains(h.read("book.ipynb"), `"unread\n"`, savedAnswer)
}
