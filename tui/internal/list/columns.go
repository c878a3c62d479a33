package list

import (
	"math/bits"
	"slices"
	"time"

	"mergelog/model"
	"mergelog/model/text"
	"mergelog/tui/internal/cells"
)

// column is a part of a row that gives way to the title.
type column uint8

// The columns, in the order in which they get room.
const (
	repoColumn column = iota
	dateColumn
	groupColumn
	authorColumn
	areaColumn
	kindColumn
	columnCount
)

// bounds are the narrowest that is worth reading, and the widest, of each column.
var bounds = [columnCount]struct{ least, most int }{
	repoColumn: {11, 20}, dateColumn: {7, 7}, groupColumn: {9, 15}, authorColumn: {8, 16}, areaColumn: {9, 18}, kindColumn: {7, 11},
}

// families are those of the labels that each column shows, if it shows labels.
var families = [columnCount][]string{groupColumn: {"sig", "team"}, areaColumn: {"area"}, kindColumn: {"kind"}}

// shortestTitle is the room that a title keeps in a pane of that width, with a cell for the mark of a cut.
func shortestTitle(width int) int {
	switch {
	case width >= 120:
		return 73
	case width >= 90:
		return 61
	}
	return 45
}

// value is what a column says of a row.
func (l *Model) value(c column, item model.Item) string {
	switch c {
	case repoColumn:
		if item.Snapshot.InWorkspace {
			return text.Line(item.Snapshot.Repo)
		}
	case dateColumn:
		return shortDate(item.Merge(), l.now)
	case authorColumn:
		return text.Line(item.Merge().Author)
	default:
		if label, ok := l.label(c, item); ok {
			return label.Mark() + text.Line(label.Value())
		}
	}
	return ""
}

// label prefers one that the query names, since that is why the row is there.
func (l *Model) label(c column, item model.Item) (first model.Label, found bool) {
	for _, label := range item.Labels() {
		switch {
		case !slices.Contains(families[c], label.Family()):
		case l.Query.Names(label):
			return label, true
		case !found:
			first, found = label, true
		}
	}
	return first, found
}

// shortDate gives the day while its year goes without saying, and after that the month.
func shortDate(m *model.Merge, now time.Time) string {
	if then := time.Unix(m.Time, 0); then.After(now.AddDate(0, -11, 0)) && then.Before(now.AddDate(0, 0, 7)) {
		return then.Format(" _2 Jan")
	}
	return m.Date()[:len("2006-01")]
}

// claim is a column's call for room.
type claim struct {
	column
	width int
	// dull is true if it says the same on nearly every row.
	dull bool
}

// claims come from rows spread over all the results, so that columns stay put while the list scrolls.
func (l *Model) claims() (claims []claim) {
	const sampleSize = 128
	step := max(1, len(l.Items)/sampleSize)
	for c := range columnCount {
		counts, width, sampled, commonest := map[string]int{}, 0, 0, 0
		for i := 0; i < len(l.Items); i += step {
			value := l.value(c, l.Items[i])
			counts[value]++
			width, sampled, commonest = max(width, cells.Width(value)), sampled+1, max(commonest, counts[value])
		}
		if width > 0 {
			// A number means nothing without its repository.
			dull := commonest*10 >= sampled*9 && (c != repoColumn || len(l.Query.Values("repo")) == 1 && commonest == sampled)
			claims = append(claims, claim{c, min(width, bounds[c].most), dull})
		}
	}
	return claims
}

// widths are those of a row's parts. A column of width 0 is left out.
type widths struct {
	slots   slots
	ref     int
	columns [columnCount]int
}

// share gives each claim in turn its least, and then up to half of what remains. Dull ones get what is left,
// and the repository gets its least even from the title.
func (w *widths) share(claims []claim, room int) {
	for _, dull := range []bool{false, true} {
		for _, c := range claims {
			if least := min(c.width, bounds[c.column].least); c.dull == dull && (least < room || c.column == repoColumn && !dull) {
				w.columns[c.column], room = least, room-least-1
			}
		}
		for _, c := range claims {
			if c.dull == dull && w.columns[c.column] > 0 {
				more := min(max(0, room/2), c.width-w.columns[c.column])
				w.columns[c.column], room = w.columns[c.column]+more, room-more
			}
		}
	}
}

func (l *Model) widths(width, height int) (w widths) {
	for _, h := range l.History.Snapshots {
		w.slots |= slotsInRange(h)
	}
	for _, it := range l.entries[l.top:min(len(l.entries), l.top+height)] {
		w.ref, w.slots = max(w.ref, cells.Width(it.item.Merge().Ref())), w.slots|slotsOf(it.item)
	}
	if l.claimed == nil {
		l.claimed = l.claims()
	}
	w.share(l.claimed, width-l.margins()-w.lead()-shortestTitle(width))
	return w
}

// lead is the width of what stands before the title.
func (w *widths) lead() int {
	return w.columns[repoColumn] + min(1, w.columns[repoColumn]) + w.ref + bits.OnesCount8(uint8(w.slots)) + 1
}

// margins are the cursor's cell, the gutter, and the cell before the pane's edge.
func (l *Model) margins() int {
	if l.grouped {
		return 5
	}
	return 3
}
