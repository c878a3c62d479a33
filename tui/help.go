package tui

import (
	"strings"

	"mergelog/model/query"
	"mergelog/model/text"
	"mergelog/tui/internal/cells"
)

func (a *app) helpKey(act action) {
	if act == stepBack || act == showHelp || act == quit || act == read {
		a.focus = a.under
		return
	}
	lines, _ := act.distance(a.layout.body)
	a.help.move(lines)
}

// helpLines lists any notices, then the keys in as many columns as fit, then the query terms.
func (a *app) helpLines() []string {
	t, width := a.theme, a.layout.width
	w := &pageWriter{request: request{width: width - 1}}
	if h := a.loading.history; h != nil && len(h.Notices) > 0 {
		for _, notice := range h.Notices {
			w.hanging(" ! ", t.warning.on(text.Line(notice)))
		}
		w.gap()
	}
	const keyWidth, columnWidth = 13, 52
	columns := make([][]string, clamp(width/columnWidth, 1, 3))
	for _, group := range keyGroups {
		shortest := &columns[0]
		for i := range columns {
			if len(columns[i]) < len(*shortest) {
				shortest = &columns[i]
			}
		}
		*shortest = append(*shortest, " "+t.accent.on(group.name))
		for _, b := range group.bindings {
			keys := strings.NewReplacer("down", "↓", "up", "↑", "right", "→", "left", "←", "pgdown", "pgdown", "pgup", "pgup", "shift+", "⇧").
				Replace(strings.Join(a.keys.keys[b.action], " "))
			*shortest = append(*shortest, "  "+t.number.on(cells.Fit(keys, max(keyWidth-2, cells.Width(keys)+1)))+b.help)
		}
		*shortest = append(*shortest, "")
	}
	for row, more := 0, true; more; row++ {
		line := ""
		more = false
		for _, column := range columns {
			more = more || row+1 < len(column)
			line += cells.Fit(lineAt(column, row), width/len(columns))
		}
		w.lines = append(w.lines, line)
	}
	w.lines = append(w.lines, " "+t.accent.on("Query terms")+t.subtle.on(" · all must hold · ~ marks an inferred label"))
	for _, e := range query.Examples {
		w.hanging("  "+t.number.on(cells.Fit(e.Term, 25)), e.Matches)
	}
	return w.lines
}
