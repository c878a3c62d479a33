package blame

import (
	"strings"

	"mergelog/model"
	"mergelog/model/text"
	"mergelog/tui/internal/cells"
	"mergelog/tui/internal/screen"
	"mergelog/tui/internal/theme"
)

// This file is the part of the Trace screen that is there only under a range.

func (t *Trace) suspectKeys() []screen.Key {
	read := func() screen.Request {
		if t.Len() == 0 || t.charge().Row == model.NoRow {
			return screen.Say("This frame has no suspect")
		}
		return screen.Visit{Item: t.history.Item(t.charge().Row), At: t.charge().At}
	}
	turn := func() screen.Request {
		if t.suspects != nil {
			t.showSuspects, t.window, t.otherWindow = !t.showSuspects, t.otherWindow, t.window
		}
		return nil
	}
	other := ""
	if t.showSuspects {
		other = "frames"
	} else if t.suspects != nil {
		other = "suspects"
	}
	return append(t.moves(t),
		screen.Key{Action: screen.Enter, Hint: "read the change", Do: read},
		screen.Key{Action: screen.PrevTab, Do: turn}, screen.Key{Action: screen.NextTab, Hint: other, Do: turn})
}

func (t *Trace) tabs(th *theme.Theme, frames string) string {
	tab := func(name string, active bool) string {
		if active {
			return th.Accent.On("[" + name + "]")
		}
		return th.Subtle.On(" " + name + " ")
	}
	about := " in " + text.Line(t.history.Range)
	if t.showSuspects {
		about += ", likeliest first"
	}
	return " " + tab(text.Count(len(t.suspects), "suspect"), t.showSuspects) + " " + tab(frames, !t.showSuspects) + th.Subtle.On(about)
}

const changedWidth = len("dependency")

func changedWord(th *theme.Theme, c model.Changed) string {
	paint := map[model.Changed]theme.Paint{model.ChangedLine: th.Warning, model.ChangedFunction: th.Bold, model.ChangedDependency: th.SIG, model.ChangedFile: th.Subtle}
	return paint[c].On(cells.Fit(c.String(), changedWidth))
}

// reason says what a merge changed of a frame.
func reason(th *theme.Theme, c model.Charge, width int) string {
	width -= changedWidth + 1
	what := keepEnd(text.Line(c.Frame.String()), width)
	switch c.Changed {
	case model.ChangedDependency:
		what = text.Line(c.Bump.Name + " " + c.Bump.Step())
	case model.ChangedFunction:
		name := text.Line(c.Frame.Function) + ", "
		what = name + keepEnd(text.Line(c.Frame.String()), width-cells.Width(name))
	}
	return changedWord(th, c.Changed) + " " + cells.Cut(what, width)
}

// drawSuspect gives a merge, and its nearest change.
func (t *Trace) drawSuspect(env screen.Env, item int) []string {
	th, charges, more := env.Theme, t.suspects[item], ""
	if len(charges) > 1 {
		more = th.Subtle.On(" +" + text.Number(len(charges)-1) + " more")
	}
	return []string{t.describe(th, charges[0].Row, env.Width-2), "  " + reason(th, charges[0], env.Width-4-cells.Width(more)) + more}
}

// detailRows is the room under the suspects for all that the cursor's one changed.
func (t *Trace) detailRows(env screen.Env) int {
	const least, most = 3, 9
	if !t.showSuspects || env.Height/4 < least {
		return 0
	}
	return min(env.Height/4, most)
}

// withDetail lists the cursor's charges, each with its frame's code if all have room for that.
func (t *Trace) withDetail(env screen.Env, lines []string) []string {
	th, rows := env.Theme, t.detailRows(env)
	if rows == 0 {
		return lines
	}
	lines = append(lines, make([]string, max(0, env.Height-rows-len(lines)))...)
	charges := t.suspects[t.window.Cursor.Item]
	heading := "╌ what " + t.history.Merges[charges[0].Row].Ref() + " changed "
	lines = append(lines, th.Subtle.On(heading)+th.Rule.On(strings.Repeat("╌", max(0, env.Width-cells.Width(heading)))))
	for i, c := range charges {
		if i == rows-2 && len(charges) > rows-1 {
			return append(lines, " "+th.Subtle.On("and "+text.Count(len(charges)-i, "more frame")))
		}
		lines = append(lines, " "+reason(th, c, env.Width-2))
		if 2*len(charges) < rows {
			under := codeOf(th, c.Frame)
			if c.Changed == model.ChangedDependency {
				under = th.Subtle.On("in " + text.Line(c.Bump.File))
			}
			lines = append(lines, cells.Spaces(changedWidth+4)+under)
		}
	}
	return lines
}
