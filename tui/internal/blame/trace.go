package blame

import (
	"context"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"mergelog/model"
	"mergelog/model/repository"
	"mergelog/model/text"
	"mergelog/tui/internal/cells"
	"mergelog/tui/internal/code"
	"mergelog/tui/internal/screen"
	"mergelog/tui/internal/scroll"
)

// Trace is the screen that lists a trace's frames, each with its merge.
type Trace struct {
	inquiry
	input, dir string
	trace      *model.Trace
	// newest is the row of the latest merge, which is the first suspect.
	newest model.Row
}

// OfTrace returns the screen for a trace, given by a user who stands in dir.
func OfTrace(input, dir string) *Trace { return &Trace{input: input, dir: dir} }

// frameRows is how many rows a frame is drawn in. The cursor takes a frame at a time, so the window counts each as one.
const frameRows = 3

// Pane is the whole window.
func (*Trace) Pane() screen.Pane { return screen.Whole }

// Len is the number of frames.
func (t *Trace) Len() int {
	if t.trace == nil {
		return 0
	}
	return len(t.trace.Frames)
}

// Height is 1; see frameRows.
func (*Trace) Height(int) int { return 1 }

func (t *Trace) frame() model.Frame { return t.trace.Frames[t.window.Cursor.Item] }

// Sync blames the frames.
func (t *Trace) Sync(env screen.Env) screen.Request {
	if env.Width == 0 {
		return nil
	}
	if t.height = max(1, (env.Height-len(t.lead(env)))/frameRows); t.Len() > 0 {
		return t.follow(t.frame().BlamedLine)
	}
	input, dir := t.input, t.dir
	return t.ask(env, func(ctx context.Context, source repository.Files, h *model.Snapshot) (tea.Msg, error) {
		return source.Trace(ctx, h.TipLine(), input, dir)
	})
}

// Update takes the frames, and the mouse.
func (t *Trace) Update(env screen.Env, msg tea.Msg) screen.Request {
	switch msg := msg.(type) {
	case *model.Trace:
		t.trace, t.newest = msg, model.NoRow
		for _, f := range msg.Frames {
			if f.Row != model.NoRow && (t.newest == model.NoRow || f.Row < t.newest) {
				t.newest = f.Row
			}
		}
	case screen.Click:
		t.update(t, 0, screen.Click{Y: (msg.Y - len(t.lead(env))) / frameRows})
	default:
		t.update(t, 0, msg)
	}
	return nil
}

// Keys lead to a frame's merge, or to its file.
func (t *Trace) Keys(screen.Env) []screen.Key {
	return append(t.keys(t, func() model.BlamedLine { return t.frame().BlamedLine }),
		screen.Key{Action: screen.Blame, Hint: "blame", Do: func() screen.Request {
			if t.Len() == 0 {
				return nil
			}
			return screen.Push{Screen: At(model.Hash{}, t.frame().Place)}
		}})
}

func (t *Trace) lead(env screen.Env) []string {
	const maxNotices = 2
	title := " " + env.Theme.Accent.On("Trace")
	if t.trace == nil {
		return []string{title}
	}
	notices := t.trace.Notices
	title += env.Theme.Subtle.On(" · " + text.Count(t.Len(), "frame") + " in this repository")
	if len(notices) > maxNotices {
		title += env.Theme.Subtle.On(" · " + text.Count(len(notices)-maxNotices, "more warning") + " after quitting")
	}
	return append(append([]string{title}, warnings(env, notices[:min(len(notices), maxNotices)]...)...), "")
}

// View draws each frame's place, its code and its merge.
func (t *Trace) View(env screen.Env) []string {
	th, lines := env.Theme, t.lead(env)
	if t.trace == nil {
		return append(lines, t.waiting(env)...)
	}
	for spot := range t.window.Rows(t, t.height, 0) {
		f, mark := t.trace.Frames[spot.Item], ""
		if f.Row == t.newest && f.Row != model.NoRow && t.Len() > 1 {
			mark = th.Warning.On("newest ")
		}
		for _, line := range [frameRows]string{
			cells.Spread(th.Bold.On(text.Line(f.String())), mark, env.Width-1),
			"  " + strings.TrimSpace(code.Shown(text.Cut(f.Text, 1000))),
			"  " + t.describe(th, f.Row, env.Width-4),
		} {
			lines = append(lines, th.ListLine(line, env.Width, spot == (scroll.Spot{Item: t.window.Cursor.Item}), true))
		}
	}
	return lines
}
