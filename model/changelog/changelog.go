// Package changelog reads the entries of a repository's own changelogs: what
// each says, which pull requests it cites, and what its headings make of it.
package changelog

import (
	"bytes"
	"path"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	goldtext "github.com/yuin/goldmark/text"

	"mergelog/model/text"
)

// Entry is one change in a changelog.
type Entry struct {
	File string
	// Line counts from 1. Release is the heading of the release that lists it, if any.
	Line    int
	Release string
	// Text is Markdown, without the citations and the credit.
	Text      string
	Citations []Citation
	// Kind is "bug", "feature" and so on, from a heading or a tag.
	Kind           string
	ActionRequired bool
	SIGs           []string
	Login          string
}

// Reader reads changelogs, and skips the releases that it has read in another
// branch's copy. The zero Reader is ready.
type Reader struct {
	seen map[section]bool
}

// Only blocks are parsed: an entry is kept as it was written.
var blocks = parser.NewParser(
	parser.WithBlockParsers(parser.DefaultBlockParsers()...),
	parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
)

var plainSpacing = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ")

// Read returns the entries of one file that cite a number.
func (r *Reader) Read(file string, data []byte) ([]Entry, error) {
	data, err := text.Decode(data)
	if err != nil {
		return nil, err
	}
	data = []byte(plainSpacing.Replace(string(data)))
	if strings.EqualFold(path.Ext(file), ".rst") {
		data = []byte(fromRST(string(data)))
	}
	// Kubernetes' tool indents an urgent note by one space, so Markdown would not take its later lines as part of it.
	data = bytes.ReplaceAll(data, []byte("\n - "), []byte("\n- "))
	d := &document{file: file, source: r.unread(data), context: parser.NewContext()}
	root := blocks.Parse(goldtext.NewReader(d.source), parser.WithContext(d.context))
	var above outline
	for n := root.FirstChild(); n != nil; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.Heading:
			above = above.enter(readHeading(n.Level, d.textOf(n)))
		case *ast.Paragraph:
			line := d.textOf(n)
			inUrgentSection := len(above) > 0 && above[len(above)-1].urgent
			beforeList := n.NextSibling() != nil && n.NextSibling().Kind() == ast.KindList
			if inUrgentSection && saysNone().MatchString(line) {
				above = above[:len(above)-1]
			} else if beforeList && len(strings.Fields(line)) <= maxKindWords {
				// Some projects head a list with a line of plain or bold text.
				above = above.enter(readHeading(paragraphLevel, line))
			}
		case *ast.List:
			d.readList(n, above, 0)
		}
	}
	return d.entries, nil
}

const (
	// paragraphLevel puts a paragraph that acts as a heading below Markdown's six levels.
	paragraphLevel = 7
	// maxLeadWords is the longest list item that is a heading for its sublist, such as "Bug fixes:".
	maxLeadWords = 3
	// maxNesting is how deep lists are looked into, and maxEntry the longest entry, in bytes.
	maxNesting = 4
	maxEntry   = 16 << 10
	// maxIndent bounds the indentation and markers before a line's text: Markdown's nesting takes time that grows with its square.
	maxIndent = 100
)
