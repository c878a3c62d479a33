package tui

import (
	"strconv"
	"strings"

	"mergelog/model"
	"mergelog/model/text"
	"mergelog/tui/internal/cells"
)

// columns are the widths of a row's parts; one that is 0 is left out.
type columns struct{ ref, labels, author, date int }

func (l *list) columns(width, height int) (c columns) {
	for _, it := range l.items[l.top:min(len(l.items), l.top+height)] {
		c.ref = max(c.ref, len(l.history.Merges[it.row].Ref()))
	}
	if width >= 60 {
		c.date = len("2006-01-02")
	}
	switch {
	case width >= 125:
		c.labels, c.author = 28, 14
	case width >= 105:
		c.labels, c.author = 16, 12
	case width >= 84:
		c.labels = 14
	case width >= 78:
		c.labels = 10
	}
	return c
}

func (l *list) view(t *theme, width, height int, focused bool) []string {
	var lines []string
	c := l.columns(width, height)
	for i := l.top; i < len(l.items) && len(lines) < height; i++ {
		it := l.items[i]
		add := func(line string) { lines = append(lines, t.listLine(line, width, i == l.cursor, focused)) }
		switch it.kind {
		case tagItem:
			add(l.tagLine(t, it, width-2))
		case batchItem:
			add(l.batchLine(t, it))
		default:
			gutter, below := l.gutter(i)
			add(t.subtle.on(gutter) + l.mergeLine(t, it, c, width-2-cells.Width(gutter)))
			if snippet := text.Line(l.snippet(it)); snippet != "" {
				add(t.subtle.on(below) + cells.Spaces(c.ref+1) + t.highlight(snippet, l.query.InText(snippet), t.subtle))
			}
		}
	}
	return lines
}

// gutter brackets neighbours from one batch; below continues it under a snippet.
func (l *list) gutter(i int) (gutter, below string) {
	switch l.items[i].kind {
	case memberItem:
		return "  ", "  "
	case bystanderItem:
		return "· ", "  "
	}
	batch := l.history.BatchOf(l.items[i].row)
	with := func(j int) bool {
		return batch != nil && j >= 0 && j < len(l.items) && l.items[j].kind == mergeItem && l.history.BatchOf(l.items[j].row) == batch
	}
	switch above, under := with(i-1), with(i+1); {
	case l.grouped:
		return "", ""
	case above && under:
		return "│", "│"
	case under:
		return "╭", "│"
	case above:
		return "╰", " "
	}
	return " ", " "
}

func (l *list) mergeLine(t *theme, it item, c columns, width int) string {
	m := &l.history.Merges[it.row]
	var right string
	// Where there are no labels, the title has their room.
	if chips := l.labelChips(t, it.row, c.labels); c.labels > 0 && chips != "" {
		right += " " + cells.Fit(chips, c.labels)
	}
	if c.author > 0 {
		right += " " + t.subtle.on(cells.Fit(text.Line(m.Author), c.author))
	}
	if c.date > 0 {
		right += " " + t.subtle.on(m.Date())
	}
	title, plain, number := text.Line(m.Title), paint(""), t.number
	if it.kind == bystanderItem {
		plain, number = t.subtle, t.subtle
	}
	left := number.on(cells.Fit(m.Ref(), c.ref)) + " "
	for _, badge := range m.Badges() {
		if badge == "action-required" || badge == "reverted" {
			left += t.warning.on("["+strings.TrimSuffix(badge, "-required")+"]") + " "
		} else if badge != "revert" || !strings.HasPrefix(title, "Revert") {
			left += t.subtle.on("["+badge+"]") + " "
		}
	}
	return cells.Fit(left+t.highlight(title, l.query.InTitle(title), plain), width-cells.Width(right)) + right
}

// labelChips shows SIGs, areas and teams: the first, and as many more as fit
// whole. Those that the query names come first, since they are why the row is there.
func (l *list) labelChips(t *theme, row model.Row, width int) string {
	var asked, others []string
	for _, family := range []string{"sig", "area", "team"} {
		for _, label := range l.history.LabelsOf(row) {
			if label.Family() != family {
				continue
			}
			chip := t.labelPaint(label).on(label.Mark() + text.Line(label.Value()))
			if l.query.Names(label) {
				asked = append(asked, chip)
			} else {
				others = append(others, chip)
			}
		}
	}
	chips := ""
	for _, chip := range append(asked, others...) {
		if chips == "" {
			chips = chip
		} else if cells.Width(chips+" "+chip) <= width {
			chips += " " + chip
		}
	}
	return chips
}

func (t *theme) labelPaint(l model.Label) paint {
	if l.Family() == "sig" {
		return t.sig
	}
	return t.area
}

func (l *list) batchLine(t *theme, it item) string {
	b := l.history.BatchOf(it.row)
	arrow, name := "▾ ", "batch of "+strconv.Itoa(len(b.Members))
	if l.folded[l.batchKey(b)] {
		arrow = "▸ "
	}
	about := " · " + l.history.Merges[b.Members[0]].Date()
	if b.Inferred {
		name, about = "~"+name, about+" · inferred"
	}
	if int(it.count) < len(b.Members) && l.whole[l.batchKey(b)] {
		about += " · " + strconv.Itoa(int(it.count)) + " matching"
	} else if int(it.count) < len(b.Members) {
		about += " · " + strconv.Itoa(int(it.count)) + " shown"
	}
	return t.accent.on(arrow+name) + t.subtle.on(about)
}

func (l *list) tagLine(t *theme, it item, width int) string {
	name := " " + text.Line(l.tags[it.tag].name) + " "
	if it.count > 1 {
		name += "and " + text.Count(int(it.count-1), "later tag") + " "
	}
	return t.rule.on("──") + t.added.on(name) + t.rule.on(strings.Repeat("─", max(0, width-2-cells.Width(name))))
}
