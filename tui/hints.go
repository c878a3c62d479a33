package tui

import (
	"slices"

	"mergelog/tui/internal/cells"
	"mergelog/tui/internal/screen"
)

// hint is some keys and a word for what they do.
type hint struct {
	keys, does string
	rank       screen.Rank
}

// hinted reports whether a key that works everywhere is worth its room on the top screen.
func (a *app) hinted(key screen.Key) bool {
	return len(a.stack) == 1 || key.Action == screen.Help || key.Group == screen.Sharing && key.Action != readNotes && a.top() == a.right()
}

// hints come from the records of the keys that would be obeyed now.
func (a *app) hints() (hints []hint) {
	var seen []screen.Action
	for i, offer := range a.offers() {
		for _, key := range offer.keys {
			shadowed := slices.Contains(seen, key.Action)
			seen = append(seen, key.Action)
			isObeyed := !shadowed && len(a.keys.Of(key.Action)) > 0
			if key.Hint == "" || !isObeyed || i > 0 && !a.hinted(key) {
				continue
			}
			name := screen.Glyphs(a.keys.First(key.Action))
			if last := len(hints) - 1; last >= 0 && hints[last].does == key.Hint {
				hints[last].keys += " " + name
			} else {
				hints = append(hints, hint{name, key.Hint, key.Rank})
			}
		}
	}
	slices.SortStableFunc(hints, func(x, y hint) int { return int(x.rank - y.rank) })
	return hints
}

// hintLine drops hints until they fit, but never the ways out.
func (a *app) hintLine() (line string) {
	hints, width := a.hints(), 0
	size := func(h hint) int { return cells.Width(h.keys) + len(h.does) + 3 }
	for _, h := range hints {
		width += size(h)
	}
	for i := len(hints) - 1; i >= 0 && width > a.layout.width; i-- {
		if hints[i].rank != screen.Exit {
			width -= size(hints[i])
			hints = slices.Delete(hints, i, i+1)
		}
	}
	for _, h := range hints {
		line += " " + a.theme.Bold.On(h.keys) + " " + a.theme.Subtle.On(h.does) + " "
	}
	return line
}
