package session

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ravel-go/ravel/internal/explain/diagnose"
	"github.com/ravel-go/ravel/internal/explain/report"
	"github.com/ravel-go/ravel/internal/output/screen"
)

func explainScript(t testing.TB, script string) (found *Explanation) {
	s := newTestSession(t)
	var err error
	printed(t, func() { found, err = s.Explain(func() error { return s.RunScript("case.ravel", script, false) }) })
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// TestFindings runs testdata/explain/*.txt, whose format plain.txt describes.
func TestFindings(t *testing.T) {
	paths, _ := filepath.Glob("testdata/explain/*.txt")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, section := range cutBefore(string(text), "=== ")[1:] {
			title, body, _ := strings.Cut(section, "\n")
			words := strings.Fields(title)
			t.Run(words[1], func(t *testing.T) {
				checkFindings(t, "n := 40\nx := arrays.Rand(1).StandardNormal(n, 3)\n"+body, words[2], words[3:])
			})
		}
	}
}

func checkFindings(t *testing.T, script, verdict string, kinds []string) {
	found := explainScript(t, script)
	text := found.Format(ExplainFormat{})
	if lines := strings.Count(text, "\n"); lines > 90 {
		t.Errorf("the report takes %d lines:\n%s", lines, text)
	}
	switch warnings := found.Warnings(); {
	case verdict == "quiet" && warnings > 0:
		t.Fatalf("false alarm:\n%s", text)
	case verdict == "quiet":
		return
	case warnings != 1:
		t.Fatalf("want one warning:\n%s", text)
	}
	f := found.Findings[0]
	if line := strings.Split(script, "\n")[report.Where(f).Line-1]; !strings.HasSuffix(line, "// here") {
		t.Errorf("blames the wrong line:\n%s", text)
	}
	if len(kinds) > 0 && !slices.Contains(kinds, string(f.Kind)) || f.Growth == "" {
		t.Errorf("want one of %v, with its growth:\n%s", kinds, text)
	}
}

func TestLoweredStackingDoesNotGrow(t *testing.T) {
	var counts []int
	for _, n := range []int{2, 200} {
		found := explainScript(t, fmt.Sprintf("b := arrays.Ones(2, 2, %d, %[1]d, 3, 3)\n", n)+
			"arrays.Hstack(arrays.Hstack(arrays.Hstack(arrays.Hstack(b))));")
		if counts = append(counts, found.Count); len(found.Findings) != 1 || found.Findings[0].Severity != diagnose.Note {
			t.Errorf("want one note:\n%s", found.Format(ExplainFormat{}))
		}
	}
	if counts[0] != counts[1] {
		t.Errorf("ops grow: %v", counts)
	}
}

const sumOfRows = "sum := arrays.Zeros(3)\nfor _, row := range x {\n\tsum += row\n}\n"

func TestInterruptKeepsTheReportSoFar(t *testing.T) {
	s := newTestSession(t)
	go func() {
		for _, err := os.Stat("reached"); err != nil; _, err = os.Stat("reached") {
			time.Sleep(time.Millisecond)
		}
		s.Interrupt()
	}()
	got := outputOf(t, s, "%%explain\nx := arrays.Ones(50, 3)\n"+sumOfRows+`os.WriteFile("reached", nil, 0o600); for {}`)
	if !strings.Contains(got, "report so far") || !strings.Contains(got, "warning[reduction-loop]") {
		t.Errorf("got\n%s", got)
	}
}

// gallery is a frontend that keeps what is displayed.
type gallery struct {
	printer
	shown []Bundle
}

func (g *gallery) Display(out screen.Output) { g.shown = append(g.shown, out.Data) }

func TestNotebookGetsAPicture(t *testing.T) {
	g := &gallery{}
	s := New(Options{Frontend: g, Interactive: true, Rich: true})
	if got := outputOf(t, s, "%%explain\nx := arrays.Ones(50, 3) // <img src=x>\n"+sumOfRows); got != "" || len(g.shown) != 1 {
		t.Fatalf("printed %q and showed %d outputs", got, len(g.shown))
	}
	page, _ := g.shown[0]["text/html"].(string)
	if !strings.Contains(page, "<svg") || !strings.Contains(page, "&lt;img src=x&gt;") || strings.Contains(page, "<img") {
		t.Errorf("got %s", page)
	}
}

const busy = "for start := time.Now(); time.Since(start) < 400*time.Millisecond; {\n\tfor range 20 {\n\t\tx = x.Neg()\n\t}\n}"

// allowHints restores the default setting. It also undoes the GOGC=1 of the slow checks, under which a cell's time
// goes to the collector, and so no hint is due.
func allowHints(t *testing.T) {
	t.Setenv("RAVEL_HINTS", "")
	before := debug.SetGCPercent(100)
	t.Cleanup(func() { debug.SetGCPercent(before) })
}

func TestHintInANotebook(t *testing.T) {
	allowHints(t)
	g := &gallery{}
	s := New(Options{Frontend: g, Interactive: true, Rich: true})
	for try := 0; try < 10 && len(g.shown) == 0; try++ {
		outputOf(t, s, "x := arrays.Ones(3); "+busy)
	}
	if len(g.shown) != 1 {
		t.Fatalf("showed %d outputs", len(g.shown))
	}
	for _, kind := range []string{"text/plain", "text/html"} {
		if text, _ := g.shown[0][kind].(string); !strings.Contains(text, fmt.Sprintf("thousands from In[%d]:3;", s.Count())) {
			t.Errorf("%s is %q", kind, text)
		}
	}
}

func TestHint(t *testing.T) {
	s := newTestSession(t)
	allowHints(t)
	outputOf(t, s, "x := arrays.Ones(3)")
	// A busy machine may keep a whole run's samples from seeing any op.
	var got string
	for try := 0; try < 10 && got == ""; try++ {
		got = outputOf(t, s, busy)
	}
	if !strings.Contains(got, fmt.Sprintf("thousands from In[%d]:3;", s.Count())) || !strings.Contains(got, "%explain") {
		t.Errorf("got %q", got)
	}
	for _, cell := range []string{"x = arrays.Ones(100000)\n" + busy, "%hints off", "x = arrays.Ones(3)\n" + busy} {
		if got := outputOf(t, s, cell); got != "" {
			t.Errorf("%s: got %q", cell, got)
		}
	}
}

// BenchmarkExplain runs a million small ops at the prompt, in turns plainly and observed: sampled for the hint, or recorded.
func BenchmarkExplain(b *testing.B) {
	s := newTestSession(b)
	outputOf(b, s, "x := arrays.Ones(333333, 3)")
	timed := func() float64 {
		runtime.GC() // so that neither kind pays for the other's garbage
		start := time.Now()
		outputOf(b, s, sumOfRows)
		return time.Since(start).Seconds()
	}
	beside := func(observed func() float64) func(*testing.B) {
		return func(b *testing.B) {
			var ratios []float64
			for b.Loop() {
				plain := timed()
				ratios = append(ratios, observed()/plain)
			}
			slices.Sort(ratios)
			b.ReportMetric(ratios[len(ratios)/2], "×plain")
		}
	}
	b.Run("sampled", beside(func() float64 {
		outputOf(b, s, "%hints on")
		defer outputOf(b, s, "%hints off")
		return timed()
	}))
	b.Run("recorded", beside(func() float64 {
		defer s.conclude(s.startRecording(), nil)
		return timed()
	}))
}
