package custom

import (
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// standIn is a package repl that prints what it is given, so that a build takes a moment.
const standIn = `package repl
type Package struct {
	Path, Name string
	Export []byte
	Symbols map[string]any
	Docs map[string]string
}
func AddPackage(p Package) { print(p.Path, " ", p.Symbols["Version"].(func() string)(), " ") }
func Main() { print("ravel VERSION") }`

// publish puts a module of one Go file into a proxy that is a folder.
func publish(t *testing.T, proxy, module, version, requires, file, source string) {
	goMod := "module " + module + "\ngo 1.24\n" + requires
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for name, text := range map[string]string{"go.mod": goMod, file: strings.ReplaceAll(source, "VERSION", version)} {
		entry, err := archive.Create(module + "@" + version + "/" + name)
		if err == nil {
			_, err = entry.Write([]byte(text))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := filepath.Join(proxy, module, "@v")
	listed, _ := os.ReadFile(filepath.Join(dir, "list"))
	write := func(name, text string) error { return os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600) }
	if err := errors.Join(archive.Close(), os.MkdirAll(dir, 0o700), write("list", string(listed)+version+"\n"), write(version+".mod", goMod),
		write(version+".info", `{"Version":"`+version+`"}`), write(version+".zip", data.String())); err != nil {
		t.Fatal(err)
	}
}

func TestBuildFetchesVersions(t *testing.T) {
	proxy := t.TempDir()
	t.Setenv("GOPROXY", "file:///"+strings.TrimPrefix(filepath.ToSlash(proxy), "/"))
	t.Setenv("GONOPROXY", "none")
	t.Setenv("GOSUMDB", "off")
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Setenv("GOFLAGS", "-modcacherw")
	for _, version := range []string{"v1.0.0", "v1.1.0", "v1.2.0"} {
		publish(t, proxy, "example.com/stats", version, "", "mean/mean.go", `package mean; func Version() string { return "VERSION" }`)
		publish(t, proxy, ravelModule, version, "require example.com/stats v1.1.0\n", "repl/repl.go", standIn)
	}
	for _, c := range []struct{ own, with, want string }{
		{"v1.1.0", "example.com/stats", "example.com/stats/mean v1.2.0 ravel v1.1.0"},
		{"v1.0.0", "example.com/stats/mean@v1.1.0", "example.com/stats/mean v1.1.0 ravel v1.0.0"},
		{"v1.1.0", "example.com/stats@v1.0.0", "requires example.com/stats@v1.1.0, not example.com/stats@v1.0.0"},
		{"v1.1.0", "example.com/absent", "cannot add example.com/absent"},
		{"v1.1.0", "example.com/stats/absent", "example.com/stats/absent"},
		{"v1.9.0", "example.com/stats", "--source FOLDER"},
	} {
		addition, err := ParseAddition(c.with)
		if err != nil {
			t.Fatal(err)
		}
		var said bytes.Buffer
		order := Order{With: []Addition{addition}, Version: c.own, Output: filepath.Join(t.TempDir(), DefaultOutput()), Log: &said}
		if _, err := order.Build(t.Context()); err != nil {
			said.WriteString(err.Error())
		} else if printed, err := exec.Command(order.Output).CombinedOutput(); err != nil || string(printed) != c.want {
			t.Errorf("%v: the binary printed %q, %v", c, printed, err)
		} else {
			continue
		}
		if !strings.Contains(said.String(), c.want) {
			t.Errorf("%v: got:\n%s", c, &said)
		}
	}
}
