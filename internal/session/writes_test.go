package session

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/ravel-go/ravel/internal/ops/reuse"
)

const writesPrelude = `
type grid struct{ cells, spare *arrays.Array }
func (g *grid) Set(i int, x *arrays.Array) { g.cells[i, 1] = x }
func (g *grid) Cells() *arrays.Array { return g.cells }
func (g grid) Corner() *arrays.Array { return g.cells[0, 0] }
func (g grid) String() string { return fmt.Sprint(g.cells, g.spare) }
func (copied grid) Mark() *arrays.Array { copied.cells[2, 0] = 9; return copied.cells[1] + 0 }
func (copied grid) Outlive() float64 { poke(); return copied.cells.Sum().Float() }
func (copied grid) Write([]byte) (int, error) { keep(copied.Mark()); keep(copied.Outlive()); return 0, nil }
type marker interface{ Mark() *arrays.Array; Outlive() float64 }
type outer struct{ *grid }
type cell[T any] struct{ held T }
func (c *cell[T]) Get() T { return c.held }
func first[T any](list ...T) T { return list[0] }
type setter interface{ Set(int, *arrays.Array); Cells() *arrays.Array }
type keeper struct{ of *grid }
func (k keeper) String() string { keep(k.of.cells); k.of.cells[0, 0]++; return "" }
func fresh(n float64) *arrays.Array { return arrays.Arange(9.0).Reshape(3, 3) + n }
u, v, g, h := fresh(0), fresh(1), &grid{}, grid{}
list, table, queue := arrays.List{}, map[int]*arrays.Array{}, make(chan *arrays.Array, 1)
boxed, marking, writer := &cell[*arrays.Array]{}, marker(g), io.Writer(g)
var kept []any
var later []func() *arrays.Array
var lock sync.Mutex
func keep(x any) { kept = append(kept, x) }
func same(x *arrays.Array) *arrays.Array { return x }
func marked(x *arrays.Array) *arrays.Array { x[0, 2] += 10; return x }
func markAt(p **arrays.Array) { (*p)[2, 2] -= 1 }
func both(x *arrays.Array) (*arrays.Array, *arrays.Array) { x[1, 1]++; return x, x[::-1] }
func poke() float64 { u[1, 0]++; g.cells[1, 2]++; return 1 }
func trade() float64 { u, v = v, u; return 1 }
func peek() int { keep(u); keep(g.cells[0]); return 1 }
func failing(x *arrays.Array) (y *arrays.Array) { defer func() { recover() }(); y = x; y[0, 0] = 5; y[[]int{0, 7}] = 6; return nil }
func nested(x *arrays.Array, n int) *arrays.Array { if n == 0 { return x }; x[n] *= 2; return nested(x, n-1) - x }
func rowsOf(x *arrays.Array) iter.Seq[*arrays.Array] { return func(yield func(*arrays.Array) bool) { x[0] = 4; _ = yield(x) && yield(x) } }
reading := arrays.Jit(func(x *arrays.Array) *arrays.Array { return x - u })
writing := arrays.Jit(marked)
slope := arrays.Grad(func(x *arrays.Array) *arrays.Array { y := v + 1; y[0, 0] = 2; z := x * y; y[1] = x[0]; y[2, 2] = 3; return (z * y).Sum() })
`

