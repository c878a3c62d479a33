// Package gitdir finds a repository's directories and reads its config, as git
// does. go-git's own search refuses many ordinary checkouts, and in others opens
// an enclosing repository instead.
package gitdir

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Layout holds absolute paths with no symbolic links in them.
type Layout struct {
	// Git is the work tree's own directory, and Common the one that linked work trees share.
	Git, Common string
	// WorkTree is empty in a bare repository.
	WorkTree string
	// Start is the directory that the search began in.
	Start string
	// Embedded is true for a bare repository among the files of another's work
	// tree. Whoever wrote that project may have written its config.
	Embedded bool
}

// Find locates the repository that git would use if it were started in dir.
func Find(dir string) (Layout, error) {
	start, err := realPath(dir)
	if info, statErr := os.Stat(start); err != nil || statErr != nil || !info.IsDir() {
		return Layout{}, fmt.Errorf("%s is not a directory; check the path given to -C", dir)
	}
	layout, err := findFrom(start)
	layout.Start = start
	return layout, err
}

func findFrom(start string) (Layout, error) {
	if named := os.Getenv("GIT_DIR"); named != "" {
		layout, err := open(under(start, named), "")
		if err != nil {
			return layout, fmt.Errorf("GIT_DIR: %w", err)
		}
		if tree := os.Getenv("GIT_WORK_TREE"); tree != "" {
			layout.WorkTree = under(start, tree)
		} else if filepath.Base(layout.Git) == ".git" {
			layout.WorkTree = filepath.Dir(layout.Git)
		}
		return layout, nil
	}
	ceilings := filepath.SplitList(os.Getenv("GIT_CEILING_DIRECTORIES"))
	for at := start; ; at = filepath.Dir(at) {
		// A broken .git is an error, not a reason to use the repository around it.
		if _, err := os.Lstat(filepath.Join(at, ".git")); err == nil {
			return open(filepath.Join(at, ".git"), at)
		}
		if layout, err := open(at, ""); err == nil {
			if filepath.Base(at) == ".git" {
				layout.WorkTree = filepath.Dir(at)
			}
			layout.Embedded = isInWorkTree(at)
			return layout, nil
		}
		if parent := filepath.Dir(at); parent == at || slices.Contains(ceilings, parent) {
			return Layout{}, &NoRepositoryError{start}
		}
	}
}

// isInWorkTree reports whether a clone could have brought the directory. No clone brings one named .git.
func isInWorkTree(dir string) bool {
	for ; filepath.Base(dir) != ".git" && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(filepath.Dir(dir), ".git")); err == nil {
			return true
		}
	}
	return false
}

func open(gitDir, workTree string) (Layout, error) {
	dir, err := realPath(gitDir)
	if target, isFile := strings.CutPrefix(firstLine(gitDir), "gitdir: "); isFile {
		dir, err = realPath(under(filepath.Dir(gitDir), target))
		if err != nil {
			return Layout{}, fmt.Errorf("%s points to %s, which does not exist; run `git worktree repair` or `git submodule update`", gitDir, target)
		}
	}
	layout := Layout{Git: dir, WorkTree: workTree}
	if err == nil {
		layout.Common, err = realPath(under(dir, cmp.Or(os.Getenv("GIT_COMMON_DIR"), firstLine(filepath.Join(dir, "commondir")))))
	}
	if err == nil {
		// HEAD can be a link to a branch that has no file of its own.
		_, err = os.Lstat(filepath.Join(dir, "HEAD"))
	}
	for _, part := range []string{layout.objects(), filepath.Join(layout.Common, "refs")} {
		if err == nil {
			_, err = os.Stat(part)
		}
	}
	if err != nil {
		return Layout{}, fmt.Errorf("%s is not a usable git directory (%w); check it with `git status`", gitDir, err)
	}
	return layout, nil
}

func (l Layout) objects() string {
	return cmp.Or(os.Getenv("GIT_OBJECT_DIRECTORY"), filepath.Join(l.Common, "objects"))
}

// ObjectDirs returns the object directory and every alternate that it leads to.
func (l Layout) ObjectDirs() ([]string, error) {
	var dirs []string
	pending := append([]string{l.objects()}, filepath.SplitList(os.Getenv("GIT_ALTERNATE_OBJECT_DIRECTORIES"))...)
	for ; len(pending) > 0; pending = pending[1:] {
		// Git too goes on without an alternate that has gone; it may not be needed.
		dir, err := realPath(pending[0])
		if err != nil || slices.Contains(dirs, dir) {
			continue
		}
		dirs = append(dirs, dir)
		list, err := os.ReadFile(filepath.Join(dir, "info", "alternates"))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for line := range strings.Lines(string(list)) {
			line = strings.TrimRight(line, "\r\n")
			if line != "" && line[0] != '#' {
				if unquoted, err := strconv.Unquote(line); err == nil {
					line = unquoted
				}
				pending = append(pending, under(dir, line))
			}
		}
	}
	return dirs, nil
}

// Name is what people call the repository.
func (l Layout) Name() string {
	return strings.TrimSuffix(filepath.Base(cmp.Or(l.WorkTree, l.Git)), ".git")
}

func under(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// realPath resolves links before "..", as the kernel does: Abs alone would trust $PWD.
func realPath(path string) (string, error) {
	if !filepath.IsAbs(path) {
		cwd, err := os.Getwd()
		if err != nil {
			return "", err
		}
		path = cwd + string(filepath.Separator) + path
	}
	return filepath.EvalSymlinks(path)
}

// firstLine is empty if the path is not a readable file.
func firstLine(path string) string {
	data, _ := os.ReadFile(path)
	line, _, _ := strings.Cut(string(data), "\n")
	return strings.TrimSpace(line)
}

// NoRepositoryError is for a directory that is in no repository.
type NoRepositoryError struct{ Dir string }

func (e *NoRepositoryError) Error() string {
	return e.Dir + " is not in a git repository; run mergelog in a checkout, name one with -C DIR, or try --demo"
}
