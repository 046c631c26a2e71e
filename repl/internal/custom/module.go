package custom

import (
	"cmp"
	"errors"
	"go/version"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// writeModule starts the throw-away module in dir. It takes over the requirements, replacements and checksums
// of the local modules, so that what builds in their folders without a network builds here without one.
func writeModule(dir string, locals []localModule) error {
	file := new(modfile.File)
	errs := []error{file.AddModuleStmt("ravel.custom/ravel")}
	language := cmp.Or(version.Lang(runtime.Version()), "go1.26") + ".0"
	required := map[string]string{}
	var sums []byte
	for _, m := range locals {
		if m.Go != nil && version.Compare("go"+m.Go.Version, language) > 0 {
			language = "go" + m.Go.Version
		}
		for _, r := range m.Require {
			if semver.Compare(r.Mod.Version, required[r.Mod.Path]) > 0 {
				required[r.Mod.Path] = r.Mod.Version
			}
		}
		for _, r := range m.Replace {
			if r.New.Version == "" && !filepath.IsAbs(r.New.Path) {
				r.New.Path = filepath.Join(m.folder, r.New.Path)
			}
			errs = append(errs, file.AddReplace(r.Old.Path, r.Old.Version, r.New.Path, r.New.Version))
		}
		known, _ := os.ReadFile(filepath.Join(m.folder, "go.sum")) // a module without requirements has none
		sums = append(append(sums, known...), '\n')
	}
	for _, m := range locals {
		path := m.Module.Mod.Path
		_, major, _ := module.SplitPathVersion(path)
		required[path] = cmp.Or(required[path], module.ZeroPseudoVersion(module.PathMajorPrefix(major)))
		errs = append(errs, file.AddReplace(path, "", m.folder, ""))
	}
	errs = append(errs, file.AddGoStmt(strings.TrimPrefix(language, "go")))
	for path, version := range required {
		file.AddNewRequire(path, version, false)
	}
	file.Cleanup()
	return errors.Join(append(errs,
		os.WriteFile(filepath.Join(dir, "go.mod"), modfile.Format(file.Syntax), 0o600),
		os.WriteFile(filepath.Join(dir, "go.sum"), sums, 0o600))...)
}