// In these, # becomes a place that holds a 3×3 array, $ such an array, ~ an element and ? an index.
var writesGrammar = map[rune][]string{
	'#': {"u", "u", "v", "a", "a", "b", "g.cells", "g.cells", "g.spare", "h.cells", "list[0]", "list[turn%2]", "table[0]", "(*p)", "boxed.held"},
	'?': {"0", "1", "-1", "turn", "turn - 1", "uint8(turn)", "order[turn]"},
	'~': {"#[?, ?]", "#[?][?]", "(#[?, ?] + 1)", "(#[?, ?]*0.5 - #[?, ?])", "#[?, ?].Minimum(~)", "#[?, ?].Abs()", "(2 - ~)", "(#[?]*2 - #[?])[?]", "(#[?] + ~)[?]", "#[?].Sum()", "(~ + poke())"},
	'$': {
		"#", "#", "#", "#", "#", "(# + 1)", "#.T()", "#[::-1]", "#.Ravel().Reshape(3, 3)", "#[?].BroadcastTo(3, 3)", "#.With(~, ?, ?)", "same($)", "marked($)",
		"failing($)", "nested($, 2)", "reading($)", "writing($)", "slope($)", "g.Cells()", "setter(g).Cells()", "any($).(*arrays.Array)",
		"boxed.Get()", "first($, $)", "first(*g).cells", "[2]*arrays.Array(list)[0]",
	},
	'!': {
		"#[?, ?] = ~", "#[?, ?] = ~", "#[?, ?] = turn", "#[?, ?] += ~", "#[?][?] = 0.5", "#[?, ?]++", "#[?] = #[?]", "#[?] += #[?] * 0.5", "#[?] = ~",
		"#[1:] = #[:2]", "#[:, ?] = #[?]", "#[::-1] = $", "#[order] = $", "#[order, ?] = #[?]", "#[order, order] = ~", "#[:, order[:2]] = 8", "#[order > 0] = #[?]", "#[# > 4] = ~",
		"# = #.Scatter(order[arrays.NewAxis], #[:1], 0)", "u = u.ScatterAdd(order[arrays.NewAxis], u[1:2], 0)", "#[?, ?] = poke()", "#[peek(), 0] = 3",
		"u[::-1] = u", "a[order] = a", "a[:, 1:] = a[:, :2]", "g.cells[:] = g.cells.T()", "u[?, ?] = trade()",
		"#[?], #[?] = #[?], #[?]", "#[?, ?], #[?, ?] = ~, ~", "a[0], a[1] = a[1], a[0]", "u[:, 0], u[:, 1] = u[:, 1], u[:, 0]",
		"# = $", "# = $", "#, # = $, $", "#, # = both($)", "a = marked(a)", "markAt(&u)", "markAt(&g.cells)", "markAt(p)", "p = &g.cells", "g.Set(turn, ~)", "setter(g).Set(0, ~)",
		"h = *g", "*g = h", "keep(h)", "keep(g.Corner())", "list = append(list[1:], list[0])", "copy(list, list[1:])", "keep(slices.Clone(list))", "slices.Reverse(list)",
		"keep(marking.Mark())", "keep(marking.Outlive())", "keep(marker(outer{g}).Outlive())", "keep((*grid).Mark(g))", "fmt.Fprint(writer, 1)",
		"{ mark := marking.Mark; !; keep(mark()) }", "{ copied := *g; !; keep(copied) }", "for _, x := range list { !; keep(x + 0) }",
		"sort.Slice(list, func(i, j int) bool { list[i][0, 0]++; keep(list[j]); return true })",
		"{ next, stop := iter.Pull(func(yield func(int) bool) { for yield(peek()) { poke() } }); next(); poke(); next(); poke(); next(); stop() }",
		"{ row := #[?] + 1; part := row[1:]; #[?] = #[?] * 2; keep(part) }", "{ row := #[?] * 2; #[?] += #[?]; !; #[?] = row }",
		"{ sheet := #.Reshape(1, 3, 3)[0]; keep((sheet + 1)[?]); keep(sheet*2 - sheet*3 + sheet) }", "keep(#[?] - #[?])",
		"keep($)", "keep(~)", "keep(#[?])", "keep(~.Float())", "if ~ > 4 { ! }", "later = append(later, $.Copy)", "defer keep($)", "_ = fmt.Sprint(keeper{g})",
		"{ old := $; !; !; keep(old + 0) }", "{ row := #[?]; !; !; keep(row + 0) }", "{ column := #[:, ?]; !; keep(column + 0) }", "{ element := ~; !; keep(element + 0); !; keep(element.Float()) }",
		"{ operand := any($); !; keep(u.Add(operand)) }", "for _, row := range $ { !; keep(row + 0) }", "for x := range rowsOf($) { !; keep(x + 0) }", "for range 2 { !; ! }", "func() { !; ! }()",
		"{ own := make(chan *arrays.Array, 1); own <- $; !; keep(<-own) }", "go func() { queue <- u }(); { old := <-queue; u[0, 0]++; keep(old) }",
		"{ var w sync.WaitGroup; w.Go(func() { keep(g.cells); g.cells[0, 1]++; keep(g.cells[0]); g.cells[0, 1]++ }); w.Wait() }", "lock.Lock(); u[0, 0]++; lock.Unlock()",
		"keep(arrays.Try(func() { #[?, 3] = 1 }))", "keep(arrays.Try(func() { u[0, 0]++; u[order + 1] = 1 }))", "keep(arrays.Try(func() { _ = ~ + #[5, 0] }))",
	},
}

