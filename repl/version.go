package repl

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

const modulePath = "github.com/ravel-go/ravel"

// release is set for a release archive, by -ldflags "-X github.com/ravel-go/ravel/repl.release=v1.2.3".
var release string

// version returns the version of ravel's module in this binary, of which it need not be the main one.
func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == modulePath && module.Replace == nil && module.Version != "" {
				return module.Version
			}
		}
	}
	return "(devel)"
}

func printVersion(args []string) error {
	if len(args) > 0 {
		return usagef("version takes no arguments")
	}
	fmt.Printf("ravel %s %s %s/%s\n", version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return nil
}
