package query

import (
	"math"
	"slices"
	"strings"
	"sync/atomic"

	"mergelog/model"
)

// verdict remembers how one row matched one word.
type verdict struct {
	// match spares matching the word again while the next is typed. It is a bonus
	// above a tier plus one, and 0 until it is known.
	match atomic.Int32
	// passed is how much of the body is known to start no match, of this word or a longer one.
	passed atomic.Int32
}

// wordVerdicts has a verdict for each row.
type wordVerdicts struct {
	word
	rows []verdict
}

// verdictsOn keeps those of the few words last asked about. It also
// returns those of the last one that w extends, or nil.
func (c *corpus) verdictsOn(w word) (own, shorter []verdict) {
	const kept = 8
	c.mu.Lock()
	defer c.mu.Unlock()
	found := wordVerdicts{word: w}
	if i := slices.IndexFunc(c.recent, func(r wordVerdicts) bool { return r.word == w }); i >= 0 {
		found = c.recent[i]
		c.recent = slices.Delete(c.recent, i, i+1)
	} else {
		found.rows = make([]verdict, len(c.index.Merges))
	}
	// A number passes over the longer words that start with it.
	if i := slices.IndexFunc(c.recent, func(r wordVerdicts) bool { return r.number == 0 && strings.HasPrefix(w.text, r.text) }); i >= 0 {
		shorter = c.recent[i].rows
	}
	c.recent = slices.Insert(c.recent[:min(len(c.recent), kept-1)], 0, found)
	return found.rows, shorter
}

// match is matchAnew, once for each row.
func (s *search) match(row model.Row, w *boundWord) (t tier, bonus int) {
	if slices.Contains(w.names, row) {
		return isMerge, 0
	}
	v := &w.verdicts[row]
	if known := v.match.Load(); known != 0 {
		return tier(known&0xff - 1), int(known >> 8)
	}
	from := 0
	if w.shorter != nil {
		from = int(w.shorter[row].passed.Load())
	}
	t, bonus, from = s.documents[row].matchAnew(&w.word, from)
	// No score has room for more.
	bonus = max(-tierScore, min(bonus, tierScore))
	v.passed.Store(int32(min(from, math.MaxInt32)))
	v.match.Store(int32(bonus<<8 | int(t+1)))
	return t, bonus
}
