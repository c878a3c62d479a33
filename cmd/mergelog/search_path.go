package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func init() { dropRelativePathEntries() }

// dropRelativePathEntries keeps a checkout from supplying git, the pager, the editor
// or any program that those start, through an entry of PATH such as "." or "".
func dropRelativePathEntries() {
	absolute := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool { return !filepath.IsAbs(dir) })
	if len(absolute) == 0 {
		// To a shell, an empty PATH means the current directory.
		_ = os.Unsetenv("PATH")
		return
	}
	_ = os.Setenv("PATH", strings.Join(absolute, string(filepath.ListSeparator)))
}
