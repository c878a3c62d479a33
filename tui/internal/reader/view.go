package reader

import (
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"mergelog/model/query"
	"mergelog/model/text"
	"mergelog/tui/internal/cells"
	"mergelog/tui/internal/screen"
	"mergelog/tui/internal/theme"
)

// barHeight is that of the tabs and the gap under them.
func barHeight(paneHeight int) int { return min(2, paneHeight/4) }

func (r *Model) tabName(t tab) string {
	h, m := r.asked.item.Snapshot, r.asked.merge()
	if t == filesTab && r.change != nil && r.change.Shows(h, m) {
		// The index counts a rename as two files.
		if n, known := r.change.Count(); known {
			return "Files " + text.Number(n)
		}
	}
	switch {
	case t == commitsTab:
		return "Commits " + text.Number(len(m.Commits))
	case t == filesTab && r.asked.item.Paths() != nil:
		return "Files " + text.Number(len(r.asked.item.Paths()))
	case t == filesTab:
		return "Files"
	case t == diffTab:
		return "Diff"
	case r.raw:
		return "Raw"
	}
	return "About"
}

func (r *Model) clickTab(x int) {
	for _, t := range tabs {
		x -= len(r.tabName(t)) + 2
		if x < 0 {
			r.tab = t
			return
		}
	}
}

// View draws the tabs, and the lines of the page that are in view.
func (r *Model) View(env screen.Env) []string {
	if r.asked.item.IsZero() {
		return nil
	}
	t := env.Theme
	var bar strings.Builder
	for _, tab := range tabs {
		switch name := r.tabName(tab); {
		case tab != r.tab:
			bar.WriteString(" " + t.Subtle.On(name) + " ")
		case t.ActiveTab == "":
			bar.WriteString("[" + name + "]")
		default:
			bar.WriteString(" " + t.ActiveTab.On(name) + " ")
		}
	}
	if r.showsChange() {
		lines := []string{cells.Spread(bar.String(), t.Subtle.On(r.change.Position()+" "), env.Width)}
		return append(lines[:changeBar(env)], r.change.View(underBar(env))...)
	}
	top, length, position := r.top(), len(r.page.lines), ""
	end := min(top+r.height, length)
	if length > r.height {
		position = t.Subtle.On(strconv.Itoa(100*end/length) + "% ")
	}
	lines := []string{cells.Spread(bar.String(), position, env.Width), ""}[:barHeight(env.Height)]
	for i := top; i < end; i++ {
		line := r.page.lines[i]
		if _, matches := slices.BinarySearch(r.page.matches, i); matches {
			line = highlightStyled(t, line, env.Results.Query)
		}
		lead := " "
		if r.page.commits != nil && env.Focused {
			if start, end := r.commitLines(min(r.commit, len(r.page.commits)-1)); start <= i && i < end {
				lead = t.Accent.On("▌")
			}
		}
		lines = append(lines, lead+line)
	}
	return lines
}

// highlightStyled marks the query's words in a line that has styles already.
func highlightStyled(t *theme.Theme, line string, q query.Query) string {
	plain := ansi.Strip(line)
	var out strings.Builder
	done := 0
	for _, span := range q.InText(plain) {
		from := cells.Width(plain[:span.From])
		out.WriteString(ansi.Cut(line, done, from) + t.Match.On(plain[span.From:span.To]))
		done = cells.Width(plain[:span.To])
	}
	return out.String() + ansi.TruncateLeft(line, done, "")
}
