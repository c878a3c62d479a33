// Package query parses the query language, and finds and ranks the merges that match.
package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"mergelog/model"
	"mergelog/model/text"
)

// MaxLength is the longest query, in bytes.
const MaxLength = 4096

// Query is lists of terms with bars between them. All the terms of one list
// must hold. The zero Query matches every merge.
type Query struct{ terms []term }

type term struct {
	token
	// A term with a key is a filter, which has bind unless it reads files. Any other but a bar is a word or phrase.
	bind binder
	word word
}

// token is a term as typed.
type token struct {
	raw     string
	negated bool
	// key is empty unless the token starts with a filter's key.
	key    string
	values []string
	quoted bool
}

// Parse reads a query. Relative dates count back from now.
func Parse(input string, now time.Time) (Query, error) {
	if len(input) > MaxLength {
		return Query{}, fmt.Errorf("the query is longer than %s bytes; shorten it", text.Number(MaxLength))
	}
	var q Query
	for _, t := range tokenize(input) {
		f := filterFor(t.key)
		if f != nil && f.accepts == "" && len(t.values) == 0 {
			f, t.key, t.values = nil, "", []string{t.key + ":"}
		}
		switch {
		case t.isBar() || f != nil && f.parse == nil:
			q.terms = append(q.terms, term{token: t})
			continue
		case f == nil:
			if w := newWord(t); w.text != "" {
				q.terms = append(q.terms, term{token: t, word: w})
			}
			continue
		case len(t.values) == 0:
			return Query{}, fmt.Errorf("%s: needs a value; use %s", t.key, f.accepts)
		}
		binders := make([]binder, len(t.values))
		for i, value := range t.values {
			given := text.Fold(value)
			if t.key == onKey {
				given = value
			}
			if binders[i] = f.parse(given, now); binders[i] == nil && t.holdsBar() {
				return Query{}, errors.New(t.barAdvice())
			} else if binders[i] == nil {
				return Query{}, fmt.Errorf("%s:%s is not understood; use %s", t.key, value, f.accepts)
			}
		}
		q.terms = append(q.terms, term{token: t, bind: anyOf(binders)})
	}
	// A bar with nothing on one side is one that is still being typed.
	q.terms = slices.CompactFunc(q.terms, func(a, b term) bool { return a.isBar() && b.isBar() })
	if n := len(q.terms); n == 1 && q.terms[0].isBar() {
		q.terms[0] = term{token: token{raw: `"|"`, quoted: true}, word: newWord(q.terms[0].token)}
	} else if n > 0 && q.terms[n-1].isBar() {
		q.terms = q.terms[:n-1]
	}
	if len(q.terms) > 0 && q.terms[0].isBar() {
		q.terms = q.terms[1:]
	}
	return q, nil
}

func (t token) isBar() bool { return t.raw == "|" }

// holdsBar reports whether a term has a bar that may have been meant to part it. Code has bars of its own.
func (t token) holdsBar() bool {
	return !t.isBar() && t.key != codeKey && !slices.Equal(split(t.raw, func(r rune) bool { return r == '|' }), []string{t.raw})
}

func (t token) barAdvice() string {
	if strings.Trim(t.raw, "|") == "" {
		return t.raw + " is one term: write a single bar, as in kind:bug | kind:feature"
	}
	return t.raw + " is one term: a bar needs a space on each side, as in kind:bug | kind:feature"
}

// alternatives returns the sides of the bars, or the whole query.
func (q Query) alternatives() []Query {
	sides := []Query{{}}
	for _, t := range q.terms {
		if last := &sides[len(sides)-1]; t.isBar() {
			sides = append(sides, Query{})
		} else {
			last.terms = append(last.terms, t)
		}
	}
	return sides
}

// Editors and chat programs curl quotes.
func isQuote(r rune) bool { return r == '"' || r == '“' || r == '”' }

// split cuts s where separates is true outside quotes. An unclosed quote runs to the end.
func split(s string, separates func(rune) bool) []string {
	var parts []string
	start, quoted := -1, false
	for i, r := range s {
		quoted = quoted != isQuote(r)
		if cut := !quoted && separates(r); cut && start >= 0 {
			parts, start = append(parts, s[start:i]), -1
		} else if !cut && start < 0 {
			start = i
		}
	}
	if start >= 0 {
		parts = append(parts, s[start:])
	}
	return parts
}

func unquote(s string) string { return strings.Join(strings.FieldsFunc(s, isQuote), "") }

// verbatim takes off only the outer quotes, since code has commas and quotes of its own.
func verbatim(s string) string {
	if first, size := utf8.DecodeRuneInString(s); isQuote(first) {
		s = s[size:]
		if last, size := utf8.DecodeLastRuneInString(s); isQuote(last) {
			s = s[:len(s)-size]
		}
	}
	return s
}

