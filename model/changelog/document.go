package changelog

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/util"

	"mergelog/model/internal/title"
	"mergelog/model/text"
)

// document turns one file's lists into entries.
type document struct {
	file    string
	source  []byte
	context parser.Context
	entries []Entry
	// lines is how many line ends come before the offset counted.
	counted, lines int
}

func (d *document) textOf(n ast.Node) string {
	return strings.TrimSpace(string(n.Lines().Value(d.source)))
}

func (d *document) lineAt(offset int) int {
	if offset < d.counted {
		return d.lines - bytes.Count(d.source[offset:d.counted], []byte("\n")) + 1
	}
	d.counted, d.lines = offset, d.lines+bytes.Count(d.source[d.counted:offset], []byte("\n"))
	return d.lines + 1
}

func (d *document) defined(label string) string {
	if link, ok := d.context.Reference(util.ToLinkReference([]byte(label))); ok {
		return string(link.Destination())
	}
	return ""
}

func (d *document) readList(list ast.Node, above outline, depth int) {
	for item := list.FirstChild(); item != nil && depth < maxNesting; item = item.NextSibling() {
		lead := item.FirstChild()
		if lead == nil || lead.Lines().Len() == 0 {
			continue
		}
		var sublists []ast.Node
		for n := lead; n != nil; n = n.NextSibling() {
			if n.Kind() == ast.KindList {
				sublists = append(sublists, n)
			}
		}
		from := len(d.entries)
		for _, sublist := range sublists {
			d.readList(sublist, above.enter(d.asHeading(lead, depth)), depth+1)
		}
		inner := slices.Clone(d.entries[from:])
		own := cite(d.markdown(item, len(inner) == 0, ""), d.defined)
		if own.Citations == nil && len(inner) == 1 && d.endsNote(item, inner[0]) {
			own, inner = cite(d.markdown(item, true, ""), d.defined), nil
		}
		d.entries = d.entries[:from]
		under := above.summary()
		under.urgent = under.urgent || under.major && strings.HasPrefix(d.textOf(lead), "[#")
		d.add(own, lead.Lines().At(0).Start, under)
		d.entries = append(d.entries, inner...)
	}
}

// endsNote reports whether the citation in an item's sublist is the whole item's. A generator
// puts the citation after a note's last line, even if that line is in a list.
func (d *document) endsNote(item ast.Node, inner Entry) bool {
	isNote := len(strings.Fields(d.textOf(item.FirstChild()))) > maxLeadWords || inner.Login != ""
	last := lastLeaf(item).Lines()
	return isNote && last.Len() > 0 && d.lineAt(last.At(0).Start) == inner.Line
}

// asHeading reads an item's first words as the heading of its sublist, which they are only if they are few.
func (d *document) asHeading(lead ast.Node, depth int) heading {
	h := heading{level: paragraphLevel + 1 + depth}
	if line := d.textOf(lead); len(strings.Fields(line)) <= maxLeadWords {
		h = readHeading(h.level, line)
	}
	return h
}

func lastLeaf(n ast.Node) ast.Node {
	for n.LastChild() != nil && n.LastChild().Type() == ast.TypeBlock {
		n = n.LastChild()
	}
	return n
}

// markdown writes a block's children again, with wrapped lines joined.
func (d *document) markdown(parent ast.Node, withLists bool, indent string) string {
	var out strings.Builder
	for n := parent.FirstChild(); n != nil && out.Len() < maxEntry; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.List:
			for item := n.FirstChild(); item != nil && withLists; item = item.NextSibling() {
				out.WriteString("\n" + indent + "- " + d.markdown(item, true, indent+"  "))
			}
			continue
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			// A generator may put the citation on the closing fence's line, which Markdown takes for code.
			lines, citation, _ := strings.Cut("\n"+string(n.Lines().Value(d.source)), "\n``` (")
			code := "```" + strings.TrimSuffix(lines, "\n") + "\n```"
			if citation != "" {
				code += "\n\n(" + strings.TrimSpace(citation)
			}
			out.WriteString("\n\n" + indent + strings.ReplaceAll(code, "\n", "\n"+indent))
			continue
		}
		if out.Len() > 0 {
			out.WriteString("\n\n" + indent)
		}
		if n.Kind() == ast.KindBlockquote {
			out.WriteString(d.markdown(n, withLists, indent))
		} else {
			out.WriteString(strings.Join(strings.Fields(strings.Join(linesOf(n, d.source), " ")), " "))
		}
	}
	return text.Cut(out.String(), maxEntry)
}

func linesOf(n ast.Node, source []byte) (lines []string) {
	for i := range n.Lines().Len() {
		line := n.Lines().At(i)
		lines = append(lines, string(line.Value(source)))
	}
	return lines
}

var urgentEntry = text.Pattern(`(?i)^(?:\W*(breaking( changes?)?|action[- ]required)[*_]*(?:[:\]!]| -)|\S+ \[\W*breaking\W*\])`)

func saysUrgent(entry string) bool {
	const markBytes = 80
	return urgentEntry().MatchString(text.Cut(entry, markBytes)) || strings.Contains(entry, "ACTION REQUIRED:")
}

func (d *document) add(e Entry, offset int, above heading) {
	underChangeHeading := above.release != "" || above.kind != "" || above.urgent
	if e.Citations == nil || above.aside || !underChangeHeading && !listsChanges(d.file) {
		return
	}
	marks := title.Parse(e.Text)
	if strings.HasSuffix(marks.Mark, ":") && marks.Mark != strings.ToLower(marks.Mark) {
		// A capitalised prefix such as "CI:" names an area, not a kind.
		marks.Kind = ""
	}
	e.File, e.Line, e.Release = d.file, d.lineAt(offset), above.release
	e.Kind = cmp.Or(above.kind, marks.Kind)
	e.ActionRequired = above.urgent || marks.Breaking || saysUrgent(e.Text)
	if e.SIGs == nil && above.sig != "" {
		e.SIGs = []string{above.sig}
	}
	if strings.HasPrefix(marks.Mark, "[") {
		e.Text = marks.Rest
	}
	d.entries = append(d.entries, e)
}
