package tui

import (
	"context"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"mergelog/model/query"
	"mergelog/model/repository"
	"mergelog/tui/internal/screen"
)

// search is the query and how it is run.
type search struct {
	job job
	// query is the last input that parsed, and problem says why the present one does not.
	input   string
	query   query.Query
	problem error

	noInfer, byDate, showHidden bool
	results                     *screen.Results
	// awaited is true from a change that the user made until its answer. fresh is
	// true if that change was another query or range.
	awaited, fresh bool
}

func (s *search) request() query.Request {
	return query.Request{Query: s.query, ByDate: s.byDate, ShowHidden: s.showHidden}
}

func (a *app) setQuery(input string) {
	s := &a.search
	q, err := query.Parse(input, time.Now())
	s.input, s.problem = input, err
	if err != nil {
		return
	}
	// Clearing the query shows the selected merge among its neighbours.
	s.query, s.awaited, s.fresh = q, true, s.fresh || strings.TrimSpace(input) != ""
	a.runSearch()
}

// runSearch sends one answer or, while it reads files, many, each with all the rows so far.
func (a *app) runSearch() {
	s, h := &a.search, a.loading.history
	if h == nil {
		return
	}
	request, landmarks := s.request(), a.loading.landmarks
	a.run(s.job.start(func(ctx context.Context, send func(tea.Msg)) {
		answer := func(result repository.Results, advice []string) {
			send(&screen.Results{Results: result, Query: request.Query, Advice: advice, Landmarks: landmarks()})
		}
		result, err := a.repos.Search(ctx, h, request, func(so repository.Results) { answer(so, nil) })
		if ctx.Err() != nil {
			return
		}
		// A search that fails must still answer, since keys wait for it.
		if err != nil {
			result.Hints = []string{err.Error()}
		}
		answer(result, nil)
		if err == nil && len(result.Items) == 0 && !h.Partial {
			answer(result, a.repos.Advise(ctx, h, request))
		}
	}, a.route))
}

func (a *app) resultsArrived(r *screen.Results) {
	s := &a.search
	r.Fresh, s.results, s.fresh = s.fresh, r, false
	// Keys that were typed ahead of a query are meant for its best match, which may not have been read yet.
	s.awaited = s.awaited && len(a.ahead) > 0 && (r.History.Partial && s.input != "" || r.ToSearch > 0 && len(r.Items) == 0)
}

// outdated reports whether the results on show are not yet those that the user has asked for.
func (a *app) outdated() bool { return a.search.awaited || a.loading.wanted != a.loading.span }

func (a *app) toggleInference() screen.Request {
	s := &a.search
	s.noInfer, s.awaited = !s.noInfer, true
	if a.loading.history != nil {
		a.show(a.loading.history)
	}
	return screen.Say("Inferred labels and batches are " + map[bool]string{true: "off", false: "on"}[s.noInfer])
}

func (a *app) toggleSort() screen.Request {
	s := &a.search
	s.byDate, s.awaited = !s.byDate, true
	a.runSearch()
	return screen.Say(map[bool]string{true: "Newest first", false: "Best match first, when the query has words"}[s.byDate])
}

func (a *app) toggleHidden() screen.Request {
	s := &a.search
	s.showHidden, s.awaited = !s.showHidden, true
	a.runSearch()
	if s.showHidden {
		return screen.Say("Showing every direct commit")
	}
	return screen.Say("Hiding direct commits where they are the exception")
}
