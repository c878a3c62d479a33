package markdown

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"mergelog/model/text"

	glamour "github.com/charmbracelet/glamour/ansi"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"mergelog/tui/internal/cells"
	"mergelog/tui/internal/emoji"
)

type look = glamour.StylePrimitive

// layout turns a tree into lines.
type layout struct {
	ctx     context.Context
	styles  glamour.StyleConfig
	glamour glamour.RenderContext
	// spent counts the bytes made so far.
	spent int
}

func newLayout(ctx context.Context, style Style) (*layout, error) {
	styles, err := style.config()
	// The pane is narrow, and blocks are indented here.
	styles.CodeBlock.Margin, styles.CodeBlock.Indent = nil, nil
	return &layout{
		ctx: ctx, styles: styles,
		glamour: glamour.NewRenderContext(glamour.Options{Styles: styles, ColorProfile: style.Profile}),
	}, err
}

func (l *layout) spend(bytes int) {
	l.spent += bytes
	if l.spent > maxOutput || l.ctx.Err() != nil {
		panic(errTooCostly)
	}
}

func (l *layout) render(element glamour.ElementRenderer) string {
	var out strings.Builder
	if err := element.Render(&out, l.glamour); err != nil {
		panic(err)
	}
	l.spend(out.Len())
	return out.String()
}

// styled goes through the one element of Glamour's that takes no backslashes out of its text.
func (l *layout) styled(s string, in look) string {
	return l.render(&glamour.CodeSpanElement{Text: s, Style: over(in, look{})})
}

// flow gathers the lines of one container, and the paragraph that is being written in it.
type flow struct {
	*layout
	width     int
	lines     []string
	paragraph strings.Builder
	// space is held back until more text follows on its line.
	space  string
	inLine bool
	// snug is true where the next block needs no blank line above it.
	snug bool
}

// contents lays out a node's children.
func (l *layout) contents(n *html.Node, width int, in look) []string {
	if width < minWidth/2 {
		panic(errTooCostly)
	}
	f := &flow{layout: l, width: width}
	f.children(n, in)
	f.endParagraph()
	return f.lines
}

func (f *flow) children(n *html.Node, in look) {
	for child := range n.ChildNodes() {
		f.node(child, in)
	}
}

func (f *flow) add(lines []string) {
	if len(lines) == 0 {
		return
	}
	if len(f.lines) > 0 && !f.snug {
		f.lines = append(f.lines, "")
	}
	f.lines, f.snug = append(f.lines, lines...), false
}

func (f *flow) endParagraph() {
	if s := strings.Trim(f.paragraph.String(), "\n"); s != "" {
		f.add(cells.Wrap(s, f.width))
	}
	f.paragraph.Reset()
	f.space, f.inLine = "", false
}

func (f *flow) block(lines []string) {
	f.endParagraph()
	f.add(lines)
}

func (f *flow) write(s string, in look) {
	words := strings.Trim(s, " ")
	if words == "" {
		f.space = cmp.Or(f.space, s)
		return
	}
	before, after, _ := strings.Cut(s, words)
	if f.inLine {
		f.paragraph.WriteString(cmp.Or(f.space, before))
	}
	f.paragraph.WriteString(f.styled(words, in))
	f.space, f.inLine = after, true
}

// span writes a node's children in a style, between the marks that the style has for itself.
func (f *flow) span(n *html.Node, style, in look) {
	in = over(style, in)
	f.write(style.BlockPrefix+style.Prefix, in)
	f.children(n, in)
	f.write(strings.TrimSuffix(style.Suffix+style.BlockSuffix, "\n"), in)
}

var lineBreak = text.Pattern(` *\n\s*`)

func (f *flow) node(n *html.Node, in look) {
	s := &f.styles
	f.spend(1)
	if n.Type == html.TextNode {
		f.write(emoji.Expand(lineBreak().ReplaceAllString(plain(n.Data), " ")), in)
		return
	}
	switch n.DataAtom {
	case atom.Br:
		f.paragraph.WriteByte('\n')
		f.inLine = false
	case atom.B, atom.Strong, atom.Mark:
		f.span(n, s.Strong, in)
	case atom.I, atom.Em, atom.Var, atom.Cite:
		f.span(n, s.Emph, in)
	case atom.S, atom.Del, atom.Strike:
		f.span(n, s.Strikethrough, in)
	case atom.Code, atom.Kbd, atom.Tt, atom.Samp:
		f.write(s.Code.BlockPrefix+strings.ReplaceAll(textOf(n), "\n", " ")+s.Code.BlockSuffix, over(s.Code.StylePrimitive, in))
	case atom.A:
		f.link(n, in)
	case atom.Img, atom.Video:
		f.write(map[atom.Atom]string{atom.Img: "Image: ", atom.Video: "Video: "}[n.DataAtom]+attribute(n, "alt"), over(s.ImageText, in))
		f.address(attribute(n, "src"), n, in)
		f.children(n, in)
	case atom.Input:
		f.write(map[bool]string{true: s.Task.Ticked, false: s.Task.Unticked}[hasAttribute(n, "checked")], in)
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		level := []glamour.StyleBlock{s.H1, s.H2, s.H3, s.H4, s.H5, s.H6}[n.Data[1]-'1']
		f.endParagraph()
		f.span(n, level.StylePrimitive, over(s.Heading.StylePrimitive, in))
		f.endParagraph()
	case atom.Summary:
		f.endParagraph()
		f.write("▾ ", in)
		f.children(n, over(s.Strong, in))
		f.endParagraph()
	case atom.P, atom.Div, atom.Details, atom.Center, atom.Caption, atom.Dt, atom.Li:
		f.endParagraph()
		f.children(n, in)
		f.endParagraph()
	case atom.Blockquote:
		bar := *cmp.Or(s.BlockQuote.IndentToken, new("│ "))
		f.block(f.indent(bar, bar, f.contents(n, f.width-cells.Width(bar), over(s.BlockQuote.StylePrimitive, in))))
	case atom.Dd:
		f.block(f.indent("  ", "  ", f.contents(n, f.width-2, in)))
	case atom.Ul, atom.Ol:
		f.list(n, in)
	case atom.Pre:
		f.block(f.indent("  ", "  ", f.code(n)))
	case atom.Table:
		f.table(n, in)
	case atom.Hr:
		f.block([]string{f.styled(strings.Repeat("─", 8), s.HorizontalRule)})
	default:
		f.children(n, in)
	}
}

