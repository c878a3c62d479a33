package tui

import (
	"slices"
	"strings"

	"mergelog/model/text"
	"mergelog/tui/internal/cells"
)

// layout is the window, and how it is shared out. A pane of width 0 is hidden.
type layout struct {
	width, height      int
	list, detail, body int
}

const (
	minSplitWidth = 100
	// Below minRuledHeight the two rules go, and below minFramedHeight all but the panes.
	minRuledHeight  = 10
	minFramedHeight = 5
)

func (l *layout) split() bool { return l.width >= minSplitWidth }

func (l *layout) arrange(reading, diff bool) {
	switch {
	case reading && (diff || !l.split()):
		l.list, l.detail = 0, l.width
	case l.split():
		l.detail = min(l.width*45/100, 100)
		l.list = l.width - l.detail - 1
	default:
		l.list, l.detail = l.width, 0
	}
	l.body = l.height - 2*l.bodyTop() + min(1, l.bodyTop())
}

func (l *layout) bodyTop() int {
	switch {
	case l.height >= minRuledHeight:
		return 3
	case l.height >= minFramedHeight:
		return 2
	}
	return 0
}

func (l *layout) detailLeft() int { return l.width - l.detail }

func lineAt(lines []string, i int) string {
	if i < len(lines) {
		return lines[i]
	}
	return ""
}

// paragraph sets a message off from the edges of an otherwise empty pane.
func paragraph(p paint, message string, width int) []string {
	lines := []string{""}
	for _, line := range cells.Wrap(cells.ExpandTabs(text.Safe(message)), min(width-4, 76)) {
		lines = append(lines, "  "+p.on(line))
	}
	return lines
}

func (a *app) View() string {
	l, t := a.layout, a.theme
	if l.width < 1 || l.height < 1 {
		return ""
	}
	left, right := a.panes()
	divider, top, bottom := "", strings.Repeat("─", l.width), strings.Repeat("─", l.width)
	if a.focus == onHelp || a.focus == onActivity {
		l.list, l.detail = l.width, 0
	} else if l.list > 0 && l.detail > 0 {
		divider = t.rule.on("│")
		top = strings.Repeat("─", l.list) + "┬" + strings.Repeat("─", l.detail)
		bottom = strings.Replace(top, "┬", "┴", 1)
	}
	body := make([]string, l.body)
	for i := range body {
		body[i] = cells.Fit(lineAt(left, i), l.list) + divider + cells.Cut(lineAt(right, i), l.detail)
	}
	if l.bodyTop() == 0 {
		return strings.Join(body, "\n")
	}
	bottom, footer := a.foot(bottom)
	if l.bodyTop() == 3 {
		body = slices.Concat([]string{t.rule.on(top)}, body, []string{bottom})
	}
	frame := slices.Concat([]string{a.header(), a.queryLine()}, body, []string{footer})
	return strings.Join(frame, "\n")
}

func (a *app) panes() (left, right []string) {
	l, t := a.layout, a.theme
	switch {
	case a.focus == onHelp:
		return a.helpLines()[a.help.offset:], nil
	case a.focus == onActivity:
		return a.activity.view(t, l.width, l.body), nil
	case a.focus == onPicker:
		left = a.picker.view(t, l.list, l.body, a.loading.busy)
	case len(a.list.items) == 0 && l.list == 0:
		return nil, paragraph("", a.whyEmpty(), l.detail)
	case len(a.list.items) == 0:
		left = paragraph("", a.whyEmpty(), l.list)
	case l.list > 0:
		left = a.list.view(t, l.list, l.body, a.focus != onDetail)
	}
	return left, a.detail.view(t, l.detail)
}

// whyEmpty says why there are no rows, and what to do.
func (a *app) whyEmpty() string {
	r, key := &a.list.results, a.keys.first
	switch {
	case r.history == nil:
		return "Reading the history…"
	case r.history.Partial:
		return "No match so far; still reading the history…"
	case len(r.history.Graph.Commits) == 0:
		return "This repository has no commits yet. Press " + key(reload) + " to look again, or try mergelog --demo."
	case len(r.history.Rows) == 0:
		return r.history.Range + " holds no commits. Press " + key(pickRange) + " to pick a branch or range; in A..B the older one comes first."
	}
	advice := []string{"No merge matches."}
	advice = append(advice, r.Hints...)
	if r.Hidden > 0 {
		advice = append(advice, "Add is:any to see "+text.Count(r.Hidden, "matching direct commit")+".")
	}
	if r.history.NoInfer {
		advice = append(advice, "Inferred labels are off; "+key(toggleInfer)+" turns them on.")
	}
	if a.focus != onQuery {
		advice = append(advice, "Press "+key(editQuery)+" to change the query, or "+key(stepBack)+" to clear it.")
	}
	return strings.Join(advice, "\n\n")
}
