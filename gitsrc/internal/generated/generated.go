// Package generated tells which files nobody wrote by hand in this repository:
// by their attributes, as GitHub and GitLab read them, and else by their names.
package generated

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mergelog/gitsrc/internal/attributes"
)

var (
	vendorDirs = []string{"vendor", "node_modules", "third_party", "third-party", "Godeps", "bower_components"}
	lockFiles  = []string{"go.sum", "go.work.sum", "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml"}
	endings    = []string{".lock", ".pb.go", ".pb.gw.go", ".pb.cc", ".pb.h", "_pb2.py", "_pb2_grpc.py", "_generated.go", ".gen.go", ".min.js", ".min.css", ".js.map", ".css.map"}
)

// Is reports whether a file with those attributes is vendored or generated.
func Is(file string, states map[string]string) bool {
	name := path.Base(file)
	generated := slices.Contains(lockFiles, name) || strings.HasPrefix(name, "zz_generated") ||
		slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
	vendored := slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(dir string) bool { return slices.Contains(vendorDirs, dir) })
	return holds(cmp.Or(states["linguist-generated"], states["gitlab-generated"]), generated) || holds(states["linguist-vendored"], vendored)
}

// holds lets an attribute's state overrule what a name suggests.
func holds(state string, byName bool) bool {
	if state == "" {
		return byName
	}
	return state != attributes.Unset && state != attributes.Unspecified && state != "false"
}
