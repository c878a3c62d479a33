package tui

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"
)

// job is a slot for one piece of background work. Starting another cancels the
// last, and its answers, even those already on their way, are dropped.
type job struct {
	cancel context.CancelFunc
	// unanswered is true from the start until the first answer, or the end.
	unanswered bool
}

// jobMsg is one answer. Delivering it returns the command that waits for the next.
type jobMsg struct {
	stale   func() bool
	deliver func() tea.Cmd
}

// start runs work in the background, and has Update call receive with each answer.
func (j *job) start(work func(ctx context.Context, send func(tea.Msg)), receive func(tea.Msg)) tea.Cmd {
	j.stop()
	ctx, cancel := context.WithCancel(context.Background())
	j.cancel, j.unanswered = cancel, true
	answers := make(chan tea.Msg, 64)
	var next tea.Cmd
	next = func() tea.Msg {
		answer, more := <-answers
		return jobMsg{func() bool { return ctx.Err() != nil }, func() tea.Cmd {
			j.unanswered = false
			if !more {
				return nil
			}
			receive(answer)
			return next
		}}
	}
	// The work is a command too, so that Bubble Tea restores the terminal if it panics.
	return tea.Batch(next, func() tea.Msg {
		defer close(answers)
		if ctx.Err() == nil {
			work(ctx, func(answer tea.Msg) {
				select {
				case answers <- answer:
				case <-ctx.Done():
				}
			})
		}
		return nil
	})
}

func (j *job) stop() {
	j.unanswered = false
	if j.cancel != nil {
		j.cancel()
	}
}
