package repl_test

import (
	"bufio"
	"os"
	"runtime"
	"strings"
	"testing"
)

func TestCommandLine(t *testing.T) {
	h := newHome(t)
	h.write("args.ravel", "x := 20\n// %%\nfmt.Println(os.Args)\nx + 1\n")
	h.write("bad.ravel", "fmt.Println(1)\n// %%\nx := missing\n// %%\nfmt.Println(2)\n")
	h.write("main.go", "package main\n\nimport \"os\"\n\nfunc main() { os.Exit(len(os.Args)) }\n")
	h.write("broken.json", `{"ip": `)
	h.write("portless.json", `{"ip": "127.0.0.1", "shell_port": 1}`)
	for _, c := range []struct {
		args                  []string
		stdin, stdout, stderr string
		code                  int
	}{
		{args: []string{"-e", "1 + 1"}, stdout: "2\n"},
		{args: []string{"-e", "os.Exit(7)"}, code: 7},
		{args: []string{"-e", `panic("\x1b[2J")`}, stderr: `\x1b[2J`, code: 1},
		{args: []string{"-e", `errors.Unwrap(io.EOF); display.HTML("\x1b]0;title\a")`}, stdout: `\x1b]0;title\a`},
		{args: []string{"-e", "var n int; fmt.Scan(&n); n * 2"}, stdin: "21\n", stdout: "42\n"},
		{stdin: "if true {\n\tfmt.Println(\"piped\")\n}\n", stdout: "piped\n"},
		{args: []string{"run", "args.ravel", "-x", "y"}, stdout: "[args.ravel -x y]\n21\n"},
		{args: []string{"run", "--echo", "args.ravel"}, stdout: "In [1]: x := 20\n"},
		{args: []string{"run", "bad.ravel"}, stdout: "1\n", stderr: "bad.ravel:3:6: ", code: 1},
		{args: []string{"run", "main.go", "a", "b"}, code: 3},
		{args: []string{"version"}, stdout: runtime.Version()},
		{args: []string{"run", "--help"}, stdout: "ravel kernel install"},
		{args: []string{"-e"}, stderr: "needs CODE", code: 2},
		{args: []string{"args.ravel"}, stderr: "ravel run args.ravel", code: 2},
		{args: []string{"run"}, stderr: "needs a FILE", code: 2},
		{args: []string{"run", "absent.ravel"}, stderr: "absent.ravel", code: 2},
		{args: []string{"run", "--loud", "args.ravel"}, stderr: "-loud", code: 2},
		{args: []string{"run", "-w", "args.ravel"}, stderr: "for notebooks", code: 2},
		{args: []string{"kernel"}, stderr: "CONNECTION_FILE", code: 2},
		{args: []string{"kernel", "-f", "absent.json"}, stderr: "absent.json", code: 2},
		{args: []string{"kernel", "-f", "broken.json"}, stderr: "broken.json", code: 2},
		{args: []string{"kernel", "-f", "portless.json"}, stderr: "portless.json: control_port is missing", code: 2},
	} {
		cmd := h.ravelCommand(c.args...)
		cmd.Stdin = strings.NewReader(c.stdin)
		got := h.finish(cmd)
		if got.code != c.code || !strings.Contains(got.stdout, c.stdout) || !strings.Contains(got.stderr, c.stderr) ||
			c.stderr == "" && got.stderr != "" || strings.Contains(got.stdout+got.stderr, "\x1b") {
			t.Errorf("got %+v for %+v", got, c)
		}
	}
}

func TestCtrlCStopsAScriptAfterItsDeferredCalls(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no SIGINT to send")
	}
	h := newHome(t)
	// Deferred calls get a short time by the clock, which a busy machine can spend elsewhere.
	h.eventually(func() string { return "the deferred call" }, func() bool {
		cmd := h.ravelCommand("-e", `func() { defer os.WriteFile("tidied", []byte("yes"), 0o600); fmt.Println("go"); for {} }()`)
		stdout, err := cmd.StdoutPipe()
		h.check(err)
		h.check(cmd.Start())
		bufio.NewScanner(stdout).Scan()
		h.check(cmd.Process.Signal(os.Interrupt))
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 130 {
			t.Error("ended with", err)
		}
		tidied, _ := os.ReadFile(h.path("tidied"))
		return string(tidied) == "yes"
	})
}

func TestKernelInstall(t *testing.T) {
	h := newHome(t)
	h.succeeds(h.ravel("kernel", "install"))
	h.succeeds(h.ravel("kernel", "install", "--prefix", "env"))
	for _, data := range []string{"data", "env/share/jupyter"} {
		h.contains(h.read(data+"/kernels/ravel/kernel.json"), `"{connection_file}"`, `"language": "go"`)
	}
}
