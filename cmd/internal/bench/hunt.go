//go:build unix

package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"mergelog/cmd/internal/terminal"
)

// hunt measures what reads the files themselves, with the index cached.
func (b *bench) hunt(repo string) {
	git := func(args ...string) []string {
		out, err := in(repo, "git", args...).Output()
		b.check(err)
		return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 || r == '\n' })
	}
	changes := map[string]int{}
	for _, file := range git("log", "--first-parent", "-m", "--no-renames", "--name-only", "--format=", "-z") {
		changes[file]++
	}
	present, commits := git("ls-tree", "-r", "--name-only", "-z", "HEAD"), git("rev-list", "--first-parent", "--max-count=2001", "HEAD")
	if len(present) == 0 {
		return
	}
	file := slices.MaxFunc(present, func(x, y string) int { return cmp.Compare(changes[x], changes[y]) })
	span := commits[len(commits)-1] + "..HEAD"

	b.pair(fmt.Sprintf("`--blame %s` (%d changes)", file, changes[file]), b.command(repo, b.mergelog, "--blame", file),
		"git blame --first-parent", b.command(repo, "git", "blame", "--first-parent", "HEAD", "--", file), "≤ 1.0×")
	b.pair(fmt.Sprintf("`list code:timeout`, %d commits", len(commits)-1), b.command(repo, b.mergelog, "list", "-r", span, "code:timeout"),
		"git log --first-parent -M -S", b.command(repo, "git", "log", "--first-parent", "-M", "-Stimeout", span), "≤ 1.0×")
	b.hugeDiff()
}

// hugeDiff times the browser from the key that opens the diff of a 5,000-file merge until its first line is drawn.
func (b *bench) hugeDiff() {
	dir := b.imported("huge", writeHugeMerge)
	open := func(keys, until string) trial {
		return func() measurement {
			t, err := terminal.Start(in(dir, b.mergelog), 160, 45, false)
			b.check(err)
			if err != nil {
				return measurement{}
			}
			defer t.Close()
			shown := func(s string) { b.check(t.Until(s, func() bool { return strings.Contains(t.Screen(), s) })) }
			shown("Files 5,000")
			start := time.Now()
			_, err = t.Pty.WriteString(keys)
			shown(until)
			took := time.Since(start)
			// Work that follows the first screen counts towards the memory.
			time.Sleep(500 * time.Millisecond)
			_, quitErr := t.Pty.WriteString("q")
			b.check(cmp.Or(err, quitErr, t.Wait()))
			return measurement{took: took, megabytes: peakMegabytes(t.Cmd.ProcessState)}
		}
	}
	both := b.alternate(runs, open("\r}", "+const edited"), open("\r", "About"))
	b.row("First screen of a 5,000-file diff", fmt.Sprintf("%s, %.0f MB more", ms(both[0].took), both[0].megabytes-both[1].megabytes), "", "", "≤ 200 ms, ≤ 100 MB")
}

// writeHugeMerge rewrites every second line of 5,000 files of 200 lines.
func writeHugeMerge(w io.Writer) {
	for version, message := range []string{"Start", "Rewrite everything (#1)"} {
		var out strings.Builder
		fmt.Fprintf(&out, "commit refs/heads/main\ncommitter Writer <writer@example.com> %d +0000\ndata %d\n%s\n", 1_400_000_000+version, len(message), message)
		for file := range 5000 {
			var content strings.Builder
			for line := range 100 {
				fmt.Fprintf(&content, "// Value %d of file %d.\nconst %s%[1]d = %[2]d\n", line, file, []string{"first", "edited"}[version])
			}
			fmt.Fprintf(&out, "M 100644 inline pkg/part%d/file%d.go\ndata %d\n%s\n", file/100, file, content.Len(), content.String())
			// The caller's Flush reports a failed write.
			_, _ = io.WriteString(w, out.String())
			out.Reset()
		}
	}
}
