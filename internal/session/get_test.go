package session

import (
	"archive/zip"
	"bytes"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/ravel-go/ravel/internal/lang/engine/lower"
)

// published holds the files of each module in the tests' proxy. VERSION stands for its version.
var published = map[string]map[string]string{
	"example.com/kit@v1.0.0 v1.1.0": {
		"go.mod": "go 1.21\nrequire example.com/base v1.0.0",
		"kit.go": `// Package kit has a bit of everything.
package kit
import ("reflect"; "runtime"; "example.com/base"; "example.com/kit/internal/hidden")
const Version = "VERSION"
type Pair[T any] struct{ A, B T }
var Order = append(base.Order, hidden.Name)
func init() { Order = append(Order, "kit") }
// Map applies f to each element.
func Map[T, U any](in []T, f func(T) U) (out []U) { for _, v := range in { out = append(out, f(v)) }; return }
func Tag(v any) string { return reflect.TypeOf(v).Field(0).Tag.Get("kit") }
func Base() base.ID { return base.Version }
func At(i int) int { return []int{1}[i] }
func Shared() int { var fs []func() int; for i := 0; i < 2; i++ { fs = append(fs, func() int { return i }) }; return fs[0]() }
func Sum(a, b int) int { return add(a, b) }
func Caller() string { var pc [1]uintptr; runtime.Callers(2, pc[:]); f, _ := runtime.CallersFrames(pc[:]).Next(); return f.Function }`,
		"add_fast.go":               "//go:build !purego\n\npackage kit\nfunc add(a, b int) int",
		"add_plain.go":              "//go:build purego\n\npackage kit\nfunc add(a, b int) int { return a + b }",
		"internal/hidden/hidden.go": "package hidden\nvar Name string\nfunc init() { Name = \"hidden\" }",
		"assembly/a.go":             "package assembly\nfunc Fast() int",
		"outer/o.go":                "package outer\nimport _ \"example.com/kit/assembly\"",
		"native/n.go":               "package native\nimport \"C\"",
		"rare/r.go": `package rare
import _ "unsafe"
//go:linkname now runtime.nanotime
func now() int64
func Now(really bool) int64 { if really { return now() }; return 5 }
func Pick(usual bool) any { if usual { return 1 }; return refused() }
func refused() any { return make(chan [1 << 20]int) }`,
		"numeric/n.go": "package numeric\nimport \"github.com/ravel-go/ravel/arrays\"\nfunc Total(x *arrays.Array) float64 { return x.Sum().Float() }",
	},
	"example.com/base@v1.0.0 v1.2.0": {"base.go": "package base\ntype ID string\nconst Version = \"VERSION\"\nvar Order []string\nfunc init() { Order = []string{\"base\"} }"},
	"golang.org/x/sys@v0.1.0": {"unix/u.go": `package unix
import "syscall"
func RawSyscall(trap, a1, a2, a3 uintptr) (r1, r2 uintptr, err syscall.Errno)
func Syscall(trap, a1, a2, a3 uintptr) (r1, r2 uintptr, err syscall.Errno)`,
		"cpu/c.go": "package cpu\nfunc cpuid(a, c uint32) (eax, ebx, ecx, edx uint32)\nvar Leaves, _, _, _ = cpuid(0, 0)",
		"cpu/sysctl.go": `package cpu
import ("syscall"; _ "unsafe")
//go:linkname syscall_syscall6 syscall.syscall6
func syscall_syscall6(fn, a1, a2, a3, a4, a5, a6 uintptr) (r1, r2 uintptr, err syscall.Errno)
var _, _, Sysctl = syscall_syscall6(0, 0, 0, 0, 0, 0, 0)`},
	"example.com/newer@v1.0.0": {"go.mod": "go 1.21\nrequire example.com/base v1.2.0", "n.go": "package newer\nimport \"example.com/base\"\nfunc Show(id base.ID) string { return string(id) + base.Version }",
		"panics/p.go":      "package panics\nimport _ \"example.com/base\"\nfunc init() { panic(\"no start\") }",
		"plan9/p_plan9.go": "package plan9"},
	"example.com/broken@v1.0.0": {"b.go": "package broken\nvar N int = \"one\""},
}

