package tui

import (
	"os"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"mergelog/model/query"
	"mergelog/tui/internal/cells"
	"mergelog/tui/internal/markdown"
)

// palette names a theme's colours.
type palette struct {
	accent, number, subtle, rule, match, sig, area, added, deleted, warning, selection string
}

var palettes = map[string]palette{
	"dark":  {"111", "179", "245", "239", "213", "79", "146", "114", "203", "215", "237"},
	"light": {"26", "130", "242", "250", "162", "29", "61", "28", "160", "166", "254"},
	// Until the terminal says which it is, its own colours are the ones sure to be legible.
	"auto": {"4", "6", "8", "8", "5", "2", "6", "2", "1", "1", ""},
}

// paint is a Lip Gloss style reduced to its opening sequence. Rendering a style
// for each of a frame's hundreds of pieces would cost more than the rest of the frame.
type paint string

func (p paint) on(s string) string {
	if p == "" || s == "" {
		return s
	}
	return string(p) + s + cells.Reset
}

// under styles text that has styles of its own.
func (p paint) under(s string) string {
	return p.on(strings.ReplaceAll(s, cells.Reset, cells.Reset+string(p)))
}

type theme struct {
	bold, accent, number, subtle, rule, match, sig, area, added, deleted, warning, selection, activeTab paint

	markdown markdown.Style
}

func newTheme(name string, profile termenv.Profile) *theme {
	renderer := lipgloss.NewRenderer(os.Stdout)
	renderer.SetColorProfile(profile)
	plain, p := renderer.NewStyle(), palettes[name]
	reduce := func(style lipgloss.Style) paint {
		open, _, _ := strings.Cut(style.Render("x"), "x")
		return paint(open)
	}
	colour := func(c string) lipgloss.Style { return plain.Foreground(lipgloss.Color(c)) }
	custom := os.Getenv("GLAMOUR_STYLE")
	if custom == "auto" {
		custom = ""
	}
	t := &theme{
		bold: reduce(plain.Bold(true)), accent: reduce(colour(p.accent).Bold(true)), number: reduce(colour(p.number)),
		subtle: reduce(colour(p.subtle)), rule: reduce(colour(p.rule)), match: reduce(colour(p.match).Bold(true)),
		sig: reduce(colour(p.sig)), area: reduce(colour(p.area)), added: reduce(colour(p.added)),
		deleted: reduce(colour(p.deleted)), warning: reduce(colour(p.warning)),
		selection: reduce(plain.Background(lipgloss.Color(p.selection))),
		activeTab: reduce(colour(p.accent).Bold(true).Underline(true)),
		markdown:  markdown.Style{Profile: profile, Custom: custom, Heading: p.accent, Code: p.number, Subtle: p.subtle},
	}
	if name == "auto" {
		// Some colour schemes make colour 8 the background.
		t.subtle, t.rule, t.markdown.Subtle = reduce(plain.Faint(true)), reduce(plain.Faint(true)), p.accent
	}
	return t
}

// highlight paints the spans of s as matches, and the rest in base.
func (t *theme) highlight(s string, spans []query.Span, base paint) string {
	var out strings.Builder
	done := 0
	for _, span := range spans {
		out.WriteString(base.on(s[done:span.From]) + t.match.on(s[span.From:span.To]))
		done = span.To
	}
	return out.String() + base.on(s[done:])
}

// listLine fits a line of a list beside the cursor's column. The glyph is for terminals without colour.
func (t *theme) listLine(line string, width int, selected, focused bool) string {
	line = cells.Fit(line, width-1)
	switch {
	case !selected:
		return " " + line
	case focused:
		return t.selection.under(t.accent.on("▌") + line)
	}
	return t.subtle.on("▌") + line
}