// expand fills a pattern at random. The first choices of each kind lead to an end.
func expand(r *rand.Rand, pattern string, depth int) string {
	var text strings.Builder
	for _, c := range pattern {
		choices := writesGrammar[c]
		switch {
		case choices == nil:
			text.WriteRune(c)
		case depth < 0 && c != '#' && c != '?':
			text.WriteString(expand(r, choices[r.IntN(2)], depth-1))
		default:
			text.WriteString(expand(r, choices[r.IntN(len(choices))], depth-1))
		}
	}
	return text.String()
}

func TestWritingInPlaceChangesNoOtherArray(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	cells := []string{writesPrelude}
	for i := range 150 {
		// The writes before each statement make sure that there are leases for it to get wrong.
		const writes = "u[0, 1]++; a[0, 1]++; g.cells[0, 1]++; h.cells[0, 1]++; list[0][0, 1]++\n"
		const start = "a, b, p, order := fresh(2), fresh(3), &v, arrays.New([]int{2, 0, 1})\n"
		body := "for turn := range 3 { _ = turn\n" + expand(r, strings.Repeat(writes+"!\n!\n", 3), 2) + "}\nfmt.Println(a, b, *p, order)"
		code := start + body
		if i%3 != 0 {
			code = "func() { " + code + " }()"
		}
		cells = append(cells, `u, v, *g, h, kept, later = fresh(0), fresh(1), grid{fresh(4), fresh(5)}, grid{fresh(6), fresh(7)}, nil, nil
			list, table[0], boxed.held = arrays.List{fresh(8), fresh(9)}, fresh(10), fresh(11)
			`+code, "fmt.Println(u, v, *g, h, list, table, boxed.held, kept); for _, f := range later { fmt.Println(f()) }")
	}
	compareWithPlainRun(t, cells)
}

func TestAnArrayThatTheLibraryHasCopiedKeepsItsValues(t *testing.T) {
	s := newTestSession(t)
	setup := outputOf(t, s, `import "encoding/json"
		type grid struct{ Cells *arrays.Array }
		func (copied grid) String() string { copied.Cells[1] = 9; return copied.Cells.String() }
		func decode(text string, into any) { _ = json.Unmarshal([]byte(text), into) }
		holder, list := &struct{ Inner grid }{grid{arrays.Arange(3)}}, []grid{{arrays.Arange(3)}}
		var hiddenHolder, hiddenList any = holder, &list`)
	if setup != "" {
		t.Fatal(setup)
	}
	for _, cell := range []string{
		"holder.Inner.Cells[0] = 5; _ = fmt.Sprint(hiddenHolder); fmt.Println(holder.Inner.Cells)",
		`before := list; list[0].Cells[0] = 5; decode("[{}, {}]", hiddenList); list[0].Cells[1] = 9; fmt.Println(before[0].Cells)`,
	} {
		if got := outputOf(t, s, "func() { "+cell+" }()"); got != "[5 1 2]\n" {
			t.Errorf("%s\nprinted %s", cell, got)
		}
	}
}

func TestExplainSaysThatWritesCopyOnlyWhereTheyDo(t *testing.T) {
	s := newTestSession(t)
	outputOf(t, s, "y := arrays.Zeros(100); table := map[int]*arrays.Array{0: y}")
	for place, copies := range map[string]bool{"y": false, "table[0]": true} {
		report := outputOf(t, s, "%%explain\nfor i := range 100 { "+place+"[i] = i }")
		if !strings.Contains(report, "element-loop") || strings.Contains(report, "copies the array") != copies {
			t.Errorf("for %s:\n%s", place, report)
		}
	}
}

func TestAShownArrayKeepsItsValues(t *testing.T) {
	s := newTestSession(t)
	outputOf(t, s, "y := arrays.Arange(3); y[0] = 5; y")
	outputOf(t, s, "y[1] = 6; y[2] = 7; y[:2]")
	if got := outputOf(t, s, "y[0] = 8; y[1] = 9; fmt.Println(Out[1], Out[2], y)"); got != "[5 1 2] [5 6] [8 9 7]\n" {
		t.Errorf("printed %s", got)
	}
}

func TestAGoroutineThatHasReadAnArrayNeverSeesItChange(t *testing.T) {
	got := outputOf(t, newTestSession(t), `type shared struct { sync.Mutex; y *arrays.Array }
		s, done := &shared{y: arrays.Zeros(4)}, make(chan bool)
		watch := func() {
			defer func() { done <- true }()
			for range 200 {
				s.Lock(); seen := s.y; first := seen.Floats(); s.Unlock()
				runtime.Gosched()
				if !slices.Equal(first, seen.Floats()) { fmt.Println("changed") }
			}
		}
		for i := range 2000 {
			s.Lock(); s.y[i%4]++; s.Unlock()
			if i == 100 { go watch() } else if i == 1000 { time.AfterFunc(0, watch) }
			runtime.Gosched()
		}
		<-done; <-done; fmt.Println(s.y.Ints())`)
	if got != "[500 500 500 500]\n" {
		t.Errorf("printed %s", got)
	}
}