// useProxy has the go command fetch from a folder, into an empty module cache.
func useProxy(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("there is no go command")
	}
	proxy, files := t.TempDir(), map[string]string{}
	for name, sources := range published {
		module, versions, _ := strings.Cut(name, "@")
		sources = maps.Clone(sources)
		sources["go.mod"] = "module " + module + "\n" + sources["go.mod"] + "\n"
		stem := filepath.Join(proxy, module, "@v") + "/"
		files[stem+"list"] = strings.ReplaceAll(versions, " ", "\n")
		for version := range strings.FieldsSeq(versions) {
			var data bytes.Buffer
			archive := zip.NewWriter(&data)
			for file, text := range sources {
				entry, _ := archive.Create(module + "@" + version + "/" + file) // a buffer takes any write
				_, _ = entry.Write([]byte(strings.ReplaceAll(text, "VERSION", version)))
			}
			_ = archive.Close()
			files[stem+version+".zip"], files[stem+version+".mod"], files[stem+version+".info"] = data.String(), sources["go.mod"], `{"Version":"`+version+`"}`
		}
	}
	writeFiles(t, files)
	for name, value := range map[string]string{
		"GOPROXY": "file:///" + strings.TrimPrefix(filepath.ToSlash(proxy), "/"), "GOMODCACHE": t.TempDir(), "GOFLAGS": "-modcacherw",
		"GOSUMDB": "off", "GOTOOLCHAIN": "local", "GOPRIVATE": "", "GONOPROXY": "", "GOWORK": "",
	} {
		t.Setenv(name, value)
	}
}

func goCommand(t *testing.T, args ...string) {
	t.Helper()
	if output, err := exec.Command("go", args...).CombinedOutput(); err != nil {
		t.Fatalf("go %s: %v\n%s", args[0], err, output)
	}
}

func TestImportModule(t *testing.T) {
	useProxy(t)
	s := newTestSession(t)
	expect(t, s, "kept := 7")
	expect(t, s, `import "example.com/kit"`, "downloading example.com/kit v1.1.0", "using example.com/kit v1.1.0")
	expect(t, s, `import "example.com/kit"`)
	expect(t, s, "fmt.Println(kept, kit.Map([]int{1, 2}, strconv.Itoa), kit.Order, kit.Sum(2, 3), kit.Shared())", "7 [1 2] [base hidden kit] 5 2")
	expect(t, s, "kit.Tag(struct{ N int `kit:\"n\"` }{}) + reflect.TypeFor[kit.Pair[int]]().PkgPath()", "nexample.com/kit\n")
	expect(t, s, "kit.At(3)", "kit.go:12:", "index out of range")
	expect(t, s, "kit?", `import "example.com/kit"`, "a bit of everything")
	expect(t, s, "kit.Map?", "Map applies f")
	if _, _, matches := s.Complete("kit.Ma", 6); len(matches) != 1 || matches[0].Text != "Map" {
		t.Errorf("completions: %v", matches)
	}
	expect(t, s, "import \"example.com/kit/numeric\"\nnumeric.Total(arrays.Ones(3))", "3")
	expect(t, s, "import \"example.com/kit/rare\"\nrare.Pick(true)", "1")
	expect(t, s, "rare.Now(false)", "5")
	expect(t, s, "rare.Now(true)", "function now has no body")
	expect(t, s, "rare.Pick(false)", "channel element type too large")

	expect(t, s, "func version() string { return kit.Version + string(kit.Base()) }\nversion()", "v1.1.0v1.0.0")
	expect(t, s, "%get example.com/kit@v1.0.0\n%get example.com/base", "using example.com/kit v1.0.0", "using example.com/base v1.2.0", "import line again")
	expect(t, s, "import \"example.com/kit\"\nversion()", "v1.0.0v1.2.0")
	expect(t, s, "%get", "example.com/base v1.2.0\nexample.com/kit v1.0.0\n")
}

func TestImportsAgreeOnAVersion(t *testing.T) {
	useProxy(t)
	const imports, both = `import ("fmt"; "example.com/kit"; "example.com/newer")` + "\n", "fmt.Println(newer.Show(kit.Base()))"
	for _, cell := range []string{imports + both, "%get example.com/kit\n" + imports + both, "%run main.go", "import \"./lib\"\nlib.Run()"} {
		s := newTestSession(t)
		writeFiles(t, map[string]string{
			"main.go":    "package main\n" + imports + "func main() { " + both + " }",
			"lib/lib.go": "package lib\n" + imports + "func Run() { " + both + " }",
		})
		expect(t, s, cell, "v1.2.0v1.2.0")
	}
	s := newTestSession(t)
	expect(t, s, `import "example.com/kit"`, "using example.com/kit")
	expect(t, s, `import "example.com/newer"`, "using example.com/base v1.2.0")
	expect(t, s, both, "run the import lines")
	expect(t, s, "import \"example.com/kit\"\n"+both, "v1.2.0v1.2.0")
}

