package code

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
	tea "github.com/charmbracelet/bubbletea"

	"mergelog/model/query"
	"mergelog/model/text"
	"mergelog/tui/internal/screen"
	"mergelog/tui/internal/theme"
)

type class uint8

const (
	plain class = iota
	keyword
	name
	quoted
	literal
	comment
)

func (c class) paint(p *theme.Code) theme.Paint {
	return [...]theme.Paint{keyword: p.Keyword, name: p.Name, quoted: p.String, literal: p.Literal, comment: p.Comment}[c]
}

func classOf(t chroma.TokenType) class {
	switch {
	case t == chroma.KeywordType, t == chroma.NameFunction, t == chroma.NameClass, t == chroma.NameTag, t == chroma.NameBuiltin, t == chroma.NameDecorator:
		return name
	case t == chroma.KeywordConstant, t.InSubCategory(chroma.LiteralNumber):
		return literal
	case t.InCategory(chroma.Keyword), t.InSubCategory(chroma.CommentPreproc), t == chroma.GenericHeading, t == chroma.GenericSubheading:
		return keyword
	case t.InSubCategory(chroma.LiteralString):
		return quoted
	case t.InCategory(chroma.Comment):
		return comment
	}
	return plain
}

type token struct {
	query.Span
	class class
}

// blockLines is how many lines are coloured at a time.
const blockLines = 64

// Block is some lines of a text that are coloured together.
type Block struct {
	text *Text
	n    int
}

// Uncoloured adds a line's block to some others, if it is still to be coloured.
func (t *Text) Uncoloured(blocks []Block, line int) []Block {
	if b := (Block{t, line / blockLines}); t.colours[b.n] == nil && !slices.Contains(blocks, b) {
		return append(blocks, b)
	}
	return blocks
}

// Coloured is the answer of Colour's job.
type Coloured map[Block][][]token

// Keep gives the colours to their texts.
func (c Coloured) Keep() {
	for b, tokens := range c {
		if b.text.colours == nil {
			b.text.colours = map[int][][]token{}
		}
		b.text.colours[b.n] = tokens
	}
}

// Colour returns a job that no key waits for.
func Colour(blocks []Block) screen.Start {
	return func(ctx context.Context, send func(tea.Msg)) {
		send(nil)
		done := Coloured{}
		for _, b := range blocks {
			done[b] = b.tokens(ctx)
		}
		send(done)
	}
}

// lexerFor remembers its answers, since chroma tries every language's globs for each.
var lexerFor = func() func(name string) chroma.Lexer {
	var mu sync.Mutex
	known := map[string]chroma.Lexer{}
	return func(name string) chroma.Lexer {
		mu.Lock()
		defer mu.Unlock()
		if _, ok := known[name]; !ok {
			known[name] = lexers.Match(name)
		}
		return known[name]
	}
}()

// tokens reads from the top-level line before the block, and somewhat past it,
// so that a comment or a string that crosses its edges is seen whole.
func (b Block) tokens(ctx context.Context) [][]token {
	const reach = 2 * blockLines
	lines, first, found := b.text.Lines, b.n*blockLines, make([][]token, blockLines)
	lexer := lexerFor(path.Base(b.text.Path))
	if lexer == nil {
		return found
	}
	line := first
	for line > max(0, first-reach) && (strings.TrimSpace(lines[line-1]) != "" || !text.InWord(rune(lines[line][0]))) {
		line--
	}
	var source strings.Builder
	for i := line; i < min(len(lines), first+blockLines+reach); i++ {
		if len(lines[i]) <= longLine {
			source.WriteString(b.text.Shown(i))
		}
		source.WriteByte('\n')
	}
	next, err := lexer.Tokenise(nil, source.String())
	for at := 0; err == nil && line < first+blockLines && ctx.Err() == nil; {
		t := next()
		if t == chroma.EOF {
			break
		}
		for piece := range strings.Lines(t.Value) {
			if c := classOf(t.Type); c != plain && first <= line && line < first+blockLines {
				found[line-first] = append(found[line-first], token{query.Span{From: at, To: at + len(piece)}, c})
			}
			at += len(piece)
			if strings.HasSuffix(piece, "\n") {
				line, at = line+1, 0
			}
		}
	}
	return found
}
