package blame

import (
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"mergelog/model"
	"mergelog/model/repository"
	"mergelog/model/text"
	"mergelog/tui/internal/cells"
	"mergelog/tui/internal/code"
	"mergelog/tui/internal/screen"
	"mergelog/tui/internal/scroll"
	"mergelog/tui/internal/theme"
)

// Trace is the screen for a stack trace. It lists the frames, each with its merge, or under a range the suspects of them all.
type Trace struct {
	inquiry
	request model.TraceRequest
	trace   *model.Trace
	// newest is the row of the latest merge, which without a range is the first suspect.
	newest model.Row

	suspects     [][]model.Charge
	showSuspects bool
	// otherWindow keeps the place in the list that is not on show.
	otherWindow scroll.Window
}

// OfTrace returns the screen for a trace, given by a user who stands in dir.
func OfTrace(input, dir string) *Trace {
	return &Trace{request: model.TraceRequest{Text: input, Dir: dir}}
}

// The rows that a frame and a suspect are drawn in. The cursor takes one at a time, so the window counts each as one.
const frameRows, suspectRows = 3, 2

func (t *Trace) itemRows() int {
	if t.showSuspects {
		return suspectRows
	}
	return frameRows
}

// Pane is the whole window.
func (*Trace) Pane() screen.Pane { return screen.Whole }

// Len is the number of frames, or of suspects.
func (t *Trace) Len() int {
	switch {
	case t.trace == nil:
		return 0
	case t.showSuspects:
		return len(t.suspects)
	}
	return len(t.trace.Frames)
}

// Height is 1; see frameRows.
func (*Trace) Height(int) int { return 1 }

// charge returns the frame under the cursor with its first suspect, or the suspect with its nearest frame.
func (t *Trace) charge() model.Charge {
	if t.showSuspects {
		return t.suspects[t.window.Cursor.Item][0]
	}
	frame := &t.trace.Frames[t.window.Cursor.Item]
	if len(frame.Suspects) > 0 {
		return model.Charge{Suspect: frame.Suspects[0], Frame: frame}
	}
	return model.Charge{Suspect: model.Suspect{Row: frame.Row}, Frame: frame}
}

// Sync looks into the frames.
func (t *Trace) Sync(env screen.Env) screen.Request {
	if env.Width == 0 {
		return nil
	}
	t.height = max(1, (env.Height-len(t.lead(env))-t.detailRows(env))/t.itemRows())
	if t.Len() > 0 {
		return t.follow(t.charge().Row)
	}
	request := t.request
	return t.ask(env, func(ctx context.Context, source repository.Files, h *model.Snapshot) (tea.Msg, error) {
		return source.Trace(ctx, h, request)
	})
}

// Update takes the frames, and the mouse.
func (t *Trace) Update(env screen.Env, msg tea.Msg) screen.Request {
	switch msg := msg.(type) {
	case *model.Trace:
		t.trace, t.newest, t.suspects = msg, model.NoRow, msg.Suspects()
		t.showSuspects = t.suspects != nil
		for _, f := range msg.Frames {
			if f.Row != model.NoRow && (t.newest == model.NoRow || f.Row < t.newest) {
				t.newest = f.Row
			}
		}
	case screen.Click:
		if item := (msg.Y - len(t.lead(env))) / t.itemRows(); item < t.height {
			t.update(t, 0, screen.Click{Y: item})
		}
	default:
		t.update(t, 0, msg)
	}
	return nil
}

// Keys lead to a merge, or to a frame's file.
func (t *Trace) Keys(screen.Env) []screen.Key {
	keys := t.keys(t, func() model.Origin { return t.charge().Frame.Origin })
	if t.trace != nil && t.trace.InRange {
		keys = t.suspectKeys()
	}
	inFile := func(open func(model.Place) screen.Screen) func() screen.Request {
		return func() screen.Request {
			if t.Len() == 0 {
				return nil
			}
			if frame := t.charge().Frame; frame.Outside {
				return screen.Say("That file is in " + text.Line(frame.Dependency) + ", outside this repository")
			}
			return screen.Push{Screen: open(t.charge().Frame.Place)}
		}
	}
	return append(keys,
		screen.Key{Action: screen.Blame, Hint: "blame", Do: inFile(func(p model.Place) screen.Screen { return At(model.Hash{}, p) })},
		screen.Key{Action: HistoryAction, Hint: "history", Do: inFile(func(p model.Place) screen.Screen { return HistoryOf(model.Hash{}, p) })})
}

func (t *Trace) lead(env screen.Env) []string {
	const maxNotices = 2
	th := env.Theme
	if t.trace == nil {
		return []string{" " + th.Accent.On("Trace")}
	}
	notices, frames := t.trace.Notices, text.Count(len(t.trace.Frames), "frame")
	title := " " + th.Accent.On("Trace") + th.Subtle.On(" · "+frames+" in this repository")
	if t.trace.InRange {
		title = t.tabs(th, frames)
	}
	if len(notices) > maxNotices {
		title += th.Subtle.On(" · " + text.Count(len(notices)-maxNotices, "more warning") + " after quitting")
	}
	return slices.Concat([]string{title}, warnings(env, t.trace.Verdict(t.history.Range)), warnings(env, notices[:min(len(notices), maxNotices)]...), []string{""})
}

// View draws the frames or the suspects.
func (t *Trace) View(env screen.Env) []string {
	lines := t.lead(env)
	if t.trace == nil {
		return append(lines, t.waiting(env)...)
	}
	draw := t.drawFrame
	if t.showSuspects {
		draw = t.drawSuspect
	}
	for spot := range t.window.Rows(t, t.height, 0) {
		for _, line := range draw(env, spot.Item) {
			lines = append(lines, env.Theme.ListLine(line, env.Width, spot == (scroll.Spot{Item: t.window.Cursor.Item}), true))
		}
	}
	return t.withDetail(env, lines)
}

// drawFrame gives a frame's place, its code and its merge.
func (t *Trace) drawFrame(env screen.Env, item int) []string {
	th, f := env.Theme, &t.trace.Frames[item]
	var mark, merge string
	switch {
	case len(f.Suspects) > 0:
		mark = th.Subtle.On(text.Count(len(f.Suspects), "suspect") + " ")
		merge = changedWord(th, f.Suspects[0].Changed) + " " + t.describe(th, f.Suspects[0].Row, env.Width-5-changedWidth)
	case t.trace.InRange:
		merge = th.Subtle.On("no suspect")
	default:
		merge = t.describeOrigin(env, f.Origin, env.Width-4)
		if f.Row == t.newest && f.Row != model.NoRow && t.Len() > 1 {
			mark = th.Warning.On("newest ")
		}
	}
	place := keepEnd(text.Line(f.String()), env.Width-2-cells.Width(mark))
	return []string{cells.Spread(th.Bold.On(place), mark, env.Width-1), "  " + codeOf(th, f), "  " + merge}
}

func codeOf(th *theme.Theme, f *model.Frame) string {
	const longest = 1000
	if f.Outside {
		return th.Subtle.On("in " + text.Line(f.Dependency))
	}
	return strings.TrimSpace(code.Shown(text.Cut(f.Text, longest)))
}

// keepEnd shortens a path by its first folders.
func keepEnd(path string, width int) string {
	for rest, cut := path, true; cut && cells.Width(path) > width; {
		_, rest, cut = strings.Cut(rest, "/")
		if cut {
			path = "…/" + rest
		}
	}
	return path
}