func TestInitOrderIsByPath(t *testing.T) {
	s := newTestSession(t)
	says := func(name, imports string) string {
		return "package " + name + "\nimport (\"fmt\"; " + imports + ")\nfunc init() { fmt.Print(\"" + name + " \") }"
	}
	writeFiles(t, map[string]string{
		"go.mod": "module own", "top/t.go": says("top", `_ "own/z"; _ "own/m"; _ "own/a"`),
		"a/a.go": says("a", `_ "own/z"`), "m/m.go": says("m", ""), "z/z.go": says("z", ""),
	})
	expect(t, s, `import "own/top"`, "m z a top")
}

func TestGoSettings(t *testing.T) {
	useProxy(t)
	s := newTestSession(t)
	const goMod = "module own\r\n\r\ngo 1.24\r\n\r\nexclude example.com/kit v1.1.0\r\n"
	writeFiles(t, map[string]string{"go.mod": goMod, "other.mod": goMod, "lib/lib.go": "\ufeff//go:build extra\r\n\r\npackage lib\r\nconst N = 4\r\n"})
	other, _ := filepath.Abs("other.mod") // the test has a working folder
	t.Setenv("GOFLAGS", "-modcacherw -tags=more,extra '-modfile="+other+"'")
	t.Setenv("GOOS", "plan9")
	expect(t, s, "import \"own/lib\"\nlib.N", "4")
	expect(t, s, `import "example.com/kit"`, "using example.com/kit v1.0.0")
	if now, _ := os.ReadFile(other); string(now) != goMod {
		t.Errorf("the file of -modfile has become:\n%s", now)
	}
}

func TestModuleWithoutAHost(t *testing.T) {
	useProxy(t)
	s := newTestSession(t)
	writeService(t)
	expect(t, s, `import "strngs"`, `did you mean "strings"`)
	goMod, _ := os.ReadFile("go.mod")
	writeFiles(t, map[string]string{"go.mod": "\ufeff" + string(goMod)})
	expect(t, s, `import "nearby"`, "go.mod:1: unexpected input character")
	writeFiles(t, map[string]string{"go.mod": string(goMod)})
	t.Setenv("PATH", t.TempDir())
	expect(t, s, `import "nearby"`, "there is none on the PATH")
	expect(t, s, `import "strngs"`, `did you mean "strings"`)
}

func TestSystemCallsHaveTwins(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the twins are for Linux")
	}
	useProxy(t)
	getpid := map[string]string{"amd64": "39", "arm64": "172"}[runtime.GOARCH]
	expect(t, newTestSession(t), "import \"golang.org/x/sys/unix\"\npid, _, _ := unix.RawSyscall("+getpid+", 0, 0, 0)\nint(pid) == os.Getpid()", "true")
}

func TestProcessorFeaturesHaveTwins(t *testing.T) {
	useProxy(t)
	expect(t, newTestSession(t), "import \"golang.org/x/sys/cpu\"\ncpu.Leaves == 0 && cpu.Sysctl != 0", "true")
}

func TestAModuleSeesItsCaller(t *testing.T) {
	if lower.WhyInterpreted() != nil {
		t.Skip("stacks show only machine code")
	}
	useProxy(t)
	expect(t, newTestSession(t), "import \"example.com/kit\"\nkit.Caller()", "main.cell")
}

func TestStandardPackagesFromSource(t *testing.T) {
	useProxy(t)
	before := http.DefaultServeMux
	http.DefaultServeMux = http.NewServeMux()
	t.Cleanup(func() { http.DefaultServeMux = before })
	s := newTestSession(t)
	expect(t, s, `import ("expvar"; _ "net/http/pprof"; _ "time/tzdata")
func get(path string) string { w := httptest.NewRecorder(); http.DefaultServeMux.ServeHTTP(w, httptest.NewRequest("GET", path, nil)); return w.Body.String() }
expvar.NewInt("visits").Add(3)`)
	expect(t, s, `get("/debug/vars")[len(get("/debug/vars"))-40:]`, `"visits": 3`)
	expect(t, s, `get("/debug/pprof/goroutine?debug=1")[:30]`, "goroutine profile")
	expect(t, s, `fmt.Println(time.LoadLocation("Nowhere/Else"))`, "unknown time zone")
	expect(t, s, "%get")
	expect(t, s, `import "internal/profile"`, "not built into")
	t.Setenv("PATH", t.TempDir())
	expect(t, newTestSession(t), `import "expvar"`, "there is none on the PATH")
}

