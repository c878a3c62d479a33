package query

import (
	"context"
	"errors"
	"flag"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"mergelog/model"
	"mergelog/model/internal/story"
	"mergelog/model/text"
)

func init() { _ = flag.Set("rapid.seed", "1") }

// plainScanner reads every merge in full, with no prefilter, no memory of earlier queries and one core.
type plainScanner struct {
	*model.Snapshot
	// titles and pieces are each row's text, folded.
	titles []string
	pieces [][]string
}

func newPlainScanner(h *model.Snapshot) plainScanner {
	p := plainScanner{Snapshot: h}
	for i := range h.Merges {
		var pieces []string
		for _, piece := range searchable(h.Index, &h.Merges[i]) {
			pieces = append(pieces, text.Fold(piece))
		}
		p.titles, p.pieces = append(p.titles, text.Fold(h.Merges[i].Title)), append(p.pieces, pieces)
	}
	return p
}

func (p plainScanner) scan(q Query) (rows []model.Row) {
	s := &search{Snapshot: p.Snapshot, corpus: newCorpus(p.Index, nil)}
	for _, row := range p.Rows {
		m := &p.Merges[row]
		holds := func(t term) bool {
			if t.bind != nil {
				return t.bind(s)(row)
			}
			inTitle, _ := t.word.inTitle(p.titles[row])
			return inTitle != noMatch || t.word.number == m.Number || slices.ContainsFunc(p.pieces[row], func(piece string) bool {
				return t.word.nextAtWordStart(piece, 0) >= 0
			})
		}
		if !m.Hidden && !slices.ContainsFunc(q.terms, func(t term) bool { return holds(t) == t.negated }) {
			rows = append(rows, row)
		}
	}
	return rows
}

func TestTypingFindsWhatAPlainScanDoes(t *testing.T) {
	// A small alphabet makes near misses common.
	word := rapid.StringMatching(`[abcéA1租]{1,6}`)
	phrase := rapid.Map(rapid.SliceOfN(word, 1, 4), func(words []string) string { return strings.Join(words, " ") })
	keys := rapid.SampledFrom([]string{"a", "b", "c", "e", "ab", "1", "租", " ", " -", `"`, "#", " sig:node ", "\b", "\b"})
	rapid.Check(t, func(t *rapid.T) {
		s := story.New()
		for n := range 30 {
			s.Merge(n+1, "w/x", phrase.Draw(t, "title")+"\n\n"+phrase.Draw(t, "body")+[]string{"", "\n/sig node"}[n%2])
		}
		h := s.Snapshot()
		plain := newPlainScanner(h)
		var engine Engine
		var typed []rune
		for _, key := range rapid.SliceOfN(keys, 10, 30).Draw(t, "keys") {
			if typed = append(typed, []rune(key)...); key == "\b" {
				typed = typed[:max(0, len(typed)-2)]
			}
			q, err := Parse(string(typed), now)
			if err != nil {
				continue
			}
			got, _ := engine.Search(context.Background(), h, nil, Request{Query: q})
			fresh, _ := new(Engine).Search(context.Background(), h, nil, Request{Query: q})
			if !slices.Equal(got.Rows, fresh.Rows) {
				t.Fatalf("%q: ranked %v after typing, and %v at once", string(typed), got.Rows, fresh.Rows)
			}
			if slices.Sort(got.Rows); !slices.Equal(got.Rows, plain.scan(q)) {
				t.Fatalf("%q: got %v, want %v", string(typed), got.Rows, plain.scan(q))
			}
		}
	})
}

func TestASupersededSearchLeavesNoTrace(t *testing.T) {
	h := history()
	q, _ := Parse("lease", now)
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	var engine Engine
	if _, err := engine.Search(ctx, h, nil, Request{Query: q}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if got, _ := engine.Search(context.Background(), h, nil, Request{Query: q}); len(got.Rows) != 3 {
		t.Errorf("got rows %v, want three", got.Rows)
	}
}

func TestALongerWordIsFoundWhereverItsStartWasOrWasNot(t *testing.T) {
	s := story.New()
	s.Merge(1, "w/x", "Renew\n\nThe leaf holds a lease, of 12h or 12.")
	s.Merge(2, "w/x", "Learn\n\nA lease.")
	s.Merge(3, "w/x", "Wait\n\nAt least 12h.")
	h := s.Snapshot()
	for input, want := range map[string]int{`"lease"`: 2, "12h": 2} {
		var engine Engine
		var got Result
		for end := range len(input) {
			if q, err := Parse(input[:end+1], now); err == nil {
				got, _ = engine.Search(context.Background(), h, nil, Request{Query: q})
			}
		}
		if len(got.Rows) != want {
			t.Errorf("typing %s: got rows %v, want %d", input, got.Rows, want)
		}
	}
}
