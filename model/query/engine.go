package query

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"mergelog/model"
	"mergelog/model/internal/parallel"
)

// Engine runs searches, and remembers what makes the next one quicker. The zero
// Engine is ready, and safe for concurrent use.
type Engine struct {
	mu     sync.Mutex
	corpus *corpus
	last   *narrowing
}

// narrowing holds the rows that could match any extension of some words. While
// a word is being typed, only those rows are looked at again.
type narrowing struct {
	corpus     *corpus
	of         []model.Row
	words      []word
	candidates []model.Row
}

// Result is the answer to a query.
type Result struct {
	Rows   []model.Row
	Ranked bool
	// Merges counts those in the range, matching or not.
	Merges int
	// Hidden counts the direct commits that match but were not asked for.
	Hidden int
	// OnlyCommits is true for a history without merges, whose commits are shown instead.
	OnlyCommits bool
	// Hints say why there may be fewer rows than were meant.
	Hints []string
}

// search is one run of a query.
type search struct {
	*model.History
	corpus    *corpus
	documents []document
	hints     []string
}

// boundWord is a word with the rows that it names by number or hash.
type boundWord struct {
	word
	names []model.Row
}

func (e *Engine) state(h *model.History) (*corpus, *narrowing) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if c := newCorpus(h.Index, e.corpus); c != e.corpus {
		e.corpus, e.last = c, nil
	}
	return e.corpus, e.last
}

// Prepare does ahead of time the work that the first search for a word would do.
func (e *Engine) Prepare(h *model.History) {
	c, _ := e.state(h)
	c.documents()
	c.labels()
	c.authors()
	c.paths()
}

// Search returns the matches, best first if the query has words and byDate is
// false, and otherwise newest first. It fails only if ctx ends.
func (e *Engine) Search(ctx context.Context, h *model.History, q Query, byDate bool) (Result, error) {
	c, last := e.state(h)
	s := &search{History: h, corpus: c}
	words, tests := s.bind(q)
	rows := h.Rows
	if last != nil && last.corpus == c && same(last.of, h.Rows) && extends(q.words(), last.words) {
		rows = last.candidates
	}

	const possible, impossible = 0, -1
	scores := make([]int, len(rows))
	parallel.Spans(len(rows), func(from, to int) {
		for i := from; i < to && ctx.Err() == nil; i++ {
			score, candidate := s.score(rows[i], words)
			switch {
			case !candidate:
				scores[i] = impossible
			case !slices.ContainsFunc(tests, func(holds predicate) bool { return !holds(rows[i]) }):
				scores[i] = score
			}
		}
	})
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}

	type hit struct {
		row   model.Row
		score int
	}
	merges, _ := h.Count()
	result := Result{Ranked: len(words) > 0 && !byDate, Merges: merges, OnlyCommits: merges == 0 && len(h.Rows) > 0}
	showDirect := result.OnlyCommits || q.ShowsDirect()
	next := &narrowing{corpus: c, of: h.Rows, words: q.words()}
	var hits []hit
	for i, row := range rows {
		if scores[i] != impossible && len(words) > 0 {
			next.candidates = append(next.candidates, row)
		}
		switch {
		case scores[i] <= possible:
		case showDirect || scores[i] >= namedScore || !h.Merges[row].IsDirect():
			hits = append(hits, hit{row, scores[i]})
		default:
			result.Hidden++
		}
	}
	if len(hits) == 0 {
		s.explainWords(q)
	}
	result.Hints = s.hints
	if result.Ranked {
		slices.SortFunc(hits, func(a, b hit) int { return cmp.Or(b.score-a.score, int(a.row-b.row)) })
	}
	result.Rows = make([]model.Row, len(hits))
	for i, hit := range hits {
		result.Rows[i] = hit.row
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.last = next
	return result, nil
}

// extends reports whether every row that can match words can match before. A
// number or hash finds rows that its prefix does not, and the other way about.
func extends(words, before []word) bool {
	return len(before) > 0 && !slices.ContainsFunc(before, func(old word) bool {
		return !slices.ContainsFunc(words, func(w word) bool {
			return w == old || strings.HasPrefix(w.text, old.text) && w.number+old.number == 0 && !w.hash && !old.hash
		})
	})
}

// bind returns the words to rank by, and the tests that all other terms become.
func (s *search) bind(q Query) (words []boundWord, tests []predicate) {
	for _, t := range q.terms {
		var test predicate
		if t.bind != nil {
			test = t.bind(s)
		} else {
			s.documents = s.corpus.documents()
			w := boundWord{t.word, s.Numbered(t.word.number)}
			if w.hash {
				for _, commit := range s.Graph.WithPrefix(w.text) {
					w.names = append(w.names, s.Bringing(commit)...)
				}
			}
			if !t.negated {
				words = append(words, w)
				continue
			}
			test = func(row model.Row) bool { found, _ := s.match(row, &w); return found != noMatch }
		}
		tests = append(tests, func(row model.Row) bool { return test(row) != t.negated })
	}
	return words, tests
}

func (s *search) match(row model.Row, w *boundWord) (t tier, bonus int) {
	if slices.Contains(w.names, row) {
		return isMerge, 0
	}
	d := &s.documents[row]
	if w.letters&^d.letters == 0 {
		if t, bonus = w.inTitle(d.title); t != noMatch {
			return t, bonus
		}
	}
	if d.starts.holds(&w.starts) && w.nextAtWordStart(d.rest, 0) >= 0 {
		return inBody, 0
	}
	return noMatch, 0
}

// A score packs, from most to least weighty: being named outright, having every
// word in the title, the sum of the tiers, and sahilm/fuzzy's opinion.
const (
	namedScore = 1 << 30
	titleScore = 1 << 29
	tierScore  = 1 << 13
)

// score is positive for a match. A row that is no candidate matches no extension of the words either.
func (s *search) score(row model.Row, words []boundWord) (score int, candidate bool) {
	tiers, bonuses, worst, best := 0, 0, isMerge, noMatch
	for i := range words {
		w := &words[i]
		t, bonus := s.match(row, w)
		if d := &s.documents[row]; t == noMatch && (w.letters&^d.letters != 0 || !w.mayExtend(d.title)) {
			return 0, false
		}
		tiers, bonuses, worst, best = tiers+int(t), bonuses+bonus, min(worst, t), max(best, t)
	}
	score = tiers*tierScore + max(1, min(tierScore/2+bonuses, tierScore-1))
	switch {
	case worst == noMatch:
		return 0, true
	case best == isMerge:
		return score + namedScore, true
	case worst > inBody:
		return score + titleScore, true
	}
	return score, true
}