func TestExportNamesVersions(t *testing.T) {
	useProxy(t)
	s := newTestSession(t)
	expect(t, s, "%get example.com/kit@v1.0.0\nimport \"example.com/kit\"\nkit.Version", "\nv1.0.0\n")
	expect(t, s, "%get example.com/kit@v1.1.0\nimport \"example.com/kit\"\nkit.Version", "\nv1.1.0\n")
	expect(t, s, "%get example.com/kit@v1.0.0\nimport \"example.com/kit\"\nkit.Version", "\nv1.0.0\n")
	expect(t, s, "%export main.go", "wrote")
	expect(t, s, "!cat main.go", "go get example.com/base@v1.0.0\n//\tgo get example.com/kit@v1.0.0\n", `"example.com/kit"`)
}

func TestFailedImportLeavesTheSession(t *testing.T) {
	useProxy(t)
	s := newTestSession(t)
	for cell, parts := range map[string][]string{
		`import "example.com/absent"`:              {`:1:8: cannot import "example.com/absent"`},
		`import "example.com/broken"`:              {"b.go:2:13: cannot use", "imported at In["},
		`import "example.com/kit/assembly"`:        {"package example.com/kit/assembly needs assembly", "ravel build --with example.com/kit/assembly@v1.1.0"},
		`import "example.com/kit/outer"`:           {"package example.com/kit/assembly needs assembly", "ravel build --with example.com/kit/outer@v1.1.0"},
		`import "example.com/kit/native"`:          {"package example.com/kit/native needs cgo", "ravel build --with example.com/kit/native@v1.1.0"},
		`import "example.com/kit/internal/hidden"`: {"use of internal package"},
		`import "example.com/kit@v1.0.0"`:          {"%get example.com/kit@v1.0.0"},
		"%get example.com/kit@v9.0.0":              {":1:6: cannot get example.com/kit"},
		`import "example.com/newer/panics"`:        {"p.go:3:", "no start"},
		`import "example.com/newer/plan9"`:         {"build constraints exclude all Go files of example.com/newer/plan9"},
		`import "example.com/newer"; absent()`:     {"undefined: absent"},
		"%get -x":                                  {"malformed module path"},
	} {
		expect(t, s, cell, parts...)
	}
	code := "import \"example.com/kit\"\nkit."
	if got := printed(t, func() { s.Complete(code, len(code)) }); got != "" {
		t.Errorf("completion has fetched: %s", got)
	}
	expect(t, s, "%get")
	t.Setenv("PATH", t.TempDir())
	expect(t, s, `import "example.com/kit"`, "there is none on the PATH")
	writeFiles(t, map[string]string{"go.mod": "module example.com/mine", "lib/lib.go": "package lib\nconst N = 4"})
	expect(t, s, "import \"example.com/mine/lib\"\nlib.N", "4")
}

func TestInterruptStopsAFetch(t *testing.T) {
	useProxy(t)
	s := newTestSession(t)
	stalled := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		s.Interrupt()
		<-r.Context().Done()
	}))
	defer stalled.Close()
	proxy := os.Getenv("GOPROXY")
	t.Setenv("GOPROXY", stalled.URL)
	expect(t, s, `import "example.com/kit"`, "interrupted")
	expect(t, s, "%get example.com/kit", "interrupted")
	t.Setenv("GOPROXY", proxy)
	expect(t, s, "import \"example.com/kit\"\nkit.Version", "\nv1.1.0\n")
}

