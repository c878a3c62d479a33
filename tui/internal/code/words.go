package code

import (
	"strings"

	"mergelog/model/text"

	"github.com/sergi/go-diff/diffmatchpatch"

	"mergelog/model/query"
)

var words = text.Pattern(`[\pL\pN\pM_]+|\s+|.`)

// ChangedWords returns what differs between a line and the one that replaced it.
// Where most of it does, marks would say nothing, and there are none.
func ChangedWords(old *Text, i int, replaced *Text, j int) (changed [2][]query.Span) {
	if len(old.Lines[i])+len(replaced.Lines[j]) > longLine {
		return changed
	}
	before, after := old.Shown(i), replaced.Shown(j)
	// The library compares characters, so each distinct word becomes one.
	var all []string
	letters := map[string]rune{}
	spell := func(line string) (spelt []rune) {
		for _, word := range words().FindAllString(line, -1) {
			if _, known := letters[word]; !known {
				letters[word], all = rune(len(all)), append(all, word)
			}
			spelt = append(spelt, letters[word])
		}
		return spelt
	}
	var at [2]int
	common := 0
	for _, d := range diffmatchpatch.New().DiffMainRunes(spell(before), spell(after), false) {
		size := 0
		for _, letter := range d.Text {
			size += len(all[letter])
			if d.Type == diffmatchpatch.DiffEqual {
				common += len(strings.TrimSpace(all[letter]))
			}
		}
		for side, own := range []diffmatchpatch.Operation{diffmatchpatch.DiffDelete, diffmatchpatch.DiffInsert} {
			// Changes with a single character between them read better as one.
			if n := len(changed[side]); d.Type == own && n > 0 && at[side]-changed[side][n-1].To <= 1 {
				changed[side][n-1].To = at[side] + size
			} else if d.Type == own {
				changed[side] = append(changed[side], query.Span{From: at[side], To: at[side] + size})
			}
			if d.Type == own || d.Type == diffmatchpatch.DiffEqual {
				at[side] += size
			}
		}
	}
	if 5*common < len(strings.TrimSpace(before))+len(strings.TrimSpace(after)) {
		return [2][]query.Span{}
	}
	return changed
}
