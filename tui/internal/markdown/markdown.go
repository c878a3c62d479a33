// Package markdown renders a stranger's Markdown with Glamour, so that no word
// is lost and no byte of it is obeyed by the terminal.
package markdown

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/charmbracelet/glamour"
	glamouransi "github.com/charmbracelet/glamour/ansi"
	"github.com/charmbracelet/glamour/styles"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"mergelog/model/text"
	"mergelog/tui/internal/cells"
)

// Style says how to render. It is comparable, so it can be part of a cache key.
type Style struct {
	Profile termenv.Profile
	// Custom is a Glamour style's name or file. If it is empty, the colours below are used.
	Custom                string
	Heading, Code, Subtle string
}

// Check reports whether Glamour can load the style.
func (s Style) Check() error {
	if _, err := s.renderer(80); err != nil {
		return fmt.Errorf("GLAMOUR_STYLE=%s: %w; use dark, light, notty or a style file", s.Custom, err)
	}
	return nil
}

func (s Style) renderer(width int) (*glamour.TermRenderer, error) {
	style := glamour.WithStyles(s.config())
	if s.Custom != "" && s.Profile != termenv.Ascii {
		style = glamour.WithStylePath(s.Custom)
	}
	return glamour.NewTermRenderer(style, glamour.WithColorProfile(s.Profile), glamour.WithWordWrap(width),
		glamour.WithPreservedNewLines(), glamour.WithInlineTableLinks(true))
}

// config leaves text in the terminal's own colour and takes no margins, since the pane is narrow.
func (s Style) config() glamouransi.StyleConfig {
	c := styles.ASCIIStyleConfig
	c.Document = glamouransi.StyleBlock{}
	c.BlockQuote.IndentToken = new("│ ")
	c.List.LevelIndent = 2
	c.Image = glamouransi.StylePrimitive{}
	c.ImageText = glamouransi.StylePrimitive{Format: "Image: {{.text}}"}
	if s.Profile == termenv.Ascii {
		return c
	}
	c.Heading.Color, c.Heading.Bold = &s.Heading, new(true)
	for _, h := range []*glamouransi.StyleBlock{&c.H1, &c.H2, &c.H3, &c.H4, &c.H5, &c.H6} {
		h.Prefix = ""
	}
	c.Strong = glamouransi.StylePrimitive{Bold: new(true)}
	c.Emph = glamouransi.StylePrimitive{Italic: new(true)}
	c.Strikethrough = glamouransi.StylePrimitive{CrossedOut: new(true)}
	c.Code = glamouransi.StyleBlock{StylePrimitive: glamouransi.StylePrimitive{Color: &s.Code}}
	c.CodeBlock.Color = &s.Code
	c.Link = glamouransi.StylePrimitive{Color: &s.Subtle, Underline: new(true)}
	return c
}

const (
	// Glamour needs about a second for 100 kB, and time that explodes with nesting.
	// Past these limits, and in a sliver of a pane, the text is shown as written.
	maxRendered = 100 << 10
	minWidth    = 16
)

var deepNesting = regexp.MustCompile(`(?m)^(?: *(?:>|[-*+] |\d+[.)] )){9}|^ {48,}(?:[-*+]|\d+[.)]) `)

// Render returns lines of at most width columns.
func Render(source string, width int, style Style) []string {
	source = cells.ExpandTabs(text.Safe(source))
	if len(source) > maxRendered || width < minWidth || deepNesting.MatchString(source) {
		return cells.Wrap(source, width)
	}
	// Glamour lets a line run over by a dash and its space.
	rendered, err := render(protect(source), width-2, style)
	if err != nil {
		return cells.Wrap(source, width)
	}
	if style.Profile == termenv.Ascii {
		rendered = ansi.Strip(rendered)
	}
	var lines []string
	blank := true
	for line := range strings.SplitSeq(restore.Replace(rendered), "\n") {
		// Glamour pads every line, one styled space at a time.
		used := cells.Width(strings.TrimRight(ansi.Strip(line), " "))
		if used > 0 {
			lines = append(lines, cells.Break(trimStyles(ansi.Truncate(line, used, "")), width)...)
		} else if !blank {
			lines = append(lines, "")
		}
		blank = used == 0
	}
	if blank && len(lines) > 0 {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// trimStyles replaces the styles left at the end of a line with one reset.
func trimStyles(line string) string {
	if !strings.Contains(line, "\x1b") {
		return line
	}
	for {
		at := strings.LastIndex(line, "\x1b[")
		if at < 0 || at+strings.IndexByte(line[at:], 'm') != len(line)-1 {
			return line + cells.Reset
		}
		line = line[:at]
	}
}

func render(source string, width int, style Style) (out string, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("glamour: %v", cause)
		}
	}()
	renderer, err := style.renderer(width)
	if err != nil {
		return "", err
	}
	return renderer.Render(source)
}
