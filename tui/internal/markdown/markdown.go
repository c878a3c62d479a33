// Package markdown renders a stranger's Markdown so that no word is lost, no byte
// of it is obeyed by the terminal, and no text costs much time or memory.
//
//	source ─protect─▶ Markdown ─goldmark─▶ HTML ─parse─▶ tree ─layout─▶ lines
//
// Going by way of HTML reads tags and Markdown as one document, as a forge does.
// Glamour styles the text and the code. Lists, quotes and tables are laid out here,
// because Glamour drops blocks out of list items and cannot be stopped inside a table.
package markdown

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	goldtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	"golang.org/x/net/html"

	"mergelog/model/text"
	"mergelog/tui/internal/cells"
)

// Past any of these limits, and in a sliver of a pane, the text is shown as written.
const (
	maxSource = 100 << 10
	// maxOutput bounds the HTML and the styled text, which a link can multiply.
	maxOutput = 1 << 20
	// maxMarks bounds the emphasis marks and brackets of a paragraph, which cost their square.
	maxMarks = 2000
	maxCells = 10_000
	maxDepth = 32
	maxTime  = 2 * time.Second
	minWidth = 16
)

var (
	errTooCostly = errors.New("too costly to render")
	deepNesting  = text.Pattern(`(?m)^(?: *(?:>|[-*+] |\d+[.)] )){9}|^ {48,}(?:[-*+]|\d+[.)]) `)
)

// Render returns lines of at most width columns. If ctx ends, they are the text as written.
func Render(ctx context.Context, source string, width int, style Style) []string {
	source = cells.ExpandTabs(text.Safe(source))
	if len(source) <= maxSource && width >= minWidth && !deepNesting().MatchString(source) {
		ctx, cancel := context.WithTimeout(ctx, maxTime)
		defer cancel()
		if lines, err := render(ctx, source, width, style); err == nil {
			return lines
		}
	}
	return cells.Wrap(source, width)
}

// render turns a panic into an error: that is the only way out of goldmark, and a library's fault must not end the browser.
func render(ctx context.Context, source string, width int, style Style) (lines []string, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("rendering: %v", cause)
		}
	}()
	source, err = protect(source)
	if err != nil {
		return nil, err
	}
	var page boundedBuffer
	if err := goldmark.New(
		goldmark.WithExtensions(extension.GFM),
		goldmark.WithParserOptions(parser.WithInlineParsers(util.Prioritized(&watchdog{ctx: ctx}, 0))),
		goldmark.WithRendererOptions(goldhtml.WithUnsafe(), goldhtml.WithHardWraps()),
	).Convert([]byte(source), &page); err != nil {
		return nil, err
	}
	tree, err := html.Parse(&page.buffer)
	if err != nil {
		return nil, err
	}
	l, err := newLayout(ctx, style)
	if err != nil {
		return nil, err
	}
	return l.contents(tree, width, l.styles.Document.StylePrimitive), nil
}

type boundedBuffer struct{ buffer bytes.Buffer }

func (b *boundedBuffer) Write(p []byte) (int, error) {
	if b.buffer.Len()+len(p) > maxOutput {
		panic(errTooCostly)
	}
	return b.buffer.Write(p)
}

// watchdog is an inline parser that parses nothing. It is asked first at every mark, and stops a parse that runs long.
type watchdog struct {
	ctx   context.Context
	block ast.Node
	marks int
}

func (*watchdog) Trigger() []byte { return []byte("*_~[]`<") }

func (w *watchdog) Parse(block ast.Node, _ goldtext.Reader, _ parser.Context) ast.Node {
	if block != w.block {
		w.block, w.marks = block, 0
	}
	w.marks++
	if w.marks > maxMarks || w.ctx.Err() != nil {
		panic(errTooCostly)
	}
	return nil
}

// plain is text from the tree, whose entities may have become any character at all.
func plain(s string) string { return cells.ExpandTabs(text.Safe(strings.ReplaceAll(s, standIn, "<"))) }
