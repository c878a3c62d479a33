package query

import (
	"maps"
	"slices"
	"strings"

	"mergelog/model"
	"mergelog/model/text"
)

// Complete returns the ways to finish the last term of input, likeliest first.
// Each replaces input from the offset start. Without a history it knows only
// the language's own words.
func Complete(h *model.Snapshot, input string) (start int, endings []string) {
	var last token
	if tokens := tokenize(input); len(tokens) > 0 && strings.HasSuffix(input, tokens[len(tokens)-1].raw) {
		last = tokens[len(tokens)-1]
	}
	start = len(input) - len(last.raw)
	if last.negated {
		start++
	}
	var options []string
	if last.key == "" {
		for _, f := range filters {
			options = append(options, f.key+":")
		}
	} else {
		start += len(last.key) + 1
		start += strings.LastIndexByte(input[start:], ',') + 1
		options = valuesOf(h, last.key, unquote(input[start:]))
	}
	typed := text.Fold(strings.TrimPrefix(unquote(input[start:]), "@"))
	for _, option := range options {
		if strings.HasPrefix(text.Fold(option), typed) {
			endings = append(endings, quote(option))
		}
	}
	return start, endings
}

func valuesOf(h *model.Snapshot, key, typed string) (values []string) {
	switch {
	case key == "is":
		return slices.Sorted(maps.Keys(isValues))
	case key == "has":
		return slices.Sorted(maps.Keys(hasValues))
	case h == nil || key == codeKey:
	case key == onKey:
		return refNames(h)
	case key == "release":
		for _, tag := range slices.Backward(h.Releases) {
			values = append(values, tag.Name)
		}
	case key == "path" || key == followKey:
		return nextPathParts(h.Paths, typed)
	default:
		for _, t := range Tallies(h, h.Rows, key) {
			values = append(values, t.Name)
		}
	}
	return values
}

// Tallies counts the values that rows have for a filter on authors or labels, commonest first.
func Tallies(h *model.Snapshot, rows []model.Row, key string) []model.Tally {
	switch key {
	case "author":
		return h.CountAuthors(rows)
	case "label":
		return h.CountLabels(rows, "")
	}
	tallies := h.CountLabels(rows, key+"/")
	for i := range tallies {
		tallies[i].Name = tallies[i].Name[len(key)+1:]
	}
	return tallies
}

// nextPathParts completes one directory at a time, as a shell does.
func nextPathParts(paths []string, typed string) []string {
	found := map[string]bool{}
	for _, path := range paths {
		if len(path) >= len(typed) && strings.EqualFold(path[:len(typed)], typed) {
			if slash := strings.IndexByte(path[len(typed):], '/'); slash >= 0 {
				path = path[:len(typed)+slash+1]
			}
			found[path] = true
		}
	}
	return slices.Sorted(maps.Keys(found))
}