func TestInterruptReachesGoFirst(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the go command's stand-in is a shell script")
	}
	heard := make(chan os.Signal, 1)
	signal.Notify(heard, os.Interrupt) // or a child would inherit that it is ignored, as in a background job
	defer signal.Stop(heard)
	s, bin := newTestSession(t), t.TempDir()
	if err := os.WriteFile(filepath.Join(bin, "go"), []byte("#!/bin/sh\nkill -INT $$\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin)
	expect(t, s, `import "example.com/kit"`, ":1:8: interrupted")
	expect(t, s, "%get example.com/kit", ":1:6: interrupted")
}

// writeService writes a module that requires an old base, and replaces another module with a folder.
func writeService(t *testing.T) {
	writeFiles(t, map[string]string{
		"go.mod":                  "module example.com/service\ngo 1.24\nrequire (\nexample.com/base v1.0.0\nnearby v0.0.0\n)\nreplace nearby => ./third\n",
		"internal/store/store.go": "package store\nimport (\"example.com/base\"; \"nearby\")\nvar ID base.ID = base.Version + nearby.Name",
		"third/go.mod":            "module nearby",
		"third/nearby.go":         "package nearby\nconst Name = \" near\"",
	})
	goCommand(t, "mod", "tidy")
}

func TestImportInsideAModule(t *testing.T) {
	useProxy(t)
	s := newTestSession(t)
	writeService(t)
	t.Setenv("GOFLAGS", "-modcacherw -mod=mod")
	before := outputOf(t, s, "!cat go.mod go.sum")
	expect(t, s, "import \"example.com/service/internal/store\"\nid := store.ID\nid", "v1.0.0 near")
	expect(t, s, "import \"example.com/kit\"\nid = kit.Base()", "using example.com/kit v1.1.0")
	writeFiles(t, map[string]string{"third/nearby.go": "package nearby\nconst Name = \" edited\""})
	expect(t, s, "import \"./internal/store\"\nid = store.ID\nid", "v1.0.0 edited")
	expect(t, s, "%get example.com/service", "your own module")
	for typed, want := range map[string]string{"example.com/ser": "vice", "example.com/service/internal/": "store", "near": "by", "example.com/k": "it"} {
		code := `import "` + typed
		if _, _, matches := s.Complete(code, len(code)); len(matches) != 1 || matches[0].Text != typed+want {
			t.Errorf("completions of %s: %v", typed, matches)
		}
	}
	expect(t, s, "!cat go.mod go.sum", before)
	goCommand(t, "get", "example.com/base@v1.2.0")
	expect(t, s, "import \"./internal/store\"\nstore.ID", "v1.2.0 edited")
}

func TestImportFromVendorAndWorkspace(t *testing.T) {
	useProxy(t)
	s := newTestSession(t)
	writeService(t)
	goCommand(t, "mod", "vendor")
	writeFiles(t, map[string]string{"vendor/example.com/base/more.go": "package base\nconst Vendored = true"})
	expect(t, s, "import \"example.com/base\"\nbase.Vendored", "true")

	s = newTestSession(t)
	writeFiles(t, map[string]string{
		"go.work": "go 1.24\nuse (\n./a\n./b\n)", "a/go.mod": "module example.com/a\ngo 1.24", "a/a.go": "package a\nimport \"example.com/b\"\nconst N = b.N + 1",
		"b/go.mod": "module example.com/b\ngo 1.24", "b/b.go": "package b\nconst N = 41",
	})
	expect(t, s, "import \"example.com/a\"\na.N", "42")
	expect(t, s, "import \"example.com/base\"\nimport \"example.com/b\"\nb.N", "using example.com/base v1.2.0", "41")
}

func TestBadChecksum(t *testing.T) {
	useProxy(t)
	s := newTestSession(t)
	writeService(t)
	sums, _ := os.ReadFile("go.sum")
	_, others, _ := strings.Cut(string(sums), "\n")
	writeFiles(t, map[string]string{"go.sum": "example.com/base v1.0.0 h1:" + strings.Repeat("A", 43) + "=\n" + others})
	expect(t, s, `import "example.com/base"`, "checksum mismatch")
}

func TestEmbed(t *testing.T) {
	s := newTestSession(t)
	writeFiles(t, map[string]string{
		"site/site.go": "package site\nimport \"embed\"\n//go:embed \"a b.txt\"\nvar Text string\nvar Loud = Text + \"!\"\n" +
			"var (\n//go:embed www/z.txt\nRaw []byte\n\n//go:embed www *.txt\nFiles embed.FS\n)",
		"site/a b.txt": "hello", "site/www/z.txt": "z", "site/www/css/s.css": "s", "site/www/.secret": "",
		"main.go":    "package main\nimport (_ \"embed\"; \"fmt\")\n//go:embed site/www/z.txt\nvar z string\nfunc main() { fmt.Println(z + z) }",
		"lacks/l.go": "package lacks\nimport _ \"embed\"\n//go:embed absent\nvar S string",
	})
	expect(t, s, "import \"./site\"\nsite.Loud + string(site.Raw)", "hello!z")
	expect(t, s, `fmt.Println(fstest.TestFS(site.Files, "a b.txt", "www/z.txt", "www/css/s.css"))`, "<nil>")
	expect(t, s, `fmt.Println(fs.Glob(site.Files, "www/*"))`, "[www/css www/z.txt]")
	writeFiles(t, map[string]string{"site/a b.txt": "edited"})
	expect(t, s, "import \"./site\"\nsite.Text", "edited")
	expect(t, s, "%run main.go", "zz")
	expect(t, s, `import "./lacks"`, "l.go:4:5: go:embed: pattern absent: no matching files")
	expect(t, s, `import "embed"`, "only in a .go file")
}
