package folder

import (
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/ravel-go/ravel/internal/lang/engine"
	"github.com/ravel-go/ravel/internal/machine/opened"
)

// twins holds Go for the functions without a body, of a package that many others import.
type twins struct {
	system    string // the only one that they serve, or ""
	head      string // of their file
	functions map[string]string
}

var twinsOf = map[string]twins{
	"golang.org/x/sys/unix": {"linux", `package unix; import ("syscall"; "unsafe"); var _ unsafe.Pointer`, map[string]string{
		"Syscall":           "(trap, a1, a2, a3 uintptr) (r1, r2 uintptr, err syscall.Errno) { return syscall.Syscall(trap, a1, a2, a3) }",
		"Syscall6":          "(trap, a1, a2, a3, a4, a5, a6 uintptr) (r1, r2 uintptr, err syscall.Errno) { return syscall.Syscall6(trap, a1, a2, a3, a4, a5, a6) }",
		"RawSyscall":        "(trap, a1, a2, a3 uintptr) (r1, r2 uintptr, err syscall.Errno) { return Syscall(trap, a1, a2, a3) }",
		"RawSyscall6":       "(trap, a1, a2, a3, a4, a5, a6 uintptr) (r1, r2 uintptr, err syscall.Errno) { return Syscall6(trap, a1, a2, a3, a4, a5, a6) }",
		"SyscallNoError":    "(trap, a1, a2, a3 uintptr) (r1, r2 uintptr) { r1, r2, _ = Syscall(trap, a1, a2, a3); return }",
		"RawSyscallNoError": "(trap, a1, a2, a3 uintptr) (r1, r2 uintptr) { return SyscallNoError(trap, a1, a2, a3) }",
		"gettimeofday":      "(tv *Timeval) syscall.Errno { _, _, err := Syscall(SYS_GETTIMEOFDAY, uintptr(unsafe.Pointer(tv)), 0, 0); return err }",
		"vgetrandom":        "([]byte, uint32) (n int, supported bool) { return 0, false }",
		"runtime_getAuxv":   "() []uintptr { return nil }",
		"syscall_prlimit": `(pid, resource int, limit, old *syscall.Rlimit) error {
	_, _, err := Syscall6(SYS_PRLIMIT64, uintptr(pid), uintptr(resource), uintptr(unsafe.Pointer(limit)), uintptr(unsafe.Pointer(old)), 0, 0)
	return errnoErr(err)
}`,
	}},
	// Packages ask this one which assembly they may run. It gets no answer from the processor, nor from macOS's sysctl.
	"golang.org/x/sys/cpu": {"", `package cpu; import "syscall"; var _ syscall.Errno`, map[string]string{
		"cpuid":            "(leaf, subleaf uint32) (eax, ebx, ecx, edx uint32) { return }",
		"xgetbv":           "() (eax, edx uint32) { return }",
		"getisar0":         "() uint64 { return 0 }",
		"getisar1":         "() uint64 { return 0 }",
		"getpfr0":          "() uint64 { return 0 }",
		"getzfr0":          "() uint64 { return 0 }",
		"runtime_getAuxv":  "() []uintptr { return nil }",
		"syscall_syscall6": "(fn, a1, a2, a3, a4, a5, a6 uintptr) (r1, r2 uintptr, err syscall.Errno) { return 0, 0, syscall.ENOSYS }",
	}},
	"time/tzdata": {"", `package tzdata; import "internal/zones"`, map[string]string{
		"registerLoadFromEmbeddedTZData": "(load func(string) (string, error)) { zones.Register(load) }",
	}},
}

// zonesPackage lets the twin in time/tzdata reach the compiled package time.
var zonesPackage = engine.Package{Path: "internal/zones", Symbols: map[string]any{"Register": opened.RegisterZones},
	Source: "package zones; func Register(load func(string) (string, error))"}

// addTwins gives bodies to the functions that ravel has a twin for. Their declarations stay, nameless, so no line moves.
func (v *version) addTwins() {
	t, ok := twinsOf[v.Path]
	if !ok || t.system != "" && t.system != runtime.GOOS {
		return
	}
	added := t.head + "\n"
	for _, file := range slices.Sorted(maps.Keys(v.texts)) {
		lines := strings.SplitAfter(v.texts[file], "\n")
		for i, line := range lines {
			head, isFunc := strings.CutPrefix(line, "func ")
			if name, rest, _ := strings.Cut(head, "("); isFunc && t.functions[name] != "" && !strings.Contains(rest, "{") {
				lines[i] = "func _(" + rest
				added += "\nfunc " + name + t.functions[name] + "\n"
			}
		}
		v.texts[file] = strings.Join(lines, "")
	}
	v.texts["ravel_twins.go"] = added
}
