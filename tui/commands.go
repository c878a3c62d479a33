package tui

import (
	"context"
	"errors"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"mergelog/model/text"
	"mergelog/tui/internal/cells"
	"mergelog/tui/internal/screen"
	"mergelog/tui/internal/sheet"
	"mergelog/tui/internal/theme"
	"mergelog/tui/internal/tools"
)

// commandKeys are the records of the user's own commands.
func (a *app) commandKeys() (keys []screen.Key) {
	for i, c := range a.userCommands {
		key := screen.Key{Action: a.keys.Commands[i], Hint: c.Name, Do: func() screen.Request { return a.prepare(c) }}
		if a.list.Ticks() > 0 {
			key.Rank = screen.Urgent
		}
		keys = append(keys, key)
	}
	return keys
}

// prepare makes out every step before the first runs, so that a bad template changes nothing.
func (a *app) prepare(c tools.Command) screen.Request {
	var steps []tools.Step
	for _, item := range slices.Backward(a.chosen()) {
		step, err := c.For(item, a.repos.Of(item.Snapshot).Directory())
		if err == nil && step.Dir == "" {
			err = errors.New("the demo has no directory to run " + c.Name + " in")
		}
		if err != nil {
			return screen.Warn(err.Error())
		}
		steps = append(steps, step)
	}
	run := func() screen.Request { a.runSteps(c.Name, steps); return nil }
	switch {
	case steps == nil:
		return nil
	case !c.Confirm:
		return run()
	}
	return screen.Push{Screen: &sheet.Model{
		Title: "Run " + c.Name + " on " + text.Count(len(steps), "merge") + "?", Verb: "run", Accept: run, Also: screen.Fixed("y"),
		Lay: func(_ context.Context, t *theme.Theme, width int) (lines []string) {
			for _, step := range steps {
				lines = append(lines, cells.Cut(t.Number.On(text.Line(step.Item.Ref()))+" "+text.Line(step.Item.Merge().Title), width))
				lines = append(lines, cells.Hang("  ", t.Subtle.On(step.String()), width)...)
			}
			return lines
		},
	}}
}

// ranMsg ends a run of a command, of which some steps succeeded.
type ranMsg struct {
	name  string
	steps []tools.Step
	done  int
	err   error
}

func (a *app) runSteps(name string, steps []tools.Step) {
	done := 0
	a.lendThen(func() (err error) {
		done, err = tools.Run(steps)
		return err
	}, func(err error) tea.Msg { return ranMsg{name, steps, done, err} })
}

// commandRan leaves only the untried rows marked: one that failed is finished or given up by hand.
// It reloads, since the command may have changed the repository.
func (a *app) commandRan(ran ranMsg) {
	a.terminalReturned(nil)
	for _, step := range ran.steps[:min(ran.done+1, len(ran.steps))] {
		a.list.Untick(step.Item)
	}
	a.flash = flashMsg{text: "Ran " + ran.name + " on " + text.Count(ran.done, "merge")}
	if ran.err != nil {
		a.flash, a.ahead = flashMsg{ran.name + " " + ran.err.Error(), true}, nil
	}
	a.perform(nil, a.reload())
}
