package explain_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const program = `package main

import (
	"fmt"

	"github.com/ravel-go/ravel/arrays"
	"github.com/ravel-go/ravel/explain"
)

func main() {
	x, sum := arrays.Ones(100, 3), arrays.Zeros(3)
	fmt.Println(explain.Run(func() {
		for _, row := range x.Rows() {
			sum = sum.Add(row)
		}
	}))
}
`

// In package main, the closure that Rows returns is inlined and gets a name that starts with main.
func TestAProgramIsBlamedAtItsOwnLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(path, []byte(program), 0o644); err != nil {
		t.Fatal(err)
	}
	report, err := exec.Command("go", "run", path).CombinedOutput()
	if err != nil || !strings.Contains(string(report), "main.go:13") || strings.Contains(string(report), "yield") {
		t.Errorf("got %v and the report:\n%s", err, report)
	}
}
