package query

import (
	"mergelog/model"
)

// matchAnew looks in the title, and then in the body after from. No match in the body starts before passed.
func (d *document) matchAnew(w *word, from int) (t tier, bonus, passed int) {
	if w.letters&^d.letters == 0 {
		t, bonus = w.inTitle(d.title)
		if t != noMatch {
			return t, bonus, from
		}
	}
	if d.starts.holds(&w.starts) {
		if at := w.nextAtWordStart(d.rest, from); at >= 0 {
			return inBody, 0, at
		}
	}
	return noMatch, 0, len(d.rest)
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
