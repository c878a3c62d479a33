package gitsrc

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/utils/diff"
	"github.com/sergi/go-diff/diffmatchpatch"

	"mergelog/gitsrc/internal/tree"
	"mergelog/model"
	"mergelog/model/text"
)

const (
	maxDiffedFile = 1 << 20
	tooLarge      = "over 1 MB, too large to show"
	contextLines  = 3
	// Past diffEffort a patch is still right, only longer than it need be.
	diffEffort = time.Second
)

// makePatch sets a file's patch and line counts, or the reason that it has none.
func makePatch(o objects, file *model.File, s sides) error {
	var content [2]string
	for i, e := range []tree.Entry{s.before, s.after} {
		if e.IsSubmodule() {
			content[i] = "Subproject commit " + e.Hash.String() + "\n"
		} else if e.Mode != 0 {
			data, err := o.content(e.Hash, plumbing.BlobObject)
			if err != nil {
				return err
			}
			content[i] = string(data[:min(len(data), maxDiffedFile+1)])
		}
		if strings.Contains(content[i], "\x00") {
			file.Omitted = "binary"
		} else if len(content[i]) > maxDiffedFile {
			file.Omitted = cmp.Or(file.Omitted, tooLarge)
		}
	}
	if file.Omitted != "" {
		return nil
	}
	const fileType = 0o170000
	if file.Status == model.Modified && s.before.Mode&fileType != s.after.Mode&fileType {
		// A file that becomes a link is, to `git apply`, removed and then added.
		appendPatch(file, sides{before: s.before}, content[0], "")
		appendPatch(file, sides{after: s.after}, "", content[1])
	} else {
		appendPatch(file, s, content[0], content[1])
	}
	return nil
}

func appendPatch(file *model.File, s sides, before, after string) {
	var out strings.Builder
	from, to := quotePath("a/"+file.Path), quotePath("b/"+file.Path)
	fmt.Fprintf(&out, "diff --git %s %s\n", from, to)
	switch {
	case s.before.Mode == 0:
		fmt.Fprintf(&out, "new file mode %06o\n", s.after.Mode)
		from = "/dev/null"
	case s.after.Mode == 0:
		fmt.Fprintf(&out, "deleted file mode %06o\n", s.before.Mode)
		to = "/dev/null"
	case s.before.Mode != s.after.Mode:
		fmt.Fprintf(&out, "old mode %06o\nnew mode %06o\n", s.before.Mode, s.after.Mode)
	case s.after.IsSubmodule():
		fmt.Fprintf(&out, "index %s..%s %06o\n", s.before.Hash.Short(), s.after.Hash.Short(), s.after.Mode)
	}
	if before != after {
		fmt.Fprintf(&out, "--- %s\n+++ %s\n", from, to)
		var lines []diffLine
		for _, d := range diff.DoWithTimeout(before, after, diffEffort) {
			for line := range strings.Lines(d.Text) {
				lines = append(lines, diffLine{d.Type, line})
			}
		}
		writeHunks(&out, lines, file)
	}
	file.Patch += out.String()
}

// quotePath uses C's quoting, as git does, where a name could otherwise forge a line of the patch.
func quotePath(path string) string {
	plain := func(r rune) bool { return !text.Unsafe(r) && r != '"' && r != '\\' && r != '\uFFFD' }
	if !strings.ContainsFunc(path, func(r rune) bool { return !plain(r) }) && !strings.HasSuffix(path, " ") {
		return path
	}
	var out strings.Builder
	for _, b := range []byte(path) {
		if b < 0x80 && plain(rune(b)) {
			out.WriteByte(b)
		} else {
			fmt.Fprintf(&out, `\%03o`, b)
		}
	}
	return `"` + out.String() + `"`
}

type diffLine struct {
	op   diffmatchpatch.Operation
	text string
}

func writeHunks(out *strings.Builder, lines []diffLine, file *model.File) {
	// before and after count the lines of each side that precede lines[done].
	before, after, done := 0, 0, 0
	for i := 0; i < len(lines); i++ {
		if lines[i].op == diffmatchpatch.DiffEqual {
			continue
		}
		start, last := max(done, i-contextLines), i
		for ; i < len(lines) && i <= last+2*contextLines+1; i++ {
			if lines[i].op != diffmatchpatch.DiffEqual {
				last = i
			}
		}
		before, after = before+start-done, after+start-done
		done, i = min(len(lines), last+1+contextLines), last

		var body strings.Builder
		added, deleted := 0, 0
		for _, line := range lines[start:done] {
			switch line.op {
			case diffmatchpatch.DiffInsert:
				added++
			case diffmatchpatch.DiffDelete:
				deleted++
			}
			body.WriteByte("- +"[line.op+1])
			if body.WriteString(line.text); !strings.HasSuffix(line.text, "\n") {
				body.WriteString("\n\\ No newline at end of file\n")
			}
		}
		had, has := done-start-added, done-start-deleted
		fmt.Fprintf(out, "@@ -%s +%s @@\n%s", hunkRange(before, had), hunkRange(after, has), body.String())
		before, after = before+had, after+has
		file.Additions, file.Deletions = file.Additions+added, file.Deletions+deleted
	}
}

// hunkRange names an empty range by the line before it.
func hunkRange(preceding, length int) string {
	return strconv.Itoa(preceding+min(length, 1)) + "," + strconv.Itoa(length)
}
