//go:build unix

package modules

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// fakeGo puts a shell script in the place of the go command, which it returns.
func fakeGo(t *testing.T, script string) command {
	bin := t.TempDir()
	if err := os.WriteFile(filepath.Join(bin, "go"), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	return command{folder: bin}
}

func TestOutputThatComesLateIsKept(t *testing.T) {
	printed, err := fakeGo(t, "(sleep 0.4; echo late) &").run(t.Context(), "list")
	if string(printed) != "late\n" || err != nil {
		t.Errorf("got %q and %v", printed, err)
	}
}

func TestAnInterruptDoesNotWaitForAChild(t *testing.T) {
	// The child keeps the output open until the test's folder is removed.
	c := fakeGo(t, "(: > started; while [ -e started ]; do sleep 0.05; done) & wait")
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		defer interrupt()
		for ctx.Err() == nil {
			if _, err := os.Stat(filepath.Join(c.folder, "started")); err == nil {
				return
			}
			time.Sleep(time.Millisecond)
		}
	}()
	if _, err := c.run(ctx, "list"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
