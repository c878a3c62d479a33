package forge

import (
	"context"
	"fmt"
	"time"

	"mergelog/model/text"
)

// Progress is how far a sync has come.
type Progress struct {
	// Done counts the pull requests looked at. Total may be an estimate, and is 0 while changes are being read.
	Done, Total int
	// Left is 0 until there is an estimate.
	Left time.Duration
	// Wait is how long the sync now pauses: for a rate limit, or else before a retry.
	Wait        time.Duration
	RateLimited bool
	// Reviewers is true once the bodies are stored, and Done and Total count those whose reviewers are due.
	Reviewers bool

	advice string
}

func (p Progress) String() string {
	s := "looking for changes"
	if p.Total > 0 {
		s = text.Number(p.Done) + " of " + text.Count(p.Total, "pull request")
	} else if p.Done > 0 {
		s += " in " + text.Count(p.Done, "pull request")
	}
	if p.Reviewers {
		s = "reviewers of " + s
	}
	switch {
	case p.RateLimited:
		return "waiting " + span(p.Wait) + " for the rate limit" + p.advice + "; " + s
	case p.Wait > 0:
		return "trying again in " + span(p.Wait) + "; " + s
	case p.Left > 0:
		return s + ", about " + span(p.Left) + " left"
	}
	return s
}

func span(d time.Duration) string {
	if d < 100*time.Second {
		return fmt.Sprintf("%.0f s", max(1, d.Seconds()))
	}
	return fmt.Sprintf("%.0f min", d.Minutes())
}

// meter estimates the rest of a backfill from this run's part of it.
type meter struct {
	read  int
	spent time.Duration
}

func (m *meter) left(done, total int) time.Duration {
	if m.read == 0 {
		return 0
	}
	return m.spent / time.Duration(m.read) * time.Duration(max(0, total-done))
}

func (s *syncer) measure(at place, p page, took time.Duration) {
	progress := Progress{Done: at.Done}
	if at.Stage == backfill {
		progress.Total = at.estimate(p)
		s.meter.read += len(p.entries)
		s.meter.spent += took
		progress.Left = s.meter.left(progress.Done, progress.Total)
	}
	s.report(progress)
}

func (s *syncer) report(p Progress) {
	s.shown = p
	if s.Progress != nil {
		s.Progress(p)
	}
}

func (s *syncer) pause(ctx context.Context, d time.Duration, rateLimited bool) error {
	working, waiting := s.shown, s.shown
	waiting.Left, waiting.Wait, waiting.RateLimited, waiting.advice = 0, d, rateLimited, s.client.limitAdvice()
	s.report(waiting)
	started := time.Now()
	err := s.sleep(ctx, d)
	if rateLimited {
		// One long wait says nothing about the speed of the pages to come.
		s.meter.spent -= time.Since(started)
	}
	s.report(working)
	return err
}
