package terminal

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
)

// editElsewhere opens the cell in the user's editor, and puts what was saved back at the prompt.
func (e *editor) editElsewhere() {
	e.view.edit(nil)
	e.release()
	edited, err := e.runEditor(e.text())
	e.attach()
	if err != nil {
		e.help = err.Error()
		return
	}
	e.set(strings.TrimRight(strings.ReplaceAll(edited, "\r\n", "\n"), "\n"), "")
}

func (e *editor) runEditor(cell string) (string, error) {
	file, err := os.CreateTemp("", "cell-*.go")
	if err != nil {
		return "", err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(cell + "\n")
	if err = errors.Join(err, file.Close()); err != nil {
		return "", err
	}
	chosen := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"))
	// The variables hold a shell command, which may have arguments.
	command := exec.Command("sh", "-c", cmp.Or(chosen, "vi")+` "$0"`, file.Name())
	if runtime.GOOS == "windows" {
		command = exec.Command(cmp.Or(chosen, "notepad"), file.Name())
	}
	command.Stdin, command.Stdout, command.Stderr = &e.keyboard.file, &e.view.stdout, &e.view.stderr
	if err := command.Run(); err != nil {
		return "", fmt.Errorf("the editor failed, so the cell is unchanged (set VISUAL or EDITOR to choose one): %w", err)
	}
	edited, err := os.ReadFile(file.Name())
	return strings.ToValidUTF8(string(edited), "\ufffd"), err
}