// indent puts one lead before the first line, and another before the rest.
func (l *layout) indent(first, rest string, lines []string) []string {
	l.spend(len(lines) * len(rest))
	for i, line := range lines {
		lines[i], first = first+line, rest
		if line == "" {
			lines[i] = strings.TrimRight(lines[i], " ")
		}
	}
	return lines
}

func (f *flow) list(n *html.Node, in look) {
	f.endParagraph()
	f.snug = n.Parent.DataAtom == atom.Li
	number, err := strconv.Atoi(attribute(n, "start"))
	if err != nil {
		number = 1
	}
	var lines []string
	for item := range n.ChildNodes() {
		marker := cmp.Or(f.styles.Item.BlockPrefix, "• ")
		switch {
		case item.DataAtom != atom.Li && strings.TrimSpace(textOf(item)) == "":
			continue
		case item.Type == html.TextNode:
			lines = append(lines, cells.Wrap(strings.TrimSpace(textOf(item)), f.width)...)
			continue
		case item.DataAtom != atom.Li:
			marker = "  "
		case n.DataAtom == atom.Ol:
			marker, number = strconv.Itoa(number)+cmp.Or(f.styles.Enumeration.BlockPrefix, ". "), number+1
		case isTask(item):
			marker = ""
		}
		contents := f.contents(item, f.width-cells.Width(marker), in)
		if contents == nil {
			contents = []string{""}
		}
		lines = append(lines, f.indent(marker, cells.Spaces(cells.Width(marker)), contents)...)
	}
	f.add(lines)
}

// isTask reports whether an item starts with a check box, and has no list under it that needs the indent of a bullet.
func isTask(item *html.Node) (task bool) {
	for n := range item.Descendants() {
		if n.DataAtom == atom.Ul || n.DataAtom == atom.Ol {
			return false
		}
		task = task || n.DataAtom == atom.Input
	}
	return task
}

// maxHighlighted bounds a block that a user's style sends to Chroma, which cannot be stopped.
const maxHighlighted = 4 << 10

func (f *flow) code(n *html.Node) []string {
	code, style := strings.Trim(textOf(n), "\n"), f.styles.CodeBlock
	if style.Chroma == nil && style.Theme == "" || len(code) > maxHighlighted {
		return cells.Break(f.styled(code, style.StylePrimitive), f.width-2)
	}
	language := ""
	if n.FirstChild != nil {
		language = strings.TrimPrefix(attribute(n.FirstChild, "class"), "language-")
	}
	lines := cells.Break(f.render(&glamour.CodeBlockElement{Code: code, Language: language}), f.width-2)
	if last := len(lines) - 1; cells.Width(lines[last]) == 0 {
		return lines[:last]
	}
	return lines
}

// reference is the text of a link that says as much as its address: an issue, a person or a commit.
var reference = text.Pattern(`^(?:[\w./-]*#(\d+)|@\x{200b}?([\w-]+)|([0-9a-f]{7,40}))$`)

func (f *flow) link(n *html.Node, in look) {
	address, label := attribute(n, "href"), textOf(n)
	ref := reference().FindStringSubmatch(label)
	switch {
	case address == label || address == "mailto:"+label || address == "http://"+label:
		f.write(label, over(f.styles.Link, in))
	case ref != nil && strings.Contains(address, "/"+ref[1]+ref[2]+ref[3]), strings.HasPrefix(address, "#"):
		f.children(n, over(f.styles.LinkText, in))
	default:
		f.children(n, over(f.styles.LinkText, in))
		f.address(address, n, in)
	}
}

func (f *flow) address(url string, n *html.Node, in look) {
	if url != "" {
		f.write(" "+url, over(f.styles.Link, in))
	}
	if title := attribute(n, "title"); title != "" {
		f.write(" ("+title+")", in)
	}
}

func attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return strings.ReplaceAll(plain(a.Val), "\n", " ")
		}
	}
	return ""
}

func hasAttribute(n *html.Node, name string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name })
}

func textOf(n *html.Node) string {
	if n.Type == html.TextNode {
		return plain(n.Data)
	}
	var s strings.Builder
	for d := range n.Descendants() {
		if d.Type == html.TextNode {
			s.WriteString(d.Data)
		} else if d.DataAtom == atom.Br {
			s.WriteByte('\n')
		}
	}
	return plain(s.String())
}
