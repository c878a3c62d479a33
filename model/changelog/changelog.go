// Package changelog reads the entries of a repository's own changelogs: what
// each says, which pull requests it cites, and what its headings make of it.
package changelog

import (
	"path"
	"strings"

	"github.com/yuin/goldmark/parser"

	"mergelog/model"
	"mergelog/model/text"
)

// Entry is one change in a changelog, before its rows are known.
type Entry struct {
	model.Entry
	Citations []Citation
	SIGs      []string
	Login     string
}

// Reader reads changelogs, and skips the releases that it has read in another
// branch's copy. The zero Reader is ready.
type Reader struct {
	seen map[section]bool
	memo memo
}

// memo holds the entries and headings that have been taken apart, by their text. A branch's copy of a release often differs in only a few.
type memo struct {
	cited    map[string]Entry
	headings map[string]heading
}

// Only blocks are parsed: an entry is kept as it was written.
var blocks = parser.NewParser(
	parser.WithBlockParsers(parser.DefaultBlockParsers()...),
	parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
)

// plainText decodes a file, and gives it plain spaces and line ends.
func plainText(data []byte) (string, error) {
	data, err := text.Decode(data)
	content := strings.ReplaceAll(string(data), "\r\n", "\n")
	return strings.ReplaceAll(strings.ReplaceAll(content, "\r", "\n"), "\u00a0", " "), err
}

// Read returns the entries of one file that cite a number or have an alert.
func (r *Reader) Read(file string, data []byte) ([]Entry, error) {
	content, err := plainText(data)
	if err != nil {
		return nil, err
	}
	if r.seen == nil {
		r.seen, r.memo = map[section]bool{}, memo{map[string]Entry{}, map[string]heading{}}
	}
	isRST := strings.EqualFold(path.Ext(file), ".rst")
	if isRST {
		content = rstBlocks(content)
	}
	// Kubernetes' tool indents an urgent note by one space, so Markdown would not take its later lines as part of it.
	content = strings.ReplaceAll(content, "\n - ", "\n- ")
	d, root := parseDocument(file, withoutDeepLines(r.unread(file, content)), isRST)
	d.memo = &r.memo
	d.read(root)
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
)
