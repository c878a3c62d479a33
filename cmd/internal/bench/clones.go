//go:build unix

package main

import (
	"path/filepath"
	"strings"
)

// clone measures a first run on a repository that has its files' contents and release branches.
func (b *bench) clone(dir string) {
	name := filepath.Base(dir) + ": "
	b.pair(name+"`list --no-cache`", b.command(dir, b.mergelog, "list", "--no-cache"), "git log --remotes --first-parent -m --name-only --no-renames",
		b.command(dir, "git", "log", "--remotes", "--first-parent", "-m", "--name-only", "--no-renames"), "≤ 1.5×")

	releaseAt := func(revision string) string {
		return b.git(dir, "describe", "--tags", "--abbrev=0", "--first-parent", "--match=v[0-9]*", revision)
	}
	last := releaseAt("HEAD")
	span := releaseAt(last+"^") + ".." + last
	notes := b.command(dir, b.mergelog, "notes", "--no-cache", "-r", span)
	b.pair(name+"`notes --no-cache -r "+span+"`, CPU time", onCPU(notes), "git-cliff --offline", onCPU(b.command(dir, "git-cliff", "--offline", span)), "≤ 4×")
}

// onCPU has a trial report the processor's time in place of the clock's. It keeps nil.
func onCPU(t trial) trial {
	if t == nil {
		return nil
	}
	return func() measurement { return measurement{took: t().cpu} }
}

func (b *bench) clones(dirs string) {
	for dir := range strings.FieldsSeq(dirs) {
		b.clone(dir)
	}
}
