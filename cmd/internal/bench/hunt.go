//go:build unix

package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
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
	b.suspects(repo, git, changes)
	b.hugeDiff()
	b.shortLines()
}

// traceFrames is the length of the trace that is timed.
const traceFrames = 30

// suspects times the history of a function, and a trace over the last minor release. Each frame
// is in the middle function of a file, and the files are the source files that changed most often.
func (b *bench) suspects(repo string, git func(...string) []string, changes map[string]int) {
	minors := slices.DeleteFunc(git("tag", "--sort=-version:refname", "--list", "v*.0"), func(tag string) bool { return strings.Contains(tag, "-") })
	if len(minors) < 2 {
		return
	}
	bad, span := minors[0], minors[1]+".."+minors[0]
	// Git's grep fails where it finds nothing.
	found, _ := in(repo, "git", "grep", "-n", "-E", `^(func|(export )?(async )?function|(pub )?fn|def) [A-Za-z_]+\(`, bad, "--", "*.go", "*.ts", "*.rs", "*.py", ":!vendor").Output()
	heads := map[string][][]string{}
	for _, head := range functionHead.FindAllStringSubmatch(string(found), -1) {
		heads[head[1]] = append(heads[head[1]], head)
	}
	files := slices.SortedFunc(maps.Keys(heads), func(x, y string) int { return cmp.Or(changes[y]-changes[x], cmp.Compare(x, y)) })
	if len(files) < traceFrames {
		return
	}
	var trace strings.Builder
	for _, file := range files[:traceFrames] {
		line, _ := strconv.Atoi(heads[file][len(heads[file])/2][2])
		fmt.Fprintf(&trace, "\t/build/%s:%d\n", file, line+1)
	}
	head := heads[files[0]][len(heads[files[0]])/2]
	file, name := head[1], head[4]
	peer := b.command(repo, "git", "log", "--first-parent", "-L", ":^"+head[3]+name+"(:"+file, bad)
	b.pair(fmt.Sprintf("`list lines:%s:%s`", file, name), b.command(repo, b.mergelog, "list", "-r", bad, "lines:"+file+":"+name),
		"git log --first-parent -L", peer, "≤ 1.0×")
	b.pair(fmt.Sprintf("`-r %s --blame -`, %d frames", span, traceFrames), func() measurement {
		cmd, start := in(repo, b.mergelog, "-r", span, "--blame", "-"), time.Now()
		cmd.Stdin = strings.NewReader(trace.String())
		b.check(cmd.Run())
		return measurement{took: time.Since(start)}
	}, "git log --first-parent -L", peer, "< 2.0×")
}

// functionHead reads a line of git's grep: the file, the line, the words before the name, and the name.
var functionHead = regexp.MustCompile(`(?m)^[^:\n]+:([^:\n]+):(\d+):([a-z ]+ )(\w+)\(`)

// shortLines measures the browser's memory after it has shown the diff and the blame of a 7 MB file of one-letter lines.
func (b *bench) shortLines() {
	dir := b.imported("short-lines", func(w io.Writer) {
		half := strings.Repeat("x\n", 7<<20/4)
		for version, message := range []string{"Start", "Edit three lines (#1)"} {
			mark := []string{"first\n", "edited\n"}[version]
			content := mark + half + mark + half + mark
			// The caller's Flush reports a failed write.
			_, _ = fmt.Fprintf(w, "commit refs/heads/main\ncommitter Writer <writer@example.com> %d +0000\ndata %d\n%s\nM 100644 inline data\ndata %d\n%s\n",
				1_400_000_000+version, len(message), message, len(content), content)
		}
	})
	t, err := terminal.Start(in(dir, b.mergelog), 160, 45, false)
	b.check(err)
	if err != nil {
		return
	}
	defer t.Close()
	for _, step := range [][2]string{{"Edit three lines", "\r}"}, {"+edited", "b"}, {"1/3,670,019", "q"}} {
		b.check(t.Until(step[0], func() bool { return strings.Contains(t.Screen(), step[0]) }))
		_, err := t.Pty.WriteString(step[1])
		b.check(err)
	}
	b.check(t.Wait())
	b.row("Diff and blame of 7 MB of short lines", fmt.Sprintf("%.0f MB", peakMegabytes(t.Cmd.ProcessState)), "", "", "≤ 500 MB")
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
