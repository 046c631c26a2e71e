package session

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ravel-go/ravel/arrays"
	"github.com/ravel-go/ravel/internal/output/screen"
)

var update = flag.Bool("update", false, "rewrite the transcripts' output that no longer matches")

// printer is a frontend that prints to os.Stdout.
type printer struct{}

func (printer) Result(_ int, data Bundle) { printer{}.Page(data) }
func (printer) SetNextInput(code string)  { fmt.Println("next input:", code) }
func (printer) BackgroundError(e *Error)  { fmt.Println("in the background:", e) }
func (printer) Page(data Bundle)          { fmt.Println(strings.TrimSuffix(data["text/plain"].(string), "\n")) }

func (printer) Display(out screen.Output) {
	if !out.Transient && !out.Clear {
		printer{}.Page(out.Data)
	}
}

// newTestSession starts an interactive session in an empty folder.
func newTestSession(t testing.TB) *Session {
	t.Chdir(t.TempDir())
	threads, flags := arrays.Threads(), flag.CommandLine
	flag.CommandLine = flag.NewFlagSet("ravel", flag.ExitOnError)
	t.Cleanup(func() {
		flag.CommandLine = flags
		arrays.SetIteration(arrays.IterationLower)
		arrays.SetThreads(threads)
	})
	t.Setenv("RAVEL_HINTS", "off") // on a busy machine, any cell of many ops may get one
	return New(Options{Frontend: printer{}, Interactive: true})
}

// printed returns what do writes to stdout and stderr.
func printed(t testing.TB, do func()) string {
	file, err := os.CreateTemp("", "printed")
	if err != nil {
		t.Fatal(err)
	}
	defer os.Remove(file.Name())
	defer file.Close()
	stdout, stderr := os.Stdout, os.Stderr
	defer func() { os.Stdout, os.Stderr = stdout, stderr }()
	os.Stdout, os.Stderr = file, file
	do()
	text, err := os.ReadFile(file.Name())
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// outputOf runs a cell, and returns what it printed and showed, and its error.
func outputOf(t testing.TB, s *Session, cell string) string {
	return printed(t, func() {
		if err := s.Run(cell, RunOptions{}); err != nil {
			fmt.Println(err)
		}
	})
}

// outputApart is outputOf on a goroutine of ravel's, as in the product. On the test's own, %prun takes ravel's work for a library's.
func outputApart(t testing.TB, s *Session, cell string) string {
	output := make(chan string)
	go func() {
		defer close(output)
		output <- outputOf(t, s, cell)
	}()
	return <-output
}

// TestTranscripts runs testdata/*.txt. A line "=== NAME" starts a new session. A cell is a line that opens
// with ">>> ", and those after it that open with "... "; the lines below it are its output, in which … stands
// for any text in a line, and a line of … alone for any lines.
func TestTranscripts(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txt")
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txt"), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			sessions := cutBefore(string(text), "=== ")
			for i, transcript := range sessions {
				if title, _, _ := strings.Cut(transcript, "\n"); strings.HasPrefix(title, "=== ") {
					t.Run(title[4:], func(t *testing.T) { sessions[i] = replay(t, transcript) })
				}
			}
			if *update {
				if err := os.WriteFile(path, []byte(strings.Join(sessions, "")), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

// cutBefore cuts text before each line that opens with the mark.
func cutBefore(text, mark string) []string {
	parts := []string{""}
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, mark) {
			parts = append(parts, "")
		}
		parts[len(parts)-1] += line
	}
	return parts
}

var (
	cellLines    = regexp.MustCompile(`^>>> .*\n(\.\.\.( .*)?\n)*`)
	prompts      = regexp.MustCompile(`(?m)^(>>>|\.\.\.) ?`)
	anyLinesMark = regexp.MustCompile(`(?m)^…\n`)
	// tierNote is left out, so that the transcripts hold on both tiers.
	tierNote = regexp.MustCompile(`(?m)^This was interpreted by yaegi.*\n?`)
)

// replay checks one session's transcript, and returns it with the output that was seen.
func replay(t *testing.T, transcript string) string {
	s, exchanges := newTestSession(t), cutBefore(transcript, ">>> ")
	for i, exchange := range exchanges[1:] {
		input := cellLines.FindString(exchange)
		want := strings.TrimRight(exchange[len(input):], "\n")
		got := strings.TrimRight(outputApart(t, s, strings.TrimSuffix(prompts.ReplaceAllString(input, ""), "\n")), "\n")
		got = strings.TrimRight(tierNote.ReplaceAllString(got, ""), "\n")
		pattern := strings.ReplaceAll(anyLinesMark.ReplaceAllString(regexp.QuoteMeta(want+"\n"), `(.*\n)*`), "…", ".*")
		switch {
		case regexp.MustCompile(`^` + pattern + `$`).MatchString(got + "\n"):
		case *update:
			ending := exchange[len(strings.TrimRight(exchange, "\n")):]
			exchanges[i+1] = strings.TrimRight(input+got, "\n") + ending
		default:
			t.Errorf("%sgot:\n%s\nwant:\n%s", input, got, want)
		}
	}
	return strings.Join(exchanges, "")
}
