package gitsrc

import (
	"fmt"
	"path/filepath"
	"strings"
)

// FromRoot turns a path as a user in dir gives it into one from the repository's
// root. From outside the work tree, and without one, they are the same.
func (r *Repo) FromRoot(dir, file string) (string, error) {
	within := func(dir string) (string, bool) {
		dir, _ = filepath.Abs(dir)
		// The directory may be one that only an older revision has.
		for at := dir; at != filepath.Dir(at); at = filepath.Dir(at) {
			if resolved, err := filepath.EvalSymlinks(at); err == nil {
				dir = resolved + dir[len(at):]
				break
			}
		}
		relative, err := filepath.Rel(r.WorkTree(), dir)
		return relative, err == nil && filepath.IsLocal(relative) && !strings.HasPrefix(filepath.ToSlash(relative)+"/", ".git/")
	}
	found := filepath.Clean(file)
	if filepath.IsAbs(file) {
		if parent, ok := within(filepath.Dir(found)); ok {
			found = filepath.Join(parent, filepath.Base(found))
		}
	} else if prefix, ok := within(dir); ok {
		found = filepath.Join(prefix, file)
	}
	if !filepath.IsLocal(found) {
		return "", fmt.Errorf("%s is outside the repository; give a path inside it", file)
	}
	if found == "." {
		return "", nil
	}
	return filepath.ToSlash(found), nil
}
