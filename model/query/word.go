package query

import (
	"strings"
	"unicode/utf8"

	"github.com/sahilm/fuzzy"

	"mergelog/model/text"
)

// tier is how well a word matches a merge.
type tier int

const (
	noMatch tier = iota
	inBody
	fuzzyInTitle
	insideTitleWord
	startsTitleWord
	wholeTitleWord
	// isMerge is for the merge's number, or a hash that it brought in.
	isMerge
)

// word is a free word or phrase, folded.
type word struct {
	text string
	// fuzzy is false for phrases, negations, numbers and very short words.
	fuzzy  bool
	number int
	hash   bool
	// letters and starts are the bits that a title or a body must have to match.
	letters uint64
	starts  startSet
}

const (
	minFuzzy = 3
	// sahilm/fuzzy's scores overflow past about 40 adjacent characters.
	maxFuzzy = 32
	minHash  = 7
)

func newWord(t token) word {
	w := word{text: strings.TrimSpace(text.Fold(t.values[0]))}
	w.letters, w.starts = lettersOf(w.text), startsOf(w.text)
	if !t.quoted {
		w.number = number(w.text)
		w.hash = len(w.text) >= minHash && len(w.text) <= 40 && strings.Trim(w.text, "0123456789abcdef") == ""
		length := utf8.RuneCountInString(w.text)
		w.fuzzy = !t.negated && w.number == 0 && minFuzzy <= length && length <= maxFuzzy
	}
	return w
}

// nextAtWordStart returns where the word next starts a word of s, or -1. A
// number must end there too: #57 is not #579.
func (w *word) nextAtWordStart(s string, from int) int {
	for {
		i := strings.Index(s[from:], w.text)
		if i < 0 {
			return -1
		}
		if at := from + i; text.AtBoundary(s, at) && (w.number == 0 || text.AtBoundary(s, at+len(w.text))) {
			return at
		}
		from += i + 1
	}
}

// inTitle ranks the word against a folded title. The bonus orders fuzzy matches.
func (w *word) inTitle(title string) (t tier, bonus int) {
	for at := w.nextAtWordStart(title, 0); at >= 0; at = w.nextAtWordStart(title, at+1) {
		t = startsTitleWord
		if text.AtBoundary(title, at+len(w.text)) {
			return wholeTitleWord, 0
		}
	}
	switch {
	case t != noMatch || w.number != 0:
		return t, 0
	case strings.Contains(title, w.text):
		return insideTitleWord, 0
	}
	if match, ok := w.fuzzyMatch(title); ok {
		return fuzzyInTitle, match.Score
	}
	return noMatch, 0
}

// fuzzyMatch lets sahilm/fuzzy match within the first tight window of the title.
// Given the whole title it would accept any scatter of the letters.
func (w *word) fuzzyMatch(title string) (fuzzy.Match, bool) {
	for from := 0; w.fuzzy; from++ {
		i := strings.IndexByte(title[from:], w.text[0])
		if i < 0 {
			break
		}
		from += i
		if !text.AtBoundary(title, from) {
			continue
		}
		if n := w.window(title[from:]); n > 0 {
			if matches := fuzzy.FindNoSort(w.text, []string{title[from : from+n]}); len(matches) > 0 {
				for j := range matches[0].MatchedIndexes {
					matches[0].MatchedIndexes[j] += from
				}
				return matches[0], true
			}
		}
	}
	return fuzzy.Match{}, false
}

// window returns the length of the start of s that holds the word's letters in
// order and tightly, or 0. Within one word it may skip about half as many
// letters as it matches, as an abbreviation does. Across words it may skip only a few, and must
// pick up each word at its start.
func (w *word) window(s string) int {
	length := utf8.RuneCountInString(w.text)
	allowed, skipped := min(length-1, max(3, length/2+1)), 0
	rest, afterBreak := w.text, false
	for i, r := range s {
		want, size := utf8.DecodeRuneInString(rest)
		switch {
		case r == want:
			rest, afterBreak = rest[size:], false
			if rest == "" {
				return i + size
			}
			continue
		case !text.InWord(r):
			allowed, afterBreak = length/3, true
		case afterBreak:
			return 0
		}
		skipped++
		if skipped > allowed {
			return 0
		}
	}
	return 0
}

// mayExtend reports whether a longer word that starts with this one could match the title.
func (w *word) mayExtend(title string) bool {
	for i := range len(w.text) {
		at := strings.IndexByte(title, w.text[i])
		if at < 0 {
			return false
		}
		title = title[at+1:]
	}
	return true
}

func lettersOf(s string) (letters uint64) {
	for i := range len(s) {
		letters |= 1 << (s[i] % 64)
	}
	return letters
}

// startSet is a Bloom filter of the first two, three and five characters of a text's ASCII words.
type startSet [16]uint64

func startsOf(s string) (set startSet) {
	plain := func(c byte) bool { return 'a' <= c && c <= 'z' || '0' <= c && c <= '9' }
	start, length := uint64(0), 0
	for i := range len(s) {
		if !plain(s[i]) {
			start, length = 0, 0
			continue
		}
		start, length = start<<8|uint64(s[i]), length+1
		if length == 2 || length == 3 || length == 5 {
			bit := start * 0x9e3779b97f4a7c15 >> 54
			set[bit/64] |= 1 << (bit % 64)
		}
	}
	return set
}

func (s *startSet) holds(other *startSet) bool {
	for i, wanted := range other {
		if wanted&^s[i] != 0 {
			return false
		}
	}
	return true
}
