package title

import (
	"slices"
	"strings"
	"sync"
)

// commonWords say little about which change a title means.
var commonWords = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(`a an and as at be by for from in into is it not of on or the to when with
		add added adds backport build bump change changes chore ci clean cleanup correct feat fix fixed fixes improve merge
		minor more new prepare refactor remove revert small some up update updated updates upgrade use
		branch changelog changelogs code comment comments dependencies dependency deps doc docs documentation error errors
		file files generated issue latest lint next notes readme release review test tests typo typos version versions`) {
		words[word] = true
	}
	return words
})

// TellingWords returns the words of a title's core that set it apart from others.
func TellingWords(title string) []string {
	words := slices.DeleteFunc(Words(title), func(word string) bool { return commonWords()[word] })
	slices.Sort(words)
	return slices.Compact(words)
}

// Weight measures how unlikely another change is to have the same title: it counts
// the letters of the telling words. A part of a version tells as much as a short word.
func Weight(title string) (weight int) {
	const numberWeight = 4
	for _, word := range TellingWords(title) {
		if strings.Trim(word, "v0123456789") == "" {
			weight += numberWeight
		} else {
			weight += len(word)
		}
	}
	return weight
}

// Overlap is the share of two titles' telling words that both have, from 0 to 1.
func Overlap(a, b []string) float64 {
	shared := 0
	for _, word := range a {
		if slices.Contains(b, word) {
			shared++
		}
	}
	return float64(shared) / float64(max(1, len(a)+len(b)-shared))
}

// Bare returns a title's core without the prefix that gives its type or area: "fix(css): " or "runtime: ".
func Bare(title string) string {
	core := Core(title)
	if prefix, rest, found := strings.Cut(core, ": "); found && !strings.Contains(strings.ReplaceAll(prefix, ", ", ","), " ") {
		return rest
	}
	return core
}