func tokenize(input string) []token {
	var tokens []token
	for _, raw := range split(input, unicode.IsSpace) {
		t, rest := token{raw: raw}, raw
		// "--force" is a flag that someone is looking for, not the negation of "-force".
		if len(raw) > 1 && (raw[0] == '-' || raw[0] == '!') && raw[1] != '-' {
			t.negated, rest = true, raw[1:]
		}
		key, list, _ := strings.Cut(rest, ":")
		if family, value, ok := strings.Cut(rest, "/"); ok && value != "" && slices.Contains(slashKeys, strings.ToLower(family)) {
			key, list = family, value
		}
		switch f := filterFor(strings.ToLower(key)); {
		case key == rest || f == nil:
			t.values, t.quoted = []string{unquote(rest)}, strings.ContainsFunc(rest, isQuote)
		case f.parse == nil:
			if t.key = f.key; verbatim(list) != "" {
				t.values = []string{verbatim(list)}
			}
		default:
			t.key = f.key
			for _, value := range split(list, func(r rune) bool { return r == ',' && !strings.Contains(list, "{") }) {
				if value = strings.TrimSpace(unquote(value)); value != "" {
					t.values = append(t.values, value)
				}
			}
		}
		tokens = append(tokens, t)
	}
	return tokens
}

// slashKeys may be typed as labels are written: "sig/node".
var slashKeys = []string{"sig", "area", "kind"}

// String returns the terms as they were typed.
func (q Query) String() string {
	raw := make([]string, len(q.terms))
	for i, t := range q.terms {
		raw[i] = t.raw
	}
	return strings.Join(raw, " ")
}

// Names reports whether a filter of the query asks for the label.
func (q Query) Names(l model.Label) bool {
	return slices.ContainsFunc(q.Values(l.Family()), func(value string) bool {
		return model.LabelKey(l.Family()+"/"+value) == model.LabelKey(l.Name)
	})
}

// ReadsText is false where no term looks at a message or a body.
func (q Query) ReadsText() bool {
	return slices.ContainsFunc(q.terms, func(t term) bool {
		return !slices.Contains([]string{"sig", "area", "kind", "label", "author", "path", "since", "until", "batch", "release", "fixes", "is"}, t.key)
	})
}

// HasWords reports whether the query has free words, and so a ranking.
func (q Query) HasWords() bool { return len(q.words()) > 0 }

func (q Query) words() []word {
	var words []word
	for _, t := range q.terms {
		if t.word.text != "" && !t.negated {
			words = append(words, t.word)
		}
	}
	return words
}

// ShowsDirect reports whether the query asks for the rows that are otherwise hidden.
func (q Query) ShowsDirect() bool {
	return slices.ContainsFunc(q.terms, func(t term) bool {
		return t.key == "is" && !t.negated && slices.ContainsFunc(t.values, func(v string) bool {
			return strings.EqualFold(v, "direct") || strings.EqualFold(v, "any")
		})
	})
}

// Without returns the query less its filters on key, negated ones aside.
func (q Query) Without(key string) Query {
	return Query{slices.DeleteFunc(slices.Clone(q.terms), func(t term) bool { return t.key == key && !t.negated })}
}

// Values returns what the query's filters on key ask for.
func (q Query) Values(key string) []string {
	var values []string
	for _, t := range q.terms {
		if t.key == key && !t.negated {
			values = append(values, t.values...)
		}
	}
	return values
}

// Replace returns input with one filter on key, for the values given, in place
// of those it had, on each side of any bar.
func Replace(input, key string, values ...string) string {
	var filter, kept, sides []string
	if len(values) > 0 {
		quoted := make([]string, len(values))
		for i, value := range values {
			quoted[i] = quote(value)
		}
		filter = []string{key + ":" + strings.Join(quoted, ",")}
	}
	tokens := tokenize(input)
	for i, t := range append(tokens, token{raw: "|"}) {
		switch {
		case t.isBar() && len(tokens) > 0 && (i == 0 || tokens[i-1].isBar()):
		case t.isBar():
			if side := strings.Join(append(kept, filter...), " "); side != "" && !slices.Contains(sides, side) {
				sides = append(sides, side)
			}
			kept = nil
		case t.key != key || t.negated:
			if strings.Count(strings.Map(straighten, t.raw), `"`)%2 == 1 {
				t.raw += `"`
			}
			kept = append(kept, t.raw)
		}
	}
	return strings.Join(sides, " | ")
}

func straighten(r rune) rune {
	if isQuote(r) {
		return '"'
	}
	return r
}

func quote(value string) string {
	if value = unquote(value); strings.ContainsFunc(value, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		return `"` + value + `"`
	}
	return value
}

// ReadsPaths reports whether searching may look at the changed paths.
func (q Query) ReadsPaths() bool {
	return q.ReadsText() || slices.ContainsFunc(q.terms, func(t term) bool { return t.key == "path" })
}
