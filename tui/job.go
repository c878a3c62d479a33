package tui

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"
)

// job is a slot for one piece of background work. Starting another cancels the
// last, and its answers, even those already on their way, are dropped.
type job struct{ cancel context.CancelFunc }

// jobMsg is one answer, with the command that waits for the next.
type jobMsg struct {
	stale  func() bool
	answer tea.Msg
	next   tea.Cmd
}

func (j *job) start(work func(ctx context.Context, send func(tea.Msg))) tea.Cmd {
	j.stop()
	ctx, cancel := context.WithCancel(context.Background())
	j.cancel = cancel
	answers := make(chan tea.Msg, 64)
	var next tea.Cmd
	next = func() tea.Msg {
		if answer, ok := <-answers; ok {
			return jobMsg{func() bool { return ctx.Err() != nil }, answer, next}
		}
		return nil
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
	if j.cancel != nil {
		j.cancel()
	}
}
