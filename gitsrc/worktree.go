package gitsrc

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"mergelog/gitsrc/internal/gitdir"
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

// WorkFile returns a regular file of the work tree, if it is no longer than limit. It follows no link out of the work tree.
func (r *Repo) WorkFile(path string, limit int) ([]byte, error) {
	if r.WorkTree() == "" {
		return nil, fs.ErrNotExist
	}
	root, err := os.OpenRoot(r.WorkTree())
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	return readRegular(root.Lstat, root.Open, filepath.FromSlash(path), limit)
}

// NamedFile returns a file that git's settings name. As for git, a relative path starts at the work tree's root.
func (r *Repo) NamedFile(path string) ([]byte, error) {
	if !filepath.IsAbs(path) {
		return r.WorkFile(path, MaxSettingsFile)
	}
	return readRegular(os.Stat, os.Open, path, MaxSettingsFile)
}

// readRegular looks before it opens, since opening a pipe would wait for ever.
func readRegular(stat func(string) (fs.FileInfo, error), open func(string) (*os.File, error), path string, limit int) ([]byte, error) {
	info, err := stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > int64(limit):
		return nil, fmt.Errorf("it is over %d MB", limit>>20)
	}
	file, err := open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, int64(limit)))
}

// DiffConfig returns the git settings that bear on diffs and blame.
func (r *Repo) DiffConfig() gitdir.DiffConfig {
	config, _ := r.store.config()
	return config.Diff
}

// OuterAttributes returns the attributes that are no part of the tree: the user's own, and the clone's.
func (r *Repo) OuterAttributes() (user, info []byte) {
	if r.layout.Common == "" {
		return nil, nil
	}
	// Git passes over a file that cannot be read, too.
	user, _ = r.NamedFile(r.DiffConfig().AttributesFile)
	info, _ = r.NamedFile(filepath.Join(r.layout.Common, "info", "attributes"))
	return user, info
}

// Editor returns the command with which git would edit a file, or "" if none is named.
func (r *Repo) Editor() string {
	for _, editor := range []string{os.Getenv("GIT_EDITOR"), r.Program("core.editor"), os.Getenv("VISUAL"), os.Getenv("EDITOR")} {
		if strings.TrimSpace(editor) != "" {
			return strings.TrimSpace(editor)
		}
	}
	return ""
}
