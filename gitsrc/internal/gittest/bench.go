package gittest

import (
	"os"
	"testing"
)

// Large returns the repository that MERGELOG_BENCH_REPO names, or skips the benchmark.
func Large(b *testing.B) *Repo {
	dir := os.Getenv("MERGELOG_BENCH_REPO")
	if dir == "" {
		b.Skip("set MERGELOG_BENCH_REPO to the absolute path of a large clone")
	}
	return &Repo{Dir: dir, tb: b, seconds: new(0)}
}

// GitDir returns the repository's git directory.
func (r *Repo) GitDir() string { return r.Git("rev-parse", "--absolute-git-dir") }
