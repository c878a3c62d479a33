package lines

import (
	"slices"
	"strings"
	"unicode"

	"mergelog/model"
	"mergelog/model/text"
)

// MaxDiffLines is the longest diff that is made. Each line takes some 100 bytes while it is on show.
const MaxDiffLines = 1_000_000

// Hunks returns the diff of two texts, which it does not keep alive. It is not made if it would pass MaxDiffLines.
func Hunks(before, after string, options model.DiffOptions) (hunks []model.Hunk, made bool) {
	a, b := Split(before), Split(after)
	var edits []Edit
	if options.IgnoreSpace {
		edits = Compare(withoutSpace(a), withoutSpace(b), ByIndent)
	} else {
		edits = Compare(a, b, ByIndent)
	}
	blocks, context, room := outline{lines: a}, options.Context(), MaxDiffLines
	for len(edits) > 0 {
		n, added := 1, edits[0].Added
		for ; n < len(edits) && edits[n].Old-edits[n-1].Old-edits[n-1].Deleted <= 2*context; n++ {
			added += edits[n].Added
		}
		length := min(len(a), edits[n-1].Old+edits[n-1].Deleted+context) - max(0, edits[0].Old-context) + added
		room -= length
		if room < 0 {
			return nil, false
		}
		hunk := newHunk(a, b, edits[:n], context, length)
		hunk.Function = blocks.around(edits[0].Old, changeIndent(hunk))
		hunks, edits = append(hunks, hunk), edits[n:]
	}
	return hunks, true
}

func withoutSpace(lines []string) []string {
	isSpace := func(r rune) bool { return r <= unicode.MaxASCII && unicode.IsSpace(r) }
	bare := make([]string, len(lines))
	for i, line := range lines {
		bare[i] = strings.Join(strings.FieldsFunc(line, isSpace), "")
	}
	return bare
}

// newHunk takes the unchanged lines from the new text, as git does where white space is ignored.
func newHunk(a, b []string, edits []Edit, context, length int) model.Hunk {
	lead := min(context, edits[0].Old)
	i, j := edits[0].Old-lead, edits[0].New-lead
	hunk := model.Hunk{Old: model.LineRange{Start: i + 1}, New: model.LineRange{Start: j + 1}, Lines: make([]model.DiffLine, 0, length)}
	keepUntil := func(end int) {
		for ; i < end; i, j = i+1, j+1 {
			hunk.Lines = append(hunk.Lines, model.DiffLine{Old: i + 1, New: j + 1, Text: strings.Clone(b[j])})
		}
	}
	for _, e := range edits {
		keepUntil(e.Old)
		for ; i < e.Old+e.Deleted; i++ {
			hunk.Lines = append(hunk.Lines, model.DiffLine{Old: i + 1, Text: strings.Clone(a[i])})
		}
		for ; j < e.New+e.Added; j++ {
			hunk.Lines = append(hunk.Lines, model.DiffLine{New: j + 1, Text: strings.Clone(b[j])})
		}
	}
	keepUntil(min(len(a), i+context))
	hunk.Old.Count, hunk.New.Count = i+1-hunk.Old.Start, j+1-hunk.New.Start
	return hunk
}

// changeIndent is that of the first line with any text, from the first change on.
func changeIndent(hunk model.Hunk) int {
	first := slices.IndexFunc(hunk.Lines, func(l model.DiffLine) bool { return !l.IsContext() })
	for _, line := range hunk.Lines[first:] {
		if indent := indentOf(line.Text); indent != blank {
			return indent
		}
	}
	return 0
}

// outline follows a text's blocks by their indents, which needs no grammar and, unlike
// git's default rule, finds methods too.
type outline struct {
	lines []string
	read  int
	// open holds the lines that head the blocks around the last line read, outermost first.
	open []string
}

var (
	definition = text.Pattern(`^(?:[\w()]+ )*(?:func|fn|fun|def|function\*?|sub|class|impl|trait|module|interface|struct|enum)[ <]` +
		`|^(?:[\w<>\[\],.?*&:]+ )+[\w*&:~]+\([^;]*$|^[\w$]+\([^()]*\)(?:: [^=]+)? \{$`)
	statement  = text.Pattern(`^(?:if|else|elif|for|foreach|while|switch|match|case|catch|with|return|throw|raise|new|await|assert|yield|go|defer)\b`)
	gotoTarget = text.Pattern(`^\w+:\s*$`)
)

// around returns the head of the innermost definition, or else of the outermost
// block, that a line of that indent would be in at that place. Places must not go back.
func (o *outline) around(place, indent int) string {
	const maxHead = 120
	for ; o.read < place; o.read++ {
		line := o.lines[o.read]
		rest := strings.TrimLeft(line, " \t")
		startsWithName := rest != "" && (text.InWord(rune(rest[0])) || rest[0] == '_' || rest[0] == '$')
		isInFunction := len(o.open) > 0 && strings.Contains(o.open[0], "(")
		if !startsWithName || rest == line && isInFunction && gotoTarget().MatchString(line) {
			continue
		}
		for depth := indentOf(line); len(o.open) > 0 && indentOf(o.open[len(o.open)-1]) >= depth; {
			o.open = o.open[:len(o.open)-1]
		}
		o.open = append(o.open, line)
	}
	for i, line := range slices.Backward(o.open) {
		head := text.Cut(strings.TrimSpace(line), maxHead)
		if indentOf(line) < indent && (i == 0 || definition().MatchString(head) && !statement().MatchString(head)) {
			return strings.Clone(head)
		}
	}
	return ""
}