// cost runs a cell, and returns the bytes that it allocated or reused, and its allocations.
func cost(t *testing.T, s *Session, cell string) (bytes, count int) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	taken := reuse.Taken()
	if output := outputOf(t, s, cell); output != "" {
		t.Errorf("%s\nprinted %s", cell, output)
	}
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc + reuse.Taken() - taken), int(after.Mallocs - before.Mallocs)
}

const costPrelude = `
type grid struct{ cells *arrays.Array; inner *grid }
func (g *grid) Set(i int) { g.cells[i, 0] = i }
func marked(y *arrays.Array, i int) *arrays.Array { y[i, 0] = 1; return y }
func half(i int) float64 { return math.Sqrt(float64(i)) / 2 }
y, labels := arrays.Ones(512, 512), arrays.Arange(512)
g, h, list := &grid{y, &grid{cells: y}}, grid{cells: y}, arrays.List{y, y}
set := func(i int) { y[i, 0] = 1 }
var face interface{ Set(int) } = g
sum := 0.0
`

func TestAWriteCostsWhatIsWritten(t *testing.T) {
	const arrayBytes, turns = 512 * 512 * 8, 200
	s := newTestSession(t)
	outputOf(t, s, costPrelude)
	for _, body := range []string{
		"y[i, 0] = 1", "y[i][0] = 1", "y[i] += y[i-1]", "y[i] = y[i-1]", "y[i:i+2, 3:9] = 0", "y[:, i] = y[i]", "y[labels[:3] + i, 5] = 2", "y[labels == i] = 2",
		"y[i], y[i+1] = y[i+1], y[i]", "pivot := y[0]; y[i] = 3; y[i+1] -= pivot", "y = y.ScatterAdd(labels[arrays.NewAxis], 1, 0)",
		"y[i, 0] = 1; sum += y[i].Sum().Float()", "y[i, 0] = 1; fmt.Fprint(io.Discard, y[i, 0])", "local[i, 0] = 1", "local = marked(local, i)",
		"g.cells[i, 0] = 1", "g.inner.cells[i, 0]++", "h.cells[i] = 1", "list[i%2][i, 0] = 1", "list[len(list)-1][i, 0] = 1", "g.Set(i)", "face.Set(i)", "set(i)", "y[i, 0] = 1; _ = time.Now()",
		"for j, label := range labels[:2] { y[i, j] = label }", "for j := range slices.Values([]int{1, 2}) { local[i, j] = 1 }", "y[i, 0] = half(i)",
		"y[i, 0] = 1; for range 70 { small := &grid{cells: labels[:2]}; small.cells[0] = 1 }",
	} {
		bytes, _ := cost(t, s, fmt.Sprintf("{ local := y; for i := range %d { %s }; _ = local }", turns, body))
		if copies := bytes / arrayBytes; copies > turns/10 {
			t.Errorf("%s took memory for %d copies in %d turns", body, copies, turns)
		}
	}
}

func TestAnElementOrAShortRowCostsNoAllocation(t *testing.T) {
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector makes a sync.Pool drop what it is given")
	}
	const turns = 512 * 40
	s := newTestSession(t)
	outputOf(t, s, costPrelude)
	loop := func(body string) (allocations int) {
		_, count := cost(t, s, fmt.Sprintf("for range %d { for i := range 512 { %s } }", turns/512, body))
		return count
	}
	for _, body := range []string{
		"y[i, i] = float64(i)", "g.cells[i][0] = i", "sum += y[i, i].Float()", "sum += float64(labels[i].Int())", "y[i, 1] += y[i-1, 0].Minimum(y[i][2])",
		"y[i, 0] = 1 - y[i, 1]*sum + labels[i]/2", "y[labels[i], int16(i)]++", "if e := y[i, 0]; e > 0 || e < 1 { y[i, 1] = e }", "y[i, 0], y[0, i] = y[0, i], y[i, 0]",
		"y[i] += 0.5 * y[i-1]", "y[i] = y[i].Maximum(y[0, i])",
	} {
		if extra := loop(body) - loop("_ = i"); extra > turns/2 {
			t.Errorf("%s made %d allocations in %d turns", body, extra, turns)
		}
	}
}
