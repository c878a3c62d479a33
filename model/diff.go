package model

import (
	"fmt"
	"strings"

	"mergelog/model/text"
)

// Diff is how a file's lines changed.
type Diff struct{ Hunks []Hunk }

// DiffOptions say how to compare. The zero DiffOptions give git's usual diff.
type DiffOptions struct {
	IgnoreSpace bool
	// MoreContext is added to UsualContext, and may be negative.
	MoreContext int
}

// UsualContext is how many unchanged lines stand on either side of a change.
const UsualContext = 3

// Context is the number of such lines that the options ask for.
func (o DiffOptions) Context() int { return max(0, UsualContext+o.MoreContext) }

// Hunk is some changed lines, with those around them.
type Hunk struct {
	Old, New LineRange
	// Function is the first line of what encloses the first change, if anything does.
	Function string
	Lines    []DiffLine
}

// LineRange is Count lines from Start, counting from 1.
type LineRange struct{ Start, Count int }

// Last is the range's last line.
func (r LineRange) Last() int { return r.Start + r.Count - 1 }

// String is as in a patch, where an empty range goes by the line before it.
func (r LineRange) String() string { return fmt.Sprintf("%d,%d", r.Start-1+min(r.Count, 1), r.Count) }

// Header is the hunk's first line in a patch.
func (h *Hunk) Header() string {
	return strings.TrimSpace(fmt.Sprintf("@@ -%s +%s @@ %s", h.Old, h.New, text.Line(h.Function)))
}

// DiffLine is one line of a hunk.
type DiffLine struct {
	// Old is 0 for an added line, and New for a deleted one.
	Old, New int
	// Text has the line's end, which only a file's last line can lack.
	Text string
}

// IsContext reports whether the line is on both sides.
func (l DiffLine) IsContext() bool { return l.Old != 0 && l.New != 0 }

// Sign is the line's first character in a patch.
func (l DiffLine) Sign() string {
	switch {
	case l.Old == 0:
		return "+"
	case l.New == 0:
		return "-"
	}
	return " "
}

// SetDiff gives the file its diff, and the counts that follow from it.
func (f *File) SetDiff(hunks []Hunk) {
	f.Diff, f.Additions, f.Deletions = &Diff{hunks}, 0, 0
	for _, hunk := range hunks {
		f.Additions += len(hunk.Lines) - hunk.Old.Count
		f.Deletions += len(hunk.Lines) - hunk.New.Count
	}
}

// Patch returns the Diff as a unified diff with git's headers. For a file that is Omitted it has only the headers.
func (f *File) Patch() string {
	if f.Omitted != "" {
		return f.patchInBrief()
	}
	var out strings.Builder
	for _, part := range f.Parts() {
		out.WriteString(part.PatchHeader(false))
		if len(part.Diff.Hunks) > 0 {
			from, to := part.patchNames()
			fmt.Fprintf(&out, "--- %s\n+++ %s\n", from, to)
			part.Diff.Write(&out, "")
		}
	}
	return out.String()
}

// ChangesType reports whether a file, a link or a submodule became one of the others.
func (f *File) ChangesType() bool {
	return f.Status == Modified && f.Before.Mode&typeBits != f.After.Mode&typeBits
}

// Parts returns the file as `git apply` needs it: one that changes type is deleted and then added.
func (f *File) Parts() []File {
	if !f.ChangesType() {
		return []File{*f}
	}
	gone, made := File{Path: f.Path, Before: f.Before, Diff: &Diff{}}, File{Path: f.Path, After: f.After, Diff: &Diff{}}
	for _, hunk := range f.Diff.Hunks {
		part := made.Diff
		if hunk.New.Count == 0 {
			part = gone.Diff
		}
		part.Hunks = append(part.Hunks, hunk)
	}
	return []File{gone, made}
}

// Write writes the hunks as in a patch, with a prefix before each one's header.
func (d *Diff) Write(out *strings.Builder, prefix string) {
	for _, hunk := range d.Hunks {
		out.WriteString(prefix + hunk.Header() + "\n")
		for _, line := range hunk.Lines {
			out.WriteString(line.Sign())
			out.WriteString(line.Text)
			if !strings.HasSuffix(line.Text, "\n") {
				out.WriteString("\n\\ No newline at end of file\n")
			}
		}
	}
}

// patchNames returns what a patch calls the file's two sides.
func (f *File) patchNames() (from, to string) {
	from, to = "/dev/null", "/dev/null"
	if f.Before.Mode != 0 {
		from = quotePath("a/" + f.OldPath())
	}
	if f.After.Mode != 0 {
		to = quotePath("b/" + f.Path)
	}
	return from, to
}

// patchInBrief is git's entry for a file whose lines are not shown.
func (f *File) patchInBrief() string {
	from, to := f.patchNames()
	files := "Files "
	if f.Omitted == Binary {
		files = "Binary files "
	}
	return f.PatchHeader(true) + files + from + " and " + to + " differ\n"
}

// PatchHeader returns git's lines about the file. A binary patch needs the hashes among them.
func (f *File) PatchHeader(hashes bool) string {
	var out strings.Builder
	fmt.Fprintf(&out, "diff --git %s %s\n", quotePath("a/"+f.OldPath()), quotePath("b/"+f.Path))
	sameMode := ""
	switch {
	case f.Before.Mode == 0:
		fmt.Fprintf(&out, "new file mode %06o\n", f.After.Mode)
	case f.After.Mode == 0:
		fmt.Fprintf(&out, "deleted file mode %06o\n", f.Before.Mode)
	case f.Before.Mode != f.After.Mode:
		fmt.Fprintf(&out, "old mode %06o\nnew mode %06o\n", f.Before.Mode, f.After.Mode)
	default:
		sameMode = fmt.Sprintf(" %06o", f.After.Mode)
	}
	if f.RenamedFrom != "" {
		fmt.Fprintf(&out, "similarity index %d%%\nrename from %s\nrename to %s\n", f.Similarity, quotePath(f.RenamedFrom), quotePath(f.Path))
	}
	const regularFile = 0o100000
	namesContents := f.Before.Hash != f.After.Hash && (hashes || f.After.Mode == submoduleMode)
	renamesLink := f.RenamedFrom != "" && f.After.Mode&typeBits != regularFile
	if namesContents || renamesLink {
		fmt.Fprintf(&out, "index %s..%s%s\n", f.Before.Hash, f.After.Hash, sameMode)
	}
	return out.String()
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
