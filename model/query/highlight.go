package query

import (
	"slices"
	"strings"
	"unicode/utf8"

	"mergelog/model"
	"mergelog/model/text"
)

// Span is a range of bytes that a word matched.
type Span struct{ From, To int }

// InTitle returns where the query's words match a title, in order and without overlaps.
func (q Query) InTitle(title string) []Span {
	return q.spans(title, func(w *word, folded string) []Span {
		if at := strings.Index(folded, w.text); at >= 0 && w.number == 0 && w.nextAtWordStart(folded, 0) < 0 {
			return []Span{{at, at + len(w.text)}}
		}
		spans := w.wordStarts(folded)
		if match, ok := w.fuzzyMatch(folded); ok && spans == nil {
			for _, at := range match.MatchedIndexes {
				_, size := utf8.DecodeRuneInString(folded[at:])
				spans = append(spans, Span{at, at + size})
			}
		}
		return spans
	})
}

// InText is InTitle for any other text, where words match only at word starts.
func (q Query) InText(s string) []Span { return q.spans(s, (*word).wordStarts) }

func (w *word) wordStarts(folded string) (spans []Span) {
	for at := w.nextAtWordStart(folded, 0); at >= 0; at = w.nextAtWordStart(folded, at+len(w.text)) {
		spans = append(spans, Span{at, at + len(w.text)})
	}
	return spans
}

func (q Query) spans(s string, find func(w *word, folded string) []Span) []Span {
	words := q.words()
	if len(words) == 0 {
		return nil
	}
	folded, origins := text.FoldMap(s)
	var found, merged []Span
	for i := range words {
		found = append(found, find(&words[i], folded)...)
	}
	slices.SortFunc(found, func(a, b Span) int { return a.From - b.From })
	for _, span := range found {
		span = Span{origins[span.From], origins[span.To]}
		if n := len(merged); n > 0 && span.From <= merged[n-1].To {
			merged[n-1].To = max(merged[n-1].To, span.To)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}

// Snippet returns the words around a match that the title does not show, or "".
func (q Query) Snippet(x *model.Index, m *model.Merge) string {
	const before, after = 24, 200
	title := text.Fold(m.Title)
	for _, w := range q.words() {
		if t, _ := w.inTitle(title); t != noMatch || w.number != 0 && w.number == m.Number {
			continue
		}
		for _, piece := range searchable(x, m) {
			for paragraph := range strings.SplitSeq(piece, "\n\n") {
				if w.nextAtWordStart(text.Fold(paragraph), 0) < 0 {
					continue
				}
				folded, origins := text.FoldMap(paragraph)
				at := origins[w.nextAtWordStart(folded, 0)]
				lead := paragraph[:at]
				if len(lead) > before {
					lead = lead[len(text.Cut(lead, len(lead)-before)):]
					lead = "…" + lead[strings.IndexAny(lead, " \n")+1:]
				}
				return strings.Join(strings.Fields(lead+text.Cut(paragraph[at:], after)), " ")
			}
		}
	}
	return ""
}
